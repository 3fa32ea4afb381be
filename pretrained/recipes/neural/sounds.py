"""Sounds made from formulas: syllables of types the recordings lack, voice bars, hum and noise."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

from vottool.audio.clip import HOP, RATE, Array

from .speech import AFTER_PAUSE, NO_BAR, NONE, SONORANT, UNKNOWN, VOICELESS, Stop, Utterance, all_known, at

_RUMBLE_FILTER = signal.butter(2, 70, "highpass", fs=RATE, output="sos")


def rms(samples: Array) -> float:
    return float(np.sqrt(samples @ samples / max(1, len(samples)))) + 1e-9


def unit(samples: Array) -> Array:
    return (samples / rms(samples)).astype(np.float32)


def gain(rng: Generator, low_db: float, high_db: float) -> float:
    return float(10 ** (rng.uniform(low_db, high_db) / 20))


def envelope(length: int, *points: tuple[float, float]) -> Array:
    """Straight lines through (millisecond, height) points."""
    times, heights = zip(*points, strict=True)
    return np.asarray(np.interp(np.arange(length) / HOP, times, heights), np.float32)


def random_curve(rng: Generator, bins: int, spread_db: float, tilt_db: float = 0) -> Array:
    """A smooth random gain for each frequency bin up to 8 kHz."""
    knots = np.array([0, 100, 250, 500, 1000, 1700, 2600, 3800, 5500, 8000])
    db = rng.normal(0, spread_db, len(knots)) + np.linspace(-tilt_db, tilt_db, len(knots)) / 2
    return np.exp(np.interp(np.linspace(0, 8000, bins), knots, db * 0.115).astype(np.float32))


def noise(rng: Generator, length: int, spread_db: float = 6, tilt_db: float = 0) -> Array:
    size = fft.next_fast_len(max(length, 64) + 1, real=True)
    spectrum = rng.standard_normal(2 * (size // 2 + 1), np.float32).view(np.complex64)
    return unit(fft.irfft(spectrum * random_curve(rng, len(spectrum), spread_db, tilt_db), size))[:length]


def low_pass(samples: Array, cutoff: float, order: int = 2) -> Array:
    pole = np.exp(-2 * np.pi * cutoff / RATE)
    return np.asarray(signal.lfilter([(1 - pole) ** order], np.poly([pole] * order), samples), np.float32)


def without_rumble(samples: Array) -> Array:
    return np.asarray(signal.sosfilt(_RUMBLE_FILTER, samples - samples[0]), np.float32)


def resonate(samples: Array, frequency: float, bandwidth: float) -> Array:
    radius = np.exp(-np.pi * bandwidth / RATE)
    feedback = [1, -2 * radius * np.cos(2 * np.pi * frequency / RATE), radius**2]
    return np.asarray(signal.lfilter([sum(feedback)], feedback, samples))


def cycles(rng: Generator, length: int, pitch: float) -> Array:
    """The count of glottal cycles at each sample, for a pitch that drifts and jitters."""
    knots = np.arange(0, length + 160, 160)
    drift = np.cumsum(rng.normal(rng.normal(0, 0.004), rng.uniform(0.002, 0.02), len(knots)))
    return np.cumsum(np.interp(np.arange(length), knots, pitch * np.exp(np.clip(drift, -0.3, 0.3)))) / RATE


def harmonics(rng: Generator, turns: Array, amplitudes: Array, in_phase: bool = False) -> Array:
    orders = np.arange(1, len(amplitudes) + 1)[:, None]
    phases = 0 if in_phase else rng.uniform(0, 2 * np.pi, (len(amplitudes), 1))
    period = amplitudes @ np.sin(orders * np.linspace(0, 2 * np.pi, 257) + phases)
    return unit(np.interp(turns % 1, np.linspace(0, 1, 257), period))


def voice_bar(rng: Generator, length: int, pitch: float) -> Array:
    frequencies = pitch * np.arange(1, 9)
    amplitudes = rng.lognormal(0, 0.4, 8) / (1 + (frequencies / rng.uniform(130, 350)) ** rng.uniform(2.5, 6))
    return harmonics(rng, cycles(rng, length, pitch), amplitudes)


def hum(rng: Generator, length: int) -> Array:
    frequency = rng.choice([50, 60, 100, 120, rng.uniform(45, 220)], p=[0.3, 0.35, 0.1, 0.15, 0.1])
    amplitudes = rng.lognormal(0, 1.2, 12) / np.arange(1, 13) ** rng.uniform(0.5, 3)
    return harmonics(rng, np.arange(length) * (frequency / RATE), amplitudes)


def rumble(rng: Generator, length: int) -> Array:
    """Narrow noise at the pitch of a voice or below, whose level wanders: traffic, a fan, a knock on the desk."""
    frequency = np.exp(rng.uniform(np.log(35), np.log(260)))
    source = rng.standard_normal(length + RATE // 4)
    if rng.random() < 0.3:
        source *= 0.15
        source[rng.integers(len(source), size=rng.integers(3, 9))] = rng.uniform(10, 40)
    sound = resonate(resonate(source, frequency, frequency * rng.uniform(0.08, 0.9)), frequency, rng.uniform(80, 600))
    knots = np.arange(0, length / HOP + 200, rng.uniform(40, 200))
    level = np.interp(np.arange(length) / HOP, knots, rng.lognormal(0, rng.uniform(0.1, 0.9), len(knots)))
    return unit(np.diff(sound)[-length:] * level)


def vowel(rng: Generator, length: int, pitch: float, nasal: bool = False) -> Array:
    turns = cycles(rng, length, pitch) if rng.random() < 0.7 else np.arange(length) * (pitch / RATE)
    style = rng.random()
    if style < 0.25 and not nasal:  # a bare buzz
        return harmonics(rng, turns, 1 / np.arange(1, rng.integers(2, 25)) ** rng.uniform(0.7, 2), in_phase=True)
    source = low_pass(np.diff(np.floor(turns), prepend=-1), rng.uniform(100, 1500), order=1)
    formants = [(250, 850), (900, 2300), (2400, 3000), (3300, 4000)]
    for low, high in [(220, 300), (1000, 2200)] if nasal else formants:
        source = resonate(source, rng.uniform(low, high), rng.uniform(60, 160) * (2 if nasal else 1))
    return unit(source - source.mean())


def syllable(rng: Generator) -> Utterance:
    """A stop, fricative, nasal or nothing, and then a vowel; or one steady sound alone."""
    length, pitch = at(700), float(np.exp(rng.uniform(np.log(75), np.log(330))))
    onset = rng.choice(["stop", "fricative", "nasal", "none", "steady"], p=[0.45, 0.2, 0.1, 0.12, 0.13])
    start = rng.uniform(200, 300)
    lag = {"stop": rng.choice([rng.uniform(5, 30), rng.uniform(20, 120), rng.uniform(20, 220)], p=[0.45, 0.4, 0.15])}
    voicing = start + lag.get(onset, 0 if onset == "none" else rng.uniform(60, 180))
    end, rise = voicing + rng.uniform(80, 350), rng.choice([0.1, rng.uniform(1, 20)])
    samples = np.zeros(length, np.float32)
    samples[at(voicing) :] = vowel(rng, length - at(voicing), pitch)
    samples *= envelope(length, (voicing, rng.uniform(0.1, 0.6)), (voicing + rise, 1), (end, 0.8), (end + 30, 0))
    utterance = Utterance(samples, "formulas", "", all_known(length, VOICELESS))
    utterance.know(voicing, end + 15, SONORANT)
    if onset == "stop":
        flat = rng.random() < 0.3
        hiss = noise(rng, length, 0 if flat else 7, 0 if flat else rng.uniform(-20, 15))
        level, decay = gain(rng, -32, -8), rng.uniform(1, 12)
        shape = envelope(length, (start - 0.05, 0), (start + rng.uniform(0, 1), 1), (voicing, 1), (voicing + rise, 0))
        shape *= level + gain(rng, -16, 6) * np.exp(-np.maximum(np.arange(length) / HOP - start, 0) / decay)
        samples += hiss * shape
        utterance.stops.append(Stop((start, start), (voicing, voicing), (NONE,), closure=AFTER_PAUSE, bar=NO_BAR))
        utterance.know(start - 10, voicing + 5, UNKNOWN)
    elif onset == "fricative":
        rise = rng.uniform(0.3, 0.7) * (voicing - start)
        shape = envelope(length, (start, 0), (start + rise, 1), (voicing - 15, 0.9), (voicing + 5, 0)) ** 2
        samples += noise(rng, length, 6, rng.uniform(0, 40)) * shape * gain(rng, -25, -2)
    elif onset == "nasal":
        shape = envelope(length, (start, 0), (start + 20, 1), (voicing, 1), (voicing + 8, 0))
        samples += vowel(rng, length, pitch, nasal=True) * shape * gain(rng, -9, -1)
        utterance.know(start, voicing, SONORANT)
    elif onset == "steady":
        which = rng.integers(3)
        samples[:] = [vowel(rng, length, pitch), noise(rng, length, 5, rng.uniform(-30, 20)), hum(rng, length)][which]
        utterance.know(0, 700, VOICELESS if which else SONORANT)
    return utterance
