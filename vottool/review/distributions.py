"""Tables of a measure by any grouping, with a histogram and a box in each row."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.review import tables
from vottool.review.entries import Entry

WIDTH, _TALL, _SHORT, _BOX = 480, 56, 32, 9  # pixels
_BINS, _MOST_STEPS = 80, 10


class Histogram(NamedTuple):
    """Places are pixels."""

    values: int
    height: int
    floor: int
    bars: str  # an SVG path
    quartiles: list[int]
    zero: int | None


class Distribution(NamedTuple):
    figures: list[str]
    histogram: Histogram | None


def axis(entries: Sequence[Entry], *, from_zero: bool) -> Array:
    """The ticks that every histogram shares. They leave out the furthest hundredth, which is drawn in the end bins."""
    low, high = np.percentile(_values(entries) or [0], [1, 99]).tolist()
    low, high = (min(low, 0), max(high, 10)) if from_zero else (low, high)
    least = (high - low or abs(high) or 1) / _MOST_STEPS
    step = next(step for size in (1, 2, 5, 10) if (step := size * 10.0 ** math.floor(math.log10(least))) >= least)
    ticks: Array = np.arange(math.floor(low / step), math.floor(high / step) + 2) * step
    return ticks


def labels(ticks: Array) -> list[tuple[int, str]]:
    """Each tick's place in pixels, and its label."""
    return [(_x(tick, ticks), f"{tick:g}") for tick in ticks]


def distribution(
    entries: Sequence[Entry], headings: Sequence[str], keys: Sequence[tuple[str, ...]], ticks: Array
) -> tables.Grouped[Distribution]:
    """A row for each of the entries' `keys`, whose parts have the `headings`. Excluded tokens are in no row."""
    groups = defaultdict(list)
    for entry, key in zip(entries, keys, strict=True):
        if not entry.excluded:
            groups[key].append(entry)
    height = _TALL if len(groups) <= tables.FEW_ROWS else _SHORT
    return tables.grouped(headings, groups, lambda group: _distribution(group, ticks, height))


def _values(entries: Sequence[Entry]) -> list[float]:
    return [entry.value for entry in entries if entry.value is not None and entry.counts]


def _distribution(group: list[Entry], ticks: Array, height: int) -> Distribution:
    values = _values(group)
    prevoiced = _share([entry.vot_ms < 0 for entry in group if entry.vot_ms is not None and entry.counts])
    burstless = _share([entry.release == "none" for entry in group if entry.release])
    middle, histogram = (tables.NOTHING, tables.NOTHING), None
    if values:
        low, median, high = np.percentile(values, [25, 50, 75])
        decimals = 0 if ticks[1] - ticks[0] >= 2 else 2
        middle = f"{median:z.{decimals + 1}f}", f"{low:z.{decimals}f} to {high:z.{decimals}f}"
        histogram = _histogram(np.array(values), (low, median, high), ticks, height)
    return Distribution([f"{len(group):,}", f"{len(values):,}", *middle, prevoiced, burstless], histogram)


def _share(answers: list[bool]) -> str:
    if not answers:
        return tables.NOTHING
    share = sum(answers) / len(answers)
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def _histogram(values: Array, quartiles: tuple[float, float, float], ticks: Array, height: int) -> Histogram:
    floor, width = height - _BOX, WIDTH // _BINS
    counts, _ = np.histogram(np.clip(values, ticks[0], ticks[-1]), _BINS, (ticks[0], ticks[-1]))
    heights = np.ceil(counts / counts.max() * (floor - 2)).astype(int)
    bars = "".join(f"M{i * width} {floor}v-{heights[i]}h{width}v{heights[i]}" for i in np.flatnonzero(counts))
    zero = _x(0, ticks) if ticks[0] <= 0 <= ticks[-1] else None
    return Histogram(len(values), height, floor, bars, [_x(value, ticks) for value in quartiles], zero)


def _x(value: float, ticks: Array) -> int:
    return min(max(round(float((value - ticks[0]) / (ticks[-1] - ticks[0])) * WIDTH), 0), WIDTH)
