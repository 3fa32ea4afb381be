"""A TextGrid as plain records."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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
        tiled, cursor = [], self.start
        for interval in sorted(labelled):
            if interval.start > cursor:
                tiled.append(Interval(cursor, interval.start, ""))
            tiled.append(interval)
            cursor = interval.end
        if cursor < self.end:
            tiled.append(Interval(cursor, self.end, ""))
        return Tier(name, tiled[0].start, tiled[-1].end, tuple(tiled))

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
