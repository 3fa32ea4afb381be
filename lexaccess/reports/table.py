"""Tab-separated tables whose rows can be traced to the input."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")

Columns = tuple[tuple[str, str], ...]


class Traces:
    """The input's own columns, which follow a table's. One whose heading the table uses gets the prefix `input_`."""

    def __init__(self, headings: Sequence[str], inputs: Iterable[Columns]) -> None:
        kinds = dict.fromkeys(tuple(name for name, _ in columns) for columns in inputs)
        self._keys = list(dict.fromkeys(chain.from_iterable(map(_numbered, kinds))))
        self._places = {
            kind: [_numbered(kind).index(key) if key in _numbered(kind) else -1 for key in self._keys] for kind in kinds
        }
        self.headings = list(headings)
        for name, _ in self._keys:
            while name.lower() in map(str.lower, self.headings):
                name = f"input_{name}"
            self.headings.append(name)

    def cells(self, columns: Columns) -> list[str]:
        names, cells = zip(*columns, ("", ""), strict=True)
        return [cells[place] for place in self._places[names[:-1]]]


def write_table(out: TextIO, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = csv.writer(out, delimiter="\t", lineterminator="\n")
    table.writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([headings], rows)
    )


def one_line(transcription: str) -> str:
    return " ".join(transcription.split())


def _numbered(names: tuple[str, ...]) -> list[tuple[str, int]]:
    """Tell apart the columns that share a heading."""
    return [(name, names[:place].count(name)) for place, name in enumerate(names)]


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell
