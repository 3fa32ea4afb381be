"""Adapt the pretrained network to a lab's own marks, with numpy alone.

Cross-validation decides whether to take the lab's timing, and then its habit of signing. Each must show a gain.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.learning import habits
from vottool.learning.examples import Example, folds
from vottool.learning.heard import Heard
from vottool.models import confidence
from vottool.models.neural.model import NeuralModel
from vottool.running.jobs import Progress

FEWEST_TOKENS = 25
_FOLDS = 5
_GROSS_MS = 15  # errors count up to this, so that a few wild marks do not decide
_LEAST_GAIN_MS = 0.15  # the answers move by more than this when a window is shifted
# What is learned, and the standard errors by which it must gain. A wrong sign costs far more than a wrong offset.
_HABITS = {"timing": (habits.with_timing, 0.0), "sign": (habits.with_sign, 1.5)}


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
    answers = [example.answer(model) for example in heard]
    answered = list(zip(heard, answers, strict=True))
    before = after = np.array([example.error(found) for example, found in answered])

    adapted, twins, changed = model, dict.fromkeys(fold, model), []  # a twin never sees its own fold
    for name, (learn, doubt) in _HABITS.items():
        trials = {
            number: learn(twin, [pair for pair, own in zip(answered, fold, strict=True) if own != number])
            for number, twin in twins.items()
        }
        tried = [example.answer(trials[number]) for example, number in zip(heard, fold, strict=True)]
        errors = np.array([example.error(found) for example, found in zip(heard, tried, strict=True)])
        gains = np.minimum(after, _GROSS_MS) - np.minimum(errors, _GROSS_MS)
        if gains.mean() > max(_LEAST_GAIN_MS, doubt * gains.std() / np.sqrt(len(gains))):
            adapted, twins, answers, after = learn(adapted, answered), trials, tried, errors
            changed.append(name)
        progress(1 / len(_HABITS))

    evidence, right = [found.evidence for found in answers], list(after <= confidence.TOLERANCE_MS)
    calibration = confidence.calibrate(evidence, right, model.calibration, strength=10)
    provenance = {"adapted_from": model.name, "changed": " and ".join(changed) or "nothing", "seed": seed}
    return Adaptation(replace(adapted, calibration=calibration, provenance=provenance), before, after)
