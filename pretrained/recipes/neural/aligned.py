"""Transcribed speech with its phones, as the product's aligner places them."""

from __future__ import annotations

import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vottool.aligning.utterance import align
from vottool.audio.clip import RATE, Array

from .transcribed import Spoken

_SECONDS = (0.2, 15)


class Phone(NamedTuple):
    label: str  # IPA
    start: float  # milliseconds
    end: float
    begins_word: bool = False


class Aligned(NamedTuple):
    samples: Array  # float16, with a peak of 1
    language: str
    speaker: str
    phones: list[Phone]


def cached(cache: Path, corpus: Iterable[Spoken]) -> list[Aligned]:
    """Aligning takes minutes, so it is done once. What cannot be aligned is left out, and counted."""
    if not cache.exists():
        found = [_aligned(spoken) for spoken in corpus]
        kept = [each for each in found if each]
        minutes = sum(len(each.samples) for each in kept) / RATE / 60
        print(f"{cache.stem}: aligned {len(kept)} of {len(found)} recordings, {minutes:.0f} minutes", flush=True)
        cache.with_suffix(".part").write_bytes(pickle.dumps(kept))
        cache.with_suffix(".part").replace(cache)
    utterances: list[Aligned] = pickle.loads(cache.read_bytes())
    return utterances


def _aligned(spoken: Spoken) -> Aligned | None:
    samples = spoken.samples()
    if not _SECONDS[0] < len(samples) / RATE < _SECONDS[1] or not samples.any():
        return None
    samples = samples - samples.mean()
    samples /= np.abs(samples).max()
    phones = [
        Phone(phone.label, 1000 * phone.start, 1000 * phone.end, index == 0)
        for word in align(samples, spoken.text, spoken.language) or []
        for index, phone in enumerate(word.phones)
    ]
    return Aligned(samples.astype(np.float16), spoken.language, spoken.speaker, phones) if phones else None
