"""Align samples that are in memory with their text."""

from __future__ import annotations

from vottool.aligning import lexicon
from vottool.aligning.fits import Fits
from vottool.aligning.placing import Placed, Word, place
from vottool.aligning.spectra import FRAMES_A_SECOND
from vottool.aligning.transcripts import Passage
from vottool.audio.clip import RATE, Array

_HOP = RATE // FRAMES_A_SECOND


def align(samples: Array, text: str, language: str) -> list[Word] | None:
    """The words of `text` that are said in mono `samples` at 16 kHz, or None if the text does not fit.

    Times are seconds from the first sample. Pauses are gaps between the words.
    """
    fits, placed = Fits(lambda first, last: samples[first * _HOP : last * _HOP], len(samples) // _HOP), Placed()
    place([Passage(text)], lexicon.load(language), fits, 0.0, placed)
    return placed.said[""] or None
