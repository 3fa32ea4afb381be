"""From a recording and its words to tiers of words and phones. Nothing here writes a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from vottool.aligning import changes, espeak, hearing, lexicon, output, remarks, stamps, transcripts, typed
from vottool.aligning.finding import Finder
from vottool.aligning.stamps import Stamp
from vottool.aligning.transcripts import Transcript
from vottool.audio.sound import Sound
from vottool.errors import UsageError, VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid, Tier
from vottool.tokens import recorded


class Aligned(NamedTuple):
    grid: TextGrid  # the one that was given, if there was nothing to align
    notes: list[str]
    counts: Counter[tuple[str, str]]  # for the run's summary, by heading and item


@dataclass(frozen=True)
class Aligner:
    """How to align. Each field is the option of the same name; `realign` is `align --overwrite`.

    >>> outcome = align("demo/recordings", Aligner("en"), out_dir="aligned")
    >>> outcome.values[0].suffix, outcome.failures
    ('.TextGrid', [])
    """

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

        If the words or the sound have changed, and nobody has worked on our tiers, they are made anew.
        Raises VotError for a recording that has no words, or whose words do not fit it.
        """
        if grid is None:
            with Sound(recording.audio, self.channel) as sound:
                grid = TextGrid(0, sound.duration)
        finder, known = Finder(self.text_tier, self.words, self.encoding), self._lexicon()
        earlier, notes = output.ours(grid), []
        own = [tier for tier in grid.tiers if tier not in earlier]
        if not self.realign and (change := changes.since_aligned(recording, grid, finder, known, self.channel)):
            if change.transcript:
                grid = self._for_new_sound(recording, grid, earlier) if change.of_sound else grid
                anew = self._place(recording, grid, change.transcript, earlier)
                return anew._replace(notes=[f"{change.told}, so it is aligned anew.", *anew.notes])
            notes.append(change.warning)
        done = output.speakers_with_phones(TextGrid(0, 0, tuple(own)) if self.realign else grid)
        if not self.realign:
            done |= output.stamped(earlier).keys()  # some may have no phones, if nothing was heard
        if not done:
            transcript = finder.transcript(recording, own, earlier, grid.end)
        elif waiting := finder.waiting(own, done):
            transcript = transcripts.from_tiers(waiting, recording.textgrid)
        else:
            return Aligned(grid, notes, Counter({("recordings", "aligned already"): 1}))
        aligned = self._place(recording, grid, transcript, [t for t in earlier if self.realign or t.points])
        return aligned._replace(notes=notes + aligned.notes)

    def _place(self, recording: Recording, grid: TextGrid, transcript: Transcript, earlier: list[Tier]) -> Aligned:
        """The new tiers may replace the `earlier` ones, but not one that holds the transcript."""
        if not any(typed.words(passage.text) for passage in transcript.passages):
            raise VotError(f"{transcript.origin} has no words. Type them in, or leave {recording.audio.name} out.")
        with Sound(recording.audio, self.channel) as sound:
            placed = hearing.hear(sound, grid, transcript.tracks, known := self._lexicon())
        notes = remarks.about(placed, transcript, recording.audio)
        free = [tier for tier in earlier if tier not in transcript.tiers]
        speakers = dict.fromkeys(passage.speaker for passage in transcript.passages)
        if not transcript.tiers:  # a plain text has all the speakers, so any other is no longer in it
            grid = _without_speakers(output.stamped(free).keys() - speakers.keys(), grid, free, recording)
        for prefix in speakers:
            unsaid, stamp = placed.unsaid[prefix], Stamp.of(transcript, prefix, known) or Stamp()
            stamp = stamp._replace(sound=stamps.of_sound(recording.audio), channel=str(self.channel or ""))
            if any(transcripts.is_named(tier, output.WORDS) for tier in transcript.tiers):  # it lacks the unsaid
                unsaid += output.still_unsaid(earlier, prefix, transcript.passages)
            grid = output.with_speaker(grid, prefix, placed.said[prefix], unsaid, stamp, free, recording.textgrid)
        return Aligned(grid, notes, placed.counts + Counter({("recordings", f"aligned from {transcript.kind}"): 1}))

    def _for_new_sound(self, recording: Recording, grid: TextGrid, earlier: list[Tier]) -> TextGrid:
        """The grid without the old sound's marks. If it holds nothing of the user's, it takes the new length."""
        grid = recorded.without(recorded.measured_tiers(grid), grid)
        if any(tier not in earlier for tier in grid.tiers):
            return grid
        with Sound(recording.audio) as sound:
            return replace(grid, tiers=(), start=0, end=sound.duration)

    def _lexicon(self) -> lexicon.Lexicon:
        return lexicon.load(self.language, self.dictionary, self.encoding)


def _without_speakers(gone: Collection[str], grid: TextGrid, aligned: list[Tier], recording: Recording) -> TextGrid:
    """The grid less these speakers' words, phones and marks. Marks left behind would count their stops twice."""
    measured = output.of_speakers(recorded.measured_tiers(grid), gone) if gone else []
    if reviewed := [tier for tier in measured if recorded.is_reviewed(tier, grid, recording)]:
        raise VotError(
            f'the tier "{reviewed[0].name}" for {recording.audio} holds corrections, and its speaker is no longer in '
            "the transcript. Give the transcript and the tiers the same names, or remove that speaker's tiers in Praat."
        )
    grid, words = recorded.without(measured, grid), output.of_speakers(aligned, gone)
    return replace(grid, tiers=tuple(tier for tier in grid.tiers if tier not in words))


def has_words_to_align(recording: Recording, grid: TextGrid | None) -> bool:
    """Whether the recording has no phone tier, but a transcript beside it or a tier of text with a usual name."""
    if grid and output.speakers_with_phones(grid):
        return False
    return bool(transcripts.file_beside(recording) or (grid and transcripts.usual(grid.tiers)))
