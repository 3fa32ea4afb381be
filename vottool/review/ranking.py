"""Which tokens to check first."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Sequence

from vottool.review.entries import Entry
from vottool.tokens.status import Status


def has_confidence(entries: Sequence[Entry]) -> bool:
    return any(entry.confidence is not None for entry in entries)


def doubtful(entries: Sequence[Entry]) -> list[Entry]:
    """The measured tokens, least confident first. A table from `export` has no confidence: there, outliers lead."""
    if has_confidence(entries):
        return sorted((e for e in entries if e.confidence is not None), key=lambda entry: entry.confidence or 0)
    measured = [(entry, entry.vot_ms) for entry in entries if entry.vot_ms is not None]
    groups = defaultdict(list)
    for entry, vot in measured:
        groups[entry.speaker, entry.phone].append(vot)
    medians = {group: statistics.median(vots) for group, vots in groups.items()}
    measured.sort(key=lambda pair: -abs(pair[1] - medians[pair[0].speaker, pair[0].phone]))
    return [entry for entry, _ in measured]


def unmeasured(entries: Sequence[Entry]) -> list[Entry]:
    """The tokens without marks, but for those whose whole file was passed over."""
    passed_over = (Status.TIER_DIFFERS, Status.FILE_FAILED)
    return [e for e in entries if e.burst is None and e.vot_ms is None and e.status not in passed_over]
