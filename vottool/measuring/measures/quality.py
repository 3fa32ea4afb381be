"""How good a recording is: its background, its clipping, its reverberation and its band.

A recording is given as stretches: the whole of a short one, or pieces from all through a long one.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.measuring.measures.excerpt import SILENCE, Excerpt

_FRAME = 0.02  # seconds
_PAUSE_FRAMES, _PAUSE_SHARE, _PAUSE_SPREAD = 3, 0.03, 4.0  # a background is so many frames within 6 dB of each other
_PAUSE_PER_FADE = 3  # and it has this many for each frame that is quieter
_DIP, _PAUSE_PER_DIP = 10, 20  # and this many for each that dips 10 dB below it, as in a dropout
_FLAT_TOP = 3  # times as many samples have the highest value as the next
_SHORTEST_RECORDING = 15  # frames
_GATED_SHARE = 0.2
_SPECTRA = 40  # frames of background, and as many of speech, are enough for a mean spectrum
_FALL_STEPS = 6  # of half a frame: 60 ms
_LOUD_DB, _ROOM_TO_FALL_DB = 15, 18
_EDGE_BINS, _EDGE_DB, _EDGE_IN_NOISE_DB, _LOWEST_EDGE_HZ = 14, 25, 10, 3000


class Background(NamedTuple):
    """What a recording holds between words. `spectrum` has the power in each of the bins at `frequencies`."""

    frequencies: Array
    spectrum: Array
    top_hz: float  # above this the recording holds nothing

    def power(self, low: float, high: float) -> float:
        return float(self.spectrum[(low <= self.frequencies) & (self.frequencies <= high)].sum())


def power(sound: Excerpt) -> float:
    """The mean power of the sound's whole frames, without what lies below about 70 Hz."""
    return float(_powers(_frames([sound], min(_FRAME, sound.end - sound.start))).mean())


def background_power(stretches: Sequence[Excerpt]) -> float | None:
    """The power between words, or None if the recording is cut too tightly to have a background."""
    powers = _powers(_frames(stretches, _FRAME))
    quiet = _quiet(powers)
    return max(float(powers[quiet].mean()), SILENCE) if quiet.any() else None


