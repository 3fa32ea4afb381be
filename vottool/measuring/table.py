"""The table of tokens: one row for each, measured or not."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import IO, NamedTuple

from vottool import __version__
from vottool.files import csvfile
from vottool.models.base import Measurement
from vottool.tokens.selection import Token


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
    """Write CSV to a file or a stream."""
    csvfile.write(Row._fields, rows, target)
