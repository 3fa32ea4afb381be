"""The paper's seven acoustic features, one value a millisecond."""

from __future__ import annotations

import numpy as np

from vottool.audio.clip import HOP, RATE, Array, Clip, fourier_basis, power, windows

TOTAL, LOW, HIGH, WIENER, PEAK, VOICED, CROSSINGS = range(7)

_RUMBLE_HZ = 100
_VOWEL_MS = 30
_FRAME = 5 * HOP
_BINS = np.arange(1, 77) * 100.0  # short of 8 kHz, where resamplers differ
_STFT = fourier_basis(np.hamming(_FRAME), _BINS, RATE)
_BANDS = np.array([_BINS > 0, (_BINS >= 50) & (_BINS <= 1000), _BINS > 3000], np.float32)
_FLOOR = np.float32(1e-11)  # power relative to the clip's peak sample

# The strongest harmonic and the pitch lie low, so both are found in a copy at 4 kHz.
_STEP = 4
_SLOW_HOP = HOP // _STEP
_TAPS = np.arange(-16, 17)
_LOW_PASS = (np.sinc(_TAPS / 5) * np.hamming(len(_TAPS)) / 5).astype(np.float32)
_PEAK_BASIS = fourier_basis(np.hamming(24 * _SLOW_HOP), np.arange(3, 76) * 20.0, RATE // _STEP)
_PERIODS = range(8, 64)  # in samples: 500 down to 63 Hz
_CORRELATION_MS = 12
_VOICED_CORRELATION, _QUIET = 0.62, 2e-5
_SMOOTHING = (np.hamming(5) / np.hamming(5).sum()).astype(np.float32)


def frame_features(clip: Clip) -> Array:
    """(7, frames): log total, low and high energy, Wiener entropy, P_max, voicing, zero crossings.

    P_max is nearly linear up to its highest value in the window, so that it rises with the vowel and not with the
    burst, and logarithmic above that, so that a louder vowel later on cannot drown it.
    """
    samples = _without_rumble(clip.normalised())
    spectrum = power(windows(samples, _FRAME), _STFT) + _FLOOR
    slow = windows(samples, len(_TAPS), _STEP) @ _LOW_PASS
    peak = power(windows(slow, 24 * _SLOW_HOP, _SLOW_HOP, before=6 * _SLOW_HOP), _PEAK_BASIS).max(axis=0)
    crossings = np.append(samples[1:] * samples[:-1] < 0, False).astype(np.float32)
    return np.vstack(
        [
            np.log(_BANDS @ spectrum),
            np.log(spectrum.mean(axis=0)) - np.log(spectrum).mean(axis=0),
            np.log1p(peak / (peak[clip.window.start : clip.window.stop + _VOWEL_MS].max() + _FLOOR)),
            np.convolve(_voiced(slow), _SMOOTHING, "same"),
            windows(crossings, _FRAME).sum(axis=1),
        ]
    )


def _without_rumble(samples: Array) -> Array:
    """The puff of an aspirated stop shakes the microphone, and would pass for voicing."""
    steepness = (np.fft.rfftfreq(len(samples), 1 / RATE).astype(np.float32) / _RUMBLE_HZ) ** 4
    return np.fft.irfft(np.fft.rfft(samples) * (steepness / (1 + steepness)))


def _voiced(slow: Array) -> Array:
    """RAPT's test (Talkin 1995): the normalised cross-correlation peaks at some pitch period.

    As in RAPT, a constant in the normaliser keeps faint periodic noise from passing.
    """
    width = _CORRELATION_MS * _SLOW_HOP
    spans = windows(slow, width + _PERIODS.stop, _SLOW_HOP, before=0)
    later = np.lib.stride_tricks.sliding_window_view(spans, width, axis=1)[:, _PERIODS.start : _PERIODS.stop]
    products = np.einsum("tpw,tw->tp", later, spans[:, :width])
    energy = np.convolve(slow * slow, np.ones(width, np.float32))[width - 1 :] + np.float32(_QUIET * width)
    energies = windows(energy, _PERIODS.stop, _SLOW_HOP, before=0)
    correlation = products / np.sqrt(energies[:, :1] * energies[:, _PERIODS.start :] + _FLOOR)
    voiced: Array = (correlation.max(axis=1) > _VOICED_CORRELATION).astype(np.float32)
    return voiced
