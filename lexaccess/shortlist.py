"""The first pass: a cheap score for every word, of which the best go on to the full model."""

from collections.abc import Iterator

import numpy as np

from lexaccess.align.pairwise import Scanner
from lexaccess.align.sequences import Sequences, batches
from lexaccess.arrays import Bools, Floats, Ints
from lexaccess.knowledge.edits import POINTS_PER_NAT, EditTable
from lexaccess.knowledge.summary import Knowledge
from lexaccess.settings import WORD_FAMILIES
from lexaccess.wordlist import WordList

SCORES_AT_ONCE = 2**24
SAMPLE_STEP = 32
FREQUENCY_TOKENS = 2000  # the lexicon's frequencies weigh as much as this many training tokens
PRIOR_WEIGHT = 0.7  # of a word's log probability against the edit score


class Shortlister:
    def __init__(self, wordlist: WordList, edits: EditTable, log_priors: Floats) -> None:
        self._wordlist = wordlist
        self._scanner = Scanner(wordlist.baseforms, edits.points)
        self._priors = (PRIOR_WEIGHT * POINTS_PER_NAT * log_priors).astype(np.float32)

    @classmethod
    def for_families(
        cls, families: tuple[str, ...], wordlist: WordList, knowledge: Knowledge, barred: Bools | None = None
    ) -> "Shortlister":
        """Draw only on the kinds of knowledge that the chosen families have, so that feature sets compare fairly."""
        expected = np.full(len(wordlist), FREQUENCY_TOKENS / len(wordlist))
        if "frequency" in families:
            expected = FREQUENCY_TOKENS * np.exp(wordlist.lexicon.log_probabilities)
        if any(family in WORD_FAMILIES for family in families):
            expected += knowledge.times_heard(wordlist.trained_as)
        edits = knowledge.edits if "edit" in families else EditTable.untrained(wordlist.inventory)
        return cls(wordlist, edits, np.log(expected) if barred is None else np.where(barred, -np.inf, np.log(expected)))

    def __call__(self, surfaces: Sequences, size: int) -> Ints:
        """[surface, place]: the best `size` words, in the lexicon's order."""
        size = min(size, len(self._wordlist))
        shortlists = [
            _best(row + self._priors, size)
            for _, scores in word_scores(self._scanner, surfaces, self._wordlist)
            for row in scores
        ]
        return np.array(shortlists)


def _best(scores: Floats, size: int) -> Ints:
    """The places of the `size` best scores, in order. The best of a sample rule out most of a large lexicon."""
    sample = scores[::SAMPLE_STEP]
    floor = np.partition(sample, -size)[-size] if len(sample) > SAMPLE_STEP * size else -np.inf
    hopeful = np.flatnonzero(scores >= floor)
    return np.sort(hopeful[np.argpartition(-scores[hopeful], size - 1)[:size]])


def word_scores(scanner: Scanner, surfaces: Sequences, wordlist: WordList) -> Iterator[tuple[Ints, Ints]]:
    """Yield (rows, scores[row, word]) for batches of the surface forms: the score of each word's best baseform."""
    for rows in batches(np.arange(len(surfaces)), SCORES_AT_ONCE // len(wordlist.baseforms)):
        yield rows, wordlist.best_by_word(scanner(surfaces[rows]))
