"""Everything that the features of one model draw on, learned from one set of tokens."""

from dataclasses import dataclass

import numpy as np

from lexaccess.align.sequences import Pairs, Sequences
from lexaccess.arrays import Floats, Ints, best_members
from lexaccess.knowledge.articulation import ArticulatoryModel
from lexaccess.knowledge.edits import EditTable
from lexaccess.knowledge.network import Network
from lexaccess.knowledge.transducer import fit_transducer
from lexaccess.knowledge.usage import NgramSpread, Variants, expected_counts, withheld
from lexaccess.phonetics.inventory import Inventory
from lexaccess.settings import Settings
from lexaccess.wordlist import WordList

PRIOR_TOKENS = 2  # added to what was heard and to what was expected, so that one token proves little


@dataclass(frozen=True)
class Knowledge:
    """A part that no chosen feature family needs is None."""

    edits: EditTable
    articulation: ArticulatoryModel
    word_counts: Ints  # tokens of each word of the training lexicon
    transducer: Network | None = None
    variants: Variants | None = None
    ngram_spread: NgramSpread | None = None
    carries_over: bool = True  # whether `rarity` allows for unheard words; not in models of format 1

    @classmethod
    def fit(cls, words: Ints, surfaces: Sequences, wordlist: WordList, settings: Settings) -> "Knowledge":
        """Token k is word `words[k]` said as `surfaces[k]`."""
        families, inventory = settings.families, wordlist.inventory
        pairs = _closest_baseforms(words, surfaces, wordlist, inventory)
        edits = EditTable.fit(pairs, inventory)
        commonness = wordlist.commonness[words]
        return cls(
            edits,
            ArticulatoryModel.fit(pairs, inventory),
            np.bincount(words, minlength=len(wordlist)),
            fit_transducer(pairs, commonness, edits.align(pairs), inventory) if "context" in families else None,
            Variants.fit(words, surfaces) if "variants" in families else None,
            NgramSpread.fit(words, surfaces, settings.ngram, inventory.size) if "tfidf" in families else None,
        )

    def times_heard(self, words: Ints) -> Ints:
        """Training tokens of each word of the training lexicon, and 0 for -1, a word outside it."""
        return np.append(self.word_counts, 0)[words]

    def surplus(self, wordlist: WordList, words: Ints, *, uses_frequency: bool) -> Floats:
        """The log of how much more often these words were heard than their frequency implies.

        It is 0 for a word that the tokens say nothing about: one that they leave out, or from another lexicon.
        """
        all_heard = self.times_heard(wordlist.trained_as)
        heard, expected = all_heard[words], expected_counts(all_heard, wordlist.lexicon)[words] * uses_frequency
        untold = (wordlist.trained_as[words] < 0) | withheld(heard, expected)
        return np.where(untold, 0, np.log((heard + PRIOR_TOKENS) / (expected + PRIOR_TOKENS)))

    def rarity(self, wordlist: WordList, words: Ints) -> Floats:
        """The shortfall in frequency of words that are new to the model.

        An unheard word of the training lexicon counts as new in the measure that the lexicon has been replaced.
        """
        trained_as = wordlist.trained_as[words]
        replaced = np.mean(wordlist.trained_as < 0) * self.carries_over
        newness = np.where(trained_as < 0, 1, replaced * (self.times_heard(trained_as) == 0))
        rarity: Floats = newness * wordlist.shortfalls[words]
        return rarity


def _closest_baseforms(words: Ints, surfaces: Sequences, wordlist: WordList, inventory: Inventory) -> Pairs:
    tokens, baseforms = wordlist.baseforms_of(words)
    pairs = Pairs(baseforms, surfaces[tokens])
    return pairs[best_members(EditTable.untrained(inventory).log_probabilities(pairs), wordlist.lexicon.sizes[words])]
