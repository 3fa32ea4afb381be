"""An endless supply of training examples, each one edited and degraded anew."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np
import soxr
from numpy.random import Generator

from vottool.audio.clip import HOP, RATE, Array, Clip
from vottool.models.neural.features import frame_features

from . import channel, edits, sounds
from .edits import Take
from .speech import CARRIED, LEAD, NONE, TAIL, UNVOICED, Span, Stop, Utterance, at

SHARES = {"aberystwyth": 0.38, "sentences": 0.32, "mcgill": 0.08, "assorted": 0.06, "deepvot": 0.06, "formulas": 0.10}
MARK_SPREAD_MS = {"burst": 0.8, "voicing": 1.6, "prevoicing": 3.0}


class Supply:
    def __init__(self, utterances: list[Utterance]) -> None:
        self.utterances, self.stops = defaultdict(list), defaultdict(list)
        for utterance in utterances:
            self.utterances[utterance.source].append(utterance)
            self.stops[utterance.source] += [(utterance, stop) for stop in utterance.stops]
        self.vowels = [u.samples[at(a) : at(b)] for u in utterances for a, b in u.sonorants if b - a > 50]

    def batch(self, rng: Generator, size: int, frames: int) -> dict[str, Array]:
        rows = [_targets(rng, *self.example(rng, frames)) for _ in range(size)]
        return {key: np.stack([row[key] for row in rows]) for key in rows[0]}

    def example(self, rng: Generator, frames: int) -> tuple[Clip, Take]:
        source = rng.choice(list(SHARES), p=list(SHARES.values()))
        if source == "sentences" and not self.stops[source] and rng.random() < 0.7:
            source = "aberystwyth"  # until they have stops, sentences would teach that connected speech has none
        if source == "formulas":
            utterance = sounds.syllable(rng)
            stop = next(iter(utterance.stops), None)
        elif self.stops[source] and rng.random() < (0.78 if source == "sentences" else 0.96):
            utterance, stop = self.stops[source][rng.integers(len(self.stops[source]))]
        else:
            utterance, stop = self.utterances[source][rng.integers(len(self.utterances[source]))], None
        centre = stop.burst[0] if stop else rng.uniform(0, utterance.duration)
        take = Take(utterance.samples, utterance.burstless, stop).cut(centre - 560, centre + 560)
        return self.vary(rng, take, frames, made_up=source == "formulas")

    def vary(self, rng: Generator, take: Take, frames: int, made_up: bool = False) -> tuple[Clip, Take]:
        noise_db = rng.choice([-90, rng.uniform(-55, -30), rng.uniform(-35, -14)], p=[0.25, 0.48, 0.27])
        loudest = np.sort(np.square(take.samples[: len(take.samples) // 160 * 160]).reshape(-1, 160).mean(axis=1))
        level = float(np.sqrt(loudest[-8:].mean())) + 1e-9
        prevoiced = take.stop and take.stop.prevoicing is not None
        if take.stop and take.stop.marked and len(take.vowel()) >= at(35):
            level = (level + sounds.rms(take.vowel())) / 2
            take = self._edit(rng, take, level * 10 ** (noise_db / 20), often=made_up)
        if prevoiced:
            noise_db = min(noise_db, -28)
        take = _place(rng, _change_speed(rng, take), frames)
        if rng.random() < (0.7 if made_up else 0.92):
            other = self.vowels[rng.integers(len(self.vowels))]
            take = replace(take, samples=channel.degrade(rng, take.samples, level, noise_db, other))
        recorded = len(take.samples) // HOP
        first = int(rng.integers(frames - recorded + 1))
        samples, burstless = np.zeros(frames * HOP, np.float32), np.zeros(frames * HOP, bool)
        inside = slice(first * HOP, (first + recorded) * HOP)
        samples[inside], burstless[inside] = take.samples[: recorded * HOP], take.burstless[: recorded * HOP]
        stop, span = take.stop and take.stop.moved(first), range(first, first + recorded)
        if rng.random() < 0.2 and first > 15:  # digital silence, as when clips are padded or joined
            burstless[: first * HOP], span = True, range(span.stop)
        return Clip(samples, span, span), Take(samples, burstless, stop)

    def _edit(self, rng: Generator, take: Take, noise: float, often: bool) -> Take:
        if take.stop.burst[0] < 5:
            return take
        if take.stop.lag > 30 and rng.random() < 0.3:
            take = edits.shorten_aspiration(rng, take)
        if take.stop.lag > 5 and take.stop.closure == UNVOICED and rng.random() < 0.3:
            take = edits.scale_release(rng, take)
        if take.stop.lag > 20 and take.stop.closure == UNVOICED and rng.random() < 0.1:
            take = edits.soften_burst(rng, take)
        if take.stop.burst[0] > 60 and rng.random() < 0.03:
            return edits.unreleased(rng, take)
        short = take.stop.lag < 35
        if take.stop.prevoicing is None and rng.random() < (0.55 if often or short else 0.22):
            shares = [0.2, 0.18, 0.45, 0.17] if short else [0.45, 0.42, 0.12, 0.01]
            kind = int(rng.choice([NONE, TAIL, LEAD, CARRIED], p=shares))
            take = edits.new_closure(rng, take, kind, self.vowels[rng.integers(len(self.vowels))], noise)
        return take


def _change_speed(rng: Generator, take: Take) -> Take:
    if rng.random() < 0.25:
        return take
    stretch = round(float(np.exp(np.clip(rng.normal(0.03, 0.16), -0.3, 0.4))) * 40) / 40
    samples = soxr.resample(take.samples, RATE, RATE * stretch, "MQ")
    source = np.minimum(np.arange(len(samples)) / stretch, len(take.samples) - 1).astype(int)
    return Take(samples, take.burstless[source], take.stop and take.stop.moved(0, stretch))


def _place(rng: Generator, take: Take, frames: int) -> Take:
    """Cut to at most `frames`, at times as tightly as people cut their clips."""
    stop, duration = take.stop, len(take.samples) / HOP
    if stop is None:
        start = rng.uniform(0, max(0, duration - frames))
        return take.cut(start, start + (frames if rng.random() < 0.8 else rng.uniform(100, frames)))
    first = stop.burst[0] if stop.prevoicing is None else stop.prevoicing
    earliest = stop.voicing[1] + 60 - frames
    start = max(0, rng.uniform(earliest, max(earliest, first - 60)))
    if rng.random() < 0.16:
        start = max(earliest, 0, first - rng.choice([rng.uniform(0, 12), rng.uniform(5, 60)]))
        if stop.closure == (LEAD,) and rng.random() < 0.3:
            start = max(start, rng.uniform(first, max(first, stop.burst[0] - 30)))
    end = start + frames if rng.random() < 0.88 else min(start + frames, stop.voicing[1] + rng.uniform(20, 120))
    take = take.cut(start, end)
    stop = take.stop
    if stop.prevoicing is not None and stop.prevoicing < 15:
        stop = replace(stop, prevoicing=max(0, stop.prevoicing), closure=tuple({LEAD, *stop.closure}))
    elif stop.prevoicing is None and stop.burst[0] < 100 and TAIL in stop.closure:
        stop = replace(stop, closure=tuple({NONE, *stop.closure}))
    return replace(take, stop=stop)


def _targets(rng: Generator, clip: Clip, take: Take) -> dict[str, Array]:
    features, background = frame_features(clip)
    times = np.arange(clip.frames, dtype=np.float32)
    recorded = features[:, -1] > 0
    stop = take.stop or Stop((0, 0), (0, 0), ())

    def weights(span: Span, landmark: str, allowed: Array) -> Array:
        distance = np.maximum(np.maximum(span[0] - times, times - span[1]), 0) / MARK_SPREAD_MS[landmark]
        bell = np.exp(-0.5 * np.minimum(distance, 8) ** 2) * (distance < 3) * allowed
        return (bell / max(bell.sum(), 1e-9)).astype(np.float32)

    middle = (stop.burst[1] + stop.voicing[0]) / 2
    burst = weights(stop.burst, "burst", recorded & (times <= middle))
    voicing = weights(stop.voicing, "voicing", recorded & (times > middle))
    has_stop = bool(take.stop and burst.any() and voicing.any())
    before_burst = recorded & (times < stop.burst[0] - 2)
    prevoicing = weights((stop.prevoicing or 0,) * 2, "prevoicing", before_burst & (stop.prevoicing is not None))
    burstless = take.burstless[::HOP] & recorded
    round_stop = (times > stop.burst[0] - rng.uniform(15, 45)) & (times < stop.voicing[1] + 15) & recorded & has_stop
    return {
        "features": features,
        "background": background,
        "recorded": recorded,
        "burstless": burstless,
        "window": burstless | round_stop,
        "has_stop": np.array(has_stop),
        "burst": burst,
        "voicing": voicing,
        "exact": np.array([stop.burst[0] == stop.burst[1], stop.voicing[0] == stop.voicing[1]]),
        "prevoicing": prevoicing,
        "before_burst": before_burst,
        "closure": np.isin(np.arange(4), stop.closure),
    }
