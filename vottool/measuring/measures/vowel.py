"""f0, F1 and H1-H2 in a window of the vowel, from Praat's autocorrelation and Burg analyses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.measuring.measures.excerpt import Excerpt, Span, decibels
from vottool.measuring.measures.quality import Background, power

MARGIN = 0.035  # seconds of sound that the analyses need on each side of a window

_STEP = 0.005  # seconds
_CONTEXT = 0.03  # seconds after a window in which a jump of pitch is looked for
_CANDIDATES = 4  # a frame. Praat refines each, which is most of its work
_JUMP = 1.3  # between neighbouring frames
_JUMP_COST = 0.02  # at Praat's standard 0.35, so short a track would stay in one octave even if that is wrong
_HIGHEST_SHARE = 0.7  # of the pitch ceiling, which is set high so that a doubled f0 shows itself
_FORMANTS, _FORMANT_WINDOW = 5, 0.025
_F1_HZ, _WIDEST_F1_HZ = (180, 1400), 600
_ABOVE_NOISE_DB = 10
_LOWEST_H1_H2_DB = -15  # no voice gives less, but a filter that removes the fundamental does
_TELEPHONE_HZ = 4200


class Voice(NamedTuple):
    """The settings of Praat's analyses for one speaker, in Hz."""

    pitch_floor_hz: int
    pitch_ceiling_hz: int
    formant_ceiling_hz: int


class Track(NamedTuple):
    """A value for each time. It is NaN where the analysis found none."""

    times: Array
    values: Array

    def within(self, start: float, end: float) -> Array:
        inside: Array = self.values[(start <= self.times) & (self.times <= end)]
        return inside


class Window:
    """One span of a vowel. `sound` holds it, with a `MARGIN` if the recording allows. The vowel lasts until `end`."""

    def __init__(self, sound: Excerpt, span: Span, end: float, voice: Voice, noise: Background) -> None:
        self._sound, self._voice, self._noise = sound, voice, noise
        middle, half = (span[0] + span[1]) / 2, max(span[1] - span[0], _STEP) / 2
        self._span, self._middle = (middle - half, middle + half), middle
        self._context_end = max(self._span[1], min(end, span[1] + _CONTEXT))

    @cached_property
    def f0_hz(self) -> float | None:
        """The mean over the window. None in creak, at an octave jump, or outside the speaker's range."""
        (start, end), half = self._span, 1.5 / self._voice.pitch_floor_hz
        track = pitch_track(self._sound.part(start - half, self._context_end + half), self._voice, _STEP)
        inside, around = _voiced(track.within(start, end)), track.values[np.isfinite(track.values)]
        if inside is None or _jumps(around) or inside.mean() > _HIGHEST_SHARE * self._voice.pitch_ceiling_hz:
            return None
        return float(inside.mean())

    @cached_property
    def f1_hz(self) -> float | None:
        """The mean over the window. None if the track jumps, or is too broad or too faint to be a formant."""
        start, end = self._span
        part = self._sound.part(start - _FORMANT_WINDOW, end + _FORMANT_WINDOW)
        tracks = formant_tracks(part, self._voice.formant_ceiling_hz, self._noise.top_hz, _STEP, (1,), widths=True)
        f1, widths = (_voiced(track.within(start, end)) for track in tracks)
        if f1 is None or widths is None or _jumps(f1) or widths.mean() > _WIDEST_F1_HZ:
            return None
        audible = decibels(power(self._sound.part(start, end)), self._noise.power(100, np.inf))
        return float(f1.mean()) if _F1_HZ[0] < f1.mean() < _F1_HZ[1] and audible > _ABOVE_NOISE_DB else None

    @cached_property
    def h1_h2_db(self) -> float | None:
        """Not corrected for formants. It takes the whole periods that cover the window, and at least three."""
        if (f0 := self.f0_hz) is None or self._noise.top_hz < _TELEPHONE_HZ:
            return None
        half = max(3, np.ceil((self._span[1] - self._span[0]) * f0)) / f0 / 2
        if not self._sound.holds(self._middle - half, self._middle + half):
            return None
        part = self._sound.part(self._middle - half, self._middle + half)
        h1, h2 = _harmonic_powers(part, f0)
        noise = (self._noise.power((number - 0.5) * f0, (number + 0.5) * f0) for number in (1, 2))
        audible = all(decibels(*powers) > _ABOVE_NOISE_DB for powers in zip((h1, h2), noise, strict=True))
        return decibels(h1, h2) if audible and decibels(h1, h2) > _LOWEST_H1_H2_DB else None


def pitch_track(sound: Excerpt, voice: Voice, step: float) -> Track:
    """Praat's "To Pitch (ac)", with its standard settings but for the range, the candidates and the cost of a jump."""
    if sound.end - sound.start < 3 / voice.pitch_floor_hz + 0.001:
        return Track(np.empty(0), np.empty(0))
    floor, ceiling = voice.pitch_floor_hz, voice.pitch_ceiling_hz
    pitch = sound.in_praat().to_pitch_ac(step, floor, _CANDIDATES, octave_jump_cost=_JUMP_COST, pitch_ceiling=ceiling)
    f0 = pitch.selected_array["frequency"]
    return Track(pitch.xs(), np.where(f0 > 0, f0, np.nan))


def formant_tracks(
    sound: Excerpt, ceiling_hz: int, top_hz: float, step: float, numbers: Sequence[int], *, widths: bool = False
) -> list[Track]:
    """Praat's "To Formant (burg)": the formants of those `numbers`, and then perhaps their bandwidths.

    Five are sought below the ceiling, and fewer in proportion if the recording's band ends below it, at `top_hz`.
    """
    if sound.end - sound.start < 2 * _FORMANT_WINDOW + 0.001 or not np.ptp(sound.samples):
        return [Track(np.empty(0), np.empty(0))] * len(numbers) * (1 + widths)
    sound = sound.at_most(2 * int(min(ceiling_hz, top_hz)))  # Praat's own resampling is much slower
    count = max(3, round(_FORMANTS * sound.rate / ceiling_hz) / 2)
    formant = sound.in_praat().to_formant_burg(step, count, sound.rate / 2, _FORMANT_WINDOW)
    times, queries = formant.xs(), (formant.get_value_at_time, formant.get_bandwidth_at_time)[: 1 + widths]
    return [Track(times, np.array([query(n, time) for time in times])) for query in queries for n in numbers]


def _voiced(values: Array) -> Array | None:
    """The frames that have a value, if more than half do."""
    found: Array = values[np.isfinite(values)]
    return found if 2 * len(found) > len(values) else None


def _jumps(values: Array) -> bool:
    return bool((np.abs(np.diff(np.log(values))) > np.log(_JUMP)).any())


def _harmonic_powers(sound: Excerpt, f0: float) -> tuple[float, float]:
    """Of the first two harmonics: each is the spectrum's peak within a tenth of `f0` of where it should be."""
    taper = np.hanning(len(sound.samples) + 2)[1:-1]
    size = 1 << (8 * len(taper)).bit_length()  # bins so close that a peak is not missed
    sizes, bins = np.abs(np.fft.rfft(sound.samples * taper, size)) / taper.sum(), f0 * size / sound.rate
    h1, h2 = (sizes[round((number - 0.1) * bins) :][: round(0.2 * bins) + 1].max(initial=0) for number in (1, 2))
    return 2 * float(h1) ** 2, 2 * float(h2) ** 2
