"""Edits that turn a recorded stop into another that people might say, with its marks still true."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy import fft

from vottool.audio.clip import HOP, RATE, Array

from . import sounds
from .sounds import envelope, gain, rms, unit
from .speech import AFTER_PAUSE, CARRIED, LEAD, NO_BAR, NONE, TAIL, UNVOICED, Span, Stop, all_known, at


@dataclass(frozen=True)
class Take:
    """A stretch of an utterance, with at most one stop to learn from."""

    samples: Array
    known: Array
    stop: Stop | None

    def cut(self, start: float, end: float) -> Take:
        first, last = at(start), at(end)
        return Take(self.samples[first:last], self.known[first:last], self.stop and self.stop.moved(-first / HOP))

    @property
    def own(self) -> Stop:
        """The stop of a take that has one."""
        assert self.stop
        return self.stop

    def vowel(self) -> Array:
        return self.samples[at(self.own.voicing[0] + 8) : at(self.own.voicing[0] + 58)]


def shorten_aspiration(rng: Generator, take: Take) -> Take:
    stop = take.own
    lag = min(rng.uniform(7, 40), stop.lag - 4)
    kept = rng.uniform(0.5, 0.95) * lag
    first, last = at(stop.burst[0] + kept), at(stop.voicing[0] - (lag - kept))
    fade = np.linspace(0, 1, 2 * HOP, dtype=np.float32)
    samples = np.delete(take.samples, slice(first, last))
    samples[first - len(fade) : first] *= 1 - fade
    samples[first - len(fade) : first] += take.samples[last - len(fade) : last] * fade
    voicing = stop.voicing[0] - (last - first) / HOP
    return Take(samples, np.delete(take.known, slice(first, last)), replace(stop, voicing=(voicing, voicing)))


def scale_release(rng: Generator, take: Take) -> Take:
    burst, voicing = take.own.burst[0], take.own.voicing[0]
    end = min(voicing - 1, burst + rng.choice([rng.uniform(3, 15), 250]))
    level = gain(rng, -14, 6)
    shape = envelope(len(take.samples), (burst - 4, 1), (burst - 1, level), (end - 2, level), (end + 1, 1))
    return replace(take, samples=take.samples * shape)


def soften_burst(rng: Generator, take: Take) -> Take:
    """A release that opens gradually, as in fast speech."""
    burst = take.own.burst[0]
    rise = rng.uniform(4, min(25, take.own.lag / 2))
    shape = envelope(len(take.samples), (burst - 6, 1), (burst - 1, gain(rng, -18, -8)), (burst + rise, 1))
    return replace(take, samples=take.samples * shape)


def puff(rng: Generator, take: Take, level: float) -> Take:
    """The release's air hits a close microphone. Its slow waves look like voicing."""
    burst, length = take.own.burst[0] + rng.uniform(0, 12), len(take.samples)
    air = unit(sounds.low_pass(rng.standard_normal(length), rng.uniform(40, 220), int(rng.integers(2, 5))))
    end = burst + 10 + rng.uniform(0.4, 1.2) * take.own.lag
    shape = envelope(length, (burst, 0), (burst + rng.uniform(1, 9), 1), (end, 0))
    return replace(take, samples=take.samples + air * shape * np.float32(level * gain(rng, -18, 3)))


def new_closure(rng: Generator, take: Take, kind: int, donor: Array, noise: float) -> Take:
    """Replace all that precedes the release: by silence, by prevoicing, or by `donor`, a vowel, and a closure.

    A voice bar is kept above the room's noise and the `noise` to be added later, which would hide it.
    """
    burst = 420.0
    kept = take.cut(take.own.burst[0] - 4, 1e4)
    room = _room_tone(rng, take.samples[: max(at(take.own.burst[0] - 1), 32)], at(burst + 4))
    offset = at(burst - kept.own.burst[0])
    samples = np.concatenate([room[:offset], kept.samples])
    stop = replace(kept.own.moved(offset / HOP), kinds=(kind,), prevoicing=None, closure=AFTER_PAUSE, bar=NO_BAR)
    vowel, donor = sounds.without_rumble(take.vowel()), sounds.without_rumble(donor)
    level, length = rms(vowel), min(len(samples), at(burst + 100))
    bar_level = max(gain(rng, -24, -4), min(1, 2 * max(noise, rms(room)) / level))
    if kind == LEAD:
        added, (onset, end) = _lead(rng, vowel, length, stop)
        added *= bar_level
        if rng.random() < 0.15:  # an earlier word, and a pause
            earlier = unit(donor)[: max(0, at(onset - rng.uniform(50, 150)))]
            added[: len(earlier)] += earlier * np.hanning(len(earlier))
            stop = replace(stop, closure=None)
        stop = replace(stop, prevoicing=onset, bar=(onset, end))
    elif kind == NONE and rng.random() < 0.5:
        end = burst - rng.uniform(5, 80)
        shape = envelope(length, (end - rng.uniform(70, 140), 0), (end - 40, 1), (end - 15, 1), (end, 0))
        added = sounds.noise(rng, length, 5, rng.uniform(10, 40)) * shape**2 * gain(rng, -22, -4)  # as in [st]
        added *= (heard := rng.random() < 0.5)
        stop = replace(stop, closure=None) if heard else stop
    else:
        added, stop = _after_vowel(rng, donor, length, stop, bar_level)
    samples[:length] += added * level
    return Take(samples, np.concatenate([all_known(offset), kept.known]), stop)


