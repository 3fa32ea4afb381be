"""Find the token that each set of marks belongs to, in a tier that a person may have corrected."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

from vottool.files.textgrid import Interval
from vottool.tokens.alignment import Alignment
from vottool.tokens.marks import Marks
from vottool.tokens.token import Token

REACH = 0.1  # seconds by which a corrected burst may leave its token's window
SLACK = 0.001  # seconds by which a burst marked on a window's edge may miss it
# Marks of opposite sign at best touch, and a misplaced mark is an error to count. The next stop lies further off.
LONGEST_GAP = 0.05


class Span(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


class Pairing(NamedTuple):
    marks: list[Marks | None]  # for each token
    moved: list[Marks]  # those of `marks` whose burst is outside the window
    contested: list[Marks]  # those of `marks` that an unmarked neighbour could claim too
    stray: list[Marks]  # of no token


def pair_with_marks(found: Sequence[Token], marks: Sequence[Marks]) -> list[Marks | None]:
    """For each token, the marks whose burst is in its window. Where several could pair, the closest do."""
    marks = sorted(marks, key=lambda marked: marked.burst)
    bursts, candidates = [marked.burst for marked in marks], []
    for position, token in enumerate(found):
        start, end = token.window
        for index in range(bisect_left(bursts, start - SLACK), bisect_left(bursts, end + SLACK)):
            outside = max(token.start - bursts[index], bursts[index] - token.end + 1e-6, 0)
            candidates.append(((outside, abs(bursts[index] - (token.start + token.end) / 2)), position, index))
    paired = closest_first(candidates)
    return [marks[paired[position]] if position in paired else None for position in range(len(found))]


def partners(reference: Sequence[Marks], others: Sequence[Marks], gap: float = LONGEST_GAP) -> dict[int, int]:
    """For an index in `reference`, its partner's in `others`: of marks at most `gap` apart, the closest bursts pair."""
    near = _near(reference, others, gap)
    return closest_first(((abs(others[j].burst - reference[i].burst),), i, j) for i, j in near)


def overlapping(reference: Sequence[Span], others: Sequence[Span]) -> dict[int, int]:
    """For an index in `reference`, that of the span in `others` that shares most time with it, and half of either's."""
    candidates = []
    for i, j in _near(reference, others, 0):
        a, b = reference[i], others[j]
        if (shared := min(a.end, b.end) - max(a.start, b.start)) >= min(a.end - a.start, b.end - b.start) / 2:
            candidates.append(((-shared,), i, j))
    return closest_first(candidates)


def _near(reference: Sequence[Span], others: Sequence[Span], gap: float) -> Iterator[tuple[int, int]]:
    """The indices of each two spans that are at most `gap` seconds apart."""
    order = sorted(range(len(others)), key=lambda index: others[index].start)
    starts = [others[index].start for index in order]
    latest_ends = list(accumulate((others[index].end for index in order), max))
    for position, span in enumerate(reference):
        start, end = span.start - gap, span.end + gap
        for index in order[bisect_left(latest_ends, start) : bisect_right(starts, end)]:
            if others[index].end >= start:
                yield position, index


def closest_first(candidates: Iterable[tuple[tuple[float, ...], int, int]]) -> dict[int, int]:
    """Pair the indices of two lists, each at most once. A candidate is a distance and the two indices."""
    paired: dict[int, int] = {}
    taken = set()
    for _, position, index in sorted(candidates):
        if position not in paired and index not in taken:
            paired[position] = index
            taken.add(index)
    return paired


def pair(found: Sequence[Token], marks: Sequence[Marks], alignment: Alignment) -> Pairing:
    """Marks go to the token whose window holds their burst, or else to an unmarked token within reach."""
    paired = pair_with_marks(found, marks)
    for step in (1, -1):
        _shift(found, paired, _unpaired(marks, paired), step)
    unmarked = [index for index, own in enumerate(paired) if own is None]
    nearby = pair_with_marks([_widened(found[index]) for index in unmarked], _unpaired(marks, paired))
    moved = []
    for index, own in zip(unmarked, nearby, strict=True):
        token, stop = found[index], own and aligned_stop(own, alignment)
        if own and (not stop or (stop.start < token.end and token.start < stop.end)):  # not another stop's
            paired[index] = own
            moved.append(own)
    neighbours = (
        (index, paired[other]) for index in unmarked for other in (index - 1, index + 1) if 0 <= other < len(found)
    )
    contested = [other for index, other in neighbours if other and not paired[index] and _fits(found[index], other)]
    return Pairing(paired, moved, contested, _unpaired(marks, paired))


def aligned_stop(marks: Marks, alignment: Alignment) -> Interval | None:
    """The aligner's stop that the burst could belong to."""
    index = alignment.stop_in(*Token(marks.burst, marks.burst, "", "", aligned=True).window)
    return None if index is None else alignment.phones[index]


def _shift(found: Sequence[Token], paired: list[Marks | None], spare: list[Marks], step: int) -> None:
    """Windows overlap in quick speech. Where a token took its neighbour's marks and left its own, hand them back."""
    for owner, left in enumerate(pair_with_marks(found, spare) if spare else []):
        index, moving, moves = owner, left, {}
        while moving and 0 <= index < len(found) and _fits(found[index], moving):
            moves[index], held = moving, paired[index]
            if held is None:
                for place, marks in moves.items():
                    paired[place] = marks
            elif step * (held.burst - moving.burst) < 0:  # marks keep their order
                break
            index, moving = index + step, held


def _fits(token: Token, marks: Marks) -> bool:
    return pair_with_marks([token], [marks]) == [marks]


def _unpaired(marks: Sequence[Marks], paired: Sequence[Marks | None]) -> list[Marks]:
    taken = set(paired)
    return [each for each in marks if each not in taken]


def _widened(token: Token) -> Token:
    start, end = token.window
    return token._replace(aligned=False, onset=(start - REACH, end + REACH))
