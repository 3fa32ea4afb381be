"""Recordings, read a slice at a time."""

from __future__ import annotations

import math
import re
from pathlib import Path
from types import TracebackType

import numpy as np
import soundfile
import soxr

from vottool.audio.channels import speech_channel
from vottool.audio.clip import RATE, Array, Clip
from vottool.errors import VotError

_LOSSY = ("MPEG", "VORBIS", "OPUS")
_CONVERT = "Open it in Praat, save it as WAV, and align that."
_CUT_SHORT = re.compile(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
_SIZE_UNKNOWN = 2**31 - 2**12  # programs that stream a file write some such huge size
_CHANNEL_MARGIN_MS = 130
LOWEST_RATE = 4000


class Sound:
    """An open recording. Frames are milliseconds, and channels count from 1, as in Praat."""

    def __init__(self, path: Path, channel: int | None = None) -> None:
        try:
            self._file = soundfile.SoundFile(path)
        except (soundfile.LibsndfileError, UnicodeError) as error:
            cause = getattr(error, "error_string", error) if path.exists() else "it does not exist."
            raise VotError(f"cannot read {path}: {cause} Restore it, or save it again as WAV or FLAC.") from error
        self.path, self.channel = path, channel
        self.rate: int = self._file.samplerate
        self.channels: int = self._file.channels
        self.duration: float = self._file.frames / self.rate
        self.frames: int = self._file.frames * 1000 // self.rate
        if problem := self._problem():
            self._file.close()
            raise VotError(f"{path} {problem}")

    def __enter__(self) -> Sound:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._file.close()

    def _problem(self) -> str | None:
        if self._file.subtype.startswith(_LOSSY):
            return f"is {self._file.format}, which each program decodes with its own delay. {_CONVERT}"
        if self.duration == 0:
            return "is empty, or its header is damaged. Restore it, or export it again."
        if self.rate < LOWEST_RATE:
            return f"is sampled at {self.rate} Hz, too low for a burst. Use a copy at 8000 Hz or more."
        if self.channel is not None and not 1 <= self.channel <= self.channels:
            return f"has no channel {self.channel}, only {self.channels}. Correct --channel."
        return None

    @property
    def cut_short(self) -> bool:
        """Whether the header promises more samples than the file holds."""
        sizes = _CUT_SHORT.search(self._file.extra_info)
        return sizes is not None and int(sizes[2]) < int(sizes[1]) < _SIZE_UNKNOWN

    def read(self, first: int, last: int) -> Array:
        """(samples, channels) at the file's own rate. Samples that cannot be decoded are NaN."""
        start, count = round(first * self.rate / 1000), math.ceil((last - first) * self.rate / 1000)
        try:
            self._file.seek(start)
            samples: Array = self._file.read(count, dtype="float32", always_2d=True)
        except soundfile.LibsndfileError:
            self._file.close()  # a decoder that has failed may not seek again
            self._file = soundfile.SoundFile(self.path)
            return np.full((count, self.channels), np.nan, np.float32)
        return samples

    def clip(self, window: range, before: int, after: int) -> tuple[Clip, int]:
        """The window and its margins at 16 kHz, and the channel they come from. It must overlap the recording."""
        channel = self.channel or 1

        def read(first: int, last: int) -> Array:
            nonlocal channel
            samples = self.read(first, last)
            if self.channel is None and self.channels > 1:
                start, end = window.start - first - _CHANNEL_MARGIN_MS, window.stop - first + _CHANNEL_MARGIN_MS
                near = samples[max(0, start) * self.rate // 1000 : end * self.rate // 1000]
                channel = speech_channel(near, self.rate) + 1
            mono: Array = samples[:, channel - 1]
            return mono if self.rate == RATE else soxr.resample(mono - mono[0], self.rate, RATE)  # no step at the edge

        return Clip.cut(read, self.frames, window, before, after), channel
