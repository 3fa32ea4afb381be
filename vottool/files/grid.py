"""A TextGrid as plain records."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple


class Interval(NamedTuple):
    """Times are seconds. A point starts where it ends."""

    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Tier:
    name: str
    start: float
    end: float
    intervals: tuple[Interval, ...]
    points: bool = False

    def labelled(self) -> list[Interval]:
        return [interval for interval in self.intervals if interval.label.strip()]

    def edited(self, remove: Collection[Interval], add: Iterable[Interval]) -> Tier:
        """The tier without some intervals and with others, which must fall in blanks. Other boundaries stay."""
        remove, added = set(remove), sorted(add)
        kept = [interval for interval in self.intervals if interval not in remove]
        if self.points:
            return replace(self, intervals=tuple(sorted({point.start: point for point in added + kept}.values())))
        labelled = sorted([interval for interval in kept if interval.label.strip()] + added)
        between_blanks = [a.end for a, b in pairwise(self.intervals) if not (a.label.strip() or b.label.strip())]
        tiled = _tiled(labelled, self.start, self.end, between_blanks)
        return Tier(self.name, tiled[0].start, tiled[-1].end, tiled)


@dataclass(frozen=True)
class TextGrid:
    start: float
    end: float
    tiers: tuple[Tier, ...] = ()
    digest: bytes = field(default=b"", compare=False, repr=False)  # of the file as read; empty once changed
    encoding: str = field(default="utf-8", compare=False, repr=False)  # in which it will be saved
    mended: bool = field(default=False, compare=False, repr=False)  # the file has blank intervals of no length

    def named(self, name: str) -> list[Tier]:
        return [tier for tier in self.tiers if comparable(tier.name) == comparable(name)]

    def tier_names(self) -> str:
        return ", ".join(f'"{tier.name}"' for tier in self.tiers)

    def new_tier(self, name: str, labelled: Iterable[Interval]) -> Tier:
        """A tier as long as the grid, with blanks between the given intervals, which must not overlap."""
        tiled = _tiled(sorted(labelled), self.start, self.end)
        return Tier(name, tiled[0].start, tiled[-1].end, tiled)

    def with_tier(self, tier: Tier) -> TextGrid:
        """Put `tier` in the place of the first of its name, or else last."""
        tiers = list(self.tiers)
        same = self.named(tier.name)
        position = tiers.index(same[0]) if same else len(tiers)
        tiers[position : position + 1] = [tier]
        return replace(self, tiers=tuple(tiers), digest=b"")


def comparable(text: str) -> str:
    """Text as it looks: without outer spaces, however its accents are encoded."""
    return unicodedata.normalize("NFC", text.strip())


def _tiled(labelled: list[Interval], start: float, end: float, cuts: Sequence[float] = ()) -> tuple[Interval, ...]:
    """The intervals with blanks between them, which are divided at `cuts`."""
    tiled, cursor = [], start
    for interval in [*labelled, Interval(end, end, "")]:
        if interval.start > cursor:
            edges = [cursor, *cuts[bisect_right(cuts, cursor) : bisect_left(cuts, interval.start)], interval.start]
            tiled += [Interval(first, last, "") for first, last in pairwise(edges)]
        tiled.append(interval)
        cursor = interval.end
    return tuple(tiled[:-1] or tiled)
