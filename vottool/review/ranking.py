"""Which tokens to check first: those that are unusual for their speaker and phone, and the least confident."""

from __future__ import annotations

import itertools
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from vottool.review.entries import REVIEWED, Entry
from vottool.tokens.status import Status

UNUSUAL = 3.5  # robust standard deviations

_FEWEST_TO_COMPARE, _FEWEST_FOR_SPREAD = 3, 8
_LEAST_SPREAD_MS = 4.0  # marks differ by this much between people
_SD_PER_MAD = 1.4826
_RARE_SIGN = 0.1


class Oddness(NamedTuple):
    """How far a VOT lies from the median of its peers, in robust standard deviations."""

    distance: float
    median_ms: float


def oddness(entries: Sequence[Entry]) -> dict[Entry, Oddness]:
    """For each token with a VOT. Its peers share its speaker and phone, and its group if that leaves enough.

    Prevoiced and other tokens are compared apart, unless one sign is rare. A few peers borrow their phone's spread.
    """
    by_phone: dict[str, list[list[tuple[Entry, float]]]] = defaultdict(list)
    for peers in _peers(entries):
        by_phone[peers[0][0].phone].append(peers)
    found = {}
    for groups in by_phone.values():
        medians = [statistics.median(vot for _, vot in peers) for peers in groups]
        gaps = [[abs(vot - median) for _, vot in peers] for peers, median in zip(groups, medians, strict=True)]
        pooled = statistics.median([gap for own in gaps for gap in sorted(own)[len(own) % 2 :]] or [0])
        for peers, median, own in zip(groups, medians, gaps, strict=True):
            usual_gap = statistics.median(own) if len(own) >= _FEWEST_FOR_SPREAD else pooled
            spread = max(_SD_PER_MAD * usual_gap, _LEAST_SPREAD_MS, -median / 4)  # prevoicing varies widely
            for (entry, _), gap in zip(peers, own, strict=True):
                found[entry] = Oddness(gap / spread if len(own) >= _FEWEST_TO_COMPARE else 0.0, median)
    return found


def doubtful(entries: Sequence[Entry], odd: dict[Entry, Oddness] | None = None) -> list[Entry]:
    """The measured tokens that nobody has reviewed. The unusual take turns with the least confident.

    Where there is no confidence, the most unusual lead. Pass the entries' `oddness` if you have it already.
    """
    odd = oddness(entries) if odd is None else odd
    waiting = [entry for entry in entries if entry.review not in REVIEWED]
    oddest = sorted((entry for entry in waiting if entry in odd), key=lambda entry: -odd[entry].distance)
    unusual = itertools.takewhile(lambda entry: odd[entry].distance > UNUSUAL, oddest)
    unsure = sorted((e for e in waiting if e.confidence is not None and e.counts), key=lambda e: e.confidence or 0)
    in_turn = (entry for pair in itertools.zip_longest(unsure, unusual) for entry in pair if entry is not None)
    return list(dict.fromkeys([*in_turn, *oddest]))


def unmeasured(entries: Sequence[Entry]) -> list[Entry]:
    """The tokens without marks that nobody has reviewed, but for those whose whole file was passed over."""
    passed_over = (Status.TIER_DIFFERS, Status.FILE_FAILED)
    return [
        entry
        for entry in entries
        if entry.burst is None and entry.vot_ms is None and entry.status not in passed_over
        if entry.review not in REVIEWED
    ]


def _peers(entries: Sequence[Entry]) -> list[list[tuple[Entry, float]]]:
    grouped: dict[tuple[str, ...], list[tuple[Entry, float]]] = defaultdict(list)
    for entry in entries:
        if entry.vot_ms is not None and entry.counts:
            grouped[entry.speaker, entry.phone, *entry.group].append((entry, entry.vot_ms))
    merged: dict[tuple[str, ...], list[tuple[Entry, float]]] = defaultdict(list)
    for key, peers in grouped.items():
        merged[key if len(peers) >= _FEWEST_TO_COMPARE else key[:2]] += peers
    found = []
    for peers in merged.values():
        signs = [[peer for peer in peers if (peer[1] < 0) == negative] for negative in (True, False)]
        found += signs if min(map(len, signs)) > max(1, _RARE_SIGN * len(peers)) else [peers]
    return found
