"""Train in rounds, each on the last one's labels for the unmarked stops; calibrate on held-out speakers; save."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from vottool.models.neural.model import NeuralModel
from vottool.models.neural.network import LATEST
from vottool.models.store import load_model, save_model

from . import checks, training
from .calibration import UNCALIBRATED, calibrated
from .corpora import HELD_OUT, Corpora
from .examples import SHARES, Supply
from .learn import Network
from .settings import Round, claim

# The first stage learns from nothing, and its first round from marks alone. `--start` stands for it.
FIRST_STAGE = (Round(2000, 2e-3, 1e-3), Round(2500, 2e-3, 1e-3), Round(13_000, 2e-3, 1e-4))
ROUNDS = (
    Round(7000, 1.5e-3, 1.3e-3),
    Round(12_000, 1.5e-3, 3e-4),
    Round(13_000, 1.3e-3, 3e-4),
    Round(20_000, 1e-3, 2e-5),
)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds vot/train and speech")
    parser.add_argument("--debian", type=Path, help="the unpacked packages. Without them, only vot/train is used")
    parser.add_argument("--start", type=Path, help="a neural model to go on from, in place of the first stage")
    parser.add_argument("--steps", type=int, nargs="+", help="run only this many rounds, with these steps")
    parser.add_argument("--work", type=Path, default=Path("build/recipe"), help="for alignments and checkpoints")
    parser.add_argument("-o", "--output", type=Path, default=Path("pretrained/vottool/neural.npz"))
    options = parser.parse_args(arguments)
    rounds = [*(() if options.start else FIRST_STAGE), *ROUNDS]
    if options.steps:
        rounds = [plan._replace(steps=steps) for plan, steps in zip(rounds, options.steps, strict=False)]
    start = load_model(options.start) if options.start else None
    if start is not None and not isinstance(start, NeuralModel):
        parser.error("--start needs a neural model")
    options.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with threadpool_limits(1):
        corpora = Corpora.load(options.data, options.debian, options.work)
        save_model(_trained(corpora, start, rounds, options.work), options.output)


def _trained(corpora: Corpora, model: NeuralModel | None, rounds: list[Round], work: Path) -> NeuralModel:
    network = Network()
    provenance: dict[str, object] = {"start": model and model.name, "held_out": sorted(HELD_OUT)}
    if model:
        network.start_from(model.weights)
    sizes = {"marked": len(corpora.marked)} | {name: len(found) for name, found in corpora.transcribed.items()}
    settings = {**provenance, "architecture": LATEST, "recordings": sizes, "shares": SHARES}
    for number, plan in enumerate(rounds):
        checkpoint = work / f"round{number}.pt"
        claim(checkpoint, {**settings, "rounds": rounds[: number + 1]})
        tests = checks.cases(corpora.speech(model, held_out=True))
        network = training.fit(network, Supply(corpora.speech(model, held_out=False)), plan, number, checkpoint)
        model = NeuralModel(network.export(), UNCALIBRATED)
        print(checks.report(model, tests), flush=True)
    assert model
    provenance |= {"recipe": "pretrained.recipes.neural", "rounds": rounds}
    return replace(model, calibration=calibrated(model, tests), provenance=provenance)


if __name__ == "__main__":
    torch.set_flush_denormal(True)  # for speed. It holds for the whole process
    main()
