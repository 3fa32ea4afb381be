"""Make the marks line up in Praat.

Praat cannot open WebM, M4A or a stream with no length, opens Ogg only whole, and decodes MP3 tens of milliseconds
away from other programs. Such a recording gets a lossless copy beside its TextGrid.
"""

from __future__ import annotations

import os
import warnings
from pathlib import Path

import numpy as np
import soundfile

from vottool.audio.sound import Sound
from vottool.errors import VotError
from vottool.files import atomic, copies, textgrid

_BLOCK_MS = 10_000
_LARGEST_WAV_BYTES = 2**31 - 2**12
_SAME_SECONDS = 5e-5
_LONGEST_DELAY_SECONDS = 0.25


def keep_copy(audio: Path, grid: Path) -> Path:
    """The file to open in Praat with the TextGrid at `grid`: `audio` itself, or a copy beside `grid`, made if need be.

    The copy has the TextGrid's name, and no more readers than the original. It replaces only an outdated copy of ours.
    """
    if (existing := copy_or_original(audio, grid)) != audio:
        return existing
    with Sound(audio) as sound:
        if sound.suits_praat or (sound.format == "mp3" and mp3_delay(sound, textgrid.read(grid).end) is not None):
            return audio
        too_long = sound.duration * sound.rate * sound.channels * sound.bits / 8 > _LARGEST_WAV_BYTES
        names = [name for name in _names(audio, grid) if not (too_long and name.suffix == ".wav")]
        usable = [name for name in names if copies.origin(name)] or [n for n in names if not os.path.lexists(n)]
        if not usable:
            raise VotError(
                f"Praat needs a lossless copy of {audio} beside {grid}, and no name is free for it. "
                "Rename the other recordings of that name, or use --out-dir."
            )
        _write_copy(sound, usable[0])
        return usable[0]


def copy_or_original(audio: Path, grid: Path) -> Path:
    """The recording's up-to-date copy beside the TextGrid at `grid`, or else `audio`. Nothing is written."""
    return next((name for name in _names(audio, grid) if copies.is_copy_of(name, audio)), audio)


def mp3_delay(sound: Sound, grid_end: float) -> float | None:
    """If a TextGrid was made in Praat from this MP3, the seconds by which Praat's sound is later than ours.

    Such a TextGrid is known by its end, in seconds: Praat's decoder gives an MP3 another length too.
    """
    if sound.format != "mp3" or not _SAME_SECONDS < abs(grid_end - sound.duration) < _LONGEST_DELAY_SECONDS:
        return None
    import parselmouth
    from scipy.signal import correlate

    with warnings.catch_warnings(action="ignore", category=parselmouth.PraatWarning):
        try:
            long_sound = parselmouth.praat.call("Open long sound file", str(sound.path))
            if abs(parselmouth.praat.call(long_sound, "Get total duration") - grid_end) > _SAME_SECONDS:
                return None
            for first in range(0, sound.frames, _BLOCK_MS):
                ours = np.nan_to_num(sound.read(first, first + _BLOCK_MS))
                if ours.any():
                    span, loudest = (first / 1000, min(grid_end, (first + _BLOCK_MS) / 1000)), ours.std(0).argmax()
                    theirs = parselmouth.praat.call(long_sound, "Extract part", *span, True).values[loudest]
                    return float(correlate(theirs, ours[:, loudest]).argmax() - len(ours) + 1) / sound.rate
        except parselmouth.PraatError:  # then the TextGrid was not made there
            return None
    return None


def _names(audio: Path, grid: Path) -> list[Path]:
    """A copy never has its original's suffix, so the two can lie in one folder."""
    return [grid.with_suffix(suffix) for suffix in copies.SUFFIXES if suffix != audio.suffix.lower()]


def _write_copy(sound: Sound, path: Path) -> None:
    with atomic.replacing(path, expected=None if path.exists() else b"", like=sound.path) as stream:
        try:
            kind = {"format": path.suffix[1:], "subtype": f"PCM_{sound.bits}"}
            with soundfile.SoundFile(stream.name, "w", sound.rate, sound.channels, **kind) as copy:
                copy.comment = copies.Origin.of(sound.path).tag
                for first in range(0, sound.frames + 1, _BLOCK_MS):
                    samples = np.nan_to_num(sound.read(first, first + _BLOCK_MS)).astype(np.float64)
                    copy.write(np.clip(samples * 2**31, -(2**31), 2**31 - 1).astype(np.int32))
        except (soundfile.LibsndfileError, UnicodeError) as error:
            raise OSError(str(getattr(error, "error_string", error)).rstrip(".")) from error
        copies.seal(stream)
