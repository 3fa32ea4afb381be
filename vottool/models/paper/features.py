"""The paper's seven acoustic features, one value a millisecond."""

from __future__ import annotations

import functools

import numpy as np

from vottool.audio.clip import HOP, RATE, Array, Clip, windows
from vottool.models.paper.spans import ahead, padded

TOTAL, LOW, HIGH, WIENER, PEAK, VOICED, CROSSINGS = range(7)

_RUMBLE_HZ = 100
_VOWEL_MS = 30
_LOOKS_AHEAD = 32  # no feature depends on sound more than this many frames after its own
_FRAME = 5 * HOP
_BINS = np.arange(1, 77) * 100.0  # short of 8 kHz, where resamplers differ
_BANDS = np.array([_BINS > 0, (_BINS >= 50) & (_BINS <= 1000), _BINS > 3000], np.float32)
_FLOOR = np.float32(1e-11)  # power relative to the clip's peak sample

# The strongest harmonic and the pitch lie low, so both are found in a copy at 4 kHz.
_STEP = 4
_SLOW_HOP = HOP // _STEP
_TAPS = np.arange(-16, 17)
_LOW_PASS = (np.sinc(_TAPS / 5) * np.hamming(len(_TAPS)) / 5).astype(np.float32)
_PERIODS = range(8, 64)  # in samples: 500 down to 63 Hz
_CORRELATION_MS = 12
_VOICED_CORRELATION, _QUIET = 0.62, 2e-5
_SMOOTHING = (np.hamming(5) / np.hamming(5).sum()).astype(np.float32)


class _Spectrogram:
    """Power under a Hamming window. As that is symmetric, each frame is folded in two, which halves the work."""

    def __init__(self, width: int, before: int, frequencies: Array, rate: int) -> None:
        """Each frame has `width` samples, of which `before` come before its millisecond."""
        self.width, self.before, self.hop = width, before, rate // 1000
        phase = 2 * np.pi * np.outer(frequencies, np.arange(width // 2) - (width - 1) / 2) / rate
        taper = np.hamming(width)[: width // 2] / np.hamming(width).sum()
        self.cosines, self.sines = ((wave(phase) * taper).astype(np.float32) for wave in (np.cos, np.sin))

    def __call__(self, samples: Array) -> Array:
        """(frequencies, frames)."""
        frames = windows(samples, self.width, self.hop, self.before, copy=False).T.copy()
        early, late = frames[: self.width // 2], frames[: self.width // 2 - 1 : -1]
        even, odd = self.cosines @ (early + late), self.sines @ (early - late)
        power: Array = np.square(even, out=even)
        power += np.square(odd, out=odd)
        return power


_SHORT = _Spectrogram(_FRAME, _FRAME // 2, _BINS, RATE)
_LONG = _Spectrogram(24 * _SLOW_HOP, 6 * _SLOW_HOP, np.arange(3, 76) * 20.0, RATE // _STEP)


def frame_features(clip: Clip, frames: int | None = None) -> Array:
    """(7, frames): log total, low and high energy, Wiener entropy, P_max, voicing, zero crossings.

    P_max is nearly linear up to its highest value in the window, so that it rises with the vowel and not with the
    burst, and logarithmic above that, so that a louder vowel later on cannot drown it.
    With `frames`, which must reach 30 past the window, only so many are worked out.
    """
    samples = _without_rumble(clip.normalised())[: frames and (frames + _LOOKS_AHEAD) * HOP]
    spectrum = _SHORT(samples)
    spectrum += _FLOOR
    slow = windows(samples, len(_TAPS), _STEP) @ _LOW_PASS
    peak = _LONG(slow).max(axis=0)
    crossings = np.zeros_like(samples)
    crossings[:-1] = samples[1:] * samples[:-1] < 0

    tracks = np.empty((7, len(peak)), np.float32)
    tracks[TOTAL : HIGH + 1] = np.log(_BANDS @ spectrum)
    tracks[WIENER] = tracks[TOTAL] - np.log(len(_BINS)) - _BANDS[TOTAL] @ np.log(spectrum) / len(_BINS)
    tracks[PEAK] = np.log1p(peak / (peak[clip.window.start : clip.window.stop + _VOWEL_MS].max() + _FLOOR))
    tracks[VOICED] = np.convolve(_voiced(slow), _SMOOTHING, "same")
    tracks[CROSSINGS] = windows(crossings, _FRAME) @ np.ones(_FRAME, np.float32)
    return tracks[:, :frames]


def _without_rumble(samples: Array) -> Array:
    """The puff of an aspirated stop shakes the microphone, and would pass for voicing."""
    return np.fft.irfft(np.fft.rfft(samples) * _high_pass(len(samples)))


@functools.lru_cache(maxsize=64)
def _high_pass(samples: int) -> Array:
    steepness = (np.fft.rfftfreq(samples, 1 / RATE).astype(np.float32) / _RUMBLE_HZ) ** 4
    gains: Array = steepness / (1 + steepness)
    return gains


def _voiced(slow: Array) -> Array:
    """RAPT's test (Talkin 1995): the normalised cross-correlation peaks at some pitch period.

    As in RAPT, a constant in the normaliser keeps faint periodic noise from passing. Neighbouring frames share all
    but a millisecond of their sums, so each millisecond is summed once.
    """
    width, frames = _CORRELATION_MS * _SLOW_HOP, len(slow) // _SLOW_HOP
    delayed = _delayed(slow, _PERIODS.stop + _SLOW_HOP, frames + _CORRELATION_MS)
    by_ms = delayed[0] * delayed[_PERIODS.start : _PERIODS.stop]
    for sample in range(1, _SLOW_HOP):
        by_ms += delayed[sample] * delayed[sample + _PERIODS.start : sample + _PERIODS.stop]
    products = _sums_of_twelve(by_ms)
    energy = np.convolve(slow * slow, np.ones(width, np.float32))[width - 1 :] + np.float32(_QUIET * width)
    energies = _delayed(energy, _PERIODS.stop, frames + _CORRELATION_MS)
    products /= np.sqrt(energies[0] * energies[_PERIODS.start :] + _FLOOR)
    voiced: Array = (products.max(axis=0)[:frames] > _VOICED_CORRELATION).astype(np.float32)
    return voiced


def _delayed(slow: Array, delays: int, frames: int) -> Array:
    """(delays, frames): the sample that comes so many after each frame's first."""
    return ahead(padded(slow, frames * _SLOW_HOP + delays), delays, frames * _SLOW_HOP)[:, ::_SLOW_HOP].copy()


def _sums_of_twelve(rows: Array) -> Array:
    """In place, each value becomes the sum of itself and the next 11. The last 11 of a row mean nothing."""
    flat = rows.ravel()
    twos = flat[:-1] + flat[1:]
    fours = twos[:-2] + twos[2:]
    np.add(fours[:-8] + fours[4:-4], fours[8:], out=flat[:-11])
    return rows
