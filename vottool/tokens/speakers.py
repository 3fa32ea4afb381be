"""Who a token's speaker is, and which tiers are that speaker's. A tier's prefix names a speaker: `Ana - phones`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import comparable

Thing = TypeVar("Thing")

_GENERIC_PREFIX = re.compile(
    r"(utt(erance)?|speaker|spkr?|talker|ch(annel)?|participant|subject|interview(er|ee)|left|right)"
    r"[\s_-]*(0?\d|[a-z])?|[a-z]|\d",
    re.IGNORECASE,
)


def speaker(recording: Recording, prefix: str, pattern: str | None = None) -> str:
    """The tier's prefix, else the subfolder, else the file. `Speaker 1` is a different person in each file.

    With `pattern`, a regular expression, it is the first group that matches in the file's name.
    """
    file = str(recording.place.with_suffix(""))
    if prefix and not _GENERIC_PREFIX.fullmatch(prefix) and pattern is None:
        return prefix
    if pattern is not None:
        found = re.search(pattern, comparable(recording.place.stem))
        if found is None or not (file := found[1 if found.groups() else 0]):
            raise VotError(f"--speaker-pattern finds nothing in the name of {recording.textgrid}. Correct either.")
    elif not prefix and len(recording.place.parts) > 1:
        return str(recording.place.parent)
    return f"{file}:{prefix}" if prefix else file


def assign(by_prefix: Mapping[str, Thing], speakers: Collection[str]) -> dict[str, Thing]:
    """Key tiers, or what was read from them, by the prefix of the speaker that each belongs to.

    A tier is the speaker's whose prefix it has. Where there is one speaker and one tier, they also belong together
    if either has no prefix.
    """
    if len(by_prefix) == len(speakers) == 1 and "" in (*by_prefix, *speakers):
        return dict(zip(speakers, by_prefix.values(), strict=True))
    return dict(by_prefix)
