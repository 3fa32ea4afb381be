"""Train in rounds, each on the last one's labels for the unmarked stops; calibrate on held-out speakers; save."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from vottool.models import confidence
from vottool.models.neural.model import NeuralModel
from vottool.models.store import save_model

from . import checks, recorded, sentences, training
from .examples import Supply
from .labelling import labelled
from .learn import Network

HELD_OUT = {"28", "41", "1144", "emu-msajc", "kmhmu-F1"}
ROUNDS = (2000, 2500, 13000)
_UNCALIBRATED = np.array([0.0, 1.0, 0.0, 0.0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder vot/train")
    parser.add_argument("--work", type=Path, default=Path("build/recipe"), help="for checkpoints")
    parser.add_argument("--rounds", type=int, nargs="+", default=ROUNDS, help="the steps of each round")
    parser.add_argument("-o", "--output", type=Path, default=Path("pretrained/vottool/neural.npz"))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)

    speech = recorded.load(options.data) + sentences.synthesised(options.work / "sentences.pickle")
    tests = checks.cases([utterance for utterance in speech if utterance.speaker in HELD_OUT])
    speech = [utterance for utterance in speech if utterance.speaker not in HELD_OUT]
    threadpool_limits(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    network, model = Network(), None
    for number, steps in enumerate(options.rounds):
        supply = Supply([labelled(utterance, model) for utterance in speech] if model else speech)
        print({source: len(stops) for source, stops in supply.stops.items()})
        checkpoint = options.work / f"round{number}.pt"
        network = training.fit(network, supply, steps, checkpoint, lambda n: checks.report(_model(n), tests))
        model = _model(network)

    answers = [(checks.answer(model, case.clip), case.stop) for case in tests if case.stop]
    right = [abs(checks.error(found, stop)) <= confidence.TOLERANCE_MS for found, stop in answers]
    calibration = confidence.calibrate([found.evidence for found, _ in answers], right, _UNCALIBRATED)
    provenance = {"recipe": "pretrained.recipes.neural", "rounds": options.rounds, "held_out": sorted(HELD_OUT)}
    save_model(replace(model, calibration=calibration, provenance=provenance), options.output)


def _model(network: Network) -> NeuralModel:
    return NeuralModel(network.export(), _UNCALIBRATED)


if __name__ == "__main__":
    main()
