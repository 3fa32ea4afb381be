"""What comes before a burst: the closure, the voicing in it, and so the sign. Times are frames of the clip."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.models.neural import network
from vottool.models.search import Limits, near, peak, posterior
from vottool.tokens.marks import CLOSURE_VOICING

# What a voiceless label takes from the log-odds of each kind of prevoicing. A /p t k/ is often voiced by the sound
# before it, and hardly ever starts a voice bar of its own, which is also what a room's rumble sounds like.
CARRIED_PRIOR, LEAD_PRIOR = 3.5, 5.0
_IF_VOICELESS = np.exp([0, 0, -LEAD_PRIOR, -CARRIED_PRIOR])
_SHORTEST_PREVOICING, _SHORTEST_CLOSURE, LONGEST_CLOSURE = 5, 8, 300
_THROUGHOUT = 0.8  # a closure with this share voiced is `carried`, even where its label keeps the VOT positive
_CONSTRICTED = -1.5  # log-odds. Even a weak sign of a constriction will do, as someone has said that there is a stop
_CORRECTION = 40  # voicing is reported this far round the closure, as a person may move its marks
_SMOOTHING = np.full(9, 1 / 9, np.float32)
_CARRIED = CLOSURE_VOICING[3]

Spans = tuple[tuple[float, float], ...]


class Onset(NamedTuple):
    frame: float
    sureness: tuple[float, float]  # the probability within 4 and 10 frames of it

    @classmethod
    def likeliest(cls, scores: Array, first: int) -> Onset:
        """`scores` are those of the frames from `first` on."""
        probabilities, _ = posterior(scores)
        return cls.among(probabilities, peak(probabilities), first)

    @classmethod
    def among(cls, probabilities: Array, index: float, first: int) -> Onset:
        within_4, within_10 = (float(probabilities[near(index, radius)].sum()) for radius in (4, 10))
        return cls(first + index, (within_4, within_10))


class Closure(NamedTuple):
    kind: str  # of CLOSURE_VOICING
    prevoicing: Onset | None
    heard: float  # the probability of prevoicing, from the sound alone
    believed: float  # and given the label
    onset: float | None = None
    voiced: Spans | None = None


def prevoicing_track(outputs: Array) -> Array:
    """The score of prevoicing from each frame to any later burst, up to a term that depends on the burst alone."""
    track: Array = outputs[:, network.PREVOICING] - np.cumsum(outputs[:, network.IN_VOICE_BAR])
    return track


def sign_alone(outputs: Array, clip: Clip, limits: Limits, burst: float, kinds: Array) -> Closure:
    """All that the first architecture can say. `kinds` holds the probability of each of CLOSURE_VOICING."""
    heard = min(1.0, float(kinds[2:].sum()))
    first, last = _before(burst, clip, _SHORTEST_PREVOICING, limits.max_prevoicing)
    if heard <= 0.5 or first == last:
        return Closure(CLOSURE_VOICING[int(kinds[:2].argmax())], None, heard, heard)
    prevoicing = Onset.likeliest(prevoicing_track(outputs)[first:last], first)
    return Closure(CLOSURE_VOICING[2 + int(kinds[2:].argmax())], prevoicing, heard, heard)


def described(outputs: Array, clip: Clip, limits: Limits, burst: float, kinds: Array, voiceless: bool) -> Closure:
    """The whole closure. A `voiceless` label bears on its kind and prevoicing, and on nothing else."""
    kind, prevoicing, heard, *_ = sign_alone(outputs, clip, limits, burst, kinds)
    first, last = _before(burst, clip, _SHORTEST_CLOSURE, LONGEST_CLOSURE)
    onset = None
    if first < last and outputs[round(burst), network.AFTER_PAUSE] < 0:
        scores = outputs[first:last, network.CLOSURE] - np.cumsum(outputs[first:last, network.IN_CLOSURE])
        if kind == _CARRIED:  # the closure and the prevoicing begin together
            onset = prevoicing = Onset.likeliest((scores + prevoicing_track(outputs)[first:last]) / 2, first)
        else:
            onset = Onset.likeliest(scores, first)
            onset = onset if prevoicing is None else min(onset, prevoicing)
    start = burst - limits.max_prevoicing if onset is None else onset.frame - _CORRECTION
    voiced = _voiced_spans(outputs, max(start, clip.recorded.start), min(burst + _CORRECTION, clip.recorded.stop))

    believed = float(kinds[2:] @ _IF_VOICELESS[2:] / (kinds @ _IF_VOICELESS)) if voiceless else heard
    if believed <= 0.5:
        kind, prevoicing = CLOSURE_VOICING[int(kinds[:2].argmax())], None
        if onset and _share(voiced, onset.frame, burst) >= _THROUGHOUT:
            kind, prevoicing = _CARRIED, None if voiceless else onset
    return Closure(kind, prevoicing, heard, believed, onset and onset.frame, voiced)


def is_constricted(outputs: Array, clip: Clip) -> bool:
    """Whether the token's interval holds a closure, a flap or the like."""
    interval = clip.expected or clip.window
    scores = outputs[max(interval.start, clip.recorded.start) : max(0, interval.stop), network.CONSTRICTED]
    return bool(np.count_nonzero(scores > _CONSTRICTED) >= _SHORTEST_CLOSURE)


def _before(burst: float, clip: Clip, least: int, most: int) -> tuple[int, int]:
    """The ends of the recorded frames from `most` to `least` before the burst."""
    first = max(clip.recorded.start, round(burst) - most)
    return first, max(first, round(burst) - least)


def _voiced_spans(outputs: Array, start: float, end: float) -> Spans:
    first, last = math.floor(start), math.ceil(end)
    voiced = np.zeros(last - first + 2, bool)
    voiced[1:-1] = np.convolve(outputs[:, network.VOICED], _SMOOTHING, "same")[first:last] > 0
    edges = (first + np.flatnonzero(voiced[1:] != voiced[:-1])).tolist()
    return tuple(zip(edges[::2], edges[1::2], strict=True))


def _share(spans: Spans, start: float, end: float) -> float:
    return sum(max(0, min(end, last) - max(start, first)) for first, last in spans) / (end - start)
