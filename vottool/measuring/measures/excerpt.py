"""A piece of one channel of a recording."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import soxr

from vottool.audio.clip import Array

if TYPE_CHECKING:
    import parselmouth

Span = tuple[float, float]  # seconds

SILENCE = 1e-10  # the power of a 16-bit recording's rounding error


class Excerpt(NamedTuple):
    """Mono samples, their rate in Hz, and the time of the first in seconds."""

    samples: Array
    rate: int
    start: float = 0.0

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / self.rate

    def holds(self, start: float, end: float) -> bool:
        return self.start - 1 / self.rate <= start and end <= self.end + 1 / self.rate

    def part(self, start: float, end: float) -> Excerpt:
        """As much of the span as the excerpt holds."""
        first, last = (max(0, round((time - self.start) * self.rate)) for time in (start, end))
        return Excerpt(self.samples[first:last], self.rate, self.start + first / self.rate)

    def at_most(self, rate: int) -> Excerpt:
        """Without DC offset, and resampled if its rate is higher."""
        if not len(self.samples):
            return self
        samples = self.samples - self.samples.mean()
        if self.rate <= rate:
            return self._replace(samples=samples)
        return Excerpt(soxr.resample(samples, self.rate, rate), rate, self.start)

    def in_praat(self) -> parselmouth.Sound:
        import parselmouth  # it is large, and a run without --measures needs none of it

        return parselmouth.Sound(self.samples.astype(np.float64), self.rate, self.start)


def decibels(power: float, reference: float) -> float:
    return 10 * math.log10(max(power, 1e-30) / max(reference, 1e-30))
