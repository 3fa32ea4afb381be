"""What the network hears each millisecond. Gain, polarity and DC offset do not change it."""

from __future__ import annotations

import numpy as np

from vottool.audio.clip import HOP, RATE, Array, Clip, fourier_basis, power, windows

_BINS = np.arange(200, 7601, 200)  # short of 8 kHz, where resamplers differ
_BAND_EDGES = [*range(11), 12, 14, 16, 18, 21, 24, 27, 30, 34, 38]
_BANDS = np.add.reduceat(np.eye(len(_BINS), dtype=np.float32), _BAND_EDGES[:-1])
_WIDEBAND = fourier_basis(np.hanning(82)[1:-1], _BINS, RATE)  # 5 ms: bursts and glottal pulses

# The voice bar lies below 800 Hz, so a 2 kHz copy of the signal is enough for the longer windows.
_LOW_RATE = 2000
_VOICE_BAR = fourier_basis(np.hanning(34)[1:-1], np.arange(1, 13) * 62.5, _LOW_RATE)  # 16 ms
_HARMONICS = fourier_basis(np.hanning(82)[1:-1], np.arange(2, 14) * 25.0, _LOW_RATE)  # 40 ms: tells hum from voice
_OFFSETS = np.arange(80)[:, None] - np.array([40, 48])
_LOW_PASS = (np.sinc(_OFFSETS / 10) * np.cos(np.pi * np.clip(_OFFSETS / 64, -0.5, 0.5)) ** 2 / 10).astype(np.float32)

_MEAN_OF_A_FRAME = np.full(HOP, 1 / HOP, np.float32)
_FLOOR = 1e-9  # power relative to the clip's peak sample
_BACKGROUND_FRAMES = 32
ENERGIES = len(_BANDS) + 12 + 12 + 2
CHANNELS = ENERGIES + 3


def frame_features(clip: Clip) -> tuple[Array, Array]:
    """Return the (frames, CHANNELS) features and the (ENERGIES,) background.

    The channels are log energies, the waveform below 800 Hz, and a flag for frames inside the recording.
    The background is the lowest level each energy holds for 32 ms: the recording's hum and hiss.
    """
    samples = clip.normalised()
    short = windows(samples, 80)
    low = short @ _LOW_PASS
    slices = samples.reshape(-1, HOP)
    steps = np.zeros_like(slices)
    np.subtract(samples[1:], samples[:-1], out=steps.ravel()[1:])
    energies = np.concatenate(
        [
            _BANDS @ power(short, _WIDEBAND),
            power(windows(low.ravel(), 32, hop=2), _VOICE_BAR),
            power(windows(low.ravel(), 80, hop=2), _HARMONICS),
            [(slices * slices) @ _MEAN_OF_A_FRAME, (steps * steps) @ _MEAN_OF_A_FRAME],
        ]
    )
    first, last = clip.recorded.start, clip.recorded.stop
    held = min(_BACKGROUND_FRAMES, last - first)
    blocks = energies[:, first : last - (last - first) % held].reshape(ENERGIES, -1, held)
    background = (blocks @ np.full(held, 1 / held, np.float32)).min(axis=1)

    polarity = 1 if (low * low * low).sum() >= 0 else -1
    features = np.zeros((clip.frames, CHANNELS), np.float32)
    features[first:last, :ENERGIES] = _level(energies[:, first:last]).T
    features[first:last, ENERGIES:-1] = np.arcsinh(low[first:last] * (30 * polarity)) / 3
    features[first:last, -1] = 1
    return features, _level(background)


def _level(energy: Array) -> Array:
    level: Array = np.log(energy + np.float32(_FLOOR)) / 4 + 3
    return level
