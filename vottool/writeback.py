"""Put our tiers in the user's TextGrid, never at the cost of their work."""

from __future__ import annotations

from pathlib import Path

from vottool import textgrid
from vottool.errors import VotError
from vottool.textgrid import TextGrid, Tier

_SAME_TIME = 0.00015  # seconds: machines may round the last digit differently


class TierDiffers(VotError):
    """The output tier exists and may hold hand corrections."""


def write_back(grid: TextGrid, origin: Path, tiers: list[Tier], target: Path, *, overwrite: bool) -> None:
    """Save `grid`, read from `origin`, with `tiers` as `target`. Do nothing if `target` already holds them."""
    expected = grid.source if target == origin else b""
    if target != origin and target.exists():
        copy = textgrid.read(target)  # it may have been worked on since an earlier run
        renew = overwrite and origin.exists() and origin.stat().st_mtime > target.stat().st_mtime
        grid, expected = _merged(copy, grid, renew), copy.source
    for tier in tiers:
        existing = grid.named(tier.name)
        if len(existing) > 1:
            raise VotError(f'{target} has two tiers named "{tier.name}". Rename one in Praat, or choose a --tier.')
        if existing and _same(existing[0], tier):
            continue
        if existing and not overwrite:
            raise TierDiffers(
                f'{target if expected else origin} has a tier "{tier.name}" that differs from these measurements and '
                "may hold hand corrections, so it is left as it is. Get its values with `vottool export`, "
                "replace it with --overwrite, or write another with --tier."
            )
        grid = grid.with_tier(tier)
    if not (expected and grid.source):  # a changed grid has no source
        textgrid.write(grid, target, expected=expected)


def _merged(copy: TextGrid, original: TextGrid, renew: bool) -> TextGrid:
    """The copy, with the original's tiers that it lacks or, to `renew` it, all of them."""
    merged = copy
    for tier in original.tiers:
        if not copy.named(tier.name):
            merged = TextGrid(merged.start, merged.end, (*merged.tiers, tier))
        elif renew and tier not in copy.tiers and len(original.named(tier.name)) == 1:
            merged = TextGrid(original.start, original.end, merged.with_tier(tier).tiers)
    return merged


def _same(old: Tier, new: Tier) -> bool:
    a, b = old.labelled(), new.labelled()
    return (old.points, len(a)) == (new.points, len(b)) and all(
        x.label == y.label and abs(x.start - y.start) < _SAME_TIME and abs(x.end - y.end) < _SAME_TIME
        for x, y in zip(a, b, strict=True)
    )
