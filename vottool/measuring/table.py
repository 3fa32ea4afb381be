"""The table of tokens: one row for each, measured or not."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import IO, NamedTuple

from vottool import __version__
from vottool.files import csvfile
from vottool.tokens.marks import LANDMARKS
from vottool.tokens.measurement import Measurement
from vottool.tokens.token import Token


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

    @classmethod
    def of(cls, file: str, token: Token, measured: Measurement, tier: str, model: str | None = None) -> Row:
        marks = measured.marks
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
        )


def write_table(rows: Iterable[Row], target: str | os.PathLike[str] | IO[str]) -> None:
    """Write CSV to a file or a stream."""
    csvfile.write(Row._fields, rows, target)
