"""The sound of a table's rows, at the recording's own rate."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vottool.audio.sound import Sound
from vottool.files import praat_text, textgrid
from vottool.files.textgrid import TextGrid
from vottool.measuring.measures.excerpt import Excerpt
from vottool.measuring.measures.stop import Stop
from vottool.measuring.table import Row
from vottool.tokens import tiers
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token

_STRETCH_MS, _MOST_STRETCHES = 2000, 15


class Excerpts:
    """Cuts from an open recording, by its TextGrid's times. Samples that are not numbers are read as silence."""

    def __init__(self, sound: Sound, offset: float) -> None:
        self._sound, self._offset = sound, offset
        self._short = sound.frames <= _STRETCH_MS * _MOST_STRETCHES
        self._whole: dict[int, Excerpt] = {}  # by channel, if the recording is short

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
        column = min(channel, self._sound.channels) - 1  # the speaker's channel may have been saved alone since
        samples = self._sound.read(first, last)[:, column] if first < last else np.empty(0, np.float32)
        samples = np.where(np.abs(samples) < 1e15, samples, np.float32(0))
        return Excerpt(samples, self._sound.rate, self._offset + first / 1000)


def timeline(sound: Sound, path: Path) -> Timeline:
    """The recording on the time line of the TextGrid at `path`, if there is one.

    That needs only the start and end, which Praat's usual text formats give in ASCII before the tiers.
    """
    if not path.exists():
        return Timeline.of(sound, TextGrid(0, sound.duration))
    with contextlib.suppress(OSError, ValueError), path.open("rb") as stream:
        head, tiers_follow, _ = stream.read(1000).replace(b"\0", b"").decode("ascii", "ignore").partition("<exists>")
        if tiers_follow:
            return Timeline.of(sound, praat_text.parse(head))
    return Timeline.of(sound, textgrid.read(path))


def with_channels(rows: list[Row], sound: Sound, path: Path) -> list[Row]:
    """Where marks have no record of their channel and there is a choice, choose as `predict` does."""

    def lacks_one(row: Row) -> bool:
        return row.burst is not None and (row.channel or math.inf) > sound.channels > 1

    if not any(map(lacks_one, rows)):
        return rows
    tokens = [Token(row.start, row.end, row.phone, row.speaker, tiers.split(row.tier)[0]) for row in rows]
    placed = Timeline.of(sound, textgrid.read(path), tokens)
    return [
        row._replace(channel=placed.channel_of(sound, token)) if lacks_one(row) else row
        for row, token in zip(rows, tokens, strict=True)
    ]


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
