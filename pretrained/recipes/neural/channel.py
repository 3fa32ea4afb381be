"""Other people's rooms, microphones and files."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy import fft

from vottool.audio.clip import HOP, RATE, Array

from . import sounds
from .sounds import gain


def degrade(rng: Generator, samples: Array, level: float, noise_db: float, other_speech: Array) -> Array:
    """`level` is that of the speech, and `noise_db` that of the noise relative to it."""
    length = len(samples)
    samples = samples / np.float32(level)
    if noise_db > -70:
        samples = samples + sounds.noise(rng, length, 5, rng.uniform(-45, 5)) * 10 ** (noise_db / 20)
    if rng.random() < 0.3:
        samples = samples + sounds.hum(rng, length) * gain(rng, max(noise_db, -50) - 8, max(noise_db + 8, -22))
    if rng.random() < 0.06:
        samples = samples + sounds.unit(np.resize(other_speech, length)) * gain(rng, -50, -32)
    if rng.random() < 0.08:
        click = rng.integers(length - 8)
        samples[click : click + 8] += rng.normal(0, 1, 8) * np.hanning(8) * gain(rng, -40, -18)

    size = fft.next_fast_len(length + 4000, real=True)
    frequencies = np.linspace(0, RATE / 2, size // 2 + 1, dtype=np.float32)
    response = sounds.random_curve(rng, len(frequencies), rng.uniform(0, 4.5), rng.normal(0, 6)).astype(np.complex64)
    if rng.random() < 0.25:
        edge = rng.choice([3400, 3800, 5000, rng.uniform(3000, 7500)])
        response *= np.clip((edge + 200 - frequencies) / 300, 0, 1) ** 2
    if rng.random() < 0.35:  # a microphone's bass cut, which also turns the phase
        corner = rng.choice([rng.uniform(20, 120), rng.uniform(100, 300)], p=[0.75, 0.25])
        response *= (1j * frequencies / (1j * frequencies + np.float32(corner))) ** int(rng.integers(1, 3))
    if rng.random() < 0.25:
        echoes = rng.standard_normal(4000, np.float32) * np.exp(-np.arange(4000) / (HOP * rng.uniform(8, 70)))
        echoes[: int(HOP * rng.uniform(2, 12))] = 0
        room = fft.rfft((echoes / np.linalg.norm(echoes) * gain(rng, -28, -8)).astype(np.float32), size)
        response *= 1 + room / (1 + frequencies / np.float32(rng.uniform(1000, 8000)))
    samples = fft.irfft(fft.rfft(samples, size) * response, size)[:length]
    if rng.random() < 0.05:
        ceiling = np.abs(samples).max() * rng.uniform(0.25, 0.8)
        samples = np.clip(samples, -ceiling, ceiling)
    if rng.random() < 0.06:  # too few bits
        step = np.abs(samples).max() / rng.uniform(60, 1000) + 1e-9
        samples = np.round(samples / step) * step
    return samples.astype(np.float32)
