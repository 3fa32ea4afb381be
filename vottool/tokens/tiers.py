"""Find tiers by name. `Ana - phones` is the tier `phones` with the prefix `Ana`."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from pathlib import Path

from vottool.errors import VotError
from vottool.files.textgrid import TextGrid, Tier, comparable

PHONE_TIERS = ("phones", "phone", "MAU", "phonemes", "phoneme")
WORD_TIERS = ("aligned words", "words", "word", "ORT-MAU", "ORT", "KAN-MAU", "KAN")
UNSAID_TIER = "unsaid"  # a point for each word of a transcript that was not said
_PREFIXED = re.compile(r"(.+)\s[-–]\s+(.+)", re.DOTALL)
_LABBCAT_LAYERS = {"word": "word", "phone": "phone", "segment": "phone", "segments": "phone"}


@functools.lru_cache(maxsize=1024)
def split(name: str) -> tuple[str, str]:
    """A tier name's prefix, which may be empty, and the rest. LaBB-CAT puts the speaker last: `word - Ana`."""
    name = comparable(name)
    parts = _PREFIXED.fullmatch(name)
    if parts is None:
        return "", name
    first, second = parts[1].strip(), parts[2]
    return (second, _LABBCAT_LAYERS[first]) if first in _LABBCAT_LAYERS else (first, second)


def join(prefix: str, name: str) -> str:
    return f"{prefix} - {name}" if prefix and not split(name)[0] else name


def matching(grid: TextGrid, name: str) -> list[Tier]:
    """The interval tiers of that name, with any prefix. Case counts only if it has to."""
    name = comparable(name)
    alike = [tier for tier in grid.tiers if not tier.points and name.casefold() in _folded_names(tier.name)]
    return [tier for tier in alike if name in (comparable(tier.name), split(tier.name)[1])] or alike


@functools.lru_cache(maxsize=1024)
def _folded_names(name: str) -> tuple[str, str]:
    """With and without its prefix."""
    return comparable(name).casefold(), split(name)[1].casefold()


def usual(grid: TextGrid, names: Iterable[str]) -> list[Tier]:
    """For each prefix, the tiers that have the first of `names` that any has."""
    by_prefix: dict[str, list[Tier]] = {}
    for name in names:
        found = [tier for tier in matching(grid, name) if split(tier.name)[0] not in by_prefix]
        if not found:
            continue
        if "" in by_prefix or any(not split(tier.name)[0] for tier in found):  # then `phone - old` is no speaker's
            found = [
                tier for tier in found if tier.name.partition(" ")[0] not in _LABBCAT_LAYERS or not split(tier.name)[0]
            ]
        for tier in found:
            by_prefix.setdefault(split(tier.name)[0], []).append(tier)
    return [tier for tiers in by_prefix.values() for tier in tiers]


def required(grid: TextGrid, name: str, option: str, path: Path) -> list[Tier]:
    """As `matching`, but there must be one."""
    if found := matching(grid, name):
        return found
    kind = "a point tier, not an interval tier," if grid.named(name) else "no tier"
    raise VotError(f'{path} has {kind} named "{name}". Its tiers are {grid.tier_names()}. Give one with {option}.')


def by_prefix(tiers: Iterable[Tier], path: Path) -> dict[str, Tier]:
    """One tier for each prefix."""
    found: dict[str, Tier] = {}
    for tier in tiers:
        if found.setdefault(split(tier.name)[0], tier) is not tier:
            raise VotError(f'{path} has two tiers named "{tier.name}". Rename one in Praat.')
    return found
