"""Later labels, from our own network. The product would leave out words that it doubts, which have most to teach."""

from __future__ import annotations

import itertools

from vottool.aligning import lexicon, typed
from vottool.aligning.fits import OTHER, Fits
from vottool.aligning.placing import Phone, Word
from vottool.aligning.search import Expected, Search
from vottool.aligning.spectra import FRAMES_A_SECOND
from vottool.audio.clip import RATE, Array

_HOP = RATE // FRAMES_A_SECOND
_BONUS, _OTHER_FIT = 200.0, -6.0  # so that no word is skipped, and all the speech is taken for the words
_LEAST_FIT = -1.2  # a frame's, on average: below it the text is likely another recording's


def align(samples: Array, text: str, language: str) -> list[Word] | None:
    fits = Fits(lambda first, last: samples[first * _HOP : last * _HOP], len(samples) // _HOP)
    labels, known, frames = typed.words(text), lexicon.load(language), range(fits.frames)
    words = [Expected(known.pronunciations(*pair), frames, _BONUS) for pair in itertools.pairwise([*labels, ""])]
    scores = fits.between(frames)
    scores[:, OTHER] = _OTHER_FIT
    heard = Search(words, range(len(words))).best(scores, 0, start=0, to_the_end=True)
    if sum(word.fit for word in heard) <= _LEAST_FIT * sum(len(word.frames) for word in heard):
        return None
    found = []
    for word in heard:
        edges = [edge / FRAMES_A_SECOND for edge in word.edges]
        found.append(Word(labels[word.word], edges[0], edges[-1], tuple(map(Phone, word.phones, edges, edges[1:]))))
    return found
