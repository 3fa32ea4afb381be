"""Excel workbooks, read as the rows of text that a CSV file would hold."""

from __future__ import annotations

import datetime
import warnings
from pathlib import Path

from vottool.errors import VotError

SUFFIXES = (".xlsx", ".xlsm")


def read(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    """Each visible sheet's rows that are not blank, with their numbers. A formula gives the value last shown."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it passes over
            book = openpyxl.load_workbook(path, data_only=True)
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise VotError(f"cannot read {path} as a workbook ({error}). Save it again, or as CSV.") from error
    sheets = {}
    for sheet in book.worksheets:
        rows = [list(map(_text, row)) for row in sheet.iter_rows(min_row=1, min_col=1, values_only=True)]
        for merged in sheet.merged_cells.ranges:  # a value that spans several rows is that of each
            for row in rows[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
        if sheet.sheet_state == "visible":
            sheets[sheet.title] = [(number, row) for number, row in enumerate(rows, 1) if "".join(row).strip()]
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)
