"""The table of pairs: one row for each manual token, with both values and what an analysis may use."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterable
from pathlib import Path

from vottool import atomic
from vottool.alignment import Context
from vottool.corpus import refuse_as_output
from vottool.evaluation.pairs import Pair
from vottool.table import as_text

Cell = str | float | None
VALUES = ("manual_ms", "automatic_ms")
COLUMNS = ("file", "speaker", "phone", "sign", "manual_burst", "automatic_burst", *VALUES, *Context._fields)


def row(pair: Pair) -> tuple[Cell, ...]:
    bursts = pair.manual.burst, pair.automatic.burst if pair.automatic else None
    token = pair.token
    return pair.file, token.speaker, token.phone, pair.sign, *bursts, pair.manual_ms, pair.automatic_ms, *token.context


def write_pairs(pairs: Iterable[Pair], path: str | os.PathLike[str]) -> None:
    """Write CSV in the manner of `write_table`."""
    refuse_as_output(Path(path))
    with atomic.replacing(Path(path), encoding="utf-8-sig") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row(pair)] for pair in pairs)
