"""The samples round one token, as every model sees them: 16 kHz, mono, one frame a millisecond."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

RATE = 16_000
HOP = RATE // 1000  # samples a frame
BLOCK = 16  # a clip's length in frames is a multiple of this


@dataclass(frozen=True)
class Clip:
    """Frame `t` is centred on sample `HOP * t`. Frames outside the recording hold zeros."""

    samples: Array  # float32
    recorded: range  # the frames that lie inside the recording
    window: range  # the frames where the burst may be
    expected: range | None = None  # where an aligner put the stop, if `window` is padded round that
    start: float = 0.0  # the time of frame 0 in the TextGrid, in seconds

    @classmethod
    def cut(cls, read: Callable[[int, int], Array], length: int, window: range, before: int, after: int) -> Clip:
        """The window and its margins, from a sound of `length` frames. `read(first, last)` gives those frames."""
        first = window.start - min(before, _whole_blocks(window.start))
        frames = _whole_blocks(min(window.stop + after, length) - first)
        recorded = range(max(0, first), min(length, first + frames))
        samples = np.zeros(frames * HOP, np.float32)
        sound = read(recorded.start, recorded.stop)[: len(recorded) * HOP]
        offset = (recorded.start - first) * HOP
        samples[offset : offset + len(sound)] = sound
        return cls(samples, shifted(recorded, -first), shifted(window, -first), None, first / 1000)

    def narrowed(self, before: int, after: int) -> Clip:
        """The same clip with margins of at most these many frames round the window."""
        first = max(0, self.window.start - before) // BLOCK * BLOCK
        last = min(self.frames, _whole_blocks(self.window.stop + after))
        recorded = range(max(self.recorded.start, first), min(self.recorded.stop, last))
        expected = None if self.expected is None else shifted(self.expected, -first)
        samples, start = self.samples[first * HOP : last * HOP], self.start + first / 1000
        return Clip(samples, shifted(recorded, -first), shifted(self.window, -first), expected, start)

    @property
    def frames(self) -> int:
        return len(self.samples) // HOP

    def time(self, frame: float) -> float:
        return round(self.start + frame / 1000, 4)

    def frame(self, time: float) -> float:
        return (time - self.start) * 1000

    def normalised(self) -> Array:
        """The samples without DC offset and with a peak of 1, so that gain changes nothing."""
        samples = self.samples.copy()
        inside = samples[self.recorded.start * HOP : self.recorded.stop * HOP]
        inside -= inside.mean()
        inside /= max(float(np.abs(inside).max()), 1e-20)
        return samples


def shifted(frames: range, by: int) -> range:
    return range(frames.start + by, frames.stop + by)


def _whole_blocks(frames: int) -> int:
    return -(-frames // BLOCK) * BLOCK


def windows(signal: Array, width: int, hop: int = HOP, before: int | None = None, *, copy: bool = True) -> Array:
    """Rows of `width` samples, one for each `hop`, centred on it or starting `before` samples early."""
    before = width // 2 if before is None else before
    padded = np.zeros(len(signal) + width, signal.dtype)
    padded[before : before + len(signal)] = signal
    step = padded.itemsize
    rows = np.ndarray((len(signal) // hop, width), padded.dtype, padded, 0, (hop * step, step))
    return rows.copy() if copy else rows  # products with overlapping rows are slow


def fourier_basis(taper: Array, frequencies: Array, rate: int) -> Array:
    """A (samples, 2 x frequencies) matrix for `power`. For short frames a product is faster than an FFT."""
    phase = 2 * np.pi * np.outer(np.arange(len(taper)), frequencies) / rate
    basis: Array = np.hstack([np.cos(phase), np.sin(phase)]) * (taper / taper.sum())[:, None]
    return basis.astype(np.float32)


def power(frames: Array, basis: Array) -> Array:
    """The (frequencies, frames) power spectrum."""
    parts = basis.T @ frames.T
    parts *= parts
    half = len(parts) // 2
    spectrum: Array = parts[:half] + parts[half:]
    return spectrum
