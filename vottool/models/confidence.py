"""Confidence: the probability that a VOT is within 10 ms of a person's.

It is a logistic regression on the logits of a model's own evidence, fitted on speakers that the model did not learn.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from vottool.audio.clip import Array

TOLERANCE_MS = 10


def probability(calibration: Array, evidence: Sequence[float]) -> float:
    return round(1 / (1 + math.exp(min(-float(calibration @ _inputs(evidence)), 50))), 3)


def calibrate(evidence: Sequence[Sequence[float]], right: Sequence[bool], prior: Array, strength: float = 1) -> Array:
    """Fit by Newton's method, shrunk toward `prior`, so that a few tokens cannot make it wild."""
    inputs, targets, weights = np.array(list(map(_inputs, evidence))), np.array(right, float), prior.astype(float)
    curvature = inputs.T @ inputs / 4 + strength * np.eye(len(prior))  # an upper bound, so every step improves
    inverse = np.linalg.inv(curvature)
    for _ in range(500):
        errors = 1 / (1 + np.exp(-inputs @ weights)) - targets
        step = inverse @ (inputs.T @ errors + strength * (weights - prior))
        weights = weights - step
        if step @ step < 1e-12:
            break
    return weights


def _inputs(evidence: Sequence[float]) -> list[float]:
    bounded = (min(max(share, 0.002), 0.998) for share in evidence)
    return [*(math.log(share / (1 - share)) for share in bounded), 1.0]
