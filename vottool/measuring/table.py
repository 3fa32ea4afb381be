"""The table of tokens: one row for each, measured or not."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple

from vottool import __version__
from vottool.errors import VotError
from vottool.files import csvfile
from vottool.tokens.categories import place_and_category
from vottool.tokens.marks import LANDMARKS
from vottool.tokens.measurement import Measurement
from vottool.tokens.token import Token

Cell = str | float | None

_MOST_NAMED = 20


class Row(NamedTuple):
    """Times are seconds, and a missing value is None. docs/table.md describes the columns."""

    file: str
    speaker: str
    word: str
    phone: str
    start: float
    end: float
    channel: int | None
    prevoicing: float | None
    burst: float | None
    voicing: float | None
    vot_ms: float | None
    lag_ms: float | None
    confidence: float | None
    status: str
    closure_voicing: str | None
    position: str
    previous_phone: str
    next_phone: str
    vowel_ms: float | None
    word_ms: float | None
    speech_rate: float | None
    tier: str
    model: str | None
    version: str
    review: str
    p_prevoiced: float | None
    release: str | None
    closure: float | None
    closure_ms: float | None
    voiced_share: float | None
    snr_db: float | None = None
    clipped_share: float | None = None
    decay_db: float | None = None
    place: str = ""
    category: str = ""
    stress: str = ""
    after_pause: bool | None = None
    next_vowel: str = ""
    vowel_end: float | None = None

    @classmethod
    def of(cls, file: str, token: Token, measured: Measurement, tier: str, model: str | None = None) -> Row:
        marks = measured.marks
        place, category = place_and_category(token.ipa or token.phone)
        return cls(
            file=file,
            speaker=token.speaker,
            phone=token.phone,
            start=token.start,
            end=token.end,
            **token.context._asdict(),
            **(marks.landmarks if marks else dict.fromkeys(LANDMARKS)),
            vot_ms=marks.vot_ms if marks else None,
            lag_ms=marks.lag_ms if marks else None,
            channel=measured.channel,
            confidence=measured.confidence,
            status=str(measured.status),
            closure_voicing=measured.closure_voicing,
            tier=tier,
            model=model,
            version=__version__,
            review=str(measured.review),
            p_prevoiced=measured.p_prevoiced,
            release=measured.release,
            closure_ms=measured.closure_ms,
            voiced_share=measured.voiced_share,
            place=place,
            category=category,
        )


class Added(NamedTuple):
    """Further columns: their names, the filled cells of each row, and what the user should know."""

    names: Sequence[str]
    cells: Sequence[dict[str, Cell]]
    notes: list[str]


class _WideRow(Row):
    """A row with further columns. It acts as a named tuple, but its names need not be identifiers: `Age (years)`."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"the table has no column {name}")
        return self[self._fields.index(name)]

    def __reduce__(self) -> tuple[Any, ...]:
        return _wide_row, (self._fields, tuple(self))

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={cell!r}' for name, cell in self._asdict().items())})"

    def _replace(self, /, **changes: Any) -> Any:
        if unknown := changes.keys() - set(self._fields):
            raise ValueError(f"the table has no column {min(unknown)}")
        return _wide_row(self._fields, (self._asdict() | changes).values())

    __replace__ = _replace


@functools.cache
def _wide_type(fields: tuple[str, ...]) -> type[Row]:
    return type("Row", (_WideRow,), {"_fields": fields, "__slots__": ()})


def _wide_row(fields: tuple[str, ...], cells: Iterable[object]) -> Row:
    return tuple.__new__(_wide_type(fields), cells)


def widened(rows: Sequence[Row], added: Sequence[Added]) -> Iterator[Row]:
    """The rows with the further columns after their own."""
    fields = (*Row._fields, *(name for each in added for name in each.names))
    for index, row in enumerate(rows):
        yield _wide_row(fields, (*row, *(each.cells[index].get(name) for each in added for name in each.names)))


def named(names: Sequence[str]) -> str:
    """A list for a message, which counts what it has no room to name."""
    rest = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + rest


def write_table(rows: Iterable[Row], target: str | os.PathLike[str] | IO[str]) -> None:
    """Write the rows of `predict` or `export` as CSV, to a file or a stream. They must all have the same columns.

    >>> write_table(predict("examples", Predictor(out_dir="measured")).values, "vot.csv")
    """
    rows = iter(rows)
    first = list(itertools.islice(rows, 1))
    fields = getattr(first[0], "_fields", Row._fields) if first else Row._fields
    csvfile.write(fields, (_as_wide_as(fields, row) for row in itertools.chain(first, rows)), target)


def _as_wide_as(fields: tuple[str, ...], row: Row) -> Row:
    if getattr(row, "_fields", fields) != fields:
        raise VotError("these rows have different columns. Make them all with the same `Columns`.")
    return row
