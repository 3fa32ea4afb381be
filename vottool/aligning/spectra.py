"""What the aligner's network hears: a spectrum every 10 ms, against the speech and the noise round it.

Levels are judged from the second or so round each frame, so gain, room and speaker may change within a recording.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from vottool.audio.clip import RATE, Array, windows

FRAMES_A_SECOND = 100  # frame `t` stands for the 10 ms from `t / 100` seconds
BANDS = 32
_HOP, _WINDOW, _FFT = RATE // FRAMES_A_SECOND, 320, 512
_LOWEST_HZ, _HIGHEST_HZ = 80, 7000
_VOWEL_BANDS = slice(2, 24)  # about 250 to 3500 Hz
_NEARBY_FRAMES = 80
_DEEPEST = 1e-6  # 60 dB below the nearest vowel, all is equally silent


def power_spectra(samples: Array) -> Array:
    """(frames, frequencies) of mono samples at 16 kHz, of which there must be 10 ms or more."""
    samples = np.nan_to_num(samples).astype(np.float32)
    emphasised = samples - np.float32(0.97) * np.concatenate([samples[:1], samples[:-1]])
    emphasised /= max(float(np.abs(emphasised).max()), 1e-20)
    frames = windows(emphasised, _WINDOW, _HOP, (_WINDOW - _HOP) // 2, copy=False)
    spectra = np.fft.rfft(frames * np.hamming(_WINDOW).astype(np.float32), _FFT)
    power: Array = spectra.real**2 + spectra.imag**2
    return power


@cache
def mel_filters(stretch: float = 1.0) -> Array:
    """(frequencies, bands). Training stretches the frequencies, as a longer or shorter vocal tract would."""
    edges = stretch * (np.geomspace(700 + _LOWEST_HZ, 700 + _HIGHEST_HZ, BANDS + 2) - 700)
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    triangles = np.array([np.interp(hertz, edges[band : band + 3], (0, 1, 0)) for band in range(BANDS)]).T
    filters: Array = (triangles / triangles.sum(axis=0)).astype(np.float32)
    return filters


def features(bands: Array) -> Array:
    """From (frames, bands) of power: each band against the nearest vowel, the noise, and the speech's own average."""
    level = bands[:, _VOWEL_BANDS].mean(axis=1, keepdims=True) + np.float32(1e-12)
    vowel = _nearby(np.maximum, _nearby(np.minimum, level, 2), _NEARBY_FRAMES)  # a click is too short to count
    bands = bands + _DEEPEST * vowel
    spectrum = np.log(bands / vowel)
    noise = _nearby(np.minimum, _nearby(np.add, bands, 4) / 9, _NEARBY_FRAMES)
    weight = np.sqrt(np.minimum(level / vowel, 1)) + np.float32(1e-6)
    average = _nearby(np.add, spectrum * weight, _NEARBY_FRAMES) / _nearby(np.add, weight, _NEARBY_FRAMES)
    return np.hstack([spectrum / 3 + 1.5, np.clip(np.log(bands / noise), 0, 5) / 2 - 1, (spectrum - average) / 3 + 0.5])


def _nearby(combine: np.ufunc, values: Array, reach: int) -> Array:
    """Each row combined with the `reach` rows to each side. The edges are mirrored."""
    width, frames = 2 * reach + 1, len(values)
    runs, length = np.pad(values, ((reach, reach), (0, 0)), "symmetric"), 1
    combined, done = runs[:frames], 1
    while done < width:  # runs double in length, and those that make up the width are taken
        runs, length = combine(runs[:-length], runs[length:]), 2 * length
        if width & length:
            combined, done = combine(combined, runs[done : done + frames]), done + length
    return combined
