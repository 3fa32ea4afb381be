"""Read a table of tokens back, as we wrote it or as Excel or R saved it again."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from vottool.errors import VotError
from vottool.files import csvfile
from vottool.tokens.marks import LANDMARKS

_ALWAYS_NEEDED = ("file", "start", "end")
_MANGLED_MARK = re.compile(r"^(\ufeff|ï\.\.|ï»¿|X\.U\.FEFF\.|X\.\.\.)")  # what R makes of the byte-order mark


class Entry(NamedTuple):
    """The columns of `table.Row` that a review needs. One that the table lacks has its default."""

    file: str
    start: float
    end: float
    speaker: str = ""
    word: str = ""
    phone: str = ""
    channel: float | None = None
    closure: float | None = None
    prevoicing: float | None = None
    burst: float | None = None
    voicing: float | None = None
    vot_ms: float | None = None
    lag_ms: float | None = None
    confidence: float | None = None
    status: str = ""
    tier: str = ""
    model: str = ""
    version: str = ""

    @property
    def landmarks(self) -> dict[str, float]:
        return {name: time for name in LANDMARKS if (time := getattr(self, name)) is not None}

    @property
    def span(self) -> tuple[float, float]:
        """The token's interval and its marks."""
        times = (self.start, self.end, *self.landmarks.values())
        return min(times), max(times)

    @property
    def summary(self) -> str:
        """What was measured, in words."""
        value = f"VOT {self.vot_ms:.1f} ms" if self.vot_ms is not None else self.status
        lag = f"lag {self.lag_ms:.1f} ms" if self.lag_ms not in (None, self.vot_ms) else ""
        confidence = "" if self.confidence is None else f"confidence {self.confidence:.2f}"
        return ", ".join(filter(None, (value, lag, confidence)))


def read_entries(path: Path, needed: Collection[str] = ()) -> list[Entry]:
    """Columns may be added, dropped or moved, and be separated by commas, semicolons or tabs."""
    with csvfile.reading(path) as (rows, _):
        found = list(_entries(rows, path, (*_ALWAYS_NEEDED, *needed)))
    if not found:
        raise VotError(f"{path} has no tokens. Check what made it.")
    return found


def _entries(rows: Iterator[tuple[int, list[str]]], path: Path, needed: Collection[str]) -> Iterator[Entry]:
    header = [_MANGLED_MARK.sub("", name).strip().lower() for name in next(rows, (0, []))[1]]
    if lacking := [name for name in needed if name not in header]:
        raise VotError(f"the first line of {path} names no column {', '.join(lacking)}. Give predict's table.")
    if twice := [name for name in Entry._fields if header.count(name) > 1]:
        raise VotError(f"{path} has two columns named {twice[0]}. Rename or remove one.")
    columns = [(header.index(name) if name in header else -1, _converter(name)) for name in Entry._fields]
    for line, cells in rows:
        try:
            if len(cells) != len(header):
                raise ValueError(f"it has {len(cells)} cells under {len(header)} headings")
            cells.append("")  # for the columns that the table lacks
            entry = Entry._make([convert(cells[index]) for index, convert in columns])
            if not entry.file or entry.start is None or entry.end is None:
                raise ValueError("its file, start or end is empty")
        except ValueError as error:
            raise VotError(f"cannot use line {line} of {path}: {error}. Correct or remove it.") from error
        yield entry


def _converter(column: str) -> Callable[[str], Any]:
    return _text if column == "file" or Entry._field_defaults.get(column) == "" else _number


def _text(cell: str) -> str:
    guarded = cell.startswith("'") and csvfile.as_text(cell[1:]) == cell
    return sys.intern(cell[1:] if guarded else cell)


def _number(cell: str) -> float | None:
    if cell.strip() in csvfile.MISSING:
        return None
    try:
        number = float(cell.replace(",", "."))  # no value of ours is written with a thousands separator
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f'"{cell}" is not a number')
    return number
