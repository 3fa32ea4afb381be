"""What the report's tables hold. `parts.html` lays them out."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from vottool.measuring.quality import Quality, faults
from vottool.review.entries import Entry

NOTHING = "—"
FEW_ROWS, MOST_ROWS = 12, 1500

Summary = TypeVar("Summary")


class Grouped(NamedTuple, Generic[Summary]):
    """A table with a row for each of the largest groups of tokens."""

    headings: Sequence[str]  # of the names
    rows: list[tuple[tuple[str, ...], Summary]]  # a group's names, and what is said of it
    groups: int  # with those that have no row

    @property
    def is_long(self) -> bool:
        return len(self.rows) > FEW_ROWS


class Recordings(NamedTuple):
    """One speaker's recordings."""

    figures: list[str]
    warnings: str


def counts(words: Sequence[str], meanings: Mapping[str, str]) -> list[tuple[str, list[str], str]]:
    """Each of our words, how often it occurs, and what it means."""
    return [
        (word, [f"{count:,}", f"{count / len(words):.1%}"], meanings.get(word, ""))
        for word, count in Counter(words).most_common()
    ]


def quality(entries: Sequence[Entry]) -> Grouped[Recordings] | None:
    """Each speaker's recordings, and how many of them the run warned of. None if the table does not say."""
    if Quality.of(entries) == (None, None, None):
        return None
    speakers: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        speakers[(entry.speaker,)].append(entry)
    return grouped(["Speaker"], speakers, _recordings)


def grouped(
    headings: Sequence[str], groups: Mapping[tuple[str, ...], list[Entry]], summary: Callable[[list[Entry]], Summary]
) -> Grouped[Summary]:
    shown = sorted(sorted(groups, key=lambda names: -len(groups[names]))[:MOST_ROWS], key=_natural_order)
    return Grouped(headings, [(names, summary(groups[names])) for names in shown], len(groups))


def _recordings(entries: list[Entry]) -> Recordings:
    recordings = defaultdict(list)
    for entry in entries:
        recordings[entry.file].append(entry)
    found = faults({file: Quality.of(own) for file, own in recordings.items()})
    formats = zip(Quality.of(entries), ("z.0f", ".1%", "z.0f"), strict=True)
    return Recordings(
        [f"{len(recordings):,}", *(NOTHING if value is None else format(value, how) for value, how in formats)],
        ", ".join(f"{len(files):,} {fault}" for fault, files in found.items()),
    )


def _natural_order(names: tuple[str, ...]) -> list[list[str]]:
    """`s2` comes before `s10`."""
    return [[part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)] for name in names]
