"""The neural model: features, network and decoding put together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.models.base import Model
from vottool.models.neural import network
from vottool.models.neural.decode import decode
from vottool.models.neural.features import frame_features
from vottool.models.search import Answer

# Most tokens need only these margins round the window, in frames, at half the cost of the whole clip.
USUAL_BEFORE, USUAL_AFTER = 128, 96
_CLEARANCE = 48  # a landmark this near a cut edge may really lie beyond it

# The least probability at which a burst is measured: where someone has said that there is a stop; where nobody has;
# and after a closure as short as a flap's, whose end is easily taken for a burst.
_PRESUMED_BURST, _LIKELY_BURST, _BURST_IN_A_FLAP = 0.01, 0.3, 0.6
_LONGEST_FLAP = 35

VOICING_HABITS = "voicing_habits"  # among an adapted model's weights: those of `voicing_cues`, in milliseconds
_LARGEST_HABIT = 10


@dataclass(frozen=True, eq=False)
class NeuralModel(Model):
    features = "neural"

    architecture: network.Architecture = network.LATEST

    def hidden(self, clip: Clip) -> Array:
        """The last hidden layer, (frames, channels)."""
        layer: Array = network.embed(network.NumpyOperations(self.weights), self.architecture, *frame_features(clip))
        return layer

    def outputs(self, hidden: Array) -> Array:
        return network.NumpyOperations(self.weights).linear(hidden, "output")

    def answer(self, hidden: Array, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> Answer:
        """The landmarks that `hidden` gives, each moved by its offset as far as the recording allows."""
        found = decode(self.outputs(hidden), clip, self.limits, self.architecture, signed=signed, voiceless=voiceless)
        to_prevoicing, to_burst, to_voicing = self.weights[network.OFFSETS].tolist()
        if VOICING_HABITS in self.weights and found.voicing is not None:
            habit = float(voicing_cues(hidden, found) @ self.weights[VOICING_HABITS])
            to_voicing += max(-_LARGEST_HABIT, min(habit, _LARGEST_HABIT))
        first, last, shortest = clip.recorded.start, clip.recorded.stop - 1, self.limits.min_vot
        burst = max(min(found.burst + to_burst, last - shortest), first + (found.prevoicing is not None))
        voicing = None if found.voicing is None else max(min(found.voicing + to_voicing, last), burst + shortest)
        prevoicing = None if found.prevoicing is None else max(min(found.prevoicing + to_prevoicing, burst - 1), first)
        closure = found.closure
        if closure is not None:
            closure = min(closure, burst - 1) if prevoicing is None else min(closure, prevoicing)
        return found._replace(closure=closure, prevoicing=prevoicing, burst=burst, voicing=voicing)

    def has_burst(self, answer: Answer, *, presumed: bool = True) -> bool:
        if answer.closure is not None and answer.burst - answer.closure < _LONGEST_FLAP:
            return answer.burst_probability >= _BURST_IN_A_FLAP
        return answer.burst_probability >= (_PRESUMED_BURST if presumed else _LIKELY_BURST)

    def search(self, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> tuple[Answer, Clip]:
        part = clip.narrowed(USUAL_BEFORE, USUAL_AFTER)
        answer = self.answer(self.hidden(part), part, signed=signed, voiceless=voiceless)
        clear = answer.voicing is not None and answer.voicing < part.frames - _CLEARANCE
        clear &= all(onset is None or onset > _CLEARANCE for onset in (answer.prevoicing, answer.closure))
        if part.frames == clip.frames or (clear and answer.burst_probability > 0.5):
            return answer, part
        return self.answer(self.hidden(clip), clip, signed=signed, voiceless=voiceless), clip


def voicing_cues(hidden: Array, found: Answer) -> Array:
    """What a lab's voicing mark may depend on: the hidden layer before, at and after ours; aspiration; a constant."""
    round_it = hidden[np.clip(round(found.burst + found.lag) + np.arange(-8, 12), 0, len(hidden) - 1)]
    aspirated = np.interp(found.lag, (15, 55), (0, 1))
    return np.concatenate([round_it[:6].mean(axis=0), round_it[8], round_it[11:].mean(axis=0), [aspirated, 1]])
