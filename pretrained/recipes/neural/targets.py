"""What the network should say of one example, as arrays over its frames."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from vottool.audio.clip import HOP, Array, Clip
from vottool.models.neural.features import frame_features

from .edits import Take
from .speech import AFTER_PAUSE, CONSTRICTED, SONORANT, UNKNOWN, UNVOICED, VOICELESS, Span, Stop

MARK_SPREAD_MS = {"burst": 0.8, "voicing": 1.6, "prevoicing": 3.0, "closure": 3.5}
_NO_STOP = Stop((-100, -100), (-100, -100), (0,))
_EDGE_MS = 5  # round the ends of a voice bar or a closure, where a frame may be called either way


def targets(rng: Generator, clip: Clip, take: Take) -> dict[str, Array]:
    features, background = frame_features(clip)
    times, recorded = np.arange(clip.frames, dtype=np.float32), features[:, -1] > 0
    stop = take.stop or _NO_STOP

    def weights(span: Span, landmark: str, allowed: Array) -> Array:
        distance = np.maximum(np.maximum(span[0] - times, times - span[1]), 0) / MARK_SPREAD_MS[landmark]
        bell: Array = np.exp(-0.5 * np.minimum(distance, 8) ** 2) * ((distance < 3) & allowed)
        return (bell / max(float(bell.sum()), 1e-9)).astype(np.float32)

    early = times <= (stop.burst[1] + stop.voicing[0]) / 2
    burst = weights(stop.burst, "burst", recorded & early if stop.marked else recorded)
    voicing = weights(stop.voicing, "voicing", recorded & ~early if stop.marked else recorded)
    has_stop = bool(burst.any() and voicing.any() and burst.nonzero()[0][0] < voicing.nonzero()[0][-1])
    before_burst = recorded & (times < stop.burst[0] - 2)

    def onset(time: float | None, landmark: str) -> Array:
        if time is None or time == AFTER_PAUSE or not has_stop:
            return np.zeros_like(times)
        return weights((time, time), landmark, before_burst)

    known = take.known[::HOP]
    round_stop = (times > stop.burst[0] - rng.uniform(15, 45)) & (times < stop.voicing[1] + 15) & recorded
    burstless = (known != UNKNOWN) & recorded & ((times < stop.burst[0] - 10) | (times > stop.voicing[1] + 5))
    kinds = np.array([kind in stop.kinds for kind in range(4)])
    voiced, constricted = _states(times, known, stop)
    return {
        "features": features,
        "background": background,
        "recorded": recorded,
        "burstless": burstless & (burst == 0),
        "window": burstless | round_stop | (burst > 0),
        "has_stop": np.array(has_stop),
        "marked": np.array(stop.marked),
        "burst": burst,
        "voicing": voicing,
        "may_voice": voicing > 0 if stop.then == "voicing" else recorded & (stop.then == "either"),
        "may_not_voice": np.array([stop.then != "voicing"]),
        "before_burst": before_burst,
        "prevoicing": onset(stop.prevoicing, "prevoicing"),
        "closure": onset(stop.closure, "closure"),
        "after_pause": np.array(0 if stop.closure is None else 1 if stop.closure == AFTER_PAUSE else -1, np.float32),
        "kinds": kinds,
        "signs": kinds.reshape(2, 2).any(axis=1).repeat(2),
        "voiced": voiced * recorded,
        "constricted": constricted * recorded,
    }


def _states(times: Array, known: Array, stop: Stop) -> tuple[Array, Array]:
    """Whether each frame is voiced, and whether it is constricted: positive for yes, negative for no, or 0."""

    def between(start: float, end: float) -> Array:
        return (times > start) & (times < end)

    sonorant, voiceless = (known == SONORANT).astype(np.float32), (known == VOICELESS).astype(np.float32)
    voiced, constricted = 0.15 * (sonorant - voiceless), 2 * (known == CONSTRICTED) - sonorant - voiceless
    burst, closure = stop.burst[0], None if stop.closure == AFTER_PAUSE else stop.closure
    start = burst - (100 if stop.closure == AFTER_PAUSE else 25) if closure is None else closure
    constricted[between(min(start, stop.prevoicing or start) - _EDGE_MS, stop.voicing[1])] = 0
    if closure is not None:
        constricted[between(closure + _EDGE_MS, burst - _EDGE_MS)] = 1
    if stop.bar is not None:
        first, last = stop.bar
        voiced[between(start + _EDGE_MS, burst)] = -1
        if first < last:
            voiced[between(first - (50 if stop.closure == AFTER_PAUSE else 0), first)] = -1
            voiced[between(first - _EDGE_MS, last + _EDGE_MS)] = 0
            voiced[between(first + (_EDGE_MS if first != closure else -20), min(last, burst))] = 1
    elif stop.prevoicing is not None:
        voiced[between(stop.prevoicing + _EDGE_MS, burst - 15)] = 1
    elif set(stop.kinds) <= set(UNVOICED):
        voiced[between(burst - 20, burst)] = -1
    return voiced, constricted.astype(np.float32)
