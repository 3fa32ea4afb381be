"""Adapt the pretrained network to a lab's own marks, with numpy alone.

Two things can move: the output layer, shrunk toward the pretrained one, and a fixed offset for each landmark.
Cross-validation chooses how far, and leaves the model as it is unless the marks show a gain.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.learning.examples import Example, folds
from vottool.learning.heard import Heard
from vottool.learning.output_layer import OutputLayer
from vottool.models import confidence
from vottool.models.neural import network
from vottool.models.neural.model import NeuralModel
from vottool.models.search import Answer
from vottool.running.jobs import Progress

FEWEST_TOKENS = 25
_STIFFNESSES = (None, 100.0, 15.0)  # of the pull toward the pretrained layer; None does not move it at all
_FOLDS = 5
_GROSS_MS = 15  # errors count up to this, so that a few wild marks do not decide
_OFFSET_PRIOR_TOKENS = 5
_LEAST_GAIN_MS = 0.05


class Adaptation(NamedTuple):
    model: NeuralModel
    before: Array  # each token's cross-validated error in milliseconds
    after: Array


def adapt(model: NeuralModel, examples: Sequence[Example], seed: int, progress: Progress) -> Adaptation:
    heard = [Heard.of(example, model) for example in examples]
    speakers = [example.token.speaker for example in examples]
    fold = folds(speakers, _FOLDS, seed)
    if np.bincount(fold).max() > 0.6 * len(fold):  # holding that speaker out would leave too little to learn from
        fold = folds([""] * len(heard), _FOLDS, seed)
    layer, everything = OutputLayer(model, heard), np.ones(len(heard), bool)

    def fitted(stiffness: float | None, learn: Array) -> NeuralModel:
        moved = model if stiffness is None else layer.fitted(stiffness, learn)
        return _with_offsets(moved, [example for example, used in zip(heard, learn, strict=True) if used])

    candidates = [[_answer(model, example) for example in heard]]
    for stiffness in _STIFFNESSES:
        twins = {number: fitted(stiffness, fold != number) for number in set(fold)}
        candidates.append([_answer(twins[number], example) for example, number in zip(heard, fold, strict=True)])
        progress(1 / len(_STIFFNESSES))
    errors = np.array([[h.error(found) for h, found in zip(heard, answers, strict=True)] for answers in candidates])
    chosen = _choose(np.minimum(errors, _GROSS_MS))

    adapted = model if chosen == 0 else fitted(_STIFFNESSES[chosen - 1], everything)
    evidence, right = [found.evidence for found in candidates[chosen]], errors[chosen] <= confidence.TOLERANCE_MS
    calibration = confidence.calibrate(evidence, list(right), model.calibration, strength=10)
    changed = ("nothing", "offsets", *["output layer and offsets"] * len(_STIFFNESSES))[chosen]
    provenance = {"adapted_from": model.name, "changed": changed, "seed": seed}
    return Adaptation(replace(adapted, calibration=calibration, provenance=provenance), errors[0], errors[chosen])


def _choose(costs: Array) -> int:
    """Each bolder candidate must beat the best so far by half a standard error."""
    best = 0
    for index in range(1, len(costs)):
        gains = costs[best] - costs[index]
        if gains.mean() > max(_LEAST_GAIN_MS, 0.5 * gains.std() / np.sqrt(len(gains))):
            best = index
    return best


def _answer(model: NeuralModel, example: Heard) -> Answer:
    return model.answer(example.hidden, example.clip)


def _with_offsets(model: NeuralModel, heard: Sequence[Heard]) -> NeuralModel:
    """Move each landmark by the median of how far the lab's marks lie from it."""
    pairs = [(example, _answer(model, example)) for example in heard]

    def offset(misses: list[float]) -> float:
        return float(np.median(misses)) * len(misses) / (len(misses) + _OFFSET_PRIOR_TOKENS) if misses else 0.0

    burst = offset([e.burst - a.burst for e, a in pairs])
    voicing = burst + offset([e.voicing - e.burst - a.voicing + a.burst for e, a in pairs if e.voicing is not None])
    both = [(e.prevoicing, a.prevoicing) for e, a in pairs]
    prevoicing = offset([marked - found for marked, found in both if marked is not None and found is not None])
    offsets = model.weights[network.OFFSETS] + np.array([prevoicing, burst, voicing], np.float32)
    return replace(model, weights={**model.weights, network.OFFSETS: offsets})
