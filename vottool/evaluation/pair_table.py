"""The table of pairs: one row for each manual token, with both values and what an analysis may use."""

from __future__ import annotations

import os
from collections.abc import Iterable

from vottool.evaluation.pairs import Pair
from vottool.files import csvfile

Cell = str | float | None
_CONTEXT = ("word", "position", "previous_phone", "next_phone", "vowel_ms", "word_ms", "speech_rate")
VALUES = ("manual_ms", "automatic_ms")
COLUMNS = ("file", "speaker", "phone", "sign", "manual_burst", "automatic_burst", *VALUES, *_CONTEXT)


def row(pair: Pair) -> tuple[Cell, ...]:
    bursts = pair.manual.burst, pair.automatic.burst if pair.automatic else None
    token = pair.token
    return (
        pair.file,
        token.speaker,
        token.phone,
        pair.sign,
        *bursts,
        pair.manual_ms,
        pair.automatic_ms,
        *(getattr(token.context, name) for name in _CONTEXT),
    )


def write_pairs(pairs: Iterable[Pair], path: str | os.PathLike[str]) -> None:
    """Write a CSV file with a row for each manual token. Bursts are in seconds, and values in milliseconds.

    `pair_frame` and `vottool regress` read such a file.

    >>> write_pairs(pair_marks("marked").values, "pairs.csv")
    >>> len(pair_frame("pairs.csv"))
    40
    """
    csvfile.write(COLUMNS, map(row, pairs), path)
