"""Read a table by its columns' names, as we wrote it or as a person, R or a spreadsheet saved it."""

from __future__ import annotations

import functools
import itertools
import re
import sys
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vottool.errors import VotError
from vottool.files import csvfile, workbook
from vottool.files.corpus import is_data
from vottool.files.csvfile import Rows
from vottool.files.textgrid import comparable

MISSING = ("", "NA", "NaN", "nan", "N/A", "n/a", "#N/A")

_HEADER_WITHIN = 30  # rows that are not blank
_MANGLED_MARK = re.compile(r"^(\ufeff|ï\.\.|ï»¿|X\.U\.FEFF\.|X\.\.\.)")  # what R makes of the byte-order mark
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[., '])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # or a number with three decimals
_DECIMAL_MARK = re.compile(r"([.,])\d+$")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|mean|average|median)\s*:?", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """Cells have no outer spaces. Blank rows, unnamed columns and a title above the header are left out."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]  # of each row, for messages
    decimal_comma: bool

    @classmethod
    def read(cls, path: Path, *, required: Sequence[str] = (), known: Sequence[str] = (), others: bool = True) -> Sheet:
        """The header is the row that has most of the names in `required` and `known`, which may be in any case.

        Other columns are kept only with `others`. A table with `required` columns may not end in a row of totals.
        """
        spelling = {name.casefold(): name for name in (*known, *required)}
        rows, delimiter = _from_header(path, spelling)
        header = [spelling.get(name.casefold(), name) for name in map(_heading, next(rows, (0, []))[1])]
        kept = {index: name for index, name in enumerate(header) if name and (others or name in spelling.values())}
        _check_header(path, header, list(kept.values()), required)
        columns, lines = _columns(path, rows, header, kept)
        if not lines:
            raise VotError(f"{path} has no rows below a header. Check the file.")
        last = (cells[-1] for name, cells in columns.items() if name != "word" and cells[-1])
        if required and _TOTAL.fullmatch(label := next(last, "")):
            raise VotError(f'{path}, line {lines[-1]}, is a row of totals ("{label}"), not a token. Remove it.')
        return cls(path, columns, lines, decimal_comma=delimiter != ",")

    def numbers(self, name: str) -> list[float | None]:
        """A column of numbers, with None for those missing."""
        cells, found = self.columns[name], self.parsed(name)
        if bad := {cell for cell, number in found.items() if number is None and cell not in MISSING}:
            line, cell = next(pair for pair in zip(self.lines, cells, strict=True) if pair[1] in bad)
            raise VotError(f'{self.path}, line {line}: "{cell}" in the column "{name}" is not a number. Mend it.')
        return [found[cell] for cell in cells]

    def values(self, name: str) -> list[float | None] | list[str | None]:
        """Numbers if most cells are, so that a slip cannot turn a measure into categories; else text."""
        if self.mostly_numbers(name):
            return self.numbers(name)
        return [None if cell in MISSING else cell for cell in self.columns[name]]

    def mostly_numbers(self, name: str) -> bool:
        filled = [cell for cell in self.columns[name] if cell not in MISSING]
        return 2 * sum(_number(cell.split()[0].replace("−", "-")) is not None for cell in filled) > len(filled)

    def parsed(self, name: str) -> dict[str, float | None]:
        """The number that each of a column's cells spells, if any.

        The mark in `1,234` or `1.234` is decimal only if the column's other cells, or else the delimiter, say so.
        """
        cells = {cell: unicodedata.normalize("NFKC", cell).replace("−", "-") for cell in set(self.columns[name])}
        unsure = {cell for cell, text in cells.items() if _THOUSANDS.fullmatch(text)}
        numbers = {cell: _number(text) for cell, text in cells.items()}
        if unsure:
            sure = (text for cell, text in cells.items() if cell not in unsure and numbers[cell] is not None)
            marks = {found[1] for text in sure if (found := _DECIMAL_MARK.search(text))}
            marks = marks or ({".", ","} if self.decimal_comma else {"."})
            numbers |= {cell: None for cell in unsure if cells[cell][-4] not in marks}
        return numbers


