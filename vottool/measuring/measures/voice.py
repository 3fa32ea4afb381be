"""Praat's pitch range and formant ceiling, fitted to a speaker from a sample of that speaker's vowels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vottool.measuring.measures.excerpt import Excerpt
from vottool.measuring.measures.vowel import Voice, formant_tracks, pitch_track

ANY_VOICE = Voice(60, 700, 5500)

_CEILING_BY_PITCH = (120, 210, 300), (5000, 5500, 7000)  # a man, a woman, a child
_CEILING_LEEWAY, _LOWEST_CEILING = 0.15, 4500
_STEP = 0.015  # seconds


class Glimpse(NamedTuple):
    """One vowel's median f0 and F3 in Hz, measured without knowing the speaker. F3 may be NaN."""

    f0_hz: float
    f3_hz: float


def glimpse(vowel: Excerpt, top_hz: float) -> Glimpse | None:
    """None if the vowel is too short, or not voiced. The recording's band ends at `top_hz`."""
    vowel = vowel.at_most(16_000)
    f0 = pitch_track(vowel, ANY_VOICE, _STEP).values
    if not np.isfinite(f0).any():
        return None
    median = float(np.nanmedian(f0))
    f3 = formant_tracks(vowel, _ceiling_by_pitch(median), top_hz, _STEP, (3,))[0].values
    return Glimpse(median, float(np.nanmedian(f3)) if np.isfinite(f3).any() else np.nan)


def fit(glimpses: Iterable[Glimpse]) -> Voice:
    """The pitch range follows the quartiles of f0. The ceiling is twice F3, where a tube's sixth formant is just out.

    F3 varies with the vowel and is sometimes mistaken, so the ceiling stays near what the pitch leads one to expect.
    """
    f0, f3 = np.array(list(glimpses)).reshape(-1, 2).T
    if not len(f0):
        return ANY_VOICE
    low, median, high = np.percentile(f0, [25, 50, 75])
    ceiling = _ceiling_by_pitch(median)
    if np.isfinite(f3).any():
        ceiling *= np.clip(2 * np.nanmedian(f3) / ceiling, 1 - _CEILING_LEEWAY, 1 + _CEILING_LEEWAY)
    low = max(low, median / 1.35)  # many creaky vowels would drag the quartile down an octave
    return Voice(max(50, round(0.7 * low)), round(2.5 * high), max(_LOWEST_CEILING, 100 * round(ceiling / 100)))


def _ceiling_by_pitch(f0_hz: float) -> int:
    return 250 * round(float(np.interp(f0_hz, *_CEILING_BY_PITCH)) / 250)
