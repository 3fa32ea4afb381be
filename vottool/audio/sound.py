"""Recordings of any format, read a slice at a time."""

from __future__ import annotations

import math
from pathlib import Path
from types import TracebackType

import soxr

from vottool.audio.clip import RATE, Array, Clip
from vottool.audio.decoding import decoded
from vottool.audio.stored import stored
from vottool.errors import VotError
from vottool.files.partners import LOSSLESS

LOWEST_RATE = 4000


class Sound:
    """An open recording. Frames are milliseconds, and channels count from 1, as in Praat."""

    def __init__(self, path: Path, channel: int | None = None) -> None:
        try:
            self._samples = (path.suffix.lower() in LOSSLESS and stored(path)) or decoded(path)
        except OSError as error:
            cause = error.strerror if path.exists() else "it does not exist"
            raise VotError(f"cannot read {path}: {cause}. Restore it, or allow reading.") from error
        self.path, self.channel = path, channel
        self.format = self._samples.format  # as the contents say, such as "wav" or "mp3"
        self.rate, self.channels, self.bits = self._samples.rate, self._samples.channels, self._samples.bits
        self.duration = self._samples.length / self.rate  # in seconds
        self.frames = self._samples.length * 1000 // self.rate
        self.suits_praat = self._samples.suits_praat  # whether Praat reads the same samples at the same times
        self.notes = [f"{path} {warning}" for warning in self._samples.warnings]
        if problem := self._problem():
            self._samples.close()
            raise VotError(f"{path} {problem}")

    def __enter__(self) -> Sound:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._samples.close()

    def _problem(self) -> str | None:
        if self.rate < LOWEST_RATE:
            return f"is sampled at {self.rate} Hz, too low for a burst. Use a copy at 8000 Hz or more."
        if self.channel is not None and not 1 <= self.channel <= self.channels:
            return f"has no channel {self.channel}, only {self.channels}. Correct --channel."
        return None

    def read(self, first: int, last: int) -> Array:
        """(samples, channels) between two frames, at the file's own rate. Samples that cannot be decoded are NaN."""
        start, count = round(first * self.rate / 1000), math.ceil((last - first) * self.rate / 1000)
        return self._samples.read(start, max(0, min(count, self._samples.length - start)))

    def resampled(self, samples: Array) -> Array:
        """Samples from `read`, of one channel or of all, at 16 kHz."""
        if self.rate == RATE or not len(samples):
            return samples
        converted: Array = soxr.resample(samples - samples[0], self.rate, RATE)  # no step at the edge
        return converted

    def clip(self, window: range, before: int, after: int, channel: int = 1) -> Clip:
        """The window and its margins, all in frames, at 16 kHz. The window must overlap the recording."""

        def read(first: int, last: int) -> Array:
            return self.resampled(self.read(first, last)[:, channel - 1])

        return Clip.cut(read, self.frames, window, before, after)