def file_key(name: str) -> str:
    """A `file` cell as it is compared: with either slash, and with or without the recording's or TextGrid's ending."""
    name = comparable(name).replace("\\", "/").removeprefix("./")
    return name.rpartition(".")[0] if is_data(Path(name)) else name


def _from_header(path: Path, names: Collection[str]) -> tuple[Rows, str]:
    """The rows from the header on, and the delimiter that gives the best header."""
    if path.suffix.lower() in workbook.SUFFIXES:
        sheets = workbook.read(path)
        fits = {title: _best_header(iter(rows), names) for title, rows in sheets.items()}
        if len(fitting := [title for title, fit in fits.items() if fit.names and fit.several]) > 1:
            raise VotError(f'{path} has tables in the sheets "{fitting[0]}" and "{fitting[1]}". Save each as a file.')
        title, delimiter = max(fits, key=fits.__getitem__, default=""), ","
        rows, fit = iter(sheets.get(title, ())), fits.get(title, _Fit())
    else:
        fits = {each: _best_header(csvfile.read(path, each, strict=False), names) for each in csvfile.DELIMITERS}
        delimiter = max(fits, key=fits.__getitem__)
        rows, fit = csvfile.read(path, delimiter), fits[delimiter]
    return itertools.dropwhile(lambda row: row[0] < -fit.earliness, rows), delimiter


class _Fit(NamedTuple):
    """How much a row looks like the header. A title may hold one of the names, but not fill several cells too."""

    names: int = 0
    several: bool = False
    width: int = 0
    earliness: int = 0  # minus the line's number


def _best_header(rows: Rows, names: Collection[str]) -> _Fit:
    fits = [_Fit()]
    for line, row in itertools.islice(rows, _HEADER_WITHIN):
        filled = [heading.casefold() for heading in map(_heading, row) if heading]
        fits.append(_Fit(len(set(filled).intersection(names)), len(filled) > 1, len(row), -line))
    return max(fits)


def _heading(cell: str) -> str:
    return _text(_MANGLED_MARK.sub("", cell))


def _check_header(path: Path, header: list[str], kept: list[str], required: Sequence[str]) -> None:
    if missing := [name for name in required if name not in kept]:
        found = ", ".join(filter(None, header)) or "empty"
        raise VotError(f'{path} has no column "{missing[0]}". Its header is: {found}.')
    if repeated := [name for name in kept if kept.count(name) > 1]:
        raise VotError(f'{path} has two columns named "{repeated[0]}". Rename one.')


def _columns(path: Path, rows: Rows, header: list[str], kept: dict[int, str]) -> tuple[dict[str, list[str]], list[int]]:
    width = max((index + 1 for index, name in enumerate(header) if name), default=0)
    columns: dict[str, list[str]] = {name: [] for name in kept.values()}
    lines = []
    while chunk := list(itertools.islice(rows, 1000)):
        for line, row in chunk:
            if len(row) < width or "".join(row[width:]).strip():
                raise VotError(f"{path}, line {line}, has {len(row)} cells, and the header has {width}. Mend the row.")
            lines.append(line)
        for index, name in kept.items():
            columns[name] += [_text(row[index]) for _, row in chunk]
    return columns, lines


@functools.lru_cache(maxsize=4096)
def _text(cell: str) -> str:
    return sys.intern(csvfile.unguarded(comparable(cell)))


def _number(text: str) -> float | None:
    """With a decimal point or comma, and perhaps another mark between its thousands."""
    if not _NUMBER.fullmatch(text) and (grouped := _GROUPED.fullmatch(text)):
        text = text.replace(grouped["mark"], "")
    return float(text.replace(",", ".")) if len(text) < 100 and _NUMBER.fullmatch(text) else None
