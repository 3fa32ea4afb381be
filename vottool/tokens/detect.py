"""Find stretches of speech in a recording that has no TextGrid, and the stop that begins each."""

from __future__ import annotations

import functools

import numpy as np

from vottool.audio.clip import RATE, Array, Clip, fourier_basis, power, windows
from vottool.audio.sound import Sound
from vottool.tokens.marks import Marks

STEP_MS = 10
_BLOCK_MS = 10_000
_BINS = np.arange(100, 7001, 100)
_BANDS = np.array([_BINS <= 400, (_BINS >= 600) & (_BINS <= 3000), _BINS > 3000], np.float32)
_LOW, _FORMANTS, _HISS = range(3)
_ABOVE_NOISE_DB, _BELOW_PEAK_DB = 10, 38
_PAUSE_STEPS, _SHORTEST_STEPS = 25, 5  # a closure is shorter than a pause, and a click shorter than a word
_VOWEL_DB = 18  # the first vowel comes within this of the stretch's loudest
_LEAD_MS, _TRAIL_MS, _LONGEST_ONSET_MS = 60, 40, 380


def stretches(sound: Sound) -> list[tuple[range, range]]:
    """Each stretch of speech, and the window for a burst before its first vowel, in milliseconds."""
    if sound.frames < _SHORTEST_STEPS * STEP_MS:
        return []
    blocks = range(0, sound.frames, _BLOCK_MS)
    levels = np.concatenate([_levels(sound.read(first, first + _BLOCK_MS), sound) for first in blocks], axis=1)
    sounding = levels[:, levels.max(axis=0) > -150]  # digital silence says nothing of the noise
    if not sounding.size:
        return []
    noise = np.percentile(sounding, 10, axis=1)
    if sounding.shape[1] < levels.shape[1] * 0.9:
        noise = np.minimum(noise, levels.max() - _BELOW_PEAK_DB)
    threshold = np.maximum(noise + _ABOVE_NOISE_DB, levels[_FORMANTS].max() - _BELOW_PEAK_DB - 10)
    active = np.flatnonzero((levels > threshold[:, None]).any(axis=0))
    found = []
    for steps in np.split(active, np.flatnonzero(np.diff(active) > _PAUSE_STEPS) + 1):
        if len(steps) >= _SHORTEST_STEPS:
            found += _stretch(levels[:, steps[0] : steps[-1] + 1], int(steps[0]), threshold, sound.frames)
    return found


def begins_speech(clip: Clip, marks: Marks) -> bool:
    """Whether no vowel or fricative comes just before the stop."""
    levels = _band_levels(clip.normalised(), RATE)
    first, voicing = (round(clip.frame(time) / STEP_MS) for time in (marks.start, marks.end))
    before = levels[_FORMANTS:, max(0, first - 15) : max(0, first - 1)].max(axis=0)
    background = np.percentile(levels[_FORMANTS:, clip.recorded.start // STEP_MS :].max(axis=0), 10)
    vowel = levels[:_HISS, voicing : voicing + 15].max(initial=-np.inf)
    return bool((before > max(vowel - 24, background + _ABOVE_NOISE_DB)).sum() < 5)


def _stretch(levels: Array, first: int, threshold: Array, frames: int) -> list[tuple[range, range]]:
    formants = levels[_FORMANTS]
    voiced = levels[_LOW] > levels[_LOW].max() - _VOWEL_DB
    loud = voiced & (formants > max(formants.max() - _VOWEL_DB, threshold[_FORMANTS]))
    held = np.flatnonzero(loud[:-2] & loud[1:-1] & loud[2:])
    if not len(held):  # a breath or a knock
        return []
    start, vowel, end = (STEP_MS * (first + step) for step in (0, int(held[0]), len(formants)))
    start = max(0, start - _LEAD_MS)
    window = range(max(start, vowel - _LONGEST_ONSET_MS), min(vowel + _TRAIL_MS, frames))
    return [(range(start, min(end + _TRAIL_MS, frames)), window)]


def _levels(samples: Array, sound: Sound) -> Array:
    channels = samples.T if sound.channel is None else samples.T[[sound.channel - 1]]
    levels: Array = np.max([_band_levels(np.nan_to_num(channel), sound.rate) for channel in channels], axis=0)
    return levels


def _band_levels(samples: Array, rate: int) -> Array:
    """(bands, steps) in dB."""
    width, steps = 2 * STEP_MS * rate // 1000, len(samples) * 1000 // rate // STEP_MS
    frames = windows(samples - samples[:1], width, hop=1, copy=False)[np.arange(steps) * STEP_MS * rate // 1000]
    frames -= frames.mean(axis=1, keepdims=True)
    bands, basis = _filters(width, rate)
    levels: Array = 10 * np.log10(bands @ power(frames, basis) + 1e-20)
    return levels


@functools.cache
def _filters(width: int, rate: int) -> tuple[Array, Array]:
    audible = rate / 2 > _BINS
    return _BANDS[:, audible], fourier_basis(np.hanning(width), _BINS[audible], rate)
