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
_SIGN_DOUBT = 1.5  # the standard errors by which a new sign must gain, as a wrong one costs far more than an offset
_FEWEST_WRONG_SIGNS = 3  # with fewer, it never could


class Adaptation(NamedTuple):
    model: NeuralModel
    before: Array  # each token's cross-validated error in milliseconds
    after: Array


def adapt(model: NeuralModel, examples: Sequence[Example], seed: int, progress: Progress) -> Adaptation:
    heard, speakers = [], []
    for example in examples:
        heard.append(Heard.of(example, model))
        speakers.append(example.token.speaker)
        progress(1 / len(examples))
    fold = folds(speakers, _FOLDS, seed)
    if np.bincount(fold).max() > 0.6 * len(fold):  # holding that speaker out would leave too little to learn from
        fold = folds([""] * len(heard), _FOLDS, seed)
    numbers = fold.tolist()
    others = {own: [each for each, number in zip(heard, numbers, strict=True) if number != own] for own in set(numbers)}
    before = after = np.array([each.error(model) for each in heard])
    adapted, twins, changed = model, dict.fromkeys(others, model), []  # a twin never sees its own fold

    timed = {number: habits.with_timing(model, rest) for number, rest in others.items()}
    errors = np.array([each.error(timed[number]) for each, number in zip(heard, numbers, strict=True)])
    if _gains(after, errors, doubt=0):
        adapted, twins, after = habits.with_timing(model, heard), timed, errors
        changed.append("timing")

    if sum(each.wrong_sign for each in heard) >= _FEWEST_WRONG_SIGNS:
        leaning = {number: habits.with_sign(twins[number], rest) for number, rest in others.items()}
        again = [Heard.of(example, leaning[number]) for example, number in zip(examples, numbers, strict=True)]
        errors = np.array([each.error(leaning[number]) for each, number in zip(again, numbers, strict=True)])
        if _gains(after, errors, _SIGN_DOUBT):
            adapted, heard, after = habits.with_sign(adapted, heard), again, errors
            changed.append("sign")

    evidence, right = [each.found.evidence for each in heard], list(after <= confidence.TOLERANCE_MS)
    calibration = confidence.calibrate(evidence, right, model.calibration, strength=10)
    provenance = {"adapted_from": model.name, "changed": " and ".join(changed) or "nothing", "seed": seed}
    return Adaptation(replace(adapted, calibration=calibration, provenance=provenance), before, after)


def _gains(before: Array, after: Array, doubt: float) -> bool:
    gains = np.minimum(before, _GROSS_MS) - np.minimum(after, _GROSS_MS)
    return bool(gains.mean() > max(_LEAST_GAIN_MS, doubt * gains.std() / np.sqrt(len(gains))))
