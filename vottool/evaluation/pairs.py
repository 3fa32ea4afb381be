"""A manual token with its automatic marks, and how the two find each other."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from vottool.tokens.marks import Marks
from vottool.tokens.pairing import closest_first
from vottool.tokens.token import Token

# Marks of opposite sign at best touch, and a misplaced mark is an error to count. The next stop lies further off.
LONGEST_GAP_SECONDS = 0.05


class Pair(NamedTuple):
    file: str
    token: Token
    manual: Marks
    automatic: Marks | None
    raters: Mapping[str, Marks] = {}  # other people's marks of the same token

    def value(self, marks: Marks | None) -> float | None:
        """Signed VOT, or the lag if the manual mark says nothing of the sign. None if `marks` do not give it."""
        if marks is None:
            return None
        return marks.vot_ms if self.manual.signed else marks.lag_ms

    @property
    def manual_ms(self) -> float | None:
        return self.value(self.manual)

    @property
    def automatic_ms(self) -> float | None:
        return self.value(self.automatic)

    @property
    def sign(self) -> str:
        """Of the manual mark."""
        if not self.manual.signed:
            return "lag"
        return "positive" if self.manual.prevoicing is None else "negative"


def as_lags(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs, to be compared from burst to voicing. A manual `neg` with no voicing mark has no lag, and goes."""
    return [
        pair._replace(manual=pair.manual._replace(prevoicing=None, signed=False))
        for pair in pairs
        if pair.manual.voicing is not None
    ]


def partners(reference: Sequence[Marks], others: Sequence[Marks]) -> dict[int, int]:
    """For an index in `reference`, its partner's in `others`: of marks that nearly touch, the closest bursts pair."""
    order = sorted(range(len(others)), key=lambda index: others[index].start)
    starts = [others[index].start for index in order]
    latest_ends = list(accumulate((others[index].end for index in order), max))
    candidates = []
    for position, marks in enumerate(reference):
        start, end = marks.start - LONGEST_GAP_SECONDS, marks.end + LONGEST_GAP_SECONDS
        for index in order[bisect_left(latest_ends, start) : bisect_right(starts, end)]:
            if others[index].end >= start:
                candidates.append(((abs(others[index].burst - marks.burst),), position, index))
    return closest_first(candidates)
