"""Find a tier's tokens again, as the run that wrote it found them."""

from __future__ import annotations

from collections.abc import Mapping

from vottool.files.corpus import Recording
from vottool.files.grid import TextGrid
from vottool.tokens import sources, tiers
from vottool.tokens.detected import SPEECH_TIER, SpeechTier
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
