"""Lossless recordings, read in place a slice at a time through libsndfile."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
import soundfile

from vottool.audio.clip import Array

_BITS = dict.fromkeys(["PCM_S8", "PCM_U8", "PCM_16", "ULAW", "ALAW"], 16)
_BITS |= dict.fromkeys(["PCM_24", "PCM_32", "FLOAT", "DOUBLE"], 24)
_WRONG_SIZE = re.compile(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
_SIZE_UNKNOWN = 2**31 - 2**24 - 2**12  # programs that stream a file write some such huge size
_LENGTH_UNKNOWN = 2**62
_STEP_OF_16_BITS = np.float32(2**-15)


class Stored:
    def __init__(self, path: Path, file: soundfile.SoundFile) -> None:
        self._path, self._file = path, file
        self.format: str = file.format.lower()
        self.rate: int = file.samplerate
        self.channels: int = file.channels
        self.length: int = file.frames  # in samples
        self.bits = _BITS[file.subtype]  # for a copy
        self._read_as = "int16" if file.subtype == "PCM_16" else "float32"  # NumPy converts four times as fast
        sizes = _WRONG_SIZE.search(file.extra_info)
        stated, held = (int(sizes[1]), int(sizes[2])) if sizes else (0, 0)
        cut_short = "is cut short: it holds less than its header says. Restore it if you can."
        self.warnings = [cut_short] if held < stated < _SIZE_UNKNOWN else []
        whole_numbers = file.subtype not in ("FLOAT", "DOUBLE")
        known = self.format in ("wav", "wavex") or (self.format in ("flac", "aiff", "nist", "au") and whole_numbers)
        self.suits_praat = known and not held < _SIZE_UNKNOWN <= stated

    def read(self, start: int, count: int) -> Array:
        """(samples, channels), with NaN for samples that cannot be decoded."""
        try:
            self._file.seek(start)
            samples: Array = self._file.read(count, dtype=self._read_as, always_2d=True)
        except soundfile.LibsndfileError:
            self._file.close()  # a decoder that has failed may not seek again
            self._file = soundfile.SoundFile(self._path)
            return np.full((count, self.channels), np.nan, np.float32)
        return samples * _STEP_OF_16_BITS if self._read_as == "int16" else samples

    def close(self) -> None:
        self._file.close()


def stored(path: Path) -> Stored | None:
    """None unless the file is lossless, whatever its name says, and its header gives its length."""
    try:
        file = soundfile.SoundFile(path)
    except (soundfile.LibsndfileError, UnicodeError):
        return None
    if file.subtype in _BITS and 0 < file.frames < _LENGTH_UNKNOWN:
        return Stored(path, file)
    file.close()
    return None
