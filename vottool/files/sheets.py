"""Read a user's CSV file, as R or a spreadsheet saves it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vottool.errors import VotError
from vottool.files import csvfile
from vottool.files.corpus import is_data
from vottool.files.textgrid import comparable

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")


@dataclass(frozen=True)
class Sheet:
    """Cells have no outer spaces. Blank rows and unnamed columns are left out."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]  # of each row, for messages
    decimal_comma: bool

    @classmethod
    def read(cls, path: Path, *, required: Sequence[str] = (), known: Sequence[str] = ()) -> Sheet:
        """The names in `required` and `known` may be written in any case."""
        with csvfile.reading(path) as (lines, delimiter):
            rows = {line: list(map(comparable, row)) for line, row in lines}
        if len(rows) < 2:
            raise VotError(f"{path} has no rows below a header. Check the file.")
        header = [name.lower() if name.lower() in (*required, *known) else name for name in rows.pop(min(rows))]
        names = [name for name in header if name]
        if missing := [name for name in required if name not in names]:
            raise VotError(f'{path} has no column "{missing[0]}". Its first row, the header, is: {", ".join(names)}.')
        if repeated := [name for name in names if names.count(name) > 1]:
            raise VotError(f'{path} has two columns named "{repeated[0]}". Rename one.')
        width = max((index + 1 for index, name in enumerate(header) if name), default=0)
        for line, row in rows.items():
            if len(row) < width or any(row[width:]):
                raise VotError(f"{path}, line {line}, has {len(row)} cells, and the header has {width}. Mend the row.")
        columns = {name: [row[index] for row in rows.values()] for index, name in enumerate(header) if name}
        return cls(path, columns, list(rows), decimal_comma=delimiter != ",")

    def numbers(self, name: str) -> list[float | None]:
        """A column of numbers, with None for those missing."""
        cells = self.columns[name]
        found = [self._number(cell) for cell in cells]
        for line, cell, number in zip(self.lines, cells, found, strict=True):
            if number is None and cell not in csvfile.MISSING:
                raise VotError(f'{self.path}, line {line}: "{cell}" in the column "{name}" is not a number. Mend it.')
        return found

    def values(self, name: str) -> list[float | None] | list[str | None]:
        """Numbers if most cells are, so that a slip cannot turn a measure into categories; else text."""
        filled = [cell for cell in self.columns[name] if cell not in csvfile.MISSING]
        if 2 * sum(self._number(cell.split()[0].replace(",", ".")) is not None for cell in filled) > len(filled):
            return self.numbers(name)
        return [None if cell in csvfile.MISSING else cell for cell in self.columns[name]]

    def _number(self, cell: str) -> float | None:
        cell = (cell.replace(",", ".") if self.decimal_comma else cell).replace("−", "-")
        return float(cell) if _NUMBER.fullmatch(cell) else None


def file_key(name: str) -> str:
    """A `file` cell as it is compared: with either slash, and with or without the recording's or TextGrid's ending."""
    name = comparable(name).replace("\\", "/").removeprefix("./")
    return name.rpartition(".")[0] if is_data(Path(name)) else name
