"""What the training tokens say about particular words: how often each was said, and how."""

from dataclasses import dataclass

import numpy as np

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Bools, Floats, Ints, expand, look_up
from lexaccess.corpus import Lexicon

WITHHELD_ABOVE = 20  # expected tokens


def expected_counts(heard: Ints, lexicon: Lexicon) -> Floats:
    """The tokens that each word's frequency implies, at the rate of the words that were heard."""
    if lexicon.frequencies is None or not heard.any():
        return np.zeros(len(heard))
    shares = np.exp(lexicon.log_probabilities)
    expected: Floats = shares * heard.sum() / shares[heard > 0].sum()
    return expected


def withheld(heard: Ints, expected: Floats) -> Bools:
    """The words that are too common to be missing by chance. Many sets of tokens leave out "the" and "you"."""
    missing: Bools = (heard == 0) & (expected > WITHHELD_ABOVE)
    return missing


@dataclass(frozen=True)
class Variants:
    """Each distinct (word, surface form) with its count, in order of word."""

    words: Ints
    phones: Ints
    counts: Ints

    @classmethod
    def fit(cls, words: Ints, surfaces: Sequences) -> "Variants":
        rows, counts = np.unique(np.column_stack([words, surfaces.phones]), axis=0, return_counts=True)
        return cls(rows[:, 0], rows[:, 1:].astype(np.int16), counts)

    @property
    def surfaces(self) -> Sequences:
        return Sequences(self.phones, np.count_nonzero(self.phones, axis=1))

    def of(self, words: Ints) -> tuple[Ints, Ints]:
        """All variants of these words, as (place in `words`, variant)."""
        starts = np.searchsorted(self.words, words)
        return expand(starts, np.searchsorted(self.words, words, side="right") - starts)


@dataclass(frozen=True)
class NgramSpread:
    """How many different words each phone n-gram was heard in."""

    ngrams: Ints
    word_counts: Floats

    @classmethod
    def fit(cls, words: Ints, surfaces: Sequences, order: int, phone_count: int) -> "NgramSpread":
        rows, units = ngrams(surfaces, order, phone_count)
        heard, word_counts = np.unique(np.unique([units, words[rows]], axis=1)[0], return_counts=True)
        return cls(heard, word_counts.astype(float))

    def idf(self, units: Ints, vocabulary_size: int) -> Floats:
        """An n-gram that was never heard counts as heard in one word."""
        word_counts: Floats = look_up(self.ngrams, self.word_counts, units).clip(min=1)
        return np.log(vocabulary_size / word_counts)


def ngrams(surfaces: Sequences, order: int, phone_count: int) -> tuple[Ints, Ints]:
    """Every n-gram as (sequence, number), in order of sequence."""
    rows, starts = expand(np.zeros_like(surfaces.lengths), (surfaces.lengths - order + 1).clip(min=0))
    phones = tuple(surfaces.phones[rows, starts + offset] for offset in range(order))
    return rows, np.ravel_multi_index(phones, (phone_count,) * order)
