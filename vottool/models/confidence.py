"""Confidence: the probability that a VOT is within 10 ms of a person's.

It is a logistic regression on the logits of a model's own evidence, fitted on speakers that the model did not learn.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vottool.audio.clip import Array

TOLERANCE_MS = 10


def probability(calibration: Array, evidence: Sequence[float]) -> float:
    return round(float(1 / (1 + np.exp(-_inputs(np.array([evidence]))[0] @ calibration))), 3)


def calibrate(evidence: Sequence[Sequence[float]], right: Sequence[bool], prior: Array, strength: float = 1) -> Array:
    """Fit by Newton's method, shrunk toward `prior`, so that a few tokens cannot make it wild."""
    inputs, targets, weights = _inputs(np.array(evidence)), np.array(right, float), prior.astype(float)
    curvature = inputs.T @ inputs / 4 + strength * np.eye(len(prior))  # an upper bound, so every step improves
    for _ in range(500):
        errors = 1 / (1 + np.exp(-inputs @ weights)) - targets
        weights = weights - np.linalg.solve(curvature, inputs.T @ errors + strength * (weights - prior))
    return weights


def _inputs(evidence: Array) -> Array:
    bounded = np.clip(evidence, 0.002, 0.998)
    return np.hstack([np.log(bounded / (1 - bounded)), np.ones((len(evidence), 1))])
