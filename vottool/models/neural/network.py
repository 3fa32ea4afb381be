"""The network: a U-shaped stack of residual convolutions at steps of 1, 4 and 16 ms.

It is written once, over the few operations in `Operations`. Measuring runs it on numpy; the recipe that
learns the weights runs the same function on torch.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from vottool.audio.clip import Array

POOL = 4  # frames folded into one on each of two steps down, which is why clips come in blocks of 16

# The output's columns, each a score for every frame. `decode` says how they combine.
BURST, VOICING, IN_RELEASE, PREVOICING, IN_VOICE_BAR = range(5)
KINDS, PREVOICED = slice(5, 9), slice(7, 9)  # of closure voicing, for a burst at that frame
CLOSURE, IN_CLOSURE, AFTER_PAUSE, VOICED, CONSTRICTED, NO_VOICING = range(9, 15)
OUTPUTS = 15
OFFSETS = "offsets"  # among the weights: milliseconds added to the prevoicing, the burst and the voicing


class Architecture(NamedTuple):
    """What a model file names. A released one never changes, so that stored models keep their answers."""

    name: str
    dilations: Mapping[str, tuple[int, ...]]  # of each stage's blocks
    hears_closure: bool  # without this it has no columns from `CLOSURE` on
    usual_margins: tuple[int, int]  # the frames round a window that most tokens need
    clearance: int  # a landmark this near the edge of those may really lie beyond it


_STAGES = {"fine_in": (1,), "mid_in": (1, 2, 4), "coarse": (1, 2, 4, 8), "mid_out": (1, 3), "fine_out": (1, 2, 4)}
FIRST = Architecture("unet-1", _STAGES, hears_closure=False, usual_margins=(128, 96), clearance=48)
_DEEPER = _STAGES | {"coarse": (1, 2, 4, 8, 1, 2, 4), "mid_out": (1, 3, 9, 1)}
LATEST = Architecture("unet-2", _DEEPER, hears_closure=True, usual_margins=(96, 64), clearance=32)
ARCHITECTURES = {architecture.name: architecture for architecture in (FIRST, LATEST)}


class Operations(Protocol):
    """Each takes and gives (..., frames, channels)."""

    def linear(self, x: Any, name: str) -> Any: ...

    def block(self, x: Any, name: str, dilation: int) -> Any:
        """x + a convolution over three frames of relu(x)."""

    def relu(self, x: Any) -> Any: ...


def embed(run: Operations, architecture: Architecture, features: Any, background: Any) -> Any:
    """The last hidden layer. The linear layer `output` turns it into scores."""

    def stage(x: Any, name: str) -> Any:
        for index, dilation in enumerate(architecture.dilations[name]):
            x = run.block(x, f"{name}{index}", dilation)
        return x

    def down(x: Any, name: str) -> Any:
        return run.linear(run.relu(x).reshape(*x.shape[:-2], -1, POOL * x.shape[-1]), name)

    def up(x: Any, skip: Any, name: str) -> Any:
        return skip + run.linear(run.relu(x), name).reshape(skip.shape)

    fine = stage(run.linear(features, "input") + run.linear(background[..., None, :], "background"), "fine_in")
    mid = stage(down(fine, "to_mid"), "mid_in")
    coarse = stage(down(mid, "to_coarse"), "coarse")
    mid = stage(up(coarse, mid, "from_coarse"), "mid_out")
    return run.relu(stage(up(mid, fine, "from_mid"), "fine_out"))


class NumpyOperations:
    """`weights` holds `NAME.weight`, (inputs, outputs) or (3, inputs, outputs), and `NAME.bias`."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def linear(self, x: Array, name: str) -> Array:
        result: Array = x @ self.weights[f"{name}.weight"]
        result += self.weights[f"{name}.bias"]
        return result

    def block(self, x: Array, name: str, dilation: int) -> Array:
        earlier, current, later = self.relu(x) @ self.weights[f"{name}.weight"]
        current[dilation:] += earlier[:-dilation]
        current[:-dilation] += later[dilation:]
        current += x
        current += self.weights[f"{name}.bias"]
        result: Array = current
        return result

    def relu(self, x: Array) -> Array:
        result: Array = np.zeros(x.shape, x.dtype)
        np.maximum(x, result, out=result)  # twice as quick as with a scalar
        return result
