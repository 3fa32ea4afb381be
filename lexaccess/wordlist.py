"""A lexicon made ready for one model: its baseforms in the model's phone numbers."""

from functools import cached_property

import numpy as np

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Floats, Ints, expand
from lexaccess.corpus import Lexicon
from lexaccess.phonetics.inventory import Inventory

COMMONNESS_STEPS = 10 ** np.arange(-5, -1.9, 0.5)  # shares of running text; "and" is above the last


class WordList:
    def __init__(self, lexicon: Lexicon, inventory: Inventory, training_lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self.inventory = inventory
        self.baseforms = inventory.encode(lexicon.baseforms)
        # Whatever is learned about a particular word is filed under its number in the training lexicon, else -1.
        self.trained_as = training_lexicon.find(lexicon.words) if training_lexicon else np.full(len(self), -1)
        self._training_lexicon = training_lexicon
        self._starts = lexicon.starts
        self._words_with_more = {rank: np.flatnonzero(lexicon.sizes > rank) for rank in range(1, lexicon.sizes.max())}

    def __len__(self) -> int:
        return len(self.lexicon.words)

    @cached_property
    def shortfalls(self) -> Floats:
        """How far each word's log frequency lies below the median of the training lexicon: 0 or less."""
        if self._training_lexicon is None:
            return np.zeros(len(self))
        median = np.median(self._training_lexicon.log_probabilities)
        shortfalls: Floats = (self.lexicon.log_probabilities - median).clip(max=0)
        return shortfalls

    @cached_property
    def commonness(self) -> Ints:
        """How many of the steps each word reaches. Common words are reduced more."""
        shares = self.lexicon.shares
        return np.zeros(len(self), np.intp) if shares is None else np.digitize(shares, COMMONNESS_STEPS)

    def baseforms_of(self, words: Ints) -> tuple[Ints, Sequences]:
        """All baseforms of these words, and the place in `words` that each belongs to."""
        owners, members = expand(self._starts[words], self.lexicon.sizes[words])
        return owners, self.baseforms[members]

    def best_by_word(self, scores: Ints) -> Ints:
        """From [row, baseform] to [row, word]."""
        best = scores.take(self._starts, axis=1)
        for rank, words in self._words_with_more.items():
            best[:, words] = np.maximum(best[:, words], scores[:, self._starts[words] + rank])
        return best
