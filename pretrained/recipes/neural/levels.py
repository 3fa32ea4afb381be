"""Plain rules on a clean recording's levels, for the labels that no person gave. Times are milliseconds.

A network learns from them on degraded copies, where the rules themselves would fail.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage, signal

from vottool.audio.clip import HOP, RATE, Array

from .speech import Span

_BANDS = {  # the filter, and the milliseconds over which its power is averaged
    "voice": (signal.butter(2, (85, 400), "bandpass", fs=RATE, output="sos"), 13),
    "formants": (signal.butter(4, 500, "highpass", fs=RATE, output="sos"), 9),
    "hiss": (signal.butter(4, 1500, "highpass", fs=RATE, output="sos"), 3),
}


class Dip(NamedTuple):
    """A fall and rise of the formants between two louder sounds."""

    depth: float  # dB
    span: Span  # in which it is more than half as deep


class Levels(NamedTuple):
    """Three bands' levels in dB, for each millisecond."""

    voice: Array
    formants: Array
    hiss: Array
    background: float  # in the voice's band

    @classmethod
    def of(cls, samples: Array) -> Levels:
        samples, bands = samples[: len(samples) // HOP * HOP], []
        for band, width in _BANDS.values():
            power = np.square(signal.sosfilt(band, samples)).reshape(-1, HOP).mean(axis=1)
            bands.append(10 * np.log10(np.maximum(ndimage.uniform_filter1d(power, width), 1e-9)))
        return cls(bands[0], bands[1], bands[2], float(np.percentile(bands[0], 5)))

    def rise(self, burst: float) -> float:
        """How far the hiss jumps at a burst."""
        return float(part(self.hiss, burst - 1, burst + 8).max() - part(self.hiss, burst - 14, burst - 3).mean())

    def dip(self, start: float, end: float) -> Dip:
        """The deepest dip in or close to an aligned consonant."""
        bottom = max(0, round(start - 10)) + int(part(self.formants, start - 10, end + 5).argmin())
        before, after = part(self.formants, start - 40, bottom + 1)[::-1], part(self.formants, bottom, end + 45)
        depth = float(min(before.max(), after.max()) - after[0])
        half = after[0] + depth / 2
        return Dip(depth, (bottom - int((before >= half).argmax()), bottom + int((after >= half).argmax())))

    def closure(self, earliest: float, latest: float) -> tuple[float, float]:
        """Where the formants fall fastest, and by how many dB."""
        times = np.arange(max(8, round(earliest)), min(round(latest), len(self.formants) - 8))
        if not len(times):
            return earliest, 0
        before = self.formants[times - 8]
        falls = (before - self.formants[times + 8]) * (before > before.max() - 16)
        return float(times[falls.argmax()]), float(falls.max())

    def voiced_until(self, start: float, end: float, least: float) -> float:
        """When the voice first drops below `least` dB."""
        quiet = np.flatnonzero(part(self.voice, start, end) < max(least, self.background + 5))
        return start + float(quiet[0]) if len(quiet) else end

    def lead(self, burst: float, least: float) -> tuple[Span, bool] | None:
        """A voice bar before the burst, which may fade early, and whether it rises clearly out of silence."""
        first = max(0, round(burst - 350))
        voice = part(self.voice, first, burst - 8)
        runs = ndimage.find_objects(ndimage.label(voice > max(least, self.background + 9))[0])
        runs = [run for (run,) in runs if run.stop - run.start >= 25 and run.stop > len(voice) - 45]
        if not runs:
            return None
        run, top = runs[-1], voice[runs[-1]].max()
        onset = run.start + int((voice[run] > top - 15).argmax())
        clear = onset > 15 and part(voice, onset - 40, onset - 14).max() < top - 19
        return (first + onset, burst if run.stop == len(voice) else first + run.stop), bool(clear)

    def bump(self, start: float, end: float) -> tuple[float, float]:
        """The onset of the highest bump of hiss between two quieter moments, and its height."""
        hiss = part(self.hiss, start, end)
        floor = ndimage.uniform_filter1d(hiss, 9)
        heights = hiss - np.maximum(np.minimum.accumulate(floor), np.minimum.accumulate(floor[::-1])[::-1])
        top = int(heights.argmax())
        quiet = np.flatnonzero(hiss[: top + 1] < hiss[top] - 0.6 * (hiss[top] - floor[: top + 1].min()))
        return max(0, round(start)) + (float(quiet[-1]) + 2 if len(quiet) else 0), float(heights[top])

    def steepest(self, start: float, end: float) -> float:
        """The hiss's largest rise in 4 ms."""
        hiss = part(self.hiss, start, max(end, start + 6))
        return float((hiss[4:] - hiss[:-4]).max(initial=0))


def part(track: Array, start: float, end: float) -> Array:
    """A track from `start` to `end`, or at least its nearest value."""
    first = min(max(0, round(start)), len(track) - 1)
    return track[first : max(first + 1, round(end))]
