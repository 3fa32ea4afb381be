"""The burst's spectral moments, as Praat computes them, and its level against the vowel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vottool.measuring.measures.excerpt import Excerpt, Span, decibels
from vottool.measuring.measures.quality import Background

_ABOVE_NOISE_DB = 6
_NEEDED_HZ = 7000  # telephone speech lacks the frequencies that tell places apart
_BAND_SLACK = 0.9  # a recording's filter may begin this far below the band's top


class Burst(NamedTuple):
    cog_hz: float
    sd_hz: float
    skew: float
    kurtosis: float  # 0 for a normal curve
    db: float | None  # None without a vowel to compare with


def burst(
    sound: Excerpt, window: Span, band: tuple[float, float | None], noise: Background, vowel_power: float | None
) -> Burst | None:
    """The moments of the power spectrum of a Hamming `window`, within `band`, whose top is by default the recording's.

    None if the recording lacks the band, or the burst hardly rises above the background.
    """
    low, high = band[0], band[1] or sound.rate / 2
    if noise.top_hz < max(low, _BAND_SLACK * band[1] if band[1] else _NEEDED_HZ) or not sound.holds(*window):
        return None
    part = sound.part(*window)
    taper = np.hamming(len(part.samples))
    spectrum = part._replace(samples=(part.samples - part.samples.mean()) * taper).in_praat().to_spectrum()
    frequencies = spectrum.xs()
    spectrum.values[:, (frequencies < low) | (frequencies > high)] = 0
    power = spectrum.get_band_energy() * sound.rate / float((taper**2).sum())
    if not decibels(power, noise.power(low, high)) > _ABOVE_NOISE_DB:
        return None
    moments = (
        spectrum.get_centre_of_gravity(),
        spectrum.get_standard_deviation(),
        spectrum.get_skewness(),
        spectrum.get_kurtosis(),
    )
    if not np.isfinite(moments).all():
        return None
    return Burst(*moments, decibels(power, vowel_power) if vowel_power else None)
