"""Read a table of tokens back, as we wrote it or as Excel or R saved it again."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from vottool.errors import VotError
from vottool.files.sheets import MISSING, Sheet
from vottool.files.textgrid import comparable
from vottool.tokens.marks import LANDMARKS
from vottool.tokens.status import Review, Status

REVIEWED = (Review.CHECKED, Review.MOVED, Review.ADDED, Review.EXCLUDED)

_ALWAYS_NEEDED = ("file", "start", "end")
_CHOICES = {"status": tuple(Status), "review": ("", *Review), "release": ("", "burst", "none")}
_MEASURED = (Status.OK, Status.LAG_ONLY, Status.NO_VOICING, "")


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
    review: str = ""
    p_prevoiced: float | None = None
    release: str = ""
    snr_db: float | None = None
    clipped_share: float | None = None
    decay_db: float | None = None
    value: float | None = None  # of the column that the reader asked for
    group: tuple[str, ...] = ()  # the cells of the columns that the reader groups by

    @property
    def counts(self) -> bool:
        """Whether its values belong in an analysis. In an edited table, a token that is ruled out may have some."""
        return self.status in _MEASURED and not self.excluded

    @property
    def excluded(self) -> bool:
        return self.review == Review.EXCLUDED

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


_COLUMNS = Entry._fields[: Entry._fields.index("value")]


def read_entries(
    path: Path, needed: Collection[str] = (), *, value: str | None = None, by: Sequence[str] = ()
) -> list[Entry]:
    """Columns may be added, dropped or moved. `value` names a column of numbers, and `by` those to group by."""
    value, by = value and _spelled(value), list(map(_spelled, by))
    required = (*_ALWAYS_NEEDED, *needed, *by, *filter(None, [value]))
    sheet = Sheet.read(path, required=required, known=_COLUMNS, others=False)
    columns = {name: _column(sheet, name) for name in _COLUMNS}
    if "status" in sheet.columns:  # a user may type `excluded` in either column
        pairs = zip(columns["status"], columns["review"], strict=False)
        columns["review"] = [status if status == Status.EXCLUDED else review for status, review in pairs]
    for line, *cells in zip(sheet.lines, *(columns[name] for name in _ALWAYS_NEEDED), strict=True):
        if None in cells or "" in cells:
            raise VotError(f"{path}, line {line}, lacks its file, start or end. Mend the row, or remove it.")
    values = sheet.numbers(value) if value else None
    groups = zip(*(columns[name] if name in _CHOICES else sheet.columns[name] for name in by), strict=True)
    rest = values or itertools.repeat(None), groups if by else itertools.repeat(())
    return list(map(Entry._make, zip(*columns.values(), *rest, strict=False)))


def _spelled(name: str) -> str:
    return name.casefold() if name.casefold() in _COLUMNS else comparable(name)


def _column(sheet: Sheet, name: str) -> Iterable[str | float | None]:
    if name not in sheet.columns:
        return itertools.repeat(Entry._field_defaults[name])
    if name in _CHOICES:
        return _choices(sheet, name)
    return sheet.columns[name] if name == "file" or Entry._field_defaults.get(name) == "" else sheet.numbers(name)


def _choices(sheet: Sheet, name: str) -> list[str]:
    """`OK` is `ok`. A word that is not ours could mean "keep" or "leave out", so it is refused."""
    ours = {cell: "" if cell in MISSING else cell.lower().replace(" ", "_") for cell in set(sheet.columns[name])}
    for line, cell in zip(sheet.lines, sheet.columns[name], strict=True):
        if ours[cell] not in _CHOICES[name]:
            raise VotError(
                f'{sheet.path}, line {line}: "{cell}" in the column "{name}" is none of '
                f"{', '.join(filter(None, _CHOICES[name]))}. Mend the row, or remove it."
            )
    return [ours[cell] for cell in sheet.columns[name]]
