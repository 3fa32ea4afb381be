"""Align one stretch of speech with its words. Times are seconds from the first sample."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vottool.aligning.espeak import pronounce
from vottool.aligning.nearest import nearest
from vottool.errors import UsageError

_RATE = 16_000
_DELAY = 0.0078  # a frame's window is 25.6 ms long, and the frame stands for its middle 10 ms


@dataclass(frozen=True)
class Phone:
    label: str  # IPA
    start: float
    end: float


@dataclass(frozen=True)
class Word:
    label: str
    start: float
    end: float
    phones: tuple[Phone, ...]


def align(samples: NDArray[Any], text: str, language: str) -> list[Word] | None:
    """The words of `text` as said in mono `samples` at 16 kHz, or None if they do not fit."""
    spellings = re.findall(r"\w+(?:['’-]\w+)*", re.sub(r"\[.*?\]", " ", text.lower()))
    words = [(word, phones) for word in spellings if (phones := pronounce(word, language))]
    if not words or not np.any(samples):
        return None
    first, last = _loud_stretch(samples) if len(words) <= 2 else (0, len(samples))
    decoder = _decoder(pauses=len(words) > 1)
    names = ["_".join(unit for phone in phones for unit in nearest(phone)) for _, phones in words]
    for name in names:
        if decoder.lookup_word(name) is None:
            decoder.add_word(name, name.replace("_", " "), False)
    sound = (samples[first:last] / np.abs(samples).max() * 20000).astype(np.int16).tobytes()
    try:
        decoder.set_align_text(" ".join(names))
        _decode(decoder, sound)
        decoder.set_alignment()
        _decode(decoder, sound)
    except RuntimeError:
        _decoder.cache_clear()
        return None
    found = [[(u.start, u.start + u.duration) for u in word] for word in decoder.get_alignment() if word.name in names]
    if len(found) != len(words):
        return None
    aligned, origin = [], first / _RATE + _DELAY
    for (word, phones), frames in zip(words, found, strict=True):
        timed = []
        for phone in phones:
            own, frames = frames[: len(nearest(phone))], frames[len(nearest(phone)) :]
            timed.append(Phone(phone, round(origin + own[0][0] / 100, 4), round(origin + own[-1][1] / 100, 4)))
        aligned.append(Word(word, timed[0].start, timed[-1].end, tuple(timed)))
    return aligned


def _loud_stretch(samples: NDArray[Any]) -> tuple[int, int]:
    frames = np.resize(samples, (len(samples) // 160 + 1, 160))
    level = np.convolve((np.abs(np.fft.rfft(frames)[:, 3:36]) ** 2).sum(axis=1), np.ones(3), "same")
    loud = np.flatnonzero(level >= level.max() * 10**-1.8)
    return max(0, int(loud[0]) - 12) * 160, (int(loud[-1]) + 12) * 160


def _decode(decoder: Any, sound: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(sound, full_utt=True)
    decoder.end_utt()


@cache
def _decoder(pauses: bool) -> Any:
    try:
        from pocketsphinx import Decoder  # type: ignore[import-untyped,import-not-found,unused-ignore]
    except ImportError:
        raise UsageError("aligning needs pocketsphinx, which has no build for this Python. Use Python 3.13.") from None
    beams = {"beam": 1e-120, "wbeam": 1e-120, "pbeam": 1e-120}
    return Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL", silprob=0.1 if pauses else 1e-30, **beams)
