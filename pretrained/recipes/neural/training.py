"""The training loop, on one core, with checkpoints."""

from __future__ import annotations

import copy
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from vottool.audio.clip import Array

from .examples import Supply
from .learn import Network, losses
from .muon import Muon
from .settings import Round

BATCH, FRAMES = 32, (320, 384, 320, 608)
CHECKPOINT_STEPS = 500
_USES = 2  # of each example, as making one costs about as much as learning from it


def fit(network: Network, supply: Supply, plan: Round, seed: int, checkpoint: Path) -> Network:
    """Train `network`, and return a running average of it. A run that was stopped goes on from `checkpoint`."""
    average = copy.deepcopy(network)
    named = dict(network.named_parameters())
    hidden = [name for name, weight in named.items() if weight.ndim > 1 and "output" not in name]
    muon = Muon([named.pop(name) for name in hidden])
    adam = torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    parts, done = (network, average, adam), 0
    if checkpoint.exists():
        done, muon.momenta, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    while done < plan.steps:
        totals: dict[str, float] = defaultdict(float)
        count, started = min(CHECKPOINT_STEPS, plan.steps - done), time.process_time()
        for step, batch in enumerate(_batches(supply, np.random.default_rng([seed, done]), count), done + 1):
            rate = (plan.first_rate + (plan.last_rate - plan.first_rate) * step / plan.steps) * min(1, step / 50)
            terms = losses(network(batch["features"], batch["background"]), batch)
            network.zero_grad()
            torch.stack(list(terms.values())).sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5, error_if_nonfinite=True, foreach=True)
            adam.param_groups[0]["lr"] = rate
            adam.step()
            muon.step(rate)
            for mean, weight in zip(average.parameters(), network.parameters(), strict=True):
                mean.data.lerp_(weight.data, max(0.003, 10 / (step + 9)))
            for name, term in terms.items():
                totals[name] += term.item() / count
        done += count
        torch.save([done, muon.momenta, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        summary = ", ".join(f"{name} {total:.3f}" for name, total in totals.items())
        print(f"step {done}, {time.process_time() - started:.0f} s: {summary}", flush=True)
    return average


def _batches(supply: Supply, rng: np.random.Generator, count: int) -> Iterator[dict[str, Tensor]]:
    made: list[dict[str, Array]] = []
    for number in range(count):
        if number < count / _USES:
            made.append(supply.batch(rng, BATCH, FRAMES[number % len(FRAMES)]))
        yield {name: torch.from_numpy(array) for name, array in made[number % len(made)].items()}
