"""The source of tokens for `--detect`: each stretch of speech is one."""

from __future__ import annotations

from collections.abc import Collection

from vottool.audio.contour import Contour
from vottool.audio.sound import Sound
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid
from vottool.tokens import detect
from vottool.tokens.selection import Selection
from vottool.tokens.sources import TokenSource
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token

SPEECH_TIER = "speech"
_MOST_LISTED = 5


class Detected(TokenSource):
    """Listens for the stretches, and puts them in the tier `speech`."""

    def __init__(self, grid: TextGrid, recording: Recording, selection: Selection, sound: Sound) -> None:
        super().__init__(grid, recording, selection)
        if any(i.label != SPEECH_TIER for tier in grid.named(SPEECH_TIER) for i in tier.labelled()):
            raise VotError(f'{recording.textgrid} has a tier "{SPEECH_TIER}" of your own. Rename it to use --detect.')
        offset, speaker = Timeline.of(sound, grid).offset, self.speaker("")

        def seconds(frames: range) -> tuple[float, float]:
            return offset + frames.start / 1000, offset + frames.stop / 1000

        def listed(times_ms: list[int]) -> str:
            more = f" and {len(times_ms) - _MOST_LISTED} more" if len(times_ms) > _MOST_LISTED else ""
            return ", ".join(f"{offset + time / 1000:.2f} s" for time in times_ms[:_MOST_LISTED]) + more

        speech = detect.find(Contour.of_recording(sound))
        self._found = [Token(*seconds(whole), "", speaker, onset=seconds(window)) for whole, window in speech.stretches]
        self.new_tiers.append(grid.new_tier(SPEECH_TIER, (Interval(t.start, t.end, SPEECH_TIER) for t in self._found)))
        self.counts.update({("sounds left out", kind): count for kind, count in (+speech.left_out).items()})
        doubts = ((speech.split, "pauses between words"), (speech.joined, "closures inside words"))
        if taken := [f"as {meaning} at {listed(times)}" for times, meaning in doubts if times]:
            self.notes.append(
                f"{recording.audio} has silences that could be pauses or closures. They are taken "
                f"{', and '.join(taken)}. Check them, or give the words with --language."
            )
        if not self._found:
            self.notes.append(f"found no speech in {recording.audio}, so it has no row. Listen to it.")

    @property
    def prefixes(self) -> Collection[str]:
        return [""]

    def find_tokens(self, prefix: str) -> list[Token]:
        return self._found


class SpeechTier(TokenSource):
    """The stretches that an earlier run found, read from the tier `speech` without the sound."""

    @property
    def prefixes(self) -> Collection[str]:
        return [""]

    def find_tokens(self, prefix: str) -> list[Token]:
        if not (speech := self.grid.named(SPEECH_TIER)):
            path = self.recording.textgrid
            raise VotError(f'{path} has no tier "{SPEECH_TIER}". Run predict --detect, or drop --detect.')
        speaker = self.speaker(prefix)
        return [Token(start, end, "", speaker) for start, end, _ in speech[0].labelled()]
