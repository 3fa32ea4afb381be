"""How loud and how periodic a sound is every 10 ms: enough to tell vowels from pauses, hiss and knocks."""

from __future__ import annotations

import numpy as np

from vottool.audio.clip import RATE, Array, fourier_basis, power, windows
from vottool.audio.sound import Sound

STEP_MS = 10
_HOP = STEP_MS * RATE // 1000
_BLOCK_STEPS, _OVERLAP_STEPS = 1000, 3

_BINS = np.arange(100, 7001, 100)
_BANDS = np.array([_BINS <= 400, (_BINS >= 600) & (_BINS <= 3000), _BINS > 3000], np.float32)
_BAND_BASIS = fourier_basis(np.hanning(2 * _HOP), _BINS, RATE)

# Periodicity is the peak of an autocorrelation over 40 ms, taken at a quarter of the rate. It is built from
# magnitudes, not powers, so that it takes many harmonics and not one hum to raise it.
_HARMONIC_BINS, _PERIODS = np.arange(100, 1500, 20), np.arange(32, 229)  # 500 to 70 Hz, in samples
_HARMONIC_BASIS = fourier_basis(np.hanning(_HOP), _HARMONIC_BINS, RATE // 4)
_TAPER = np.hanning(4 * _HOP)
_TAPER_LOSS = np.sqrt(np.correlate(_TAPER, _TAPER, "full")[len(_TAPER) - 1 + _PERIODS] / (_TAPER @ _TAPER))
_COMBS = (np.cos(2 * np.pi * np.outer(_PERIODS, _HARMONIC_BINS) / RATE) / _TAPER_LOSS[:, None]).astype(np.float32)
_PERIODIC = 0.3  # noise stays under 0.25, and vowels reach 0.4 to 0.8
_CREAK_STEPS, _STEADY_DB = 2, 4  # creak and quick glides of pitch count too, after a periodic step of like levels


class Contour:
    """Step `t` is centred on `10 * t` ms, and levels are in dB. Index it with a slice to get a part."""

    def __init__(self, levels: Array, periodic: Array) -> None:
        self.levels = levels  # (3, steps), the bands below
        self.low: Array = levels[0]  # up to 400 Hz: any voicing
        self.formants: Array = levels[1]  # 600 to 3000 Hz: vowels and aspiration, but not a voice bar
        self.hiss: Array = levels[2]  # over 3000 Hz
        self.body: Array = np.maximum(self.low, self.formants)
        self.periodic = periodic  # a bool for each step

    @classmethod
    def of(cls, samples: Array) -> Contour:
        """Of mono samples at 16 kHz."""
        samples = np.nan_to_num(samples - samples[:1])
        levels = 10 * np.log10(_BANDS @ _spectra(samples, _HOP, _BAND_BASIS) + 1e-20)
        slow = sum(samples[phase : len(samples) // 4 * 4 : 4] for phase in range(4))
        magnitudes = np.sqrt(_spectra(np.asarray(slow), _HOP // 4, _HARMONIC_BASIS))
        periodic = (_COMBS @ magnitudes).max(axis=0) > _PERIODIC * magnitudes.sum(axis=0)
        steady = (np.abs(np.diff(levels[:2])) < _STEADY_DB).all(axis=0)
        for _ in range(_CREAK_STEPS):
            periodic[1:] |= periodic[:-1] & steady
        return cls(levels, periodic)

    @classmethod
    def of_recording(cls, sound: Sound) -> Contour:
        """At each step, of the channel whose formants are loudest, unless the user chose one."""
        levels, periodic = [], []
        for first in range(0, sound.frames // STEP_MS, _BLOCK_STEPS):
            start = max(0, first - _OVERLAP_STEPS)
            samples = sound.read(start * STEP_MS, (first + _BLOCK_STEPS + _OVERLAP_STEPS) * STEP_MS)
            chosen = samples.T if sound.channel is None else samples.T[[sound.channel - 1]]
            each = [cls.of(sound.resampled(np.nan_to_num(one)))[first - start :][:_BLOCK_STEPS] for one in chosen]
            loudest = np.argmax([own.formants for own in each], axis=0)
            levels.append(np.max([own.levels for own in each], axis=0))
            periodic.append(np.array([own.periodic for own in each])[loudest, np.arange(len(loudest))])
        return cls(np.hstack([np.zeros((3, 0), np.float32), *levels]), np.hstack([np.zeros(0, bool), *periodic]))

    def __len__(self) -> int:
        return len(self.periodic)

    def __getitem__(self, steps: slice) -> Contour:
        return Contour(self.levels[:, steps], self.periodic[steps])


def runs(mask: Array, shortest: int = 1) -> list[slice]:
    """The stretches in which the mask is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return [slice(start, stop) for start, stop in edges.tolist() if stop - start >= shortest]


def _spectra(samples: Array, hop: int, basis: Array) -> Array:
    frames = windows(samples, len(basis), hop)
    frames -= frames.mean(axis=1, keepdims=True)
    return power(frames, basis)
