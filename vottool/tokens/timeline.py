"""A recording on its TextGrid's time line: tokens go in, clips come out."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from vottool.audio import channels, praat
from vottool.audio.channels import Microphone
from vottool.audio.clip import Clip
from vottool.audio.sound import Sound
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid
from vottool.tokens import tiers
from vottool.tokens.alignment import Alignment
from vottool.tokens.status import Status
from vottool.tokens.token import Token

LONGEST_WINDOW_SECONDS = 30
_WELL_PAST_SECONDS = 0.1
_SPARE_SECONDS, _SPARE_SHARE = 0.5, 0.02  # a recording may outlast its TextGrid by either


@dataclass(frozen=True)
class Timeline:
    path: Path
    channel: int | None  # the user's choice, if any
    offset: float  # the TextGrid's time at the first sample
    notes: tuple[str, ...]
    suits_praat: bool = False  # whether Praat reads the same samples at the same times
    microphones: Mapping[str, Microphone] = field(default_factory=dict)  # by the prefix of the speaker's tiers

    @classmethod
    def of(cls, sound: Sound, grid: TextGrid, tokens: Sequence[Token] = ()) -> Timeline:
        """`tokens` are all those that will be measured in the recording. Without them each chooses its own channel."""
        offset, mismatch = _offset(sound, grid)
        timeline = cls(sound.path, sound.channel, offset, (*sound.notes, *mismatch), sound.suits_praat)
        if sound.channel or sound.channels == 1 or not tokens:
            return timeline
        speech = {
            prefix: inside
            for prefix, spans in _speech(grid, tokens).items()
            if (inside := [frames for span in spans if (frames := timeline._inside(sound, *span))])
        }
        microphones, notes = channels.microphones(sound, speech), timeline.notes
        if guessed := [f'"{prefix}" from channel {own.channel}' for prefix, own in microphones.items() if own.guessed]:
            notes += (
                f"the speakers of {sound.path} only ever speak at once, so they are measured in the order of their "
                f"tiers: {', '.join(guessed)}. If that is wrong, give --channel and --phone-tier for each in turn.",
            )
        return replace(timeline, microphones=microphones, notes=notes)

    def clips(self, tokens: Sequence[Token], margins: tuple[int, int]) -> Iterator[tuple[Clip, int] | Status]:
        """For each token, its clip and channel, or why it has none. `margins` are the frames before and after."""
        with Sound(self.path, self.channel) as sound:
            for token in tokens:
                window = self._inside(sound, *token.window)
                if not window or token.start - self.offset >= sound.duration:
                    yield Status.OUTSIDE_AUDIO
                elif len(window) > 1000 * LONGEST_WINDOW_SECONDS + 1:
                    yield Status.TOO_LONG
                else:
                    channel = self.channel_of(sound, token)
                    clip = sound.clip(window, *margins, channel)
                    expected = self._frames(token.start - clip.start, token.end - clip.start) if token.aligned else None
                    yield replace(clip, expected=expected, start=clip.start + self.offset), channel

    def channel_of(self, sound: Sound, token: Token) -> int:
        """The channel, from 1, that has the token's speaker."""
        window, microphone = self._inside(sound, *token.window), self.microphones.get(token.prefix)
        if self.channel or sound.channels == 1 or not window:
            return self.channel or 1
        if microphone and token.prefix:
            return microphone.channel
        levels = channels.levels(sound, window[: 1000 * LONGEST_WINDOW_SECONDS])
        if microphone and not channels.has_left(microphone, levels):  # a tier that names no speaker may hold two
            return microphone.channel
        return channels.loudest(levels)

    def _inside(self, sound: Sound, start: float, end: float) -> range:
        frames = self._frames(start, end)
        return range(max(0, frames.start), min(sound.frames, frames.stop))

    def _frames(self, start: float, end: float) -> range:
        """The frames that lie in the span, or the nearest if none does."""
        first = math.ceil(round(1000 * (start - self.offset), 6))
        return range(first, max(first + 1, math.ceil(round(1000 * (end - self.offset), 6))))


def for_praat(recording: Recording, grid: TextGrid) -> tuple[Path, float]:
    """The file that Praat should open with the TextGrid, and the TextGrid's time in seconds at its first sample.

    A lossless copy that is needed and missing is made now.
    """
    path = praat.keep_copy(recording.audio, recording.textgrid)
    with Sound(path) as sound:
        return path, _offset(sound, grid)[0] if sound.suits_praat else 0.0  # else it was annotated in Praat as it is


def _offset(sound: Sound, grid: TextGrid) -> tuple[float, list[str]]:
    """The TextGrid's time at the first sample, and a note if the two do not span the same time."""
    if abs(grid.start) > 0.002 and abs(grid.end - grid.start - sound.duration) < 0.001:
        # Both were extracted from a longer pair, and only a TextGrid can keep its times.
        note = f"{sound.path} is as long as its TextGrid, so it is taken to start at {grid.start:g} s as well."
        return grid.start, [note]
    if (delay := praat.mp3_delay(sound, grid.end)) is not None:
        return delay, []
    if grid.end > sound.duration + _WELL_PAST_SECONDS:
        mismatch = f"runs past the audio's end, to {grid.end:.2f} s"
    elif sound.duration - grid.end > max(_SPARE_SECONDS, _SPARE_SHARE * sound.duration):
        mismatch = f"is much shorter, and ends at {grid.end:.2f} s"
    else:
        return 0.0, []
    return 0.0, [
        f"{sound.path} ends at {sound.duration:.2f} s, but its TextGrid {mismatch}. Check that they belong together."
    ]


def _speech(grid: TextGrid, tokens: Sequence[Token]) -> dict[str, list[tuple[float, float]]]:
    """When each speaker speaks, in the order of their tiers: by their words or phones, or else by their tokens."""
    windows = defaultdict(list)
    for token in tokens:
        windows[token.prefix].append(token.window)
    found = tiers.usual(grid, (*tiers.WORD_TIERS, *tiers.PHONE_TIERS))
    spoken = {
        tiers.split(tier.name)[0]: [(each.start, each.end) for each in Alignment(tier, None).phones]
        for tier in grid.tiers
        if any(tier is other for other in found)
    }
    return spoken if len(spoken) > 1 and all(spoken.get(prefix) for prefix in windows) else dict(windows)
