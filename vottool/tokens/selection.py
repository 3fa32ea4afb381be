"""Choose the tokens to measure from a TextGrid."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vottool.errors import UsageError, VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid, Tier, comparable
from vottool.tokens import tiers
from vottool.tokens.alignment import Alignment, Context

_PAD_BEFORE, _PAD_AFTER = 0.03, 0.03  # seconds by which an aligner may miss the burst
_GENERIC_PREFIX = re.compile(
    r"(utt(erance)?|speaker|spkr?|talker|ch(annel)?|participant|subject|interview(er|ee)|left|right)"
    r"[\s_-]*(0?\d|[a-z])?|[a-z]|\d",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which tokens to take. By default, each word-initial stop before a vowel or approximant."""

    window_tier: str | None = None  # each labelled interval is a token, and holds its burst
    phone_tier: str | None = None
    word_tier: str | None = None
    stops: Collection[str] | None = None
    position: Literal["initial", "any"] | None = None
    speaker_pattern: str | None = None  # a regular expression whose first group finds the speaker in a file's name

    def __post_init__(self) -> None:
        if isinstance(self.stops, str):
            object.__setattr__(self, "stops", tuple(self.stops.replace(",", " ").split()))
        if self.position not in (None, "initial", "any"):
            raise UsageError(f'--position is "initial" or "any", not "{self.position}".')
        try:
            re.compile(self.speaker_pattern or "")
        except re.error as error:
            raise UsageError(f"--speaker-pattern is not a regular expression: {error}.") from error


class Token(NamedTuple):
    """`start` and `end` are those of the interval in the user's tier, in seconds."""

    start: float
    end: float
    phone: str
    speaker: str
    prefix: str = ""  # of the tier it comes from, and so of the tier it goes to
    context: Context = Context()
    aligned: bool = False  # an aligner's interval may miss the burst; a window holds it
    onset: tuple[float, float] | None = None  # of a stretch of speech, the part that may hold the burst

    @property
    def window(self) -> tuple[float, float]:
        """Where the burst may be."""
        if self.aligned:
            return self.start - _PAD_BEFORE, self.end + _PAD_AFTER
        return self.onset or (self.start, self.end)


def select(
    grid: TextGrid, recording: Recording, selection: Selection, aligned: dict[str, Alignment] | None = None
) -> dict[str, list[Token]]:
    """The tokens of each tier prefix, in order of time. Pass the grid's `alignments` if you have them already."""
    path, aligned = recording.textgrid, aligned or alignments(grid, recording, selection)
    if selection.window_tier is not None:
        windows = tiers.by_prefix(tiers.required(grid, selection.window_tier, "--window-tier", path), path)
        return {
            prefix: from_spans(tier.labelled(), prefix, aligned, recording, selection)
            for prefix, tier in windows.items()
        }
    if not _phone_tiers(grid, recording, selection):
        raise VotError(
            f"{path} has no phone tier of a usual name. Its tiers are {grid.tier_names()}. "
            "Give one with --phone-tier or --window-tier."
        )
    found = {}
    for prefix, alignment in aligned.items():
        name = speaker(recording, prefix, selection)
        found[prefix] = [
            Token(*alignment.phones[index], name, prefix, alignment.context(index), aligned=True)
            for index in alignment.stops(initial_only=selection.position != "any")
        ]
    return found


def from_spans(
    spans: list[Interval], prefix: str, aligned: dict[str, Alignment], recording: Recording, selection: Selection
) -> list[Token]:
    """Tokens for windows, with what the aligner's tiers say of each. A blank label takes the aligned stop's."""
    alignment = aligned.get(prefix) or (next(iter(aligned.values())) if len(aligned) == 1 else Alignment(None, None))
    name, tokens = speaker(recording, prefix, selection), []
    stops = None if selection.stops is None else set(map(comparable, selection.stops))
    for start, end, label in spans:
        if not label and (index := alignment.stop_in(start, end)) is not None:
            label = alignment.phones[index].label
        token = Token(start, end, comparable(label), name, prefix, alignment.context_of_span(start, end))
        misplaced = selection.position == "initial" and token.context.position in ("medial", "final")
        if not misplaced and (stops is None or token.phone in stops):
            tokens.append(token)
    return tokens


def alignments(grid: TextGrid, recording: Recording, selection: Selection) -> dict[str, Alignment]:
    """Each prefix's phone tier with its word tier."""
    path, candidates = recording.textgrid, _phone_tiers(grid, recording, selection)
    if len({tiers.split(tier.name)[0] for tier in candidates}) < len(candidates):  # of namesakes, one may be words
        with_stops = [t for t in candidates if Alignment(t, None, selection.stops).stops(initial_only=False)]
        candidates = with_stops or candidates[:1]
    phones = tiers.by_prefix(candidates, path)
    if selection.word_tier is None:
        words = tiers.by_prefix(tiers.usual(grid, tiers.WORD_TIERS), path)
    else:
        words = tiers.by_prefix(tiers.required(grid, selection.word_tier, "--word-tier", path), path)
    if len(phones) == len(words) == 1 and "" in (*phones, *words):
        words = dict(zip(phones, words.values(), strict=True))
    return {prefix: Alignment(phones.get(prefix), words.get(prefix), selection.stops) for prefix in phones or words}


def speaker(recording: Recording, prefix: str, selection: Selection) -> str:
    """The tier's prefix, else the subfolder, else the file. `Speaker 1` is a different person in each file."""
    file = str(recording.place.with_suffix(""))
    if prefix and not _GENERIC_PREFIX.fullmatch(prefix) and selection.speaker_pattern is None:
        return prefix
    if selection.speaker_pattern is not None:
        found = re.search(selection.speaker_pattern, comparable(recording.place.stem))
        if found is None or not (file := found[1 if found.groups() else 0]):
            raise VotError(f"--speaker-pattern finds nothing in the name of {recording.textgrid}. Correct either.")
    elif not prefix and len(recording.place.parts) > 1:
        return str(recording.place.parent)
    return f"{file}:{prefix}" if prefix else file


def _phone_tiers(grid: TextGrid, recording: Recording, selection: Selection) -> list[Tier]:
    if selection.phone_tier is None:
        return tiers.usual(grid, tiers.PHONE_TIERS)
    return tiers.required(grid, selection.phone_tier, "--phone-tier", recording.textgrid)
