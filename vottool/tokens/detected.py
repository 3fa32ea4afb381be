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
    """Listens for the stretches, and puts them in the tier `speech`.

    Unless they are found `anew`, the stretches of a tier that is there already stand: the user may have corrected it.
    """

    def __init__(
        self, grid: TextGrid, recording: Recording, selection: Selection, sound: Sound, *, anew: bool = False
    ) -> None:
        super().__init__(grid, recording, selection)
        earlier = grid.named(SPEECH_TIER)
        if any(i.label != SPEECH_TIER for tier in earlier for i in tier.labelled()):
            raise VotError(f'{recording.textgrid} has a tier "{SPEECH_TIER}" of your own. Rename it to use --detect.')
        self._offset, contour = Timeline.of(sound, grid).offset, Contour.of_recording(sound)
        speech = detect.find(contour)
        self._found = [self._token(*self._seconds(whole), window) for whole, window in speech.stretches]
        tier = grid.new_tier(SPEECH_TIER, (Interval(token.start, token.end, SPEECH_TIER) for token in self._found))
        if earlier and not anew and earlier[0].labelled() != tier.labelled():
            windows = dict(speech.stretches)
            spans = [(start, end, self._frames(start, end)) for start, end, _ in earlier[0].labelled()]
            self._found = [self._token(a, b, windows.get(f) or detect.window_in(contour, f)) for a, b, f in spans]
        else:
            self.new_tiers.append(tier)
            self._tell_of(speech)

    @property
    def prefixes(self) -> Collection[str]:
        return [""]

    def find_tokens(self, prefix: str) -> list[Token]:
        return self._found

    def _tell_of(self, speech: detect.Speech) -> None:
        self.counts.update({("sounds left out", kind): count for kind, count in (+speech.left_out).items()})
        doubts = ((speech.split, "pauses between words"), (speech.joined, "closures inside words"))
        if taken := [f"as {meaning} at {self._listed(times)}" for times, meaning in doubts if times]:
            self.notes.append(
                f"{self.recording.audio} has silences that could be pauses or closures. They are taken "
                f'{", and ".join(taken)}. If that is wrong, correct the tier "{SPEECH_TIER}" and run again.'
            )
        if speech.wordlike:
            self.notes.append(
                f"{self.recording.audio} has loud sounds with no clear vowel at {self._listed(speech.wordlike)}. They "
                f'are left out. If one is a word, add it to the tier "{SPEECH_TIER}" and run again.'
            )
        if not speech.stretches:
            self.notes.append(f"found no speech in {self.recording.audio}, so it has no row. Listen to it.")

    def _listed(self, times_ms: list[int]) -> str:
        more = f" and {len(times_ms) - _MOST_LISTED} more" if len(times_ms) > _MOST_LISTED else ""
        return ", ".join(f"{self._offset + time / 1000:.2f} s" for time in times_ms[:_MOST_LISTED]) + more

    def _token(self, start: float, end: float, window: range) -> Token:
        return Token(start, end, "", self.speaker(""), onset=self._seconds(window))

    def _seconds(self, frames: range) -> tuple[float, float]:
        return self._offset + frames.start / 1000, self._offset + frames.stop / 1000

    def _frames(self, start: float, end: float) -> range:
        return range(max(0, round(1000 * (start - self._offset))), max(0, round(1000 * (end - self._offset))))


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
