"""The sound of a table's rows, at the recording's own rate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import parselmouth

from vottool.audio.sound import Sound
from vottool.errors import VotError
from vottool.files.textgrid import TextGrid
from vottool.measuring.measures.excerpt import Excerpt
from vottool.measuring.measures.stop import Stop
from vottool.measuring.table import Row
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token

_STRETCH_MS, _MOST_STRETCHES = 2000, 15
_CHANNEL_MS = 130  # round a burst, the sound by which its channel is chosen


class Excerpts:
    """Cuts from an open recording, by its TextGrid's times. Samples that are not numbers are read as silence."""

    def __init__(self, sound: Sound, timeline: Timeline) -> None:
        self._sound, self._timeline, self._offset = sound, timeline, timeline.offset
        self._short = sound.frames <= _STRETCH_MS * _MOST_STRETCHES
        self._whole: dict[int, Excerpt] = {}  # by channel, if the recording is short

    def channel(self, row: Row) -> int:
        """The channel that was measured, or else the one that has the speech at the row's burst."""
        if row.channel is not None and row.channel <= self._sound.channels:
            return row.channel
        if self._sound.channels == 1:
            return 1
        (cut,) = self._timeline.clips([Token(row.start, row.end, "", "")], (_CHANNEL_MS, _CHANNEL_MS))
        return cut[1] if isinstance(cut, tuple) else 1

    def between(self, start: float, end: float, channel: int) -> Excerpt:
        """As much of the span as the recording holds."""
        if self._short:
            return self.stretches(channel)[0].part(start, end)
        return self._read(self._frame(start), self._frame(end) + 2, channel).part(start, end)

    def stretches(self, channel: int) -> list[Excerpt]:
        """The whole recording, or half a minute of it in pieces that are spread evenly."""
        if not self._short:
            firsts = np.linspace(0, self._sound.frames - _STRETCH_MS, _MOST_STRETCHES).astype(int).tolist()
            return [self._read(first, first + _STRETCH_MS, channel) for first in firsts]
        if channel not in self._whole:
            self._whole[channel] = self._read(0, self._sound.frames, channel)
        return [self._whole[channel]]

    def _frame(self, time: float) -> int:
        return math.floor(1000 * min(max(time - self._offset, -1), self._sound.duration + 1))

    def _read(self, first: int, last: int, channel: int) -> Excerpt:
        first, last = (min(max(frame, 0), self._sound.frames) for frame in (first, last))
        samples = self._sound.read(first, last)[:, channel - 1] if first < last else np.empty(0, np.float32)
        samples = np.where(np.abs(samples) < 1e15, samples, np.float32(0))
        return Excerpt(samples, self._sound.rate, self._offset + first / 1000)


def timeline(sound: Sound, textgrid: Path) -> Timeline:
    """Only the TextGrid's start and end are read: its tiers would take longer than all that is done with the sound."""
    if not textgrid.exists():
        return Timeline.of(sound, TextGrid(0, sound.duration))
    try:
        grid = parselmouth.read(str(textgrid))
    except parselmouth.PraatError:
        grid = None
    if not isinstance(grid, parselmouth.TextGrid):
        raise VotError(f"{textgrid} is damaged or is no TextGrid. Restore it.")
    return Timeline.of(sound, TextGrid(grid.xmin, grid.xmax))


def stops(rows: Sequence[Row]) -> dict[int, Stop]:
    """The times of the rows that have marks, by their index."""
    return {index: _stop(row, row.burst) for index, row in enumerate(rows) if row.burst is not None}


def _stop(row: Row, burst: float) -> Stop:
    vowel = None
    if row.vowel_end is not None and row.vowel_ms is not None:
        # An aligner's boundary between a stop and its vowel gives way to our mark.
        start = row.vowel_end - row.vowel_ms / 1000 if row.next_phone != row.next_vowel else burst
        vowel = start, row.vowel_end
    return Stop(burst, row.voicing, vowel, released=row.release != "none")
