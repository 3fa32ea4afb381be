"""Tables of VOT distributions, with a small histogram in each row."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape

import numpy as np

from vottool.audio.clip import Array
from vottool.review.entries import Entry

Groups = dict[tuple[str, ...], list[float]]

MOST_ROWS = 1500
_BINS, _WIDTH, _HEIGHT = 80, 480, 26
_TICK_STEPS = (10, 20, 50, 100, 200, 500)  # milliseconds
_LONGEST_MS = 2000


def distributions(entries: Sequence[Entry], column: str) -> tuple[str, str]:
    """The table by phone, and the table by speaker and phone, of `vot_ms` or `lag_ms`."""
    by_phone: Groups = defaultdict(list)
    by_speaker: Groups = defaultdict(list)
    for entry in entries:
        if (value := getattr(entry, column)) is not None:
            by_phone[(entry.phone,)].append(value)
            by_speaker[entry.speaker, entry.phone].append(value)
    if not by_phone:
        return ("<p>No token has a value.</p>",) * 2
    ticks = _ticks(np.concatenate(list(by_phone.values())))
    return _table(("Phone",), by_phone, ticks), _table(("Speaker", "Phone"), by_speaker, ticks)


def _ticks(values: Array) -> range:
    """One axis for every histogram. It leaves out the furthest thousandth, which is drawn in the end bins."""
    low, high = np.clip(np.percentile(values, [0.1, 99.9]), -_LONGEST_MS, _LONGEST_MS)
    low, high = min(low, 0), max(high, 10)
    step = next(step for step in _TICK_STEPS if (high - low) / step <= 8)
    return range(int(low // step) * step, (int(high // step) + 2) * step, step)


def _table(headings: tuple[str, ...], groups: Groups, ticks: range) -> str:
    sizes = Counter({names: len(values) for names, values in groups.items()})
    shown = sorted(names for names, _ in sizes.most_common(MOST_ROWS))
    labels = "".join(f'<text x="{_x(tick, ticks)}" y="12">{tick}</text>' for tick in ticks)
    head = "".join(f"<th>{heading}</th>" for heading in headings) + (
        '<th class="n">Tokens</th><th class="n">Median</th><th class="n">Quartiles</th><th class="n">Negative</th>'
        f'<th><svg width="{_WIDTH}" height="16">{labels}</svg></th>'
    )
    rows = "\n".join(_row(names, np.array(groups[names]), ticks) for names in shown)
    cut = f"<p>These are the {len(shown):,} largest of {len(groups):,} groups.</p>" if len(shown) < len(groups) else ""
    return f'{cut}<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>'


def _row(names: tuple[str, ...], values: Array, ticks: range) -> str:
    low, median, high = np.percentile(values, [25, 50, 75])
    counts, _ = np.histogram(np.clip(values, ticks[0], ticks[-1]), _BINS, (ticks[0], ticks[-1]))
    heights, width = np.ceil(counts / counts.max() * (_HEIGHT - 2)).astype(int), _WIDTH // _BINS
    bars = "".join(f"M{i * width} {_HEIGHT}v-{heights[i]}h{width}v{heights[i]}" for i in np.flatnonzero(counts))
    numbers = (f"{len(values):,}", f"{median:.1f}", f"{low:.0f} to {high:.0f}", f"{(values < 0).mean():.0%}")
    return (
        "<tr>"
        + "".join(f"<td><bdi>{escape(name) or '—'}</bdi></td>" for name in names)
        + "".join(f'<td class="n">{number}</td>' for number in numbers)
        + f'<td><svg width="{_WIDTH}" height="{_HEIGHT}"><path class="bars" d="{bars}"/>'
        + f'<path class="tick" d="M{_x(0, ticks)} 0V{_HEIGHT}"/></svg></td></tr>'
    )


def _x(value: float, ticks: range) -> int:
    return round((value - ticks[0]) / (ticks[-1] - ticks[0]) * _WIDTH)
