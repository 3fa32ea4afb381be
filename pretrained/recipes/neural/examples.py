"""An endless supply of training examples, each one edited and degraded anew."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import soxr
from numpy.random import Generator

from vottool.audio.clip import HOP, RATE, Array, Clip

from . import edits, sounds
from .channel import Channel, Loudness
from .edits import Take
from .speech import AFTER_PAUSE, BURSTLESS, CARRIED, LEAD, NONE, TAIL, UNVOICED, Stop, Utterance, all_known, at
from .targets import targets

# The share of examples from each source, among those at hand.
MARKED_SHARES = {"aberystwyth": 0.25, "mcgill": 0.05, "assorted": 0.035, "deepvot": 0.035, "formulas": 0.04}
SHARES = MARKED_SHARES | {
    "stamps": 0.19, "dialogue": 0.05, "prompts": 0.11, "learners": 0.10, "crowd": 0.04, "syllables": 0.04,
    "sentences": 0.06,
}  # fmt: skip
# And within a source, the share that is centred on each kind of thing.
_MARKED_ROLES = {"stop": 0.68, "prevoiced": 0.14, "final": 0.12, "anywhere": 0.04}
_ROLES = {
    "stop": 0.46, "prevoiced": 0.27, "final": 0.07, "anywhere": 0.06,
    "flap": 0.15, "tap": 0.04, "approximant": 0.03, "unreleased": 0.06,
}  # fmt: skip
_MOST_FOR_A_MARK, _MOST_FOR_A_LABEL = 5e-4, 8e-5  # the largest share for one token, lest it be learned by heart
_REACH_MS = 560

Centre = tuple[Utterance, float | None, Stop | None]


class Supply:
    def __init__(self, utterances: list[Utterance], shares: Mapping[str, float] = SHARES) -> None:
        self.pools: dict[tuple[str, str], list[Centre]] = defaultdict(list)
        for each in utterances:
            self.pools[each.source, "anywhere"].append((each, None, None))
            for stop in each.stops:
                role = "final" if stop.then != "voicing" else "prevoiced" if stop.prevoiced else "stop"
                self.pools[each.source, role].append((each, stop.burst[0], stop))
            for (start, end), how in each.unreleased:
                self.pools[each.source, how].append((each, (start + end) / 2, None))
        self.centres, self.odds = self._weighted(shares)
        self.formulas = shares.get("formulas", 0)
        self.vowels = [u.samples[at(a) : at(b)] for u in utterances for a, b in u.vowels if b - a > 50]
        pauses = [u.samples[at(a) : at(b)] for u in utterances for a, b in u.pauses]
        self.channel = Channel(pauses, self.vowels)

    def _weighted(self, shares: Mapping[str, float]) -> tuple[list[Centre], Array]:
        """Every centre, and the running total of their chances. A speaker counts as the root of their tokens."""
        centres, chances = [], []
        for (source, role), pool in self.pools.items():
            marked = source in MARKED_SHARES
            share = shares[source] * (_MARKED_ROLES if marked else _ROLES)[role]
            share = min(share, len(pool) * (_MOST_FOR_A_MARK if marked else _MOST_FOR_A_LABEL))
            tokens = Counter(utterance.speaker for utterance, _, _ in pool)
            weights = np.array([tokens[utterance.speaker] ** -0.5 for utterance, _, _ in pool])
            centres += pool
            chances.append(share * weights / weights.sum())
        running = np.concatenate(chances).cumsum()
        return centres, running / running[-1]

    def batch(self, rng: Generator, size: int, frames: int) -> dict[str, Array]:
        rows = [targets(rng, *self.example(rng, frames)) for _ in range(size)]
        return {key: np.stack([row[key] for row in rows]) for key in rows[0]}

    def example(self, rng: Generator, frames: int) -> tuple[Clip, Take]:
        if rng.random() < self.formulas:
            utterance = sounds.syllable(rng)
            stop = next(iter(utterance.stops), None)
            centre = stop.burst[0] if stop else None
        else:
            utterance, centre, stop = self.centres[int(np.searchsorted(self.odds, rng.random()))]
        centre = rng.uniform(0, utterance.duration) if centre is None else centre
        return self.vary(rng, utterance, centre, stop, frames)

    def vary(
        self, rng: Generator, utterance: Utterance, centre: float, stop: Stop | None, frames: int
    ) -> tuple[Clip, Take]:
        """A clip of `frames` that holds the stop or, without one, the time `centre`."""
        take = Take(utterance.samples, utterance.known, stop).cut(centre - _REACH_MS, centre + _REACH_MS)
        take, centre = replace(take, samples=take.samples.astype(np.float32)), min(centre, _REACH_MS)
        source = utterance.source
        made_up, studio = source == "formulas", source not in ("learners", "crowd")
        noise_db = (-90, rng.uniform(-55, -30), rng.uniform(-35, -14))[_pick(rng, 0.27, 0.48, 0.25)]
        loudest = np.sort(np.square(take.samples[: len(take.samples) // 160 * 160]).reshape(-1, 160).mean(axis=1))
        level = float(np.sqrt(loudest[-8:].mean())) + 1e-9
        if take.stop and take.stop.marked and len(take.vowel()) >= at(35):
            level = (level + sounds.rms(take.vowel())) / 2
            take = self._edit(rng, take, level * 10 ** (noise_db / 20), source)
        if take.stop and take.stop.marked and take.stop.lag > 10 and rng.random() < 0.12:
            take = edits.puff(rng, take, level)
        loudness = _audible(take, Loudness(level, noise_db, -9))
        length = len(take.samples)
        take = _change_speed(rng, take)
        centre *= len(take.samples) / length
        if rng.random() < (0.05 if utterance.echoes else 0.5 if studio else 0.25):
            take = replace(take, samples=self.channel.reverberant(rng, take.samples))
        take = _place(rng, take, frames) if take.stop else _place_round(rng, take, frames, centre)
        if rng.random() < (0.9 if studio and not made_up else 0.7):
            take = replace(take, samples=self.channel.degraded(rng, take.samples, loudness))
        recorded = len(take.samples) // HOP
        first = int(rng.integers(frames - recorded + 1))
        samples, known = np.zeros(frames * HOP, np.float32), all_known(frames * HOP, BURSTLESS)
        inside = slice(first * HOP, (first + recorded) * HOP)
        samples[inside], known[inside] = take.samples[: recorded * HOP], take.known[: recorded * HOP]
        stop, span = take.stop and take.stop.moved(first), range(first, first + recorded)
        if rng.random() < 0.2 and first > 15:  # digital silence, as when clips are padded or joined
            span = range(span.stop)
        return Clip(samples, span, span), Take(samples, known, stop)

    def _edit(self, rng: Generator, take: Take, noise: float, source: str) -> Take:
        if take.own.burst[0] < 5:
            return take
        unvoiced, often = set(take.own.kinds) <= set(UNVOICED), 1 if source in MARKED_SHARES else 0.25
        if take.own.lag > 30 and rng.random() < 0.3 * often:
            take = edits.shorten_aspiration(rng, take)
        if take.own.lag > 5 and unvoiced and rng.random() < 0.3 * often:
            take = edits.scale_release(rng, take)
        if take.own.lag > 20 and unvoiced and rng.random() < 0.1 * often:
            take = edits.soften_burst(rng, take)
        if take.own.burst[0] > 60 and rng.random() < 0.03 * often:
            return edits.unreleased(rng, take)
        short = take.own.lag < 35
        if take.own.prevoicing is None and rng.random() < often * (0.45 if source == "formulas" or short else 0.18):
            kind = (NONE, TAIL, LEAD, CARRIED)[
                _pick(rng, *((0.2, 0.18, 0.48, 0.14) if short else (0.47, 0.45, 0.08, 0)))
            ]
            donor = self.vowels[rng.integers(len(self.vowels))].astype(np.float32)
            take = edits.new_closure(rng, take, kind, donor, noise)
        return take


def _pick(rng: Generator, *chances: float) -> int:
    return min(int(np.searchsorted(np.cumsum(chances), rng.random())), len(chances) - 1)


def _audible(take: Take, loudness: Loudness) -> Loudness:
    """Keep the noise below a voice bar. A label that cannot be heard would teach the network to guess."""
    if not take.stop or not take.stop.prevoiced:
        return loudness
    start, end = take.stop.bar or (take.stop.burst[0] - 35, take.stop.burst[0])
    bar_db = 20 * np.log10(sounds.rms(take.samples[at((start + end) / 2) : at(end - 2)]) / loudness.speech)
    return Loudness(loudness.speech, min(loudness.noise_db, bar_db - 4), min(loudness.rumble_db, bar_db - 1))


def _change_speed(rng: Generator, take: Take) -> Take:
    if rng.random() < 0.35:
        return take
    stretch = round(float(np.exp(min(max(rng.normal(0.02, 0.14), -0.3), 0.35))) * 20) / 20
    samples = soxr.resample(take.samples, RATE, RATE * stretch, "LQ")
    each_ms = np.minimum(np.arange(len(samples) // HOP + 1) * (HOP / stretch), len(take.samples) - 1).astype(int)
    return Take(samples, take.known[each_ms].repeat(HOP)[: len(samples)], take.stop and take.stop.moved(0, stretch))


def _place_round(rng: Generator, take: Take, frames: int, centre: float) -> Take:
    length = frames if rng.random() < 0.85 else rng.uniform(160, frames)
    start = max(0, min(centre - rng.uniform(0.25, 0.75) * length, len(take.samples) / HOP - length))
    return take.cut(start, start + length)


def _place(rng: Generator, take: Take, frames: int) -> Take:
    """Cut to at most `frames`, at times as tightly as people cut their clips."""
    stop = take.own
    first = stop.burst[0] if stop.prevoicing is None else stop.prevoicing
    after = 60 if stop.then == "voicing" else 120
    earliest = stop.voicing[1] + after - frames
    start = max(0, rng.uniform(earliest, max(earliest, min(first - 60, stop.burst[0] - 130))))
    if rng.random() < 0.12 and stop.then == "voicing":
        start = max(earliest, 0, first - (rng.uniform(0, 12) if rng.random() < 0.5 else rng.uniform(5, 60)))
        if stop.kinds == (LEAD,) and rng.random() < 0.3:
            start = max(start, rng.uniform(first, max(first, stop.burst[0] - 30)))
    start = max(0, min(start, stop.burst[0] - 1))
    end = stop.voicing[1] + after + rng.uniform(-40, 60) if rng.random() < 0.1 else start + frames
    take = take.cut(start, min(end, start + frames))
    stop = take.own
    if stop.closure is not None and AFTER_PAUSE < stop.closure < 15:
        stop = replace(stop, closure=AFTER_PAUSE if stop.closure < 0 else None)
    if stop.prevoicing is not None and stop.prevoicing < 15:
        stop = replace(stop, prevoicing=max(0, stop.prevoicing), kinds=tuple({LEAD, *stop.kinds}))
    elif stop.prevoicing is None and stop.burst[0] < 100 and TAIL in stop.kinds:
        stop = replace(stop, kinds=tuple({NONE, *stop.kinds}))
    elif stop.prevoicing is None and stop.burst[0] < 40 and stop.prevoiced:
        stop = replace(stop, kinds=(NONE, TAIL, LEAD, CARRIED))
    return replace(take, stop=stop)
