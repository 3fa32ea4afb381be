"""From the network's frame scores to three landmarks.

One distribution covers them all: P(burst, voicing) x P(kind of closure | burst) x P(prevoicing | burst).
A pair's score is its landmarks' scores plus the sum of `IN_RELEASE` between them. "No stop here" scores 0.
"""

from __future__ import annotations

import math

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.models.neural import network
from vottool.models.search import Answer, Limits, Pairs, near, peak, posterior
from vottool.tokens.marks import CLOSURE_VOICING

_SHORTEST_PREVOICING = 5
_RIVAL_MS = 100  # how far before the window a better burst is looked for
_STRAY_MS = 15.0  # a burst this far outside an aligner's interval loses one unit of score, and more further out
_PREVOICED = slice(CLOSURE_VOICING.index("lead"), None)


def pair_tracks(outputs: Array) -> tuple[Array, Array]:
    """Two frame tracks such that a pair's score is the first at its burst plus the second at its voicing."""
    release = np.cumsum(outputs[..., network.IN_RELEASE], axis=-1)
    return outputs[..., network.BURST] - release, outputs[..., network.VOICING] + release


def prevoicing_track(outputs: Array) -> Array:
    """The score of prevoicing from each frame to any later burst, up to a term that depends on the burst alone."""
    track: Array = outputs[..., network.PREVOICING] - np.cumsum(outputs[..., network.IN_VOICE_BAR], axis=-1)
    return track


def decode(outputs: Array, clip: Clip, limits: Limits, *, signed: bool = True) -> Answer:
    """`outputs` is (frames, network.OUTPUTS). Unless `signed`, closure voicing is reported but not timed."""
    pairs = Pairs.within(clip, limits)
    burst_track, voicing_track = pair_tracks(outputs)
    if clip.expected is not None:
        frames = np.arange(len(outputs), dtype=np.float32)
        outside = np.maximum(np.maximum(clip.expected.start - frames, frames - clip.expected.stop), 0)
        burst_track -= outside / _STRAY_MS
    joint, log_odds = posterior(pairs.scores(burst_track, voicing_track))
    bursts = joint.sum(axis=0)
    burst_index = peak(bursts)
    chosen = near(burst_index, 4)
    lag_index = peak(joint[:, chosen].sum(axis=1))
    burst = pairs.bursts.start + burst_index

    kinds = np.exp(outputs[pairs.bursts.start : pairs.bursts.stop][chosen, network.CLOSURE].astype(np.float64))
    kinds = bursts[chosen] @ (kinds / kinds.sum(axis=1, keepdims=True)) / bursts[chosen].sum()
    earliest = max(clip.recorded.start, round(burst) - limits.max_prevoicing)
    onsets = prevoicing_track(outputs)[earliest : max(earliest, round(burst) - _SHORTEST_PREVOICING)]
    voiced = float(kinds[_PREVOICED].sum())
    prevoiced = voiced > 0.5 and len(onsets) > 0
    closure = CLOSURE_VOICING[2 + int(kinds[2:].argmax()) if prevoiced else int(kinds[:2].argmax())]

    if prevoiced and signed:
        spread, _ = posterior(onsets)
        index = peak(spread)
        prevoicing, right_sign = earliest + index, voiced * float(bursts[near(burst_index, 8)].sum())
    else:
        spread, index = joint.sum(axis=1), lag_index
        prevoicing, right_sign = None, 1 - voiced if signed else 1.0
    voicing = min(burst + pairs.lags.start + lag_index, pairs.end - 1)
    is_stop = _share_in_window(burst_track, clip, voicing) / (1 + math.exp(-max(log_odds, -50)))
    evidence = (*(right_sign * float(spread[near(index, radius)].sum()) for radius in (4, 10)), is_stop)
    return Answer(burst, voicing, prevoicing, closure, evidence, is_stop)


def _share_in_window(burst_track: Array, clip: Clip, voicing: float) -> float:
    """The probability that this voicing's burst is in the window. A window beside a stop holds only its flank."""
    first = max(clip.recorded.start, clip.window.start - _RIVAL_MS)
    bursts, _ = posterior(burst_track[first : math.ceil(voicing)])
    return float(bursts[max(0, clip.window.start - first) : clip.window.stop - first].sum())
