"""A column of frequencies, written with either decimal mark and with or without marks between thousands."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from lexaccess.errors import LexaccessError

_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # a decimal or thousands
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,\s'’])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_OTHER_MARK = {".": ",", ",": "."}


def read_frequencies(cells: Mapping[int, str], path: Path, usual_mark: str = "") -> dict[int, float]:
    """The number on each line. `12.345` is read as the other cells suggest; if they do not, it is refused.

    `usual_mark` is a decimal mark that needs no such evidence in this kind of file, unless whole numbers below 1000
    stand beside it, as they would in a column of counts.
    """
    if any(re.fullmatch(r"\d{1,3}", cell) for cell in cells.values()):
        usual_mark = ""
    marks = {mark for cell in cells.values() if (mark := _decimal_mark(cell))}
    frequencies = {}
    for line, cell in cells.items():
        mark = _decimal_mark(cell)
        if either := _EITHER.fullmatch(cell):
            if len(marks) > 1 or not (marks or either[1] == usual_mark):
                raise LexaccessError(
                    f"{path}, line {line}: {cell} could be thousands or a decimal; "
                    f"write {cell.replace(either[1], '')} or {cell}0"
                )
            mark = next(iter(marks), usual_mark)
        digits = re.sub(rf"[^\d{mark}]", "", cell) if _GROUPED.fullmatch(cell) else cell
        try:
            frequencies[line] = float(digits.replace(",", "."))
        except ValueError:
            frequencies[line] = math.nan
        if not 0 <= frequencies[line] < math.inf:
            raise LexaccessError(
                f"{path}, line {line}: {cell!r} is not a frequency; write a number such as 120 or 0.003, or nothing"
            )
    return frequencies


def _decimal_mark(cell: str) -> str:
    """The decimal mark of whoever wrote this cell, if the cell shows it."""
    if _EITHER.fullmatch(cell):
        return ""
    if grouped := _GROUPED.fullmatch(cell):
        return grouped[2] or _OTHER_MARK.get(grouped[1], "")
    return next((mark for mark in ".," if mark in cell), "")
