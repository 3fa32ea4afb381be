"""Training scenes: utterances and lone words, with pauses, clicks and coughs, in a room and through a microphone.

All is done to the power in each band, which is far quicker than to the samples.
"""

from __future__ import annotations

import numpy as np
from scipy import signal

from vottool.aligning.sounds import NO_SPEECH
from vottool.aligning.spectra import BANDS, features, mel_filters, power_spectra
from vottool.audio.clip import RATE, Array

from .labels import Utterance

FRAMES = 300
_HISS = power_spectra(np.random.default_rng(0).normal(size=60 * RATE)) @ mel_filters()
_HISS /= _HISS.mean(axis=0)


def scene(utterances: list[Utterance], rng: np.random.Generator) -> tuple[Array, Array]:
    """The network's inputs and its targets, for `FRAMES` frames."""
    filters = mel_filters(round(rng.uniform(0.84, 1.14), 2))
    pieces: list[tuple[Array, Array]] = []
    while sum(len(targets) for _, targets in pieces) < FRAMES:
        pause = int(rng.uniform(0, 1) ** 3 * 100)
        pieces.append((np.zeros((pause, BANDS)), np.full(pause, NO_SPEECH)))
        pieces.append(_speech(utterances[rng.integers(len(utterances))], filters, rng))
    bands, targets = (np.concatenate(column)[:FRAMES] for column in zip(*pieces, strict=True))
    for _ in range(rng.integers(4)):
        _add_noise_in_a_pause(bands, targets, rng)
    if rng.random() < 0.6:
        decay = 10 ** (-0.06 / rng.uniform(0.15, 0.8))
        ringing = signal.lfilter([0, 1 - decay], [1, -decay], bands, axis=0)
        bands += ringing * _hiss(FRAMES, rng) * _colour(2, rng) * _decibels(-20, 0, rng)
    wander = np.exp(np.interp(np.arange(FRAMES), np.linspace(0, FRAMES, 12), rng.normal(0, rng.uniform(0, 0.6), 12)))
    bands += _hiss(FRAMES, rng) * wander[:, None] * _colour(6, rng) * _decibels(-60, -12, rng)
    if rng.random() < 0.2:  # noise suppression
        bands *= (bands / (bands + np.quantile(bands, 0.2, axis=0) * rng.uniform(1, 10))) ** 2
    bands *= _colour(4, rng)
    if rng.random() < 0.2:  # a telephone, or a low sampling rate
        bands[:, rng.integers(23, BANDS) :] *= _decibels(-70, -20, rng)
    return features(bands.astype(np.float32)), targets


def _speech(utterance: Utterance, filters: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """All the words or only one, at another pace, with the loudest frame near 0 dB."""
    word, pace = utterance.words[rng.integers(len(utterance.words))], rng.uniform(0.65, 1.25)
    if len(word) < 25 or rng.random() < 0.65:
        start = word.start if len(utterance.targets) > FRAMES else utterance.words[0].start - rng.integers(30)
        word = range(max(0, start), utterance.words[-1].stop + rng.integers(30))
        pace = rng.uniform(0.8, 1.45) if len(utterance.words) > 2 else pace  # talk is quicker than reading
    frames = np.arange(word.start, min(word.stop, len(utterance.targets)), pace)[:FRAMES].astype(int)
    bands = utterance.spectra[frames] @ filters
    return bands / (bands.mean(axis=1).max(initial=0) + 1e-12) * _decibels(-6, 0, rng), utterance.targets[frames]


def _add_noise_in_a_pause(bands: Array, targets: Array, rng: np.random.Generator) -> None:
    """A click or a knock, or else a breath or a cough."""
    if rng.random() < 0.65:
        envelope = np.append(rng.random() ** 3, np.exp(-np.arange(10) / rng.uniform(0.2, 2))) * _decibels(-35, 5, rng)
    else:
        time = np.linspace(0, 1, rng.integers(12, 50))
        envelope = np.interp(time, (0, rng.uniform(0.02, 0.6), 1), (0, 1, 0)) ** 3 * _decibels(-40, 3, rng)
    start = rng.integers(FRAMES - len(envelope))
    if (targets[max(0, start - 3) : start + len(envelope)] == NO_SPEECH).all():
        bands[start : start + len(envelope)] += envelope[:, None] * _hiss(len(envelope), rng) * _colour(7, rng)


def _hiss(frames: int, rng: np.random.Generator) -> Array:
    start = int(rng.integers(len(_HISS) - frames))
    return _HISS[start : start + frames]


def _colour(spread_db: float, rng: np.random.Generator) -> Array:
    """A gain for each band, with a mean of 1: a tilt, and some bumps."""
    knots = rng.normal(0, spread_db * rng.random(), 9) + rng.normal(0, spread_db) * np.linspace(-1, 1, 9)
    gains: Array = 10 ** (np.interp(np.linspace(0, 8, BANDS), np.arange(9), knots) / 10)
    return gains / float(gains.mean())


def _decibels(least: float, most: float, rng: np.random.Generator) -> float:
    return float(10 ** (rng.uniform(least, most) / 10))
