"""The slides' three baselines: lexicon lookup, Levenshtein distance, and the articulatory model alone."""

from collections.abc import Sequence

import numpy as np

from lexaccess.align.pairwise import Scanner
from lexaccess.arrays import Floats, Ints
from lexaccess.corpus import Lexicon
from lexaccess.model import Model
from lexaccess.phonetics.inventory import Inventory
from lexaccess.phonetics.notation import Pronunciation
from lexaccess.scoring import NOT_FOUND, places, standing
from lexaccess.settings import UNTRAINED_SHORTLIST
from lexaccess.shortlist import Shortlister, word_scores
from lexaccess.wordlist import WordList

BASELINES = ("lookup", "levenshtein", "articulatory")


def baseline_standings(model: Model, pronunciations: Sequence[Pronunciation], answers: Ints) -> dict[str, Floats]:
    """Where each baseline puts the right words, given by their numbers in the model's lexicon."""
    lookup, levenshtein = _lookup_and_levenshtein(model.lexicon, pronunciations, answers)
    return dict(zip(BASELINES, (lookup, levenshtein, _articulatory(model, pronunciations, answers)), strict=True))


def _lookup_and_levenshtein(
    lexicon: Lexicon, pronunciations: Sequence[Pronunciation], answers: Ints
) -> tuple[Floats, Floats]:
    """Both compare every word, and phones as they are written: no rare phone is pooled with another."""
    inventory = Inventory(tuple(sorted(set().union(*lexicon.baseforms, *pronunciations))))
    wordlist = WordList(lexicon, inventory, None)
    scanner = Scanner(wordlist.baseforms, np.eye(inventory.size, dtype=np.int16) - 1)
    lookup, levenshtein = [], []
    for rows, scores in word_scores(scanner, inventory.encode(pronunciations), wordlist):
        levenshtein.append(standing(scores, answers[rows]))
        exact = scores[np.arange(len(rows)), answers[rows]] == 0
        lookup.append(np.where(exact[:, None], levenshtein[-1], NOT_FOUND))
    return np.concatenate(lookup), np.concatenate(levenshtein)


def _articulatory(model: Model, pronunciations: Sequence[Pronunciation], answers: Ints) -> Floats:
    surfaces, inverse = model.inventory.encode(pronunciations).distinct()
    shortlists = Shortlister.for_families((), model.wordlist, model.knowledge)(surfaces, UNTRAINED_SHORTLIST)
    scores = np.concatenate([batch.articulation.totals for batch in model.candidates(surfaces, shortlists)])
    return standing(scores.reshape(shortlists.shape)[inverse], places(shortlists[inverse], answers))
