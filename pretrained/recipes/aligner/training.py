"""Train the aligner's network, whose forward pass is in vottool/aligning/network.py."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import nn

from vottool.aligning.network import STEPS_APART
from vottool.aligning.sounds import NO_SPEECH
from vottool.aligning.spectra import BANDS

from ..neural.muon import Muon
from .labels import Utterance
from .scenes import scene

_WIDTH, _SCENES_A_STEP = 160, 12
_RATE, _WARMING_STEPS = 4e-3, 100
_SOFTENING = 0.75  # of the scores, chosen on the held-out speakers


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        sizes = [3 * BANDS] + [_WIDTH] * (len(STEPS_APART) - 1)
        self.layers = nn.ModuleList(nn.Linear(3 * size, _WIDTH, bias=False) for size in sizes)
        self.norms = nn.ModuleList(nn.BatchNorm1d(_WIDTH) for _ in sizes)
        self.output = nn.Linear(_WIDTH, NO_SPEECH + 1)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        for index, (apart, layer, norm) in enumerate(zip(STEPS_APART, self.layers, self.norms, strict=True)):
            padded = nn.functional.pad(values, (0, 0, apart, apart))
            mixed = layer(torch.cat([padded[:, : -2 * apart], values, padded[:, 2 * apart :]], dim=2))
            found = norm(mixed.flatten(0, 1)).relu().view_as(mixed)
            values = values + found if index else found
        return self.output(values).flatten(0, 1)


def train(network: Network, corpora: list[tuple[int, list[Utterance]]], steps: int, target: Path) -> None:
    """Each corpus comes with its share of the scenes."""
    rng = np.random.default_rng(steps)
    muon = Muon([layer.weight for layer in network.layers])
    adam = torch.optim.AdamW([*network.norms.parameters(), *network.output.parameters()], fused=True)
    shares, seen, losses = np.array([share for share, _ in corpora]), np.ones(NO_SPEECH + 1), []
    for step in range(1, steps + 1):
        chosen = rng.choice(len(corpora), _SCENES_A_STEP, p=shares / shares.sum())
        inputs, targets = map(np.stack, zip(*(scene(corpora[index][1], rng) for index in chosen), strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            loss = nn.functional.cross_entropy(network(torch.from_numpy(inputs)), torch.from_numpy(targets).flatten())
        network.zero_grad()
        loss.backward()
        adam.param_groups[0]["lr"] = rate = _RATE * min(step / _WARMING_STEPS, 1 - (step - 1) / steps)
        adam.step()
        with torch.autocast("cpu", torch.bfloat16):
            muon.step(rate)
        seen += np.bincount(targets.ravel(), minlength=len(seen))
        losses.append(loss.item())
        if step % 500 == 0 or step == steps:
            print(f"step {step}: loss {np.mean(losses[-500:]):.3f}", flush=True)
    _save(network, seen / seen.sum(), target)


def soften(source: Path, target: Path) -> None:
    """As trained, the network is too sure of itself with new speakers, and the aligner would doubt their words."""
    with np.load(source) as arrays:
        softened = {name: array * (_SOFTENING if name.startswith("output") else 1) for name, array in arrays.items()}
    np.savez_compressed(target, **softened)


def _save(network: Network, shares: np.ndarray, target: Path) -> None:
    """Each normalisation is folded into the layer before it."""
    arrays = {"output_weights": network.output.weight.T, "output_bias": network.output.bias}
    for index, (layer, norm) in enumerate(zip(network.layers, network.norms, strict=True)):
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        arrays |= {f"weights{index}": layer.weight.T * scale, f"bias{index}": norm.bias - norm.running_mean * scale}
    halves = {name: array.detach().half().numpy() for name, array in arrays.items()}
    np.savez_compressed(target, log_shares=np.log(shares).astype(np.float16), **halves)
