"""Put our tiers in the user's TextGrid, never at the cost of their work."""

from __future__ import annotations

from pathlib import Path

from vottool.errors import VotError
from vottool.files import textgrid
from vottool.files.textgrid import TextGrid, Tier

_SAME_TIME = 0.00015  # seconds: machines may round the last digit differently


class TierDiffers(VotError):
    """The output tier exists and may hold hand corrections."""


def write_back(grid: TextGrid, origin: Path, tiers: list[Tier], target: Path, *, overwrite: bool) -> None:
    """Save `grid`, read from `origin`, with `tiers` as `target`. Do nothing if `target` already holds them."""
    expected = grid.digest if target == origin else b""
    stale: list[Tier] = []
    if target != origin and target.exists():
        copy = textgrid.read(target)  # it may have been worked on since an earlier run
        if origin.exists() and origin.stat().st_mtime > target.stat().st_mtime:
            ours = {textgrid.comparable(tier.name) for tier in tiers}
            shared = [t for t in grid.tiers if copy.named(t.name) and textgrid.comparable(t.name) not in ours]
            stale = [tier for tier in shared if tier not in copy.tiers]
        lacking = tuple(tier for tier in grid.tiers if not copy.named(tier.name))
        grid, expected = TextGrid(copy.start, copy.end, copy.tiers + lacking) if lacking else copy, copy.digest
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
    if expected and grid.digest:  # a changed grid has no digest
        return
    if stale:
        raise VotError(
            f'the tier "{stale[0].name}" of {origin} is newer than that of its copy {target}, which may hold hand '
            "work and is left as it is. Remove the copy to have it made anew."
        )
    textgrid.write(grid, target, expected=expected)


def _same(old: Tier, new: Tier) -> bool:
    a, b = old.labelled(), new.labelled()
    return (old.points, len(a)) == (new.points, len(b)) and all(
        x.label == y.label and abs(x.start - y.start) < _SAME_TIME and abs(x.end - y.end) < _SAME_TIME
        for x, y in zip(a, b, strict=True)
    )
