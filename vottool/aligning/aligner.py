"""From a recording and its words to tiers of words and phones. Nothing here writes a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vottool.aligning import espeak, hearing, lexicon, output, remarks, transcripts, typed
from vottool.aligning.transcripts import Transcript
from vottool.audio.sound import Sound
from vottool.errors import UsageError, VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid, Tier
from vottool.tokens import tiers


class Aligned(NamedTuple):
    grid: TextGrid  # the one that was given, if there was nothing to align
    notes: list[str]
    counts: Counter[tuple[str, str]]  # for the run's summary, by heading and item


@dataclass(frozen=True)
class Aligner:
    """How to align. Each field is the option of the same name; `realign` is `align --overwrite`."""

    language: str
    text_tier: Sequence[str] = ()  # one name, or one for each speaker
    words: Path | None = None
    dictionary: Path | None = None
    channel: int | None = None
    encoding: str | None = None
    realign: bool = False

    def __post_init__(self) -> None:
        names = (self.text_tier,) if isinstance(self.text_tier, str) else tuple(self.text_tier or ())
        object.__setattr__(self, "text_tier", names)
        for name in ("words", "dictionary"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path).absolute())
        if self.text_tier and self.words:
            raise UsageError("--text-tier and --words both give the words. Drop one.")
        espeak.check(self.language)
        if self.words and not Path(self.words).is_file():
            raise UsageError(f"{self.words} does not exist. Give --words a file of the words.")

    def align(self, recording: Recording, grid: TextGrid | None = None) -> Aligned:
        """The grid, or a new one, with `words`, `phones` and `unsaid` for each speaker who has no phones yet.

        Raises VotError for a recording that has no words, or whose words do not fit it.
        """
        earlier = output.ours(grid) if grid else []
        others = [tier for tier in grid.tiers if tier not in earlier] if grid else []
        done = output.speakers_with_phones(TextGrid(0, 0, tuple(others)) if self.realign or not grid else grid)
        if grid and done and not self._waiting(others, done):
            return Aligned(grid, [], Counter({("recordings", "aligned already"): 1}))
        with Sound(recording.audio, self.channel) as sound:
            grid = grid or TextGrid(0, sound.duration)
            transcript = self._transcript(recording, others, earlier, done, sound.duration)
            if not any(typed.words(passage.text) for passage in transcript.passages):
                raise VotError(f"{transcript.origin} has no words. Type them in, or leave {sound.path.name} out.")
            known = lexicon.load(self.language, self.dictionary, self.encoding)
            placed = hearing.hear(sound, grid, transcript.tracks, known)
        notes = remarks.about(placed, transcript, recording.audio)
        free = [tier for tier in earlier if tier not in transcript.tiers and (self.realign or tier.points)]
        for prefix in dict.fromkeys(passage.speaker for passage in transcript.passages):
            unsaid = placed.unsaid[prefix] + output.still_unsaid(earlier, prefix, transcript.passages)
            grid = output.with_speaker(grid, prefix, placed.said[prefix], unsaid, free, recording.textgrid)
        return Aligned(grid, notes, placed.counts + Counter({("recordings", f"aligned from {transcript.kind}"): 1}))

    def _waiting(self, found: Sequence[Tier], done: set[str]) -> list[Tier]:
        """The text tiers of named speakers who have no phones, where other speakers have."""
        wanted = self._named(found) if self.text_tier else transcripts.usual(found)
        return [tier for tier in wanted if "" not in done and tiers.split(tier.name)[0] not in {"", *done}]

    def _transcript(
        self, recording: Recording, found: list[Tier], earlier: list[Tier], done: set[str], duration: float
    ) -> Transcript:
        path, beside = recording.textgrid, transcripts.file_beside(recording)
        if done:
            return transcripts.from_tiers(self._waiting(found, done), path)
        if self.words:
            return transcripts.from_file(self.words, duration, (), self.encoding)._replace(kind="the list")
        if self.text_tier and beside and beside.suffix.lower() == ".eaf" and not self._named(found + earlier):
            return transcripts.from_file(beside, duration, self.text_tier, self.encoding)
        if self.text_tier:
            return transcripts.from_tiers(transcripts.named(found + earlier, self.text_tier, path), path)
        if chosen := transcripts.usual(found) or (not beside and transcripts.plain(found, path)):
            return transcripts.from_tiers(chosen, path)
        if beside:
            return transcripts.from_file(beside, duration, (), self.encoding)
        raise VotError(
            f"{recording.audio} has no words. Put them in {recording.audio.with_suffix('.txt').name} beside it, "
            "or give --words or --text-tier."
        )

    def _named(self, found: Sequence[Tier]) -> list[Tier]:
        return [tier for tier in found if any(transcripts.is_named(tier, name) for name in self.text_tier)]


def has_words_to_align(recording: Recording, grid: TextGrid | None) -> bool:
    """Whether the recording has no phone tier, but a transcript beside it or a tier of text with a usual name."""
    if grid and output.speakers_with_phones(grid):
        return False
    return bool(transcripts.file_beside(recording) or (grid and transcripts.usual(grid.tiers)))