def unreleased(rng: Generator, take: Take) -> Take:
    """The closure, and then nothing."""
    closure = take.samples[: at(take.own.burst[0] - 4)]
    samples = np.concatenate([closure, _room_tone(rng, closure, at(300))])
    return Take(samples, np.concatenate([take.known[: len(closure)], all_known(at(300))]), None)


def _lead(rng: Generator, vowel: Array, length: int, stop: Stop) -> tuple[Array, Span]:
    burst = stop.burst[0]
    duration = rng.choice([rng.uniform(20, 70), rng.uniform(50, 160), rng.uniform(130, 345)], p=[0.2, 0.58, 0.22])
    onset = burst - duration
    if rng.random() < 0.5:
        bar = sounds.voice_bar(rng, length, RATE / _period(vowel) * rng.uniform(0.7, 1.05))
    else:
        bar = unit(sounds.low_pass(_sustain(rng, vowel, length), rng.uniform(120, 400), int(rng.integers(2, 5))))
    rise = rng.uniform(2, min(30, duration / 3))
    heights = rng.lognormal(0, 0.3, 3) * [1, 1, rng.choice([1, 0.45, 1.4])]
    points = [(onset - 1, 0), (onset + 1, rng.uniform(0.15, 0.6) * heights[0]), (onset + rise, heights[0])]
    points.append((onset + duration / 2, heights[1]))
    gap = 0.0
    if rng.random() < 0.25:  # the voicing dies before the release
        gap = rng.uniform(0, min(45, duration / 3))
        points += [(burst - gap - duration / 5, heights[2]), (burst - gap, 0)]
    else:
        points += [(burst - 2, heights[2]), (_bar_end(rng, stop), 0)]
    return bar * envelope(length, *points), (onset, burst - gap)


def _bar_end(rng: Generator, stop: Stop) -> float:
    through = stop.lag < 25 and rng.random() < 0.6
    return stop.voicing[0] + 10 if through else stop.burst[0] + rng.uniform(0, min(stop.lag, 15))


def _after_vowel(rng: Generator, donor: Array, length: int, stop: Stop, bar_level: float) -> tuple[Array, Stop]:
    burst, (kind,) = stop.burst[0], stop.kinds
    duration = rng.uniform(40 if kind == CARRIED else 15, 120) if rng.random() < 0.75 else rng.uniform(120, 260)
    closure = burst - duration
    start = max(0, at(closure + 5) - len(donor))
    donor = donor[len(donor) - (at(closure + 5) - start) :]
    voice = np.zeros(length, np.float32)
    voice[start:] = np.concatenate([donor, _sustain(rng, donor, length - start - len(donor))])
    voice *= gain(rng, -8, 2) / rms(donor)
    fall, begin = rng.uniform(4, 22), start / HOP
    added = voice * envelope(
        length, (begin, 0), (begin + 15, 1), (max(begin + 16, closure - fall), 1), (closure + 2, 0)
    )
    onset = closure - fall / 3
    stop = replace(stop, closure=onset)
    if kind == NONE:
        return added, replace(stop, kinds=UNVOICED if rng.random() < 0.3 else (NONE,))
    bar = sounds.low_pass(voice, rng.uniform(130, 400), int(rng.integers(2, 5)))
    bar *= min(0.7, bar_level * rng.uniform(1.2, 2.2)) / rms(bar[at(closure) : at(burst)])
    points, voiced = [(closure - fall, 0.0), (closure, 1.0)], duration
    if kind == CARRIED and rng.random() < 0.65:
        points += [(burst - 2, rng.uniform(0.3, 1)), (_bar_end(rng, stop), 0)]
    else:
        voiced = duration * (rng.uniform(0.64, 1) if kind == CARRIED else rng.uniform(0.12, 0.48))
        points += [(closure + 0.8 * voiced, rng.uniform(0.3, 0.7)), (closure + 1.05 * voiced, 0)]
    stop = replace(stop, prevoicing=None if kind == TAIL else onset, bar=(onset, closure + voiced))
    return added + bar * envelope(length, *points), stop


def _period(voiced: Array) -> int:
    recent = sounds.low_pass(voiced[-at(45) :], 700)
    correlation = fft.irfft(np.abs(fft.rfft(recent, 2048)) ** 2)[:220]
    return 45 + int(correlation[45:].argmax())


def _sustain(rng: Generator, voiced: Array, length: int) -> Array:
    """Carry a vowel on by repeating its last cycle."""
    period = _period(voiced)
    blend = np.linspace(0, 1, period)
    cycle = voiced[-period:] * (1 - blend) + voiced[-2 * period : -period] * blend
    turns = sounds.cycles(rng, length, RATE / period)
    return np.asarray(np.interp(turns % 1, np.arange(period + 1) / period, [*cycle, cycle[0]]), np.float32)


def _room_tone(rng: Generator, samples: Array, length: int) -> Array:
    """Noise with the spectrum of the quietest 8 ms."""
    width = min(128, len(samples) // 2 * 2)
    pieces = samples[len(samples) % width :].reshape(-1, width)
    quietest = pieces[pieces.std(axis=1).argmin()]
    shape = np.convolve(
        np.abs(fft.rfft((quietest - quietest.mean()) * np.hanning(width), 128)), [0.3, 0.4, 0.3], "same"
    )
    spectrum = rng.standard_normal(2 * 4097, np.float32).view(np.complex64)
    tone = fft.irfft(spectrum * np.interp(np.linspace(0, 64, 4097), np.arange(65), shape).astype(np.float32))
    return unit(tone[:length]) * float(quietest.std())
