"""A clip as training keeps it: in 16 bits, and out of memory.

Clips are packed whether they come from recordings or from a feature file, so that both give the same model.
"""

from __future__ import annotations

import math
import zlib
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.learning.spool import Spooled

_USUAL_STEP, _MOST_STEPS = 2.0**-15, 2**15 - 1


class PackedClip(NamedTuple):
    """The fields of a `Clip`, whose samples are `levels` times `step`."""

    stored: Spooled[bytes]
    step: float
    checksum: int  # of the samples
    frames: int
    recorded: range
    window: range
    start: float

    @classmethod
    def of(cls, clip: Clip) -> PackedClip:
        """A 16-bit recording at 16 kHz loses nothing. Any other is rounded at least 90 dB below the clip's peak."""
        step, levels = _USUAL_STEP, clip.samples / np.float32(_USUAL_STEP)
        lowest, highest = float(levels.min()), float(levels.max())
        if not math.isfinite(highest - lowest):
            raise ValueError("a sample is not a number")
        if lowest < -_MOST_STEPS - 1 or highest > _MOST_STEPS or (np.rint(levels) != levels).any():
            step *= 2.0 ** math.ceil(math.log2(max(highest, -lowest) / _MOST_STEPS))
            levels = np.rint(clip.samples.astype(float) / step)
        whole = levels.astype(np.int16)
        checksum = zlib.crc32(_samples(whole, step).data)
        return cls(Spooled(whole.tobytes()), step, checksum, clip.frames, clip.recorded, clip.window, clip.start)

    @property
    def levels(self) -> Array:
        return np.frombuffer(self.stored.read(), np.int16)

    def unpacked(self) -> Clip:
        return Clip(_samples(self.levels, self.step), self.recorded, self.window, None, self.start)


def _samples(levels: Array, step: float) -> Array:
    samples: Array = levels * np.float32(step)
    return samples
