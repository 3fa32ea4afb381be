"""Which channel of a recording carries a token's speech."""

from __future__ import annotations

import functools

import numpy as np

from vottool.audio.clip import Array, fourier_basis, power

_FRAME_SECONDS = 0.012
_BINS = np.arange(150, 3800, 100)
_FIRST_BINS = np.searchsorted(_BINS, [0, 400, 800, 1400, 2200])  # of five bands
_AUDIBLE = 30  # loudest frame over quietest, in power: 15 dB
_SPEECH_VARIES_DB = 3.8


def speech_channel(samples: Array, rate: int) -> int:
    """The index of the column of `samples` whose sound rises furthest above its own background.

    An electroglottograph can be the loudest channel in every band. But it hears no mouth, so its spectrum keeps
    one shape whatever is said: it is passed over for a channel whose spectrum changes as speech does.
    """
    bands = _band_energies(samples, rate)
    if bands.shape[1] < 3:
        return int(np.nan_to_num(samples).std(axis=0).argmax())
    background = np.sort(bands, axis=1)[:, bands.shape[1] // 10, None]
    loudness = (bands - background)[..., 1:].sum(axis=2).max(axis=1)
    variety = _variety(bands)
    speaks = (variety > _SPEECH_VARIES_DB) & (loudness > _AUDIBLE * background[:, 0, 1:].sum(axis=1))
    if speaks.any():
        loudness[(variety < _SPEECH_VARIES_DB) & (variety < 0.7 * variety[speaks].max())] = 0
    return int(np.argmax(loudness >= 0.999 * loudness.max()))  # the first of equals


def _band_energies(samples: Array, rate: int) -> Array:
    """(channels, frames, bands) energies of (samples, channels)."""
    basis = _basis(rate)
    frames = samples[: len(samples) // len(basis) * len(basis)].T.reshape(-1, len(basis))
    energies: Array = np.fmax(np.add.reduceat(power(frames, basis), _FIRST_BINS), 1e-20)  # fmax drops NaN
    return energies.T.reshape(samples.shape[1], -1, len(_FIRST_BINS))


@functools.cache
def _basis(rate: int) -> Array:
    return fourier_basis(np.hanning(round(_FRAME_SECONDS * rate)), _BINS, rate)


def _variety(bands: Array) -> Array:
    """For each channel, how far its bands' levels part from one another over time, in dB."""
    shares = bands / bands.max(axis=1, keepdims=True)
    sounding = shares.max(axis=2) > 0.03
    spread = (10 * np.log10(shares + 1e-3)).var(axis=2)
    variety: Array = np.sqrt((spread * sounding).sum(axis=1) / sounding.sum(axis=1))
    return variety
