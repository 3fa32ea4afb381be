"""Warn of an alignment whose words have changed since. The aligner is loaded only for TextGrids that it made."""

from __future__ import annotations

from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid
from vottool.tokens import tiers


def changed_words(recording: Recording, grid: TextGrid, encoding: str | None) -> list[str]:
    if all(tiers.split(tier.name)[1] != tiers.UNSAID_TIER for tier in grid.tiers):
        return []
    from vottool.aligning import changes

    return changes.warnings(recording, grid, encoding)
