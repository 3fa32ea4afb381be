"""Learn a lab's habits: how its marks lie against the network's answers.

The network still chooses which burst and which voicing are meant, and a habit only moves a mark by some milliseconds.
So, but for the sign, it cannot turn a good answer into a wild one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vottool.audio.clip import Array
from vottool.learning.heard import Heard
from vottool.models.neural import network
from vottool.models.neural.model import VOICING_HABITS, NeuralModel

_OFFSET_PRIOR_TOKENS = 3  # an offset is shrunk as if this many more marks agreed with the network
_CUE_PRIOR_TOKENS = 2
_USUAL_MISS_MS = 4  # a mark much further than this from the fit counts for little
_SIGN_SPREAD = 4  # of labs' leanings toward a negative VOT, in log-odds


def with_timing(model: NeuralModel, heard: Sequence[Heard]) -> NeuralModel:
    """An offset for each landmark, and for the voicing a regression on the sound round it."""
    answered = [(marks, marks.found) for marks in heard]
    burst = _offset([marks.burst - found.burst for marks, found in answered])
    both = [(marks.prevoicing, found.prevoicing) for marks, found in answered]
    prevoicing = _offset([marked - found for marked, found in both if marked is not None and found is not None])
    lagged = [
        (marks.hearing.cues, marks.voicing - marks.burst - found.lag)
        for marks, found in answered
        if marks.voicing is not None and found.voicing is not None
    ]
    weights, lag = dict(model.weights), 0.0
    if lagged:
        cues, misses = (np.array(column) for column in zip(*lagged, strict=True))
        lag, weights[VOICING_HABITS] = _regression(cues, misses)
    weights[network.OFFSETS] = np.array([prevoicing, burst, burst + lag], np.float32)
    return replace(model, weights=weights)


def with_sign(model: NeuralModel, heard: Sequence[Heard]) -> NeuralModel:
    """Lean toward or away from prevoicing, by the log-odds that make the lab's signs likeliest."""
    signed = [marks for marks in heard if marks.signed]
    believed = np.clip([marks.found.p_negative for marks in signed], 1e-4, 1 - 1e-4)
    odds = np.log(believed / (1 - believed))
    signs = np.array([-1 if marks.prevoicing is None else 1 for marks in signed])
    leanings = np.linspace(-12, 12, 97)
    costs = np.logaddexp(0, -signs * (odds + leanings[:, None])).sum(axis=1) + (leanings / _SIGN_SPREAD) ** 2 / 2
    bias = model.weights["output.bias"].copy()
    bias[network.PREVOICED] += leanings[costs.argmin()]
    return replace(model, weights={**model.weights, "output.bias": bias})


def _offset(misses: list[float]) -> float:
    return float(np.median(misses)) * len(misses) / (len(misses) + _OFFSET_PRIOR_TOKENS) if misses else 0.0


def _regression(cues: Array, misses: Array) -> tuple[float, Array]:
    """The usual miss, and the weights of the cues for the rest of it, by ridge regression with a Cauchy loss."""
    mean = cues.mean(axis=0)
    scale = np.full(len(mean), np.sqrt(cues.var(axis=0).sum()) + 1e-6)  # the hidden cues count as one
    scale[-2:] = 1
    inputs = (cues - mean) / scale
    inputs[:, -1] = 1
    prior = np.diag([_CUE_PRIOR_TOKENS] * (len(mean) - 1) + [1])
    trust = 1 / (1 + ((misses - np.median(misses)) / _USUAL_MISS_MS) ** 2)
    for _ in range(8):
        fit = np.linalg.solve((inputs.T * trust) @ inputs + prior, (inputs.T * trust) @ misses)
        trust = 1 / (1 + ((misses - inputs @ fit) / _USUAL_MISS_MS) ** 2)
    slopes = fit[:-1] / scale[:-1]
    return float(fit[-1]), np.append(slopes, -slopes @ mean[:-1]).astype(np.float32)
