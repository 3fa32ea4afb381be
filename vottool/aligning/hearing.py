"""Hear each speaker's words on their own channel of a recording."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

from vottool.aligning.fits import Fits
from vottool.aligning.lexicon import Lexicon
from vottool.aligning.placing import Placed, place
from vottool.aligning.spectra import FRAMES_A_SECOND
from vottool.aligning.transcripts import Passage
from vottool.audio import channels
from vottool.audio.clip import Array
from vottool.audio.sound import Sound
from vottool.files.textgrid import TextGrid
from vottool.tokens.timeline import Timeline

_MS_A_FRAME = 1000 // FRAMES_A_SECOND
_ALL_CHANNELS = 0


def hear(sound: Sound, grid: TextGrid, tracks: Sequence[Sequence[Passage]], lexicon: Lexicon) -> Placed:
    """Place all the tracks' words, on the grid's time line and before its end."""
    offset, placed = Timeline.of(sound, grid).offset, Placed()
    frames = max(0, min(sound.frames // _MS_A_FRAME, math.floor((grid.end - offset) * FRAMES_A_SECOND)))
    for track, channel in zip(tracks, _channels(sound, tracks, offset), strict=True):
        place(track, lexicon, Fits(functools.partial(_read, sound, channel), frames), offset, placed)
    return placed


def _channels(sound: Sound, tracks: Sequence[Sequence[Passage]], offset: float) -> list[int | None]:
    """Each track's channel, from 1, or None for whichever is loudest at the time."""
    if sound.channel or sound.channels == 1:
        return [sound.channel or 1] * len(tracks)
    if len(tracks) == 1:  # which speaker of an untimed dialogue is on which channel is not known yet
        return [_ALL_CHANNELS if len({passage.speaker for passage in tracks[0]}) > 1 else None]

    def millisecond(seconds: float) -> int:
        return round(min(max(0, 1000 * (seconds - offset)), sound.frames))

    speech = {
        str(number): [
            span for passage in track if (span := range(millisecond(passage.start), millisecond(passage.end)))
        ]
        for number, track in enumerate(tracks)
    }
    microphones = channels.microphones(sound, {number: spans for number, spans in speech.items() if spans})
    return [microphones[number].channel if number in microphones else None for number in speech]


def _read(sound: Sound, channel: int | None, first: int, last: int) -> Array:
    span = range(first * _MS_A_FRAME, last * _MS_A_FRAME)
    if channel is None:
        channel = channels.loudest(channels.levels(sound, span))
    samples = sound.read(span.start, span.stop)
    return sound.resampled(samples.mean(axis=1) if channel == _ALL_CHANNELS else samples[:, channel - 1])
