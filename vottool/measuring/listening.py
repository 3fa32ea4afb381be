"""Tokens go in and measurements come out: cut each token's clip, and let the model hear the right part of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

from vottool.audio.clip import Clip
from vottool.models.base import Model, obstacle
from vottool.tokens import onsets, wordwindows
from vottool.tokens.measurement import Measurement
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token
from vottool.tokens.wordwindows import Word

_SHORTEST_SYLLABLE_MS = 120  # from one burst to the next
_SHORTEST_CLOSURE_MS = 20
_SURE = 0.5


@dataclass(frozen=True)
class Listener:
    """Measures the tokens of one recording. The options are those of `Predictor`."""

    model: Model
    timeline: Timeline
    _: KW_ONLY
    signed: bool
    use_labels: bool
    detect: bool
    any_position: bool = False  # --position any: a word with no initial stop may give a later one

    def measure(self, tokens: Sequence[Token]) -> list[Measurement]:
        cuts = self.timeline.clips(tokens, self.model.limits.margins)
        return [
            Measurement(cut) if isinstance(cut, Status) else self._token(token, cut[0])._replace(channel=cut[1])
            for token, cut in zip(tokens, cuts, strict=True)
        ]

    def _token(self, token: Token, clip: Clip) -> Measurement:
        if problem := obstacle(clip, self.model.limits):
            return Measurement(problem)
        if self.detect:
            return self._unless_after_fricative(self._hear(token, clip, presumed=False), clip, 0)
        if not token.aligned and (word := wordwindows.as_word(token, clip)):
            initial = self._initial_stop(token, clip, word)
            if initial.marks or word.begins_with_stop or not self.any_position:
                return initial
        measurement = self._hear(token, clip)
        if measurement.status == Status.NO_VOICING and token.aligned and token.context.next_vowel:
            measurement = self._after_another_release(token, clip, measurement)
        if token.context.position in ("medial", "final") and measurement.marks:
            return self._later_stop(token, clip, measurement)
        return measurement

    def _initial_stop(self, token: Token, clip: Clip, word: Word) -> Measurement:
        """The stop before the first vowel of the word that fills the window."""
        if word.begins_with_stop is False or not word.onset:
            return Measurement(Status.NO_STOP)
        if not word.begins_with_stop:
            measurement = self._hear(token, clip, word.onset, presumed=False)
            return self._unless_after_fricative(measurement, clip, word.onset.start)
        measurement = self._hear(token, clip, word.onset)
        if measurement.marks:  # a creaky or whispered first vowel can be missed, and a second stop taken
            before = range(word.onset.start, round(clip.frame(measurement.marks.burst)) - _SHORTEST_SYLLABLE_MS)
            earlier = self._hear(token, clip, before, presumed=False) if before else measurement
            if earlier.marks and earlier.marks.end < measurement.marks.start and (earlier.confidence or 0) > _SURE:
                return earlier
        return measurement

    def _after_another_release(self, token: Token, clip: Clip, voiceless: Measurement) -> Measurement:
        """A stop before a vowel should have voicing. A burst with none may end the word before, as in "big pie"."""
        assert voiceless.marks
        rest = range(round(clip.frame(voiceless.marks.burst)) + _SHORTEST_CLOSURE_MS, clip.window.stop)
        later = self._hear(token, clip, rest, presumed=False) if rest else voiceless
        return later if later.status == Status.OK else voiceless

    def _later_stop(self, token: Token, clip: Clip, measurement: Measurement) -> Measurement:
        """A stop inside a word cannot break a silence. One that does is the word's first, so listen on after it."""
        assert measurement.marks
        if not onsets.breaks_silence(clip, measurement.marks):
            return measurement
        rest = range(round(clip.frame(measurement.marks.end)) + onsets.INTO_VOWEL_MS, clip.window.stop)
        return self._hear(token, clip, rest, presumed=False) if rest else Measurement(Status.NO_STOP)

    def _unless_after_fricative(self, measurement: Measurement, clip: Clip, word_start: int) -> Measurement:
        if measurement.marks and onsets.follows_fricative(clip, measurement.marks, word_start):
            return Measurement(Status.NO_STOP)
        return measurement

    def _hear(self, token: Token, clip: Clip, part: range | None = None, *, presumed: bool = True) -> Measurement:
        """Seek the burst in the clip's window, or in those frames of it."""
        if part is not None:
            clip = replace(clip, window=part).narrowed(*self.model.limits.margins)
        voiceless, voiced = self.use_labels and token.voiceless, self.use_labels and token.voiced
        return self.model.measure(clip, signed=self.signed, presumed=presumed, voiceless=voiceless, voiced=voiced)
