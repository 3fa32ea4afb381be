"""The training loop, with checkpoints."""

from __future__ import annotations

import copy
import math
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from vottool.audio.clip import Array

from .examples import Supply
from .learn import Network, losses

BATCH, FRAMES = 32, (352, 448, 544)
_RATE, _CHECKPOINT_STEPS = 2.5e-3, 1000


class _Batches(Dataset):
    """Made in a second process. Each step has its own seed, so a resumed run sees the same examples."""

    def __init__(self, supply: Supply, seed: int) -> None:
        self.supply, self.seed = supply, seed

    def __getitem__(self, step: int) -> dict[str, Array]:
        return self.supply.batch(np.random.default_rng([self.seed, step]), BATCH, FRAMES[step % len(FRAMES)])


def fit(network: Network, supply: Supply, steps: int, checkpoint: Path, report: Callable[[Network], str]) -> Network:
    """Return a running average of the weights. A run that was stopped goes on from `checkpoint`."""
    average = copy.deepcopy(network)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    parts, done = (network, average, optimiser), 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    totals, started = Counter(), time.process_time()
    left = range(done + 1, steps + 1)
    batches = DataLoader(_Batches(supply, steps), batch_size=None, sampler=left, num_workers=1, prefetch_factor=16)
    for step, batch in zip(left, batches, strict=True):
        optimiser.param_groups[0]["lr"] = _RATE * min(step / 150, 0.51 + 0.49 * math.cos(math.pi * step / steps))
        terms = losses(network(batch["features"], batch["background"]), batch)
        optimiser.zero_grad()
        sum(terms.values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3, error_if_nonfinite=True)
        optimiser.step()
        with torch.no_grad():
            for mean, weight in zip(average.parameters(), network.parameters(), strict=True):
                mean.lerp_(weight, max(0.003, 10 / (step + 9)))
        totals.update({name: term.item() / _CHECKPOINT_STEPS for name, term in terms.items()})
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            torch.save([step, *(part.state_dict() for part in parts)], checkpoint)
            summary = ", ".join(f"{name} {total:.3f}" for name, total in totals.items())
            print(f"step {step}, {time.process_time() - started:.0f} s: {summary}\n{report(average)}", flush=True)
            totals.clear()
    return average
