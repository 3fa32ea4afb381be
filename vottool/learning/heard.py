"""A labelled example after one pass through the network, which adapting then reuses many times."""

from __future__ import annotations

from typing import NamedTuple

from vottool.audio.clip import Array, Clip
from vottool.learning.examples import Example
from vottool.models.neural.model import USUAL_AFTER, USUAL_BEFORE, NeuralModel
from vottool.models.search import Answer

_MISS_MS = 100  # the error of an answer that has no value


class Heard(NamedTuple):
    """An example as the network hears it, with its marks in frames."""

    clip: Clip
    hidden: Array
    prevoicing: float | None
    burst: float
    voicing: float | None
    signed: bool
    voiceless: bool  # by its label

    @classmethod
    def of(cls, example: Example, model: NeuralModel) -> Heard:
        clip, marks = example.clip, example.marks
        before = max(0, clip.window.start - clip.frame(marks.start)) + USUAL_BEFORE
        after = max(0, clip.frame(marks.end) - clip.window.stop) + USUAL_AFTER
        clip = clip.narrowed(round(before), round(after))
        prevoicing, voicing = (None if time is None else clip.frame(time) for time in (marks.prevoicing, marks.voicing))
        burst = clip.frame(marks.burst)
        return cls(clip, model.hidden(clip), prevoicing, burst, voicing, marks.signed, example.token.voiceless)

    def answer(self, model: NeuralModel) -> Answer:
        return model.answer(self.hidden, self.clip, voiceless=self.voiceless)

    def error(self, found: Answer) -> float:
        """In VOT, or in the lag if the mark says nothing of the sign."""
        marked = self.voicing if self.prevoicing is None else self.prevoicing
        measured = found.prevoicing if self.signed and found.prevoicing is not None else found.voicing
        return _MISS_MS if measured is None else abs(measured - found.burst - ((marked or 0) - self.burst))
