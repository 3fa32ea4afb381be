"""From the network's frame scores to a stop's landmarks. Times are frames of the clip.

One distribution covers them all: P(burst, voicing) x P(kind of closure voicing | burst) x P(prevoicing | burst) x
P(closure | burst). A pair's score is its landmarks' scores plus the sum of `IN_RELEASE` between them. A burst with no
voicing after it scores `BURST` + `NO_VOICING`, and "no burst here" scores 0.
"""

from __future__ import annotations

import math

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.models.neural import closure, network
from vottool.models.neural.closure import Onset
from vottool.models.search import Answer, Limits, Pairs, near, peak, posterior

_NO_VOICING_ODDS = 1.5  # the log-odds by which a burst alone must win, as it costs the token its VOT
_RIVAL_MS = 100  # how far before the window a better burst is looked for
_STRAY_MS = 15.0  # a burst this far outside an aligner's interval loses one unit of score, and more further out
_LONG_LAG_MS = 35
_EDGE_MS = 5  # a burst this near the window's end may be the next sound's
_LATE_VOICING_MS = 25  # after the window's end
_POINT_MS = 15  # a shorter window points at a burst, and cannot be expected to hold the voicing


def pair_tracks(outputs: Array) -> tuple[Array, Array]:
    """Two frame tracks such that a pair's score is the first at its burst plus the second at its voicing."""
    release = np.cumsum(outputs[..., network.IN_RELEASE], axis=-1)
    return outputs[..., network.BURST] - release, outputs[..., network.VOICING] + release


def decode(
    outputs: Array, clip: Clip, limits: Limits, architecture: network.Architecture, *, signed: bool, voiceless: bool
) -> Answer:
    """`outputs` is (frames, columns). Unless `signed`, closure voicing is reported but not timed."""
    pairs, stray = Pairs.within(clip, limits), _stray(clip, len(outputs))
    burst_track, voicing_track = pair_tracks(outputs)
    burst_track -= stray
    joint, log_odds = posterior(pairs.scores(burst_track, voicing_track))
    bursts, alone = joint.sum(axis=0), False
    if architecture.hears_closure:
        lone, lone_odds = posterior(pairs.at_burst(outputs[:, network.BURST] + outputs[:, network.NO_VOICING] - stray))
        alone = lone_odds > log_odds + _NO_VOICING_ODDS
        bursts, log_odds = lone if alone else bursts, float(np.logaddexp(log_odds, lone_odds))
    burst_index = peak(bursts)
    burst, chosen = pairs.bursts.start + burst_index, near(burst_index, 4)
    lag = Onset.among(joint.sum(axis=1), peak(joint[:, chosen].sum(axis=1)), pairs.lags.start)
    voicing = min(burst + lag.frame, pairs.end - 1)
    has_burst = (1 if alone else _share_in_window(burst_track, clip, voicing)) / (1 + math.exp(-max(log_odds, -50)))

    opens = not alone and burst < clip.window.stop - _EDGE_MS and voicing < clip.window.stop + _LATE_VOICING_MS
    opens |= len(clip.window) < _POINT_MS

    kinds = np.exp(outputs[pairs.bursts.start : pairs.bursts.stop][chosen, network.KINDS].astype(np.float64))
    kinds = bursts[chosen] @ (kinds / kinds.sum(axis=1, keepdims=True)) / bursts[chosen].sum()
    if architecture.hears_closure:
        before = closure.described(outputs, clip, limits, burst, kinds, voiceless)
    else:
        before = closure.sign_alone(outputs, clip, limits, burst, kinds)
    prevoicing = before.prevoicing if signed and not alone else None

    sure_burst = float(bursts[near(burst_index, 8)].sum())
    right_sign = before.believed if prevoicing else 1 - before.believed if signed else 1.0
    sureness = (right_sign * (sure_burst if prevoicing else 1) * share for share in (prevoicing or lag).sureness)
    evidence = (*sureness, has_burst)
    if architecture.hears_closure:  # labs disagree most on where prevoicing begins, and voicing after aspiration
        long_lag = 0.5 if prevoicing else lag.frame / (lag.frame + _LONG_LAG_MS)
        evidence += (right_sign, sure_burst, long_lag, 0.9 if prevoicing else 0.5)
    return Answer(
        burst,
        None if alone else voicing,
        prevoicing.frame if prevoicing else None,
        before.kind,
        evidence,
        has_burst,
        before.heard,
        before.onset,
        before.voiced,
        closure.is_constricted(outputs, clip) if architecture.hears_closure else None,
        before.believed,
        opens or not architecture.hears_closure,
    )


def _stray(clip: Clip, frames: int) -> Array | float:
    """What a burst at each frame loses for lying outside the aligner's interval."""
    if clip.expected is None:
        return 0.0
    times = np.arange(frames, dtype=np.float32)
    outside: Array = np.maximum(np.maximum(clip.expected.start - times, times - clip.expected.stop), 0)
    return outside / _STRAY_MS


def _share_in_window(burst_track: Array, clip: Clip, voicing: float) -> float:
    """The probability that this voicing's burst is in the window. A window beside a stop holds only its flank."""
    first = max(clip.recorded.start, clip.window.start - _RIVAL_MS)
    bursts, _ = posterior(burst_track[first : math.ceil(voicing)])
    return float(bursts[max(0, clip.window.start - first) : clip.window.stop - first].sum())
