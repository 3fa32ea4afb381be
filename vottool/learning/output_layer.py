"""Refit the network's output layer: the likelihood of `decode`'s distribution, with a pull toward where it was."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vottool.audio.clip import Array
from vottool.learning.heard import Heard
from vottool.models.neural import network
from vottool.models.neural.decode import pair_tracks, prevoicing_track
from vottool.models.neural.model import NeuralModel

_REACH = 40  # frames round a mark that compete with it; a mark further from our answer is more likely a slip
_MARK_SPREAD = {network.PREVOICING: 3.0, network.BURST: 1.0, network.VOICING: 1.8}
_NEWTON_STEPS = 4
_SIGN_STIFFNESS = 0.03  # a lab's habit of signing can differ by far more than its timing


class OutputLayer:
    """Each landmark's scores near its marks form a softmax regression, and the sign a logistic one."""

    def __init__(self, model: NeuralModel, heard: Sequence[Heard]) -> None:
        self.model = model
        self.problems = {column: _Choices(model, heard, column) for column in (*_MARK_SPREAD, network.PREVOICED.start)}

    def fitted(self, stiffness: float, learn: Array) -> NeuralModel:
        """`learn` says which examples to use."""
        weight, bias = self.model.weights["output.weight"].copy(), self.model.weights["output.bias"].copy()
        for column, problem in self.problems.items():
            if column in _MARK_SPREAD:
                weight[:, column] += problem.change(stiffness, learn)[:-1]
            else:
                change = problem.change(stiffness * _SIGN_STIFFNESS, learn)
                weight[:, network.PREVOICED] += change[:-1, None]
                bias[network.PREVOICED] += change[-1]
        return replace(self.model, weights={**self.model.weights, "output.weight": weight, "output.bias": bias})


class _Choices:
    """For each example that marks one thing, the inputs, pretrained scores and target share of each choice."""

    def __init__(self, model: NeuralModel, heard: Sequence[Heard], column: int) -> None:
        build = _frames_near_mark if column in _MARK_SPREAD else _signs
        rows = {i: row for i, h in enumerate(heard) if (row := build(h, model.outputs(h.hidden), column))}
        self.examples = np.array(list(rows), int)
        self.width = heard[0].hidden.shape[1] + 1
        self.parts = [np.array(part) for part in zip(*rows.values(), strict=True)]

    def change(self, stiffness: float, learn: Array) -> Array:
        """The change of weights, and last of bias, by Newton's method."""
        change, used = np.zeros(self.width), learn[self.examples]
        if not used.any():
            return change
        inputs, scores, targets = (part[used] for part in self.parts)
        flat = inputs.reshape(-1, self.width)

        def shares_and_cost(change: Array) -> tuple[Array, float]:
            logs = scores + inputs @ change
            logs -= np.logaddexp.reduce(logs, axis=1, keepdims=True)
            return np.exp(logs), stiffness * change @ change / 2 - (targets * logs).sum()

        shares, cost = shares_and_cost(change)
        for _ in range(_NEWTON_STEPS):
            means = np.einsum("ec,ecw->ew", shares, inputs)
            curvature = flat.T @ (flat * shares.reshape(-1, 1)) - means.T @ means + stiffness * np.eye(self.width)
            step = np.linalg.solve(curvature, (shares - targets).ravel() @ flat + stiffness * change)
            for size in 0.5 ** np.arange(12):
                if (trial := shares_and_cost(change - size * step))[1] < cost:
                    change, (shares, cost) = change - size * step, trial
                    break
        return change


def _frames_near_mark(heard: Heard, outputs: Array, column: int) -> tuple[Array, Array, Array] | None:
    mark = {network.PREVOICING: heard.prevoicing, network.BURST: heard.burst, network.VOICING: heard.voicing}[column]
    if mark is None or not heard.clip.recorded.start - 1 <= mark <= heard.clip.recorded.stop:
        return None
    track = prevoicing_track(outputs) if column == network.PREVOICING else pair_tracks(outputs)[column]
    frames = round(mark) + np.arange(-_REACH, _REACH + 1)
    allowed = (frames >= heard.clip.recorded.start) & (frames < heard.clip.recorded.stop)
    if column == network.VOICING:
        allowed &= frames > heard.burst
    else:
        allowed &= frames <= (heard.burst if column == network.PREVOICING else heard.voicing or heard.burst + 10)
    target = np.exp(-0.5 * ((frames - mark) / _MARK_SPREAD[column]) ** 2) * allowed
    if target.sum() < 0.1:
        return None
    frames = np.clip(frames, 0, len(outputs) - 1)
    inputs = np.pad(heard.hidden[frames].astype(float), [(0, 0), (0, 1)])
    return inputs, np.where(allowed, track[frames], -1e4), target / target.sum()


def _signs(heard: Heard, outputs: Array, column: int) -> tuple[Array, Array, Array] | None:
    if not heard.signed:
        return None
    frame = min(max(round(heard.burst), 0), len(outputs) - 1)
    scores = np.logaddexp.reduce(outputs[frame, network.CLOSURE].reshape(2, 2), axis=1)
    inputs = np.outer([0, 1], [*heard.hidden[frame], 1])
    return inputs, scores, np.eye(2)[int(heard.prevoicing is not None)]
