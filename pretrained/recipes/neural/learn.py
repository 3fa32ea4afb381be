"""The network on torch, and its loss."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from vottool.audio.clip import Array
from vottool.models.neural import features, network

FINE, MID, COARSE = 32, 64, 96
_NEVER = -1e4


class Network(nn.Module):
    """Implements `network.Operations`."""

    def __init__(self) -> None:
        super().__init__()
        pool = network.POOL
        shapes = {
            "input": (features.CHANNELS, FINE),
            "background": (features.ENERGIES, FINE),
            "to_mid": (pool * FINE, MID),
            "to_coarse": (pool * MID, COARSE),
            "from_coarse": (COARSE, pool * MID),
            "from_mid": (MID, pool * FINE),
            "output": (FINE, network.OUTPUTS),
        }
        self.layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in shapes.items()})
        for stage, dilations in network.DILATIONS.items():
            width = {"fine": FINE, "mid": MID, "coarse": COARSE}[stage.split("_")[0]]
            for index, dilation in enumerate(dilations):
                layer = nn.Conv2d(width, width, (1, 3), padding=(0, dilation), dilation=(1, dilation))
                self.layers[f"{stage}{index}"] = layer
        # Scores that are summed over a span must start small and move slowly.
        scale = torch.full((network.OUTPUTS,), 2.0)
        scale[[network.IN_RELEASE, network.IN_VOICE_BAR]] = 0.1
        self.register_buffer("scale", scale)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return self.layers[name](x)

    def block(self, x: Tensor, name: str, dilation: int) -> Tensor:
        return x + self.layers[name](x.relu().transpose(1, 2).unsqueeze(2)).squeeze(2).transpose(1, 2)

    def relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def forward(self, frames: Tensor, background: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            hidden = network.embed(self, frames, background)
        return self.linear(hidden.float(), "output") * self.scale

    def export(self) -> dict[str, Array]:
        """The weights as `network.NumpyOperations` takes them."""
        weights = {network.OFFSETS: torch.zeros(3).numpy()}
        for name, layer in self.layers.items():
            scale = self.scale if name == "output" else 1
            weight = layer.weight.T if isinstance(layer, nn.Linear) else layer.weight[:, :, 0].permute(2, 1, 0)
            weights[f"{name}.weight"] = (weight * scale).detach().contiguous().numpy().copy()
            weights[f"{name}.bias"] = (layer.bias * scale).detach().numpy()
        return weights


def losses(outputs: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Negative log-likelihoods under the distribution that `vottool.models.neural.decode` describes."""

    def only(track: Tensor, allowed: Tensor) -> Tensor:
        return track.masked_fill(~allowed, _NEVER)

    def at_mark(track: Tensor, weights: Tensor, exact: Tensor) -> Tensor:
        """The mean score round a mark, or the summed likelihood of an unmarked landmark's span."""
        return torch.where(exact, (track * weights).sum(1), only(track, weights > 0).logsumexp(1))

    release = outputs[..., network.IN_RELEASE].cumsum(1)
    bursts, voicings = outputs[..., network.BURST] - release, outputs[..., network.VOICING] + release
    later = only(voicings, batch["recorded"]).flip(1).logcumsumexp(1).flip(1)
    from_burst = bursts + functional.pad(later[:, 1:], (0, 1), value=_NEVER)
    marked = at_mark(bursts, batch["burst"], batch["exact"][:, 0])
    marked = marked + at_mark(voicings, batch["voicing"], batch["exact"][:, 1])
    pair = functional.softplus(only(from_burst, batch["window"]).logsumexp(1)) - marked

    kinds = only(outputs[..., network.CLOSURE].log_softmax(2), batch["closure"][:, None]).logsumexp(2)
    where = only(from_burst.detach(), batch["burst"] > 0).softmax(1)
    onsets = outputs[..., network.PREVOICING] - outputs[..., network.IN_VOICE_BAR].cumsum(1)
    onset = -(only(onsets, batch["before_burst"]).log_softmax(1) * batch["prevoicing"]).sum(1)
    has_stop = batch["has_stop"]
    return {
        "pair": (pair * has_stop).mean(),
        "no stop": 0.5 * functional.softplus(only(from_burst, batch["burstless"]).logsumexp(1)).mean(),
        "closure": (-(kinds * where).sum(1) * has_stop).mean(),
        "prevoicing": 0.7 * (onset * has_stop).mean(),
    }
