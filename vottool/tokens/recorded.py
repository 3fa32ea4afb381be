"""What earlier runs left in a TextGrid: their tokens, their tiers, and whether a person has worked on those."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from vottool.files.corpus import Recording
from vottool.files.grid import TextGrid, Tier
from vottool.tokens import sources, tiers
from vottool.tokens.detected import SPEECH_TIER, SpeechTier
from vottool.tokens.held import MarkTier
from vottool.tokens.labels import Labels
from vottool.tokens.record import CLOSURE_SUFFIX, RECORD_SUFFIX, Record
from vottool.tokens.selection import Selection


def as_recorded(
    grid: TextGrid, recording: Recording, selection: Selection, settings: Mapping[str, str], *, detect: bool = False
) -> sources.TokenSource:
    """`settings` are those of the tier's record. The options that are given take their place."""
    if not (selection.window_tier or selection.phone_tier):
        no_other = not settings and grid.named(SPEECH_TIER) and not tiers.usual(grid, tiers.PHONE_TIERS)
        detect = detect or "detect" in settings or bool(no_other)
    selection = selection.completed(settings)
    return SpeechTier(grid, recording, selection) if detect else sources.from_tiers(grid, recording, selection)


def measured_tiers(grid: TextGrid) -> list[Tier]:
    """The tiers of marks that `predict` wrote."""
    return [tier for tier in grid.tiers if not tier.points and Record.of(grid, tier.name).exists]


def is_reviewed(tier: Tier, grid: TextGrid, recording: Recording) -> bool:
    """Whether one of those tiers may hold a person's work."""
    source = sources.WindowTier(grid, recording, Selection(), tier.name, "--tier")
    return any(held.touched for held in MarkTier(source, tiers.split(tier.name)[0], tier, Labels()).held())


def without(measured: Collection[Tier], grid: TextGrid) -> TextGrid:
    """The grid less these tiers of marks, their closures and their records."""
    names = {tier.name.rstrip() + suffix for tier in measured for suffix in ("", CLOSURE_SUFFIX, RECORD_SUFFIX)}
    return replace(grid, tiers=tuple(tier for tier in grid.tiers if tier.name.rstrip() not in names))
