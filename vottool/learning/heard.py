"""What the network heard in a labelled example. Adapting only moves its answers, so it need listen only once."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from vottool.audio.clip import Clip
from vottool.learning.examples import Example
from vottool.models.neural.model import Hearing, NeuralModel
from vottool.models.search import Answer

_MISS_MS = 100  # the error of an answer that has no value


class Heard(NamedTuple):
    """A hearing, and a person's marks in its frames."""

    hearing: Hearing
    prevoicing: float | None
    burst: float
    voicing: float | None
    signed: bool

    @classmethod
    def of(cls, example: Example, model: NeuralModel) -> Heard:
        hearing, clip = model.hear(example.clip, voiceless=example.token.voiceless)
        marks = example.marks
        prevoicing, voicing = (None if time is None else clip.frame(time) for time in (marks.prevoicing, marks.voicing))
        return cls(hearing, prevoicing, clip.frame(marks.burst), voicing, marks.signed)

    @property
    def found(self) -> Answer:
        return self.hearing.answer

    @property
    def wrong_sign(self) -> bool:
        return self.signed and (self.prevoicing is None) != (self.found.prevoicing is None)

    def error(self, model: NeuralModel) -> float:
        """With the model's timing: in VOT, or in the lag if the mark says nothing of the sign."""
        found = model.moved(self.hearing)
        marked = self.voicing if self.prevoicing is None else self.prevoicing
        measured = found.prevoicing if self.signed and found.prevoicing is not None else found.voicing
        return _MISS_MS if measured is None else abs(measured - found.burst - ((marked or 0) - self.burst))


@dataclass(frozen=True, eq=False)
class Remembering(NeuralModel):
    """For experiments that adapt many times to the same tokens. Models adapted from this one share its memory."""

    memory: dict[object, tuple[Hearing, int, int]] = field(default_factory=dict)  # and the margins that it took

    def hear(self, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> tuple[Hearing, Clip]:
        leaning = self.weights["output.bias"].tobytes()  # the only weights of the network that adapting changes
        key = (hash(clip.samples.tobytes()), clip.start, clip.window, clip.expected, signed, voiceless, leaning)
        if key not in self.memory:
            hearing, part = super().hear(clip, signed=signed, voiceless=voiceless)
            self.memory[key] = hearing, part.window.start, part.frames - part.window.stop
        hearing, before, after = self.memory[key]
        return hearing, clip.narrowed(before, after)
