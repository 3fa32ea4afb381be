"""The families beyond the slides: probabilities of the surface form, and of the word."""

import numpy as np

from lexaccess.align.sequences import Pairs
from lexaccess.arrays import Floats, sums
from lexaccess.candidates import Candidates
from lexaccess.features.family import Entries, Family, named

BASEFORM_TOKENS = 2  # beside a word's heard variants, its baseforms count as this many tokens
TYPICAL_LOG_FREQUENCY = -8
MODEL_TOKENS = 20  # beside a word's heard variants, the model of all words counts as this many tokens
LOG_FREQUENCY, RARITY = 0, 1  # their numbers in the frequency family
# Only models of format 1 weigh these. They favour the words that were heard, and gain nothing beside the others.
RETIRED = (("counts", 0), ("counts", 1), ("counts", 2), ("variants", 0), ("variants", 1))


def edit(candidates: Candidates) -> Entries:
    return Entries.dense(candidates.edit_log_probabilities)


def context(candidates: Candidates) -> Entries:
    return Entries.dense(candidates.log_probabilities)


def frequency(candidates: Candidates) -> Entries:
    return Entries.dense(
        _log_frequencies(candidates), candidates.knowledge.rarity(candidates.wordlist, candidates.words)
    )


def counts(candidates: Candidates) -> Entries:
    """How often the word was among the training tokens. The last value sets that against its frequency."""
    knowledge, uses_frequency = candidates.knowledge, "frequency" in candidates.settings.families
    tokens = knowledge.times_heard(candidates.trained_as)
    heard = tokens.clip(max=1).astype(float)
    surplus = knowledge.surplus(candidates.wordlist, candidates.words, uses_frequency=uses_frequency)
    return Entries.dense(np.log1p(tokens), heard, heard * _log_frequencies(candidates) * uses_frequency, surplus)


def variants(candidates: Candidates) -> Entries:
    """Whether the word was heard in this very form, and the edit score from all the forms it was heard in.

    The last value is how far the tokens raise or lower the log probability that the model alone gives this form.
    """
    knowledge = candidates.knowledge
    assert knowledge.variants is not None
    owners, heard = knowledge.variants.of(candidates.trained_as)
    pairs = Pairs(knowledge.variants.surfaces[heard], candidates.surfaces[owners])
    times = knowledge.variants.counts[heard]
    same = sums(owners, times * pairs.identical(), len(candidates))
    from_variants = sums(owners, times * np.exp(knowledge.edits.log_probabilities(pairs)), len(candidates))
    from_baseforms = candidates.edit_log_probabilities + np.log(BASEFORM_TOKENS)
    summed = np.logaddexp(np.log(from_variants + np.finfo(float).tiny), from_baseforms)
    tokens = knowledge.times_heard(candidates.trained_as)
    likeness = summed - np.log(tokens + BASEFORM_TOKENS)
    surprise = np.log1p(same * np.exp(-candidates.log_probabilities.clip(min=-50)) / MODEL_TOKENS)
    surprise -= np.log1p(tokens / MODEL_TOKENS)
    return Entries.dense(np.log1p(same), (same > 0).astype(float), likeness, surprise)


def _log_frequencies(candidates: Candidates) -> Floats:
    return candidates.wordlist.lexicon.log_probabilities[candidates.words] - TYPICAL_LOG_FREQUENCY


FAMILIES = {
    "edit": Family(edit, named("log probability")),
    "context": Family(context, named("log probability")),
    "frequency": Family(frequency, named("log frequency", "rarity of a new word")),
    "counts": Family(
        counts,
        named(
            "log training tokens", "heard in training", "log frequency of a heard word", "heard beyond its frequency"
        ),
    ),
    "variants": Family(
        variants,
        named("log times heard so", "heard so in training", "likeness to heard forms", "heard so beyond expectation"),
    ),
}
