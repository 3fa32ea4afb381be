"""A recording on its TextGrid's time line: tokens go in, clips come out."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vottool.audio.clip import Clip
from vottool.audio.sound import Sound
from vottool.files.textgrid import TextGrid
from vottool.tokens.status import Status
from vottool.tokens.token import Token

LONGEST_WINDOW_SECONDS = 30
_WELL_PAST_SECONDS = 0.1


@dataclass(frozen=True)
class Timeline:
    path: Path
    channel: int | None  # None chooses for each token
    offset: float  # the TextGrid's time at the first sample
    notes: tuple[str, ...]

    @classmethod
    def of(cls, sound: Sound, grid: TextGrid, tokens: Sequence[Token] = ()) -> Timeline:
        """`tokens` are all those that will be measured in the recording."""
        notes, offset = [], 0.0
        if sound.cut_short:
            notes.append(f"{sound.path} is cut short: it holds less than its header says. Restore it if you can.")
        if abs(grid.start) > 0.002 and abs(grid.end - grid.start - sound.duration) < 0.001:
            offset = grid.start  # both were extracted from a longer pair, and only a TextGrid can keep its times
            notes.append(f"{sound.path} is as long as its TextGrid, so it is taken to start at {offset:g} s as well.")
        elif grid.end > sound.duration + _WELL_PAST_SECONDS:
            notes.append(
                f"{sound.path} ends at {sound.duration:.2f} s, but its TextGrid runs past the audio's end, "
                f"to {grid.end:.2f} s. Check that they belong together."
            )
        return cls(sound.path, sound.channel, offset, tuple(notes))

    def clips(self, tokens: Sequence[Token], margins: tuple[int, int]) -> Iterator[tuple[Clip, int] | Status]:
        """For each token, its clip and channel, or why it has none. `margins` are the frames before and after."""
        with Sound(self.path, self.channel) as sound:
            for token in tokens:
                window = self._frames(*token.window)
                window = range(max(0, window.start), min(sound.frames, window.stop))
                if not window or token.start - self.offset >= sound.duration:
                    yield Status.OUTSIDE_AUDIO
                elif len(window) > 1000 * LONGEST_WINDOW_SECONDS + 1:
                    yield Status.TOO_LONG
                else:
                    clip, channel = sound.clip(window, *margins)
                    expected = self._frames(token.start - clip.start, token.end - clip.start) if token.aligned else None
                    yield replace(clip, expected=expected, start=clip.start + self.offset), channel

    def _frames(self, start: float, end: float) -> range:
        """The frames that lie in the span, or the nearest if none does."""
        first = math.ceil(round(1000 * (start - self.offset), 6))
        return range(first, max(first + 1, math.ceil(round(1000 * (end - self.offset), 6))))
