"""The families beyond the slides: probabilities of the surface form, and of the word."""

import numpy as np

from lexaccess.align.sequences import Pairs
from lexaccess.arrays import Floats, sums
from lexaccess.candidates import Candidates
from lexaccess.features.family import Entries, Family, named
from lexaccess.knowledge import transducer

BASEFORM_TOKENS = 2  # beside a word's heard variants, its baseforms count as this many tokens
TYPICAL_LOG_FREQUENCY = -8
RARITY = 1  # its number in the frequency family


def edit(candidates: Candidates) -> Entries:
    return Entries.dense(candidates.edit_log_probabilities)


def context(candidates: Candidates) -> Entries:
    network = candidates.knowledge.transducer
    assert network is not None
    return Entries.dense(candidates.mixture(transducer.log_probabilities(network, candidates.pairs)))


def frequency(candidates: Candidates) -> Entries:
    return Entries.dense(_log_frequencies(candidates), candidates.wordlist.rarity[candidates.words])


def counts(candidates: Candidates) -> Entries:
    """How often the word was among the training tokens. Frequency gets a weight of its own for words that were."""
    tokens = candidates.knowledge.times_heard(candidates.trained_as)
    heard = (tokens > 0).astype(float)
    uses_frequency = "frequency" in candidates.settings.families
    return Entries.dense(np.log1p(tokens), heard, heard * _log_frequencies(candidates) * uses_frequency)


def variants(candidates: Candidates) -> Entries:
    """Whether the word was heard in this very form, and the edit score from all the forms it was heard in."""
    knowledge = candidates.knowledge
    assert knowledge.variants is not None
    owners, heard = knowledge.variants.of(candidates.trained_as)
    pairs = Pairs(knowledge.variants.surfaces[heard], candidates.surfaces[owners])
    times = knowledge.variants.counts[heard]
    same = sums(owners, times * pairs.identical(), len(candidates))
    from_variants = sums(owners, times * np.exp(knowledge.edits.log_probabilities(pairs)), len(candidates))
    from_baseforms = candidates.edit_log_probabilities + np.log(BASEFORM_TOKENS)
    summed = np.logaddexp(np.log(from_variants + np.finfo(float).tiny), from_baseforms)
    likeness = summed - np.log(knowledge.times_heard(candidates.trained_as) + BASEFORM_TOKENS)
    return Entries.dense(np.log1p(same), (same > 0).astype(float), likeness)


def _log_frequencies(candidates: Candidates) -> Floats:
    return candidates.wordlist.lexicon.log_probabilities[candidates.words] - TYPICAL_LOG_FREQUENCY


FAMILIES = {
    "edit": Family(edit, named("log probability")),
    "context": Family(context, named("log probability")),
    "frequency": Family(frequency, named("log frequency", "rarity of a new word")),
    "counts": Family(counts, named("log training tokens", "heard in training", "log frequency of a heard word")),
    "variants": Family(variants, named("log times heard so", "heard so in training", "likeness to heard forms")),
}
