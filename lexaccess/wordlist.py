"""A lexicon made ready for one model: its baseforms in the model's phone numbers."""

from functools import cached_property

import numpy as np

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Floats, Ints, expand, first_members
from lexaccess.corpus import Lexicon
from lexaccess.phonetics.inventory import Inventory


class WordList:
    def __init__(self, lexicon: Lexicon, inventory: Inventory, training_lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self.inventory = inventory
        self.baseforms = inventory.encode(lexicon.baseforms)
        # Whatever is learned about a particular word is filed under its number in the training lexicon, else -1.
        self.trained_as = training_lexicon.find(lexicon.words) if training_lexicon else np.full(len(self), -1)
        self._training_lexicon = training_lexicon
        self._starts = first_members(lexicon.sizes)
        self._words_with_more = {rank: np.flatnonzero(lexicon.sizes > rank) for rank in range(1, lexicon.sizes.max())}

    def __len__(self) -> int:
        return len(self.lexicon.words)

    @cached_property
    def rarity(self) -> Floats:
        """For a word outside the training lexicon, how far its log frequency falls short of that lexicon's median."""
        if self._training_lexicon is None:
            return np.zeros(len(self))
        shortfall = self.lexicon.log_probabilities - np.median(self._training_lexicon.log_probabilities)
        return np.where(self.trained_as < 0, shortfall.clip(max=0), 0.0)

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
