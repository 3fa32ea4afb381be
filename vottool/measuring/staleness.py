"""Warnings that a TextGrid was made from other words, another sound or other options than those now in use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid
from vottool.measuring.table import Row
from vottool.running.jobs import Outcome
from vottool.tokens import tiers

SIGNS = "tiers by their --sign"  # a heading of the counts
_OPTIONS = ("detect", "window_tier", "phone_tier", "word_tier", "stops", "position", "speaker_pattern", "sign")


def outdated_alignment(
    recording: Recording, grid: TextGrid, encoding: str | None, channel: int | None = None
) -> list[str]:
    """The aligner is loaded only for TextGrids that it made."""
    if all(tiers.split(tier.name)[1] != tiers.UNSAID_TIER for tier in grid.tiers):
        return []
    from vottool.aligning import changes

    return changes.warnings(recording, grid, encoding, channel)


def forgotten_options(stored: Mapping[str, str], given: Mapping[str, str]) -> str:
    """The options that a record has and this run lacks, as they would be typed."""
    lacking = [name for name in _OPTIONS if name in stored and name not in given]
    return " ".join(
        "--detect" if name == "detect" else f'--{name.replace("_", "-")} "{stored[name]}"' for name in lacking
    )


def of_one_sign(outcomes: Iterable[Outcome[Row]]) -> Iterator[Outcome[Row]]:
    """The outcomes, and then a warning if their tiers were measured with different rules for the sign."""
    signs: Counter[str] = Counter()
    for outcome in outcomes:
        signs.update(
            {sign: outcome.counts.pop((group, sign)) for group, sign in list(outcome.counts) if group == SIGNS}
        )
        yield outcome
    if len(signs) > 1:
        mixed = " and ".join(f"{count} with --sign {sign}" for sign, count in sorted(signs.items()))
        yield Outcome(notes=[f"vot_ms mixes tiers that were measured differently: {mixed}. Run predict --update."])
