"""Statistics with 95 % confidence intervals, which take the values as independent."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from vottool.audio.clip import Array

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """None stands where there are too few values to tell."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def share(hits: Array) -> Estimate:
    """The per cent that are true, with Wilson's (1927) interval."""
    if not (count := len(hits)):
        return Estimate()
    part, extra = int(hits.sum()) / count, Z_95**2 / count
    centre = (part + extra / 2) / (1 + extra)
    radius = math.sqrt(extra * part * (1 - part) + extra**2 / 4) / (1 + extra)
    low, high = centre - radius if part > 0 else 0.0, centre + radius if part < 1 else 1.0  # exact at the ends
    return Estimate(100 * part, 100 * low, 100 * high)


def mean(values: Array, *, least: float = -math.inf) -> Estimate:
    """With Student's interval, which stops at the `least` that the mean can be."""
    if len(values) < 2:
        return Estimate(*values.tolist())
    centre = float(values.mean())
    radius = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(centre, max(centre - radius, least), centre + radius)


def root_mean_square(values: Array) -> Estimate:
    """The root of the mean square and of its interval."""
    square = mean(values**2, least=0.0)
    return Estimate(*(None if part is None else math.sqrt(part) for part in (square.value, square.low, square.high)))


def correlation(first: Array, second: Array) -> Estimate:
    """Pearson's r, with the interval from Fisher's transformation."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return Estimate()
    r = float(np.corrcoef(first, second)[0, 1])
    if len(first) < 4 or abs(r) == 1:
        return Estimate(r)
    radius = Z_95 / math.sqrt(len(first) - 3)
    return Estimate(r, math.tanh(math.atanh(r) - radius), math.tanh(math.atanh(r) + radius))
