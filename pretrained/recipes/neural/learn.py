"""The network on torch, and its loss."""

from __future__ import annotations

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from vottool.audio.clip import Array
from vottool.models.neural import features, network

FINE, MID, COARSE = 32, 64, 96
_NEVER = -1e4


class Network(nn.Module):  # type: ignore[misc]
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
        for stage, dilations in network.LATEST.dilations.items():
            width = {"fine": FINE, "mid": MID, "coarse": COARSE}[stage.split("_")[0]]
            for index, dilation in enumerate(dilations):
                layer = nn.Conv2d(width, width, (1, 3), padding=(0, dilation), dilation=(1, dilation))
                self.layers[f"{stage}{index}"] = layer
        # Scores that are summed over a span must start small and move slowly.
        scale = torch.full((network.OUTPUTS,), 2.0)
        scale[[network.IN_RELEASE, network.IN_VOICE_BAR, network.IN_CLOSURE]] = 0.1
        self.register_buffer("scale", scale)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return self.layers[name](x)

    def block(self, x: Tensor, name: str, dilation: int) -> Tensor:
        return x + self.layers[name](x.relu().transpose(1, 2).unsqueeze(2)).squeeze(2).transpose(1, 2)

    def relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def forward(self, frames: Tensor, background: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            hidden = network.embed(self, network.LATEST, frames, background)
        return self.linear(hidden.float(), "output") * self.scale

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def start_from(self, weights: Mapping[str, Array]) -> None:
        """Take the weights of a stored model. Blocks and columns that it lacks begin by adding nothing."""
        for name, layer in self.layers.items():
            layer.weight.zero_()
            layer.bias.zero_()
            if f"{name}.weight" in weights:
                weight, bias = (torch.tensor(weights[f"{name}.{part}"]) for part in ("weight", "bias"))
                scale = self.scale[: len(bias)] if name == "output" else 1
                layer.weight[: len(bias)] = (
                    (weight / scale).T if weight.ndim == 2 else weight.permute(2, 1, 0)[:, :, None]
                )
                layer.bias[: len(bias)] = bias / scale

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
    column = outputs.permute(2, 0, 1).contiguous().unbind()

    def only(track: Tensor, allowed: Tensor) -> Tensor:
        return track.masked_fill(~allowed, _NEVER)

    def then(voicings: Tensor) -> Tensor:
        """For each frame, the summed likelihood of voicing at any later one."""
        later = voicings.flip(1).logcumsumexp(1).flip(1)
        return functional.pad(later[:, 1:], (0, 1), value=_NEVER)

    def onset(at: int, inside: int, name: str) -> Tensor:
        scores = only(column[at] - column[inside].cumsum(1), batch["before_burst"])
        return -(scores.log_softmax(1) * batch[name]).sum(1).mean()

    def yes_or_no(scores: Tensor, targets: Tensor) -> Tensor:
        """`targets` is positive for yes, negative for no and 0 for not known. Its size is the weight."""
        return (functional.softplus(-scores * targets.sign()) * targets.abs()).sum(1).mean()

    release = column[network.IN_RELEASE].cumsum(1)
    bursts, voicings = column[network.BURST] - release, column[network.VOICING] + release
    alone = column[network.BURST] + column[network.NO_VOICING]
    from_burst = torch.logaddexp(bursts + then(only(voicings, batch["recorded"])), alone)
    # A marked stop has the mean score round its marks. Any other has the summed likelihood of all its labels allow.
    marked = (bursts * batch["burst"]).sum(1) + (voicings * batch["voicing"]).sum(1)
    allowed = torch.logaddexp(bursts + then(only(voicings, batch["may_voice"])), only(alone, batch["may_not_voice"]))
    labelled = torch.where(batch["marked"], marked, only(allowed, batch["burst"] > 0).logsumexp(1))
    pair = functional.softplus(only(from_burst, batch["window"]).logsumexp(1)) - labelled

    has_stop = batch["has_stop"]
    where = only(from_burst.detach(), batch["burst"] > 0).softmax(1) * has_stop[:, None]
    kinds = torch.stack(column[network.KINDS], 1).log_softmax(1)

    def among(name: str) -> Tensor:
        return -(only(kinds, batch[name][:, :, None]).logsumexp(1) * where).sum(1).mean()

    return {
        "pair": (pair * has_stop).mean(),
        "no burst": 0.7 * functional.softplus(only(from_burst, batch["burstless"]).logsumexp(1)).mean(),
        "kind": 0.7 * among("kinds"),
        "sign": 1.5 * among("signs"),
        "prevoicing": 0.7 * onset(network.PREVOICING, network.IN_VOICE_BAR, "prevoicing"),
        "closure": 0.4 * onset(network.CLOSURE, network.IN_CLOSURE, "closure"),
        "pause": 0.4 * yes_or_no(column[network.AFTER_PAUSE], where * batch["after_pause"][:, None]),
        "voiced": 0.01 * yes_or_no(column[network.VOICED], batch["voiced"]),
        "constricted": 0.003 * yes_or_no(column[network.CONSTRICTED], batch["constricted"]),
    }
