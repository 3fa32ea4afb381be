"""Speech with the right output of the network for each frame, as some aligner places its phones."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vottool.aligning import typed
from vottool.aligning.placing import Word
from vottool.aligning.sounds import NO_SPEECH, parts
from vottool.aligning.spectra import FRAMES_A_SECOND, power_spectra
from vottool.audio.clip import RATE, Array

from ..neural.transcribed import Spoken

Align = Callable[[Array, str, str], list[Word] | None]
_SECONDS = (0.2, 15)


class Utterance(NamedTuple):
    spectra: Array
    targets: Array  # the right output for each frame
    words: list[range]  # of frames


def placed(spoken: Spoken, align: Align) -> list[Word] | None:
    """None unless each word is found once: speech that had no word would be taught as a pause."""
    samples = spoken.samples()
    if not _SECONDS[0] < len(samples) / RATE < _SECONDS[1] or not samples.any():
        return None
    words = align(samples / np.abs(samples).max(), spoken.text, spoken.language)
    return words if words and [word.label for word in words] == typed.words(spoken.text) else None


def utterance(spoken: Spoken, words: list[Word]) -> Utterance:
    """A phone's frames are shared evenly among its parts."""
    spectra = power_spectra(spoken.samples())

    def frames(start: float, end: float) -> range:
        return range(round(start * FRAMES_A_SECOND), min(round(end * FRAMES_A_SECOND), len(spectra)))

    targets = np.full(len(spectra), NO_SPEECH)
    for phone in itertools.chain.from_iterable(word.phones for word in words):
        own, span = np.array(parts(phone.label)), frames(phone.start, phone.end)
        targets[span.start : span.stop] = own[((np.arange(len(span)) + 0.5) * len(own) / max(1, len(span))).astype(int)]
    return Utterance(spectra, targets, [frames(word.start, word.end) for word in words])
