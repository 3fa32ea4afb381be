"""Where a recording's words are: in a tier, an ELAN file, Audacity labels or a plain text."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from vottool.aligning import elan, labels, typed
from vottool.aligning.textfile import read_text
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import Tier, comparable
from vottool.tokens import tiers

LIST = "--words"  # the kind of a transcript that serves all the recordings
_SUFFIXES = (".eaf", ".lab", ".txt")
_TEXT_TIERS = (
    *("words", "word", "ort-mau", "ort", "orthography", "utterances", "utterance", "sentences", "sentence"),
    *("phrases", "phrase", "transcript", "transcription", "text", "tx"),
)
_NOT_TEXT = re.compile(r"(?<![a-z])vot(?![a-z])|^(speech|silences|windows?|notes?|comments?|translation|gloss)$")


class Passage(NamedTuple):
    """Text that is said between two times of the TextGrid, in seconds."""

    text: str
    speaker: str = ""  # the prefix of the speaker's tiers
    start: float = -math.inf
    end: float = math.inf


class Transcript(NamedTuple):
    """The passages of a track follow one another. Different tracks may overlap, as speakers do."""

    origin: str  # as a message names it
    kind: str  # as the run's summary counts it
    tracks: list[list[Passage]]
    tiers: Sequence[Tier] = ()  # that it was read from

    @property
    def passages(self) -> list[Passage]:
        return [passage for track in self.tracks for passage in track]


def file_beside(recording: Recording) -> Path | None:
    """The transcript that has the recording's name, beside it or beside its TextGrid."""
    for suffix in _SUFFIXES:
        for base in (recording.audio, recording.textgrid):
            for path in (base.with_suffix(suffix), base.with_suffix(suffix.upper()), Path(f"{base}{suffix}")):
                if path.is_file():
                    return path
    return None


def from_file(path: Path, duration: float, names: Sequence[str], encoding: str | None) -> Transcript:
    """`duration` is the recording's, in seconds. `names` are the tiers to take from an ELAN file, if not the usual."""
    kind = f"{path.suffix.lower()} files"
    if path.suffix.lower() == ".eaf":
        found = elan.read(path)
        chosen = named(found, names, path) if names else usual(found) or plain(found, path)
        return from_tiers(chosen, path)._replace(kind=kind)
    text = read_text(path, encoding)
    timed = [Passage(label, "", start, end) for start, end, label in labels.read(text, duration, path)]
    return Transcript(str(path), kind, [timed or [Passage(line, speaker) for speaker, line in typed.turns(text)]])


def from_tiers(chosen: Sequence[Tier], path: Path) -> Transcript:
    """Of several tiers, one without a speaker's prefix is taken to be named for its speaker."""
    speakers = [tiers.split(tier.name)[0] or (comparable(tier.name) if len(chosen) > 1 else "") for tier in chosen]
    if len(set(speakers)) < len(speakers):
        raise VotError(f"{path} has two tiers of one speaker's words: {_listed(chosen)}. Name one with --text-tier.")
    tracks = [
        [Passage(label, speaker, start, end) for start, end, label in tier.labelled()]
        for tier, speaker in zip(chosen, speakers, strict=True)
    ]
    return Transcript(f"the tier {_listed(chosen)} of {path}", "tiers", tracks, chosen)


def named(found: Collection[Tier], names: Sequence[str], path: Path) -> list[Tier]:
    """The tiers that --text-tier names, with any speaker's prefix."""
    chosen = []
    for name in names:
        if not (own := [tier for tier in found if is_named(tier, name)]):
            raise VotError(
                f'{path} has no interval tier "{name}". Its tiers are {_listed(found)}. Correct --text-tier.'
            )
        chosen += own
    return list(dict.fromkeys(chosen))


def is_named(tier: Tier, name: str) -> bool:
    """Whether it is an interval tier of this name, with or without its speaker."""
    return not tier.points and _folded(name) in (_folded(tier.name), _folded(tiers.split(tier.name)[1]), _base(tier))


def usual(found: Collection[Tier]) -> list[Tier]:
    """For each speaker, the tier of text whose name is the most usual for one."""
    best: dict[str, Tier] = {}
    for name in _TEXT_TIERS:
        for tier in found:
            if _base(tier) == name and _holds_text(tier):
                best.setdefault(tiers.split(tier.name)[0], tier)
    return [tier for prefix, tier in best.items() if prefix or len(best) == 1]


def plain(found: Collection[Tier], path: Path) -> list[Tier]:
    """The tiers that hold text, if each speaker has only one."""
    texts = [tier for tier in found if _holds_text(tier) and not _NOT_TEXT.search(_base(tier))]
    speakers = {tiers.split(tier.name)[0] for tier in texts}
    if len(texts) > 1 and (len(speakers) < len(texts) or "" in speakers):
        raise VotError(
            f"{path} has several tiers that may hold the words: {_listed(texts)}. "
            "Name the right one with --text-tier, once for each speaker."
        )
    return texts


def _holds_text(tier: Tier) -> bool:
    return not tier.points and any(typed.words(interval.label) for interval in tier.intervals)


def _base(tier: Tier) -> str:
    return _folded(tiers.split(tier.name)[1].partition("@")[0])


def _folded(name: str) -> str:
    return comparable(name).casefold()


def _listed(found: Collection[Tier]) -> str:
    return ", ".join(f'"{tier.name}"' for tier in found)
