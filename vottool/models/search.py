"""The search over onset pairs, shared by every model.

A model scores each pair in a (lags, bursts) matrix. Times are frames of a clip, one a millisecond.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vottool import defaults
from vottool.audio.clip import BLOCK, Array, Clip
from vottool.errors import UsageError

LONGEST_VOT_MS = 1000
_SMOOTHING = np.exp(-0.5 * (np.arange(-6, 7) / 2.0) ** 2)
_PEAK_RADIUS = 4


@dataclass(frozen=True)
class Limits:
    """The shortest and longest time from burst to voicing, and the longest prevoicing, in milliseconds."""

    min_vot: int = defaults.MIN_VOT_MS
    max_vot: int = defaults.MAX_VOT_MS
    max_prevoicing: int = 350

    def __post_init__(self) -> None:
        if not 1 <= self.min_vot < self.max_vot <= LONGEST_VOT_MS:
            raise UsageError(f"the VOT limits must have 1 <= --min-vot < --max-vot <= {LONGEST_VOT_MS} ms.")

    @property
    def margins(self) -> tuple[int, int]:
        """The frames needed before and after a window, in whole blocks."""
        return (self.max_prevoicing // BLOCK + 2) * BLOCK, (max(self.max_vot, 250) // BLOCK + 2) * BLOCK


@dataclass(frozen=True)
class Pairs:
    """The onset pairs allowed in a clip: the burst in its window, and the voicing inside the recording."""

    bursts: range
    lags: range
    end: int  # the first frame too late for voicing

    @classmethod
    def within(cls, clip: Clip, limits: Limits) -> Pairs:
        end = clip.recorded.stop
        bursts = range(max(clip.window.start, clip.recorded.start), min(clip.window.stop, end - limits.min_vot))
        return cls(bursts, range(limits.min_vot, min(limits.max_vot + 1, end - bursts.start)), end)

    def at_burst(self, track: Array) -> Array:
        return track[..., self.bursts.start : self.bursts.stop]

    def at_voicing(self, track: Array, beyond: float = 0) -> Array:
        """A (..., lags, bursts) view of the track's value at each pair's voicing, with `beyond` for pairs too late."""
        first = self.bursts.start + self.lags.start
        span = np.full((*track.shape[:-1], len(self.bursts) + len(self.lags) - 1), beyond, track.dtype)
        inside = track[..., first : min(self.end, first + span.shape[-1])]
        span[..., : inside.shape[-1]] = inside
        shape = (*span.shape[:-1], len(self.lags), len(self.bursts))
        return np.ndarray(shape, span.dtype, span, 0, (*span.strides, span.itemsize))

    def scores(self, burst_scores: Array, voicing_scores: Array) -> Array:
        """Each pair's sum of two frame scores; minus infinity where the pair is not allowed."""
        total: Array = self.at_voicing(voicing_scores, -np.inf) + self.at_burst(burst_scores)
        return total

    def best(self, scores: Array) -> tuple[int, int]:
        """The burst and voicing of the highest score."""
        lag, burst = divmod(int(scores.argmax()), len(self.bursts))
        return self.bursts[burst], self.bursts[burst] + self.lags[lag]


def posterior(scores: Array) -> tuple[Array, float]:
    """The probability of each candidate, and the log of their summed exponentials."""
    top = float(scores.max())
    weights = scores - top
    np.exp(weights.clip(-60, 0, out=weights), out=weights)  # the floor avoids slow subnormal numbers
    total = float(weights.sum())
    weights /= total
    return weights, top + float(np.log(total))


def peak(probabilities: Array) -> float:
    """The position, between indices, of the highest hill: a broad likely one beats a narrow spike."""
    reach = len(_SMOOTHING) // 2
    top = int(np.convolve(probabilities, _SMOOTHING)[reach:-reach].argmax())
    first = max(0, top - _PEAK_RADIUS)
    hill = probabilities[first : top + _PEAK_RADIUS + 1]
    return first + float(hill @ np.arange(len(hill)) / hill.sum())


def near(position: float, radius: int) -> slice:
    return slice(max(0, round(position) - radius), round(position) + radius + 1)


class Answer(NamedTuple):
    """What a model found in a clip, in frames."""

    burst: float
    voicing: float | None  # None for a burst that no voicing follows
    prevoicing: float | None
    closure_voicing: str  # one of marks.CLOSURE_VOICING, or "voiced" from a model that cannot time it
    evidence: tuple[float, ...]  # probabilities from which confidence is calibrated
    burst_probability: float = 1.0  # that the window holds a burst
    p_prevoiced: float | None = None  # from the sound alone
    closure: float | None = None  # its onset; None after a pause
    voiced: tuple[tuple[float, float], ...] | None = None  # the spans in and round the closure that are voiced
    constricted: bool | None = None  # whether the window holds a closure, a flap or the like, with a burst or without
    p_negative: float = 0.0  # the probability of prevoicing, given the label too
    opens: bool = True  # whether the release leads into a voiced sound by the window's end

    @property
    def lag(self) -> float:
        """From the burst to the voicing, which is infinite if none follows."""
        return math.inf if self.voicing is None else self.voicing - self.burst
