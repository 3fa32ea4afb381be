"""The table of tokens: one row for each, measured or not."""

from __future__ import annotations

import contextlib
import csv
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from vottool import __version__, atomic
from vottool.corpus import refuse_as_output
from vottool.model import Measurement
from vottool.tokens import Token

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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

    @classmethod
    def of(cls, file: str, token: Token, measured: Measurement, tier: str, model: str | None = None) -> Row:
        marks, (word, *context) = measured.marks, token.context
        times = (*marks[:3], marks.vot_ms, marks.lag_ms) if marks else (None,) * 5
        where = (file, token.speaker, word, token.phone, token.start, token.end, measured.channel)
        verdict = (measured.confidence, str(measured.status), measured.closure_voicing)
        return cls._make((*where, *times, *verdict, *context, tier, model, __version__))


def write_table(rows: Iterable[Row], target: str | os.PathLike[str] | IO[str]) -> None:
    """Write CSV. A file appears only when it is whole, as UTF-8 with the mark by which Excel knows that."""
    with contextlib.ExitStack() as stack:
        if isinstance(target, str | os.PathLike):
            refuse_as_output(Path(target))
            target = stack.enter_context(atomic.replacing(Path(target), encoding="utf-8-sig"))
        writer = csv.writer(target, lineterminator="\n")
        writer.writerow(Row._fields)
        writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def as_text(label: str) -> str:
    """Keep a spreadsheet from running a label as a formula, and a file name that is not Unicode from failing."""
    label = label if label.isascii() else label.encode(errors="backslashreplace").decode()
    return f"'{label}" if len(label) > 1 and label.startswith(_FORMULA_STARTS) else label
