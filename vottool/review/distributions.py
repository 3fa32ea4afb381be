"""Tables of a measure by any grouping, with a histogram and a box in each row."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from vottool.audio.clip import Array
from vottool.review import tables
from vottool.review.entries import Entry

_BINS, _WIDTH, _BOX = 80, 480, 9  # the last two are pixels
_TALL, _SHORT = 56, 32
_MOST_STEPS = 10


def axis(entries: Sequence[Entry], *, from_zero: bool) -> Array:
    """The ticks that every histogram shares. They leave out the furthest hundredth, which is drawn in the end bins."""
    low, high = np.percentile(_values(entries) or [0], [1, 99]).tolist()
    low, high = (min(low, 0), max(high, 10)) if from_zero else (low, high)
    least = (high - low or abs(high) or 1) / _MOST_STEPS
    step = next(step for size in (1, 2, 5, 10) if (step := size * 10.0 ** math.floor(math.log10(least))) >= least)
    ticks: Array = np.arange(math.floor(low / step), math.floor(high / step) + 2) * step
    return ticks


def distribution(
    entries: Sequence[Entry], headings: Sequence[str], keys: Sequence[tuple[str, ...]], ticks: Array
) -> str:
    """A row for each of the entries' `keys`, whose parts have the `headings`. Excluded tokens are in no row."""
    groups = defaultdict(list)
    for entry, key in zip(entries, keys, strict=True):
        if not entry.excluded:
            groups[key].append(entry)
    height = _TALL if len(groups) <= tables.FEW_ROWS else _SHORT
    labels = "".join(f'<text x="{_x(tick, ticks)}" y="12">{tick:g}</text>' for tick in ticks)
    head = tables.numbers(("Tokens", "Measured", "Median", "Quartiles", "Prevoiced", "Burstless"), "th")
    head += f'<th><svg width="{_WIDTH}" height="16">{labels}</svg></th>'
    return tables.grouped(headings, head, groups, lambda group: _cells(group, ticks, height))


def _values(entries: Sequence[Entry]) -> list[float]:
    return [entry.value for entry in entries if entry.value is not None and entry.counts]


def _cells(group: list[Entry], ticks: Array, height: int) -> str:
    values = _values(group)
    prevoiced = _share([entry.vot_ms < 0 for entry in group if entry.vot_ms is not None and entry.counts])
    burstless = _share([entry.release == "none" for entry in group if entry.release])
    middle, drawing = (tables.NOTHING, tables.NOTHING), ""
    if values:
        low, median, high = np.percentile(values, [25, 50, 75])
        decimals = 0 if ticks[1] - ticks[0] >= 2 else 2
        middle = f"{median:z.{decimals + 1}f}", f"{low:z.{decimals}f} to {high:z.{decimals}f}"
        drawing = _drawing(np.array(values), (low, median, high), ticks, height)
    return (
        tables.numbers((f"{len(group):,}", f"{len(values):,}", *middle, prevoiced, burstless)) + f"<td>{drawing}</td>"
    )


def _share(answers: list[bool]) -> str:
    if not answers:
        return tables.NOTHING
    share = sum(answers) / len(answers)
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def _drawing(values: Array, quartiles: tuple[float, float, float], ticks: Array, height: int) -> str:
    """A histogram, and under it a bar from quartile to quartile with a dot at the median."""
    floor, width = height - _BOX, _WIDTH // _BINS
    counts, _ = np.histogram(np.clip(values, ticks[0], ticks[-1]), _BINS, (ticks[0], ticks[-1]))
    heights = np.ceil(counts / counts.max() * (floor - 2)).astype(int)
    bars = "".join(f"M{i * width} {floor}v-{heights[i]}h{width}v{heights[i]}" for i in np.flatnonzero(counts))
    low, median, high = (_x(value, ticks) for value in quartiles)
    zero = f'<path class="tick" d="M{_x(0, ticks)} 0V{height}"/>' if ticks[0] <= 0 <= ticks[-1] else ""
    label = f"Histogram of {len(values):,} values"
    return (
        f'<svg width="{_WIDTH}" height="{height}" role="img" aria-label="{label}"><path class="bars" d="{bars}"/>{zero}'
        f'<path class="box" d="M{low} {floor + 5}H{high}"/><circle cx="{median}" cy="{floor + 5}" r="3.5"/></svg>'
    )


def _x(value: float, ticks: Array) -> int:
    return min(max(round(float((value - ticks[0]) / (ticks[-1] - ticks[0])) * _WIDTH), 0), _WIDTH)
