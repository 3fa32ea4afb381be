"""Measures `recorded.CONVENTIONS`: `python -m pretrained.recipes.neural.conventions DATA/vot/train`."""

from __future__ import annotations

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch

from vottool.models.neural.model import NeuralModel

from . import checks, recorded, training
from .calibration import UNCALIBRATED
from .examples import Supply
from .learn import Network
from .settings import Round

REFERENCE, PLAN = "aberystwyth", Round(1400, 2e-3, 1e-4)


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    recorded.CONVENTIONS.clear()
    speech = recorded.load(Path(sys.argv[1]))
    supply = Supply([utterance for utterance in speech if utterance.source == REFERENCE], {REFERENCE: 1.0})
    with tempfile.TemporaryDirectory() as folder:
        network = training.fit(Network(), supply, PLAN, 0, Path(folder, "checkpoint"))
    model, excesses = NeuralModel(network.export(), UNCALIBRATED), defaultdict(list)
    for utterance in speech:
        lab = utterance.speaker if utterance.source == "assorted" else utterance.source
        for stop in (stop for stop in utterance.stops if stop.marked):
            window = (max(0, stop.burst[0] - 40), stop.voicing[0] + 20)
            found = checks.answer(model, checks.clip_at(utterance.samples, window))
            excesses[lab, "long" if stop.lag > 35 else "short"].append(stop.lag - found.lag)
    for (lab, length), values in sorted(excesses.items()):
        print(f"{lab}, {len(values)} {length} lags: {np.median(values):+.1f} ms")


if __name__ == "__main__":
    main()
