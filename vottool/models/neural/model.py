"""The neural model: features, network and decoding put together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import BLOCK, HOP, Array, Clip
from vottool.models.base import Model
from vottool.models.neural import network
from vottool.models.neural.closure import LONGEST_CLOSURE
from vottool.models.neural.decode import decode
from vottool.models.neural.features import frame_features
from vottool.models.search import Answer

# The least probability at which a burst is measured. Where someone has said that there is a stop, and a voiced sound
# begins in its window, a faint one will do. The end of a flap, or the next consonant, is easily taken for a burst.
_PRESUMED_BURST, _LIKELY_BURST, _CLEAR_BURST = 0.01, 0.3, 0.6
_QUICK_VOICED_BURST = 0.03  # a /b d g/ in running speech often has a closure as short as a flap's
_LONGEST_FLAP = 35
_LOUDEST_PAUSE = 0.15  # of the token's amplitude
_SPEECH_HEARD = 80  # frames of the sound before a closure

VOICING_HABITS = "voicing_habits"  # among an adapted model's weights: those of `Hearing.cues`, in milliseconds
_LARGEST_HABIT = 10
_ROUND_VOICING = np.arange(-8, 12)
_BEFORE_AT_AFTER = np.array([(_ROUND_VOICING < -2) / 6, _ROUND_VOICING == 0, (_ROUND_VOICING > 2) / 9], np.float32)


class Hearing(NamedTuple):
    """The network's own answer, and all that is needed to move it to a lab's habits."""

    answer: Answer
    cues: Array  # what a voicing mark may depend on: the hidden layer before, at and after ours; aspiration; 1
    recorded: range  # the frames that lie inside the recording


@dataclass(frozen=True, eq=False)
class NeuralModel(Model):
    features = "neural"

    architecture: network.Architecture = network.LATEST

    def search(self, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> tuple[Answer, Clip]:
        hearing, part = self.hear(clip, signed=signed, voiceless=voiceless)
        return self.moved(hearing), part

    def hear(self, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> tuple[Hearing, Clip]:
        """Listen close round the window first, as that is enough for most tokens and costs half as much."""
        before, after = self.architecture.usual_margins
        part = clip.narrowed(max(before, _back_to_speech(clip) if self.architecture.hears_closure else 0), after)
        hearing = self._once(part, signed, voiceless)
        answer, clearance = hearing.answer, self.architecture.clearance
        clear = answer.voicing is not None and answer.voicing < part.frames - clearance
        clear &= all(onset is None or onset > clearance for onset in (answer.prevoicing, answer.closure))
        if part.frames == clip.frames or (clear and answer.burst_probability > 0.5):
            return hearing, part
        return self._once(clip, signed, voiceless), clip

    def moved(self, hearing: Hearing) -> Answer:
        """The landmarks, each moved by its offset as far as the recording allows."""
        found, cues, recorded = hearing
        to_prevoicing, to_burst, to_voicing = self.weights[network.OFFSETS].tolist()
        if VOICING_HABITS in self.weights and found.voicing is not None:
            to_voicing += max(-_LARGEST_HABIT, min(float(cues @ self.weights[VOICING_HABITS]), _LARGEST_HABIT))
        first, last, shortest = recorded.start, recorded.stop - 1, self.limits.min_vot
        burst = max(min(found.burst + to_burst, last - shortest), first + (found.prevoicing is not None))
        voicing = None if found.voicing is None else max(min(found.voicing + to_voicing, last), burst + shortest)
        prevoicing = None if found.prevoicing is None else max(min(found.prevoicing + to_prevoicing, burst - 1), first)
        closure = found.closure
        if closure is not None:
            closure = min(closure, burst - 1) if prevoicing is None else min(closure, prevoicing)
        return found._replace(closure=closure, prevoicing=prevoicing, burst=burst, voicing=voicing)

    def has_burst(self, answer: Answer, *, presumed: bool = True, voiced: bool = False) -> bool:
        if not answer.opens:
            return answer.burst_probability >= _CLEAR_BURST
        if presumed and answer.closure is not None and answer.burst - answer.closure < _LONGEST_FLAP:
            return answer.burst_probability >= (_QUICK_VOICED_BURST if voiced else _LIKELY_BURST)
        return answer.burst_probability >= (_PRESUMED_BURST if presumed else _LIKELY_BURST)

    def _once(self, clip: Clip, signed: bool, voiceless: bool) -> Hearing:
        run = network.NumpyOperations(self.weights)
        hidden = network.embed(run, self.architecture, *frame_features(clip))
        outputs = run.linear(hidden, "output")
        found = decode(outputs, clip, self.limits, self.architecture, signed=signed, voiceless=voiceless)
        round_voicing = hidden.take(round(found.voicing or found.burst) + _ROUND_VOICING, axis=0, mode="clip")
        aspirated = max(0, min((found.lag - 15) / 40, 1))
        cues = np.concatenate([(_BEFORE_AT_AFTER @ round_voicing).ravel(), [aspirated, 1]])
        return Hearing(found, cues, clip.recorded)


def _back_to_speech(clip: Clip) -> int:
    """The frames before the window that take in the end of the last sound, or 0 if that is too long ago.

    A part that began inside a long closure would seem to begin in a pause.
    """
    swings = np.ptp(clip.samples.reshape(-1, BLOCK * HOP), axis=1)
    window = clip.window.start // BLOCK
    first = max(0, window - LONGEST_CLOSURE // BLOCK)
    loud = np.flatnonzero(swings[first:window] > _LOUDEST_PAUSE * swings[window:].max())
    return (window - first - int(loud[-1])) * BLOCK + _SPEECH_HEARD if len(loud) else 0
