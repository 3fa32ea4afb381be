"""Fit confidence on held-out speakers, for a person from any lab."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vottool.audio.clip import Array
from vottool.models import confidence
from vottool.models.neural.model import NeuralModel

from . import checks
from .recorded import CONVENTIONS, longer_than_common

UNCALIBRATED = np.eye(8)[1]  # the network's own probability of being within 10 ms
_USUAL_ERROR_MS = 15
_NEW_LAB = ((len(CONVENTIONS) + 1) / (len(CONVENTIONS) - 1)) ** 0.5  # lies further from their mean than they do


def calibrated(model: NeuralModel, tests: Sequence[checks.Case]) -> Array:
    """Each token is judged by every lab's convention in turn, half of the unvoiced ones with a voiceless label.

    A model's labels agree with it better than a person's would, so they are given the scatter of people's marks.
    """
    rng, measured = np.random.default_rng(0), []
    for case in tests:
        if case.stop and checks.is_timed(case.stop):
            found = checks.answer(model, case.clip, voiceless=not case.stop.prevoiced and rng.random() < 0.5)
            if model.has_burst(found) and found.voicing is not None:
                measured.append((case, case.stop, found.evidence, checks.error(model, found, case.stop)))
    scatter = [error for case, _, _, error in measured if case.by_hand and abs(error) < _USUAL_ERROR_MS]
    evidence, right = [], []
    for case, stop, own, error in measured:
        for lab in CONVENTIONS.values():
            habit = 0 if stop.prevoiced else _NEW_LAB * longer_than_common(lab, stop.lag)
            evidence.append(own)
            right.append(abs(error - habit + (0 if case.by_hand else rng.choice(scatter))) <= confidence.TOLERANCE_MS)
    return confidence.calibrate(evidence, right, UNCALIBRATED, strength=len(CONVENTIONS))
