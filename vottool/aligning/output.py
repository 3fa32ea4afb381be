"""The tiers that the aligner writes for each speaker, and how it keeps clear of the user's own."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from vottool.aligning import stamps
from vottool.aligning.placing import Unsaid, Word
from vottool.aligning.stamps import Stamp
from vottool.aligning.transcripts import Passage
from vottool.errors import VotError
from vottool.files.textgrid import Interval, TextGrid, Tier, comparable
from vottool.tokens import tiers

WORDS, PHONES, UNSAID = "words", "phones", tiers.UNSAID_TIER
WORDS_BESIDE_THE_USERS = "aligned words"
_UNSAID_LABEL = re.compile(r"[^/]+ /[^/]*/")
_POINTS_APART = 0.001  # seconds, at least: Praat keeps only one point at a time


def speakers_with_phones(grid: TextGrid) -> set[str]:
    """The prefixes of the phone tiers that have labels, whoever made them."""
    found = (tier for name in tiers.PHONE_TIERS for tier in tiers.matching(grid, name))
    return {tiers.split(tier.name)[0] for tier in found if tier.labelled()}


def ours(grid: TextGrid) -> list[Tier]:
    """The tiers of an earlier alignment. An `unsaid` tier tells them from another aligner's."""
    found = []
    for unsaid in grid.tiers:
        prefix, name = tiers.split(unsaid.name)
        if name != UNSAID or not unsaid.points:
            continue
        if Stamp.read(unsaid) or all(_UNSAID_LABEL.fullmatch(i.label) for i in unsaid.labelled()):
            phones = grid.named(tiers.join(prefix, PHONES))[:1]
            starts = {phone.start for tier in phones for phone in tier.labelled()}
            words = grid.named(tiers.join(prefix, WORDS_BESIDE_THE_USERS)) or [
                tier
                for tier in grid.named(tiers.join(prefix, WORDS))
                if 2 * sum(word.start in starts for word in tier.labelled()) >= len(tier.labelled())
            ]
            found += [*words[:1], *phones, unsaid]
    return found


def stamped(earlier: Sequence[Tier]) -> dict[str, Stamp]:
    """Each speaker's stamp."""
    return {tiers.split(tier.name)[0]: stamp for tier in earlier if tier.points and (stamp := Stamp.read(tier))}


def of_speakers(found: Sequence[Tier], prefixes: Collection[str]) -> list[Tier]:
    return [tier for tier in found if tiers.split(tier.name)[0] in prefixes]


def corrected(earlier: Sequence[Tier]) -> bool:
    """Whether the tiers of an earlier alignment may hold hand work."""
    known = stamped(earlier)
    return any(
        prefix not in known or known[prefix].written != stamps.of_tiers(of_speakers(earlier, [prefix]))
        for prefix in {tiers.split(tier.name)[0] for tier in earlier}
    )


def still_unsaid(earlier: Sequence[Tier], prefix: str, passages: Sequence[Passage]) -> list[Unsaid]:
    """Unsaid words of an earlier alignment that lie outside the passages, as when `words` itself is the text."""
    own = [passage for passage in passages if passage.speaker == prefix]
    return [
        Unsaid(label, point.start, tuple(phones.strip("/").split()))
        for tier in earlier
        if tier.points and tiers.split(tier.name)[0] == prefix
        for point in tier.labelled()
        if _UNSAID_LABEL.fullmatch(point.label)
        for label, phones in [point.label.split(" /")]
        if not any(passage.start < point.start < passage.end for passage in own)
    ]


def with_speaker(
    grid: TextGrid,
    prefix: str,
    said: Sequence[Word],
    unsaid: Sequence[Unsaid],
    stamp: Stamp,
    free: Collection[Tier],
    path: Path,
) -> TextGrid:
    """The grid with one speaker's tiers. They replace only the tiers that are `free`, and empty ones."""

    def taken(name: str) -> list[Tier]:
        namesakes = (t for t in grid.tiers if comparable(t.name).casefold() == tiers.join(prefix, name).casefold())
        return [tier for tier in namesakes if tier.labelled() and tier not in free]

    beside = taken(WORDS) or grid.named(tiers.join(prefix, WORDS_BESIDE_THE_USERS))
    words = WORDS_BESIDE_THE_USERS if beside else WORDS
    if clashes := [tier for name in (words, PHONES, UNSAID) for tier in taken(name)]:
        raise VotError(f'{path} has a tier "{clashes[0].name}" that may hold hand work. Rename or remove it in Praat.')
    phones = (Interval(phone.start, phone.end, phone.label) for word in said for phone in word.phones)
    timed = [
        grid.new_tier(tiers.join(prefix, words), (Interval(word.start, word.end, word.label) for word in said)),
        grid.new_tier(tiers.join(prefix, PHONES), phones),
    ]
    points = Tier(tiers.join(prefix, UNSAID), grid.start, grid.end, _points(unsaid, grid), points=True)
    first = Interval(grid.start, grid.start, stamp._replace(written=stamps.of_tiers([*timed, points])).label)
    for tier in (*timed, replace(points, intervals=(first, *points.intervals))):
        grid = grid.with_tier(tier)
    return grid


def _points(unsaid: Sequence[Unsaid], grid: TextGrid) -> tuple[Interval, ...]:
    """A point for each word, labelled as `pie /p ˈaɪ/`, at distinct times inside the grid."""
    apart = min(_POINTS_APART, (grid.end - grid.start) / (len(unsaid) + 1))
    points, time = [], grid.start
    for number, word in enumerate(sorted(unsaid, key=lambda word: word.due)):
        time = round(min(max(word.due, time + apart), grid.end - apart * (len(unsaid) - number)), 9)
        points.append(Interval(time, time, f"{word.label} /{' '.join(word.phones)}/"))
    return tuple(points)
