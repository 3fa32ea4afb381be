"""The slides' four families on phones: dictionary, length, TF-IDF and phonetic alignment."""

from functools import cache

import numpy as np

from lexaccess.align.pairwise import align
from lexaccess.arrays import Ints
from lexaccess.candidates import Candidates
from lexaccess.features.family import Entries, Family, Spelling, named
from lexaccess.knowledge.usage import ngrams
from lexaccess.phonetics import ipa
from lexaccess.phonetics.inventory import Inventory

LENGTH_BINS = ("< -3", "-3", "-2", "-1", "0", "+1", "+2", "+3", "> +3")


def dictionary(candidates: Candidates) -> Entries:
    """1 if the surface form is one of the word's baseforms."""
    matches = np.unique(candidates.owners[candidates.pairs.identical()])
    return Entries(matches, np.zeros_like(matches), np.ones(len(matches)))


def length(candidates: Candidates) -> Entries:
    """For each word: 1 for each difference in length between the surface form and one of the baseforms."""
    pairs, middle = candidates.pairs, len(LENGTH_BINS) // 2
    bins = middle + (pairs.surfaces.lengths - pairs.baseforms.lengths).clip(-middle, middle)
    owners, bins = np.divmod(np.unique(candidates.owners * len(LENGTH_BINS) + bins), len(LENGTH_BINS))
    return _for_each_word(candidates, Entries(owners, bins, np.ones(len(bins))), len(LENGTH_BINS))


def tfidf(candidates: Candidates) -> Entries:
    """For each word: TF × IDF of each phone n-gram of the surface form."""
    knowledge, order, size = candidates.knowledge, candidates.settings.ngram, candidates.wordlist.inventory.size
    assert knowledge.ngram_spread is not None
    owners, units = ngrams(candidates.surfaces, order, size)
    idf = knowledge.ngram_spread.idf(units, len(knowledge.word_counts))
    entries = Entries(owners, units, idf / (candidates.surfaces.lengths[owners] - order + 1))
    return _for_each_word(candidates, entries, size**order)


def alignment(candidates: Candidates) -> Entries:
    """p → q: the share of the baseforms' p that surface as q. Insertions are a share of the surface phones."""
    inventory = candidates.wordlist.inventory
    steps = align(candidates.pairs, similarities(inventory))
    owners = candidates.owners[steps.pair]
    same_source = owners * inventory.size + steps.source
    surface_phones = candidates.surfaces.lengths * candidates.sizes
    totals = np.where(steps.source > 0, np.bincount(same_source)[same_source], surface_phones[owners])
    return Entries(owners, steps.source * inventory.size + steps.target, 1 / totals)


@cache
def similarities(inventory: Inventory) -> Ints:
    """How many of consonant place, consonant manner, vowel place and vowel manner agree; 1 against a gap."""
    tuples = np.array([_four_tuple(phone) for phone in inventory.phones])
    return np.pad((tuples[:, None] == tuples).sum(axis=2), (1, 0), constant_values=1)


def _four_tuple(symbol: str) -> tuple[str, ...]:
    match ipa.describe(symbol).sound:
        case ipa.Consonant(place, manner, _):
            return place, manner, "", ""
        case ipa.Vowel(height, backness, _):
            return "", "", str(backness), str(height // 2)


def _for_each_word(candidates: Candidates, entries: Entries, width: int) -> Entries:
    """Give each word of the training lexicon its own copy of `width` features."""
    words = candidates.trained_as[entries.candidates]
    known = words >= 0
    return Entries(entries.candidates[known], (words * width + entries.features)[known], entries.values[known])


def _name_ngram(feature: int, spelling: Spelling) -> str:
    shape = (len(spelling.phones),) * spelling.ngram
    phones = np.unravel_index(feature % np.prod(shape), shape)
    return f"{' '.join(spelling.phones[phone] for phone in phones)} in this word"


def _name_step(feature: int, spelling: Spelling) -> str:
    return " → ".join(spelling.phones[phone] for phone in divmod(feature, len(spelling.phones)))


FAMILIES = {
    "dictionary": Family(dictionary, named("exactly a baseform")),
    "length": Family(length, lambda feature, _: f"difference {LENGTH_BINS[feature % len(LENGTH_BINS)]} for this word"),
    "tfidf": Family(tfidf, _name_ngram),
    "alignment": Family(alignment, _name_step),
}
