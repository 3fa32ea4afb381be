"""Other people's rooms, microphones and files."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import fft

from vottool.audio.clip import HOP, RATE, Array, windows

from . import sounds
from .sounds import gain
from .speech import at

_STORED, _STORED_LENGTH = 1000, at(1000)
_ROOM_FFT, _LONGEST_ECHO = 32_768, at(400)
_STEP = 128  # samples from one of a noise suppressor's frames to the next
_TAPER = np.sqrt(np.hanning(2 * _STEP + 1)[:-1]).astype(np.float32)


class Loudness(NamedTuple):
    """The speech's RMS, and the most that may be added to it, in dB against that."""

    speech: float
    noise_db: float
    rumble_db: float


class Channel:
    """`pauses` are recorded rooms' noises, and `vowels` other people's voices."""

    def __init__(self, pauses: Sequence[Array], vowels: Sequence[Array]) -> None:
        self.pauses, self.vowels = [pause for pause in pauses if pause.astype(np.float32).std() > 1e-4], vowels

    def reverberant(self, rng: Generator, samples: Array) -> Array:
        """The samples as a microphone across a room hears them. The direct sound keeps its time."""
        echoes = _stored(_room, int(rng.integers(_STORED))) * np.float32(gain(rng, -18, 3))
        heard: Array = fft.irfft(fft.rfft(samples, _ROOM_FFT) * (1 + echoes))[: len(samples)]
        return heard

    def degraded(self, rng: Generator, samples: Array, loudness: Loudness) -> Array:
        length, noise_db = len(samples), loudness.noise_db

        def draw(make: Callable[[Generator, int], Array]) -> Array:
            first = rng.integers(_STORED_LENGTH - length)
            return _stored(make, int(rng.integers(_STORED)))[first : first + length]

        samples = samples / np.float32(loudness.speech)
        if noise_db > -70:
            noise = self._recorded_noise(rng, length) if self.pauses and rng.random() < 0.5 else draw(_hiss)
            samples += noise * np.float32(10 ** (noise_db / 20))
        if rng.random() < 0.2:
            samples += draw(sounds.hum) * np.float32(gain(rng, max(noise_db, -50) - 8, max(noise_db + 8, -22)))
        if rng.random() < 0.35:
            samples += draw(sounds.rumble) * np.float32(gain(rng, min(-38, loudness.rumble_db - 5), loudness.rumble_db))
        if rng.random() < 0.05:
            other = self.vowels[int(rng.integers(len(self.vowels)))].astype(np.float32)
            samples += sounds.unit(np.resize(other, length)) * np.float32(gain(rng, -50, -30))
        if rng.random() < 0.1:
            click = rng.integers(length - 8)
            samples[click : click + 8] += rng.normal(0, 1, 8) * np.hanning(8) * gain(rng, -40, -15)
        samples = _microphone(rng, samples)
        if rng.random() < 0.22:
            samples = _suppressed(rng, samples, max(noise_db, -45))
        if rng.random() < 0.02:  # a dropout
            first = rng.integers(length)
            samples[first : first + at(rng.uniform(1, 10))] = 0
        if rng.random() < 0.06:
            ceiling = np.abs(samples).max() * rng.uniform(0.25, 0.8)
            samples = np.clip(samples, -ceiling, ceiling)
        if rng.random() < 0.05:  # too few bits
            step = np.abs(samples).max() / rng.uniform(60, 1000) + 1e-9
            samples = np.round(samples / step) * step
        return samples.astype(np.float32)

    def _recorded_noise(self, rng: Generator, length: int) -> Array:
        pause = self.pauses[int(rng.integers(len(self.pauses)))]
        pause = pause[rng.integers(max(1, len(pause) - length)) :][:length].astype(np.float32)
        return sounds.unit(np.resize(np.concatenate([pause, pause[::-1]]) - pause.mean(), length))


@functools.cache
def _stored(make: Callable[[Generator, int], Array], number: int) -> Array:
    """Each room and noise is made once and used often, as making it costs more than the rest of an example."""
    return make(np.random.default_rng(number), _STORED_LENGTH)


def _hiss(rng: Generator, length: int) -> Array:
    return sounds.noise(rng, length, 5, rng.uniform(-45, 5))


def _room(rng: Generator, _: int) -> Array:
    """The spectrum of a room's echoes, with the energy of the direct sound. They die by 60 dB in 0.15 to 0.8 s."""
    times, seconds = np.arange(_LONGEST_ECHO) / RATE, np.exp(rng.uniform(np.log(0.15), np.log(0.8)))
    noise = rng.standard_normal(_LONGEST_ECHO)
    low = sounds.low_pass(noise, rng.uniform(500, 3000), 1)
    echoes = low * 10 ** (-3 * times / seconds) + (noise - low) * 10 ** (-3 * times / seconds / rng.uniform(0.5, 1))
    echoes *= np.clip(times / rng.uniform(0.002, 0.025), 0, 1)
    early = rng.integers(2 * HOP, 25 * HOP, 6)
    echoes[early] += rng.uniform(0, 0.3, 6) * np.linalg.norm(echoes)
    echoes[: 2 * HOP] = 0
    spectrum = fft.rfft(echoes / np.linalg.norm(echoes), _ROOM_FFT)
    coloured: Array = spectrum * sounds.random_curve(rng, len(spectrum), 2, rng.uniform(-8, 2))
    return coloured.astype(np.complex64)


def _microphone(rng: Generator, samples: Array) -> Array:
    size = fft.next_fast_len(len(samples) + 400, real=True)
    frequencies = np.linspace(0, RATE / 2, size // 2 + 1, dtype=np.float32)
    response = sounds.random_curve(rng, len(frequencies), rng.uniform(0, 4.5), rng.normal(0, 6)).astype(np.complex64)
    if rng.random() < 0.2:
        edge = (3400, 3800, 5000, rng.uniform(3000, 7500))[rng.integers(4)]
        response *= np.clip((edge + 200 - frequencies) / 300, 0, 1) ** 2
    if rng.random() < 0.35:  # a bass cut, which also turns the phase
        corner = rng.uniform(20, 120) if rng.random() < 0.75 else rng.uniform(100, 300)
        for _ in range(rng.integers(1, 3)):
            response *= 1j * frequencies / (1j * frequencies + np.float32(corner))
    heard: Array = fft.irfft(fft.rfft(samples, size) * response, size)[: len(samples)]
    return heard


def _suppressed(rng: Generator, samples: Array, noise_db: float) -> Array:
    """As a browser's noise suppression and codec leave it: weak parts of the spectrum are cut, and open late."""
    spectra = fft.rfft(windows(np.pad(samples, (0, 2 * _STEP)), 2 * _STEP, _STEP) * _TAPER)
    power = spectra.real**2 + spectra.imag**2
    noise = np.minimum(power.mean(axis=0), _STEP * 10 ** (noise_db / 10)) * rng.uniform(0.5, 4) + 1e-12
    gains = np.maximum(power / (power + noise), gain(rng, -30, -8))
    lateness = rng.uniform(0, 0.7)
    gains[1:] = np.minimum(gains[1:], (1 - lateness) * gains[1:] + lateness * gains[:-1])
    gains *= 1 + rng.uniform(0, 0.35) * rng.standard_normal(gains.shape, np.float32)
    pieces = fft.irfft(spectra * gains.astype(np.float32)) * _TAPER
    joined: Array = (pieces[:-1, _STEP:] + pieces[1:, :_STEP]).ravel()[: len(samples)]
    return joined
