"""Muon (Jordan et al. 2024), the optimiser of the hidden layers. torch's own needs bfloat16 to be quick."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM, _DECAY = 0.95, 0.05


class Muon:
    def __init__(self, weights: Sequence[Tensor]) -> None:
        self.weights, self.momenta = weights, [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def step(self, rate: float) -> None:
        """Move each weight along its orthogonalised momentum, as far as AdamW would at this `rate`."""
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            step = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM).reshape(len(weight), -1))
            weight.mul_(1 - rate * _DECAY).sub_(step.reshape(weight.shape), alpha=0.2 * rate * max(step.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    """The same matrix with all its singular values near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