def background(stretches: Sequence[Excerpt]) -> Background:
    """The spectrum between words, which is zero if there is no pause, and the top of the recording's band."""
    frames, rate = _frames(stretches, _FRAME), stretches[0].rate
    quiet, taper = _quiet(_powers(frames)), np.hanning(frames.shape[1]).astype(np.float32)
    pauses, others = (some[:: len(some) // _SPECTRA + 1] for some in (frames[quiet], frames[~quiet]))
    frames = np.concatenate([pauses, others])
    spectra = np.abs(np.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * taper)) ** 2
    spectra *= 2 / (len(taper) * (taper**2).sum())
    frequencies = np.fft.rfftfreq(len(taper), 1 / rate)
    noise = spectra[: len(pauses)].sum(axis=0) / max(len(pauses), 1)
    edges = (_drop_db(spectra.sum(axis=0)) > _EDGE_DB) & (frequencies >= _LOWEST_EDGE_HZ)
    edges &= _drop_db(noise) > _EDGE_IN_NOISE_DB  # a filter cuts the noise too, and a dull voice does not
    top = float(frequencies[np.flatnonzero(edges)[-1] - _EDGE_BINS + 1]) if edges.any() else rate / 2
    return Background(frequencies, noise, top)


def decay_db(stretches: Sequence[Excerpt]) -> float | None:
    """How far the level drops in 60 ms where speech ends most abruptly. A room's echo makes it small.

    None if no loud sound is followed by quiet. The highest fiftieth of the drops is passed over, as clicks.
    """
    levels = []
    for stretch in stretches:
        powers = np.square(np.diff(_frames([stretch], _FRAME / 2))).mean(axis=1)  # differencing removes rumble
        levels.append(10 * np.log10(powers[1:] + powers[:-1] + SILENCE))
    levels = [level for level in levels if len(level) > _FALL_STEPS]
    if not levels:
        return None
    loud, drops = _quantile(np.concatenate(levels), 0.95) - _LOUD_DB, []
    for level in levels:
        quietest_later = np.minimum.accumulate(level[::-1])[::-1]
        can_fall = (level > loud) & (level - quietest_later > _ROOM_TO_FALL_DB)
        drops.append((level[:-_FALL_STEPS] - level[_FALL_STEPS:])[can_fall[:-_FALL_STEPS]])
    every = np.concatenate(drops)
    return _quantile(every, 0.98) if len(every) else None


def clipped_share(vowel: Excerpt) -> float:
    """The share of samples that are at full scale, or on a flat top if the sound was made quieter after it clipped."""
    size = np.abs(vowel.samples)
    peak = float(size.max())
    if 0.99 <= peak <= 1.2:  # a decoder may overshoot, and a file of floats may have any scale
        return np.count_nonzero(size >= 0.99) / len(size)
    top = size == peak
    if not (top[:-2] & top[1:-1] & top[2:]).any():
        return 0.0
    next_highest = np.count_nonzero(size == size[~top].max(initial=0))  # coarse rounding makes flat tops too
    return np.count_nonzero(top) / len(size) if np.count_nonzero(top) > _FLAT_TOP * next_highest else 0.0


def _frames(stretches: Sequence[Excerpt], seconds: float) -> Array:
    width = round(seconds * stretches[0].rate)
    return np.concatenate([s.samples[: len(s.samples) // width * width].reshape(-1, width) for s in stretches])


def _powers(frames: Array) -> Array:
    """Each frame's power round a cubic curve, which takes up DC offset and the thump of breath on a microphone."""
    curves = _cubics(frames.shape[1])
    rest = frames - (frames @ curves) @ curves.T
    powers: Array = np.einsum("ij,ij->i", rest, rest) / frames.shape[1]
    return powers


@functools.lru_cache(maxsize=64)
def _cubics(width: int) -> Array:
    return np.linalg.qr(np.vander(np.linspace(-1, 1, width), 4)).Q.astype(np.float32)


def _quiet(powers: Array) -> Array:
    """Which frames are background: those round the lowest level at which the recording dwells, or else the quietest.

    Digital silence counts only if a gate has put it between the words, or if there is no other pause.
    """
    silent = powers < SILENCE / 10
    sounding = np.flatnonzero(~silent)
    if len(sounding) < _SHORTEST_RECORDING or silent[sounding[0] : sounding[-1]].mean() > _GATED_SHARE:
        return silent
    level = _pause_level(powers[sounding])
    if level is None and np.count_nonzero(silent) >= _PAUSE_FRAMES:
        return silent
    quiet: Array = ~silent & (powers < _PAUSE_SPREAD * (level or powers[sounding].min()))
    return quiet


def _pause_level(powers: Array) -> float | None:
    """The lowest power that many frames share. A recording may fade in and out below its noise, but not dip there."""
    ranked = np.sort(powers)
    below, needed = np.arange(len(ranked)), max(_PAUSE_FRAMES, round(_PAUSE_SHARE * len(ranked)))
    alike = np.searchsorted(ranked, _PAUSE_SPREAD * ranked) - below
    dwells = np.flatnonzero(alike >= np.maximum(needed, _PAUSE_PER_FADE * below))
    if not len(dwells):
        return None
    level = float(ranked[dwells[0] + needed - 1])
    louder_before, louder_after = np.maximum.accumulate(powers), np.maximum.accumulate(powers[::-1])[::-1]
    dips = np.count_nonzero(_DIP * powers < np.minimum(level, np.minimum(louder_before, louder_after)))
    return level if dips * _PAUSE_PER_DIP <= alike[dwells[0]] else None


def _drop_db(spectrum: Array) -> Array:
    """For each bin, how far the 700 Hz below it stand over any 700 Hz that begin more than 700 Hz above it."""
    below = np.convolve(spectrum, np.ones(_EDGE_BINS))[: len(spectrum)] + 1e-30
    highest_above = np.maximum.accumulate(below[::-1])[::-1][2 * _EDGE_BINS :]
    drops = np.zeros(len(spectrum))
    drops[: len(highest_above)] = 10 * np.log10(below[: len(highest_above)] / highest_above)
    return drops


def _quantile(values: Array, share: float) -> float:
    """NumPy's own takes longer than all the rest of a short recording's measures."""
    index = min(int(share * len(values)), len(values) - 1)
    return float(np.partition(values, index)[index])
