"""How likely each word of a lexicon is after the words before it."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from lexaccess.arrays import Floats
from lexaccess.corpus import Lexicon

START, END = -2, -1  # in place of a word's number
# This share of the probability goes by the lexicon's frequencies, so that a word the n-grams lack can still win.
FREQUENCY_SHARE = 0.05

History = tuple[int, ...]  # the latest word first


class Ngrams(Protocol):
    order: int

    def probability(self, words: Sequence[str]) -> float:
        """Of `words[0]` after `words[1]`, which came after `words[2]`, and so on. 0 for an unknown word."""

    def spelling(self, word: str) -> str:
        """A lower-case word as the n-grams write it."""


class LanguageModel:
    """Without n-grams, a word's probability is its frequency in the lexicon."""

    def __init__(self, lexicon: Lexicon, ngrams: Ngrams | None) -> None:
        self._ngrams = ngrams
        self._order = ngrams.order if ngrams else 1
        self._share = FREQUENCY_SHARE if ngrams else 1.0
        self.first_history: History = (START,)[: self._order - 1]
        self._frequencies = [*(self._share * np.exp(lexicon.log_probabilities)).tolist(), 0.0, self._share / 10]
        self._spellings = [*map(ngrams.spelling, [*lexicon.words, "<s>", "</s>"])] if ngrams else []

    def unigrams(self) -> Floats:
        """The log probability of each word, whatever comes before."""
        return np.array(self.log_probabilities(range(len(self._frequencies) - 2), ()))

    def log_probabilities(self, words: Sequence[int], history: History) -> list[float]:
        if self._ngrams is None:
            return [math.log(self._frequencies[word]) for word in words]
        before = [self._spellings[word] for word in history]
        probability, share = self._ngrams.probability, 1 - self._share
        return [
            math.log(share * probability([self._spellings[word], *before]) + self._frequencies[word]) for word in words
        ]

    def after(self, history: History, word: int) -> History:
        return (word, *history)[: self._order - 1]
