"""Everything that the features of one model draw on, learned from one set of tokens."""

from dataclasses import dataclass

import numpy as np

from lexaccess.align.sequences import Pairs, Sequences
from lexaccess.arrays import Ints, best_members
from lexaccess.knowledge.articulation import ArticulatoryModel
from lexaccess.knowledge.edits import EditTable
from lexaccess.knowledge.network import Network
from lexaccess.knowledge.transducer import fit_transducer
from lexaccess.knowledge.usage import NgramSpread, Variants
from lexaccess.phonetics.inventory import Inventory
from lexaccess.settings import Settings
from lexaccess.wordlist import WordList


@dataclass(frozen=True)
class Knowledge:
    """A part that no chosen feature family needs is None."""

    edits: EditTable
    articulation: ArticulatoryModel
    word_counts: Ints  # tokens of each word of the training lexicon
    transducer: Network | None = None
    variants: Variants | None = None
    ngram_spread: NgramSpread | None = None

    @classmethod
    def fit(cls, words: Ints, surfaces: Sequences, wordlist: WordList, settings: Settings) -> "Knowledge":
        """Token k is word `words[k]` said as `surfaces[k]`."""
        families, inventory = settings.families, wordlist.inventory
        pairs = _closest_baseforms(words, surfaces, wordlist, inventory)
        edits = EditTable.fit(pairs, inventory)
        return cls(
            edits,
            ArticulatoryModel.fit(pairs, inventory),
            np.bincount(words, minlength=len(wordlist)),
            fit_transducer(pairs, edits.align(pairs), inventory) if "context" in families else None,
            Variants.fit(words, surfaces) if "variants" in families else None,
            NgramSpread.fit(words, surfaces, settings.ngram, inventory.size) if "tfidf" in families else None,
        )

    def times_heard(self, words: Ints) -> Ints:
        """Training tokens of each word of the training lexicon, and 0 for -1, a word outside it."""
        return np.append(self.word_counts, 0)[words]


def _closest_baseforms(words: Ints, surfaces: Sequences, wordlist: WordList, inventory: Inventory) -> Pairs:
    tokens, baseforms = wordlist.baseforms_of(words)
    pairs = Pairs(baseforms, surfaces[tokens])
    return pairs[best_members(EditTable.untrained(inventory).log_probabilities(pairs), wordlist.lexicon.sizes[words])]
