"""Training a model.

The weights are learned on features computed out of fold: each token's features come from knowledge that was learned
without its fold. Otherwise the learner would trust, say, the list of heard variants as if it were complete.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np
from scipy.sparse import csr_array, vstack

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Floats, Ints
from lexaccess.candidates import Candidates
from lexaccess.corpus import Lexicon, Token
from lexaccess.errors import LexaccessError
from lexaccess.features.statistical import LOG_FREQUENCY, RARITY, RETIRED
from lexaccess.features.vector import feature_key, feature_vectors
from lexaccess.files.english import english_lexicon
from lexaccess.folds import training_folds
from lexaccess.knowledge.summary import Knowledge
from lexaccess.knowledge.usage import expected_counts, withheld
from lexaccess.learners import LEARNERS, Problem, score_per_nat
from lexaccess.messages import usable_tokens
from lexaccess.model import Model, with_needed_frequencies
from lexaccess.phonetics.inventory import Inventory
from lexaccess.scoring import credit, places, standing
from lexaccess.settings import MEMORY_FAMILIES, Settings
from lexaccess.shortlist import Shortlister
from lexaccess.threads import one_thread
from lexaccess.wordlist import WordList

log = logging.getLogger(__name__)

VALIDATION_FOLDS = 2
# Bayes' rule gives log frequency a weight of 1. The tokens of one corpus can ask for much less or more.
FREQUENCY_WEIGHTS = (0.1, 1.1)


def train(tokens: Sequence[Token], lexicon: Lexicon | None = None, settings: Settings | None = None) -> Model:
    """Learn to tell the tokens' words from their phones. The lexicon is by default the English one.

    The same input always gives the same model.
    """
    lexicon = lexicon or english_lexicon()
    usable = usable_tokens(tokens, lexicon)
    if len(usable) < 2:
        raise LexaccessError(
            f"{len(usable)} of the {len(tokens)} training tokens have phones and a word in the lexicon, and training "
            "needs at least 2; give more tokens, or a lexicon that has their words"
        )
    with one_thread(search_again=True):
        return _train(usable, lexicon, settings or Settings())


def _train(tokens: Sequence[Token], lexicon: Lexicon, settings: Settings) -> Model:
    lexicon = with_needed_frequencies(lexicon, settings)
    inventory = Inventory.collect(lexicon.baseforms, (token.phones for token in tokens))
    wordlist = WordList(lexicon, inventory, lexicon)
    words = lexicon.find(token.word for token in tokens)
    surfaces = inventory.encode([token.phones for token in tokens])
    folds = training_folds(tokens)
    settings = _without_useless_memory(settings, words, folds)

    keys, problem, example_folds = _out_of_fold_problem(words, surfaces, folds, wordlist, settings)
    retired = [feature_key(settings.families, *feature) for feature in RETIRED if feature[0] in settings.families]
    problem = problem.without(np.isin(keys, retired)) if retired else problem
    regularisation = settings.regularisation or _choose_regularisation(problem, example_folds, settings)
    weights = _weights(problem, keys, regularisation, settings)
    return Model(
        replace(settings, regularisation=regularisation),
        inventory,
        Knowledge.fit(words, surfaces, wordlist, settings),
        keys[weights != 0],
        weights[weights != 0],
        lexicon,
        training_lexicon=lexicon,
        provenance={"version": version("vottool"), "tokens": len(tokens), "words": len(lexicon.words)},
    )


def _weights(problem: Problem, keys: Ints, regularisation: float, settings: Settings) -> Floats:
    """The learner's weights, made safe for other words than those of the training tokens."""
    fit = LEARNERS[settings.learner].fit
    weights = fit(problem, regularisation, settings.epochs)
    if "frequency" not in settings.families:
        return weights
    frequency, rarity = (keys == feature_key(settings.families, "frequency", n) for n in (LOG_FREQUENCY, RARITY))
    if (weights[frequency] < 0).any():  # an accident of how the tokens or the lexicon were chosen
        weights = fit(problem.without(frequency), regularisation, settings.epochs)
    nat = score_per_nat(problem, weights)
    weights[frequency] = weights[frequency].clip(*nat * np.array(FREQUENCY_WEIGHTS))
    # Rarity is 0 in training, so its weight is set to make a word e times rarer e times less likely. A lexicon
    # of common words teaches the learner little of this, and a larger one would bury them under rare lookalikes.
    weights[rarity] = (nat - weights[frequency]).clip(min=0)
    return weights


def _without_useless_memory(settings: Settings, words: Ints, folds: Ints) -> Settings:
    """When folds share no word, the learner would conclude that a word once heard is never said again."""
    families = [family for family in settings.families if family not in MEMORY_FAMILIES]
    recurs = np.unique([words, folds], axis=1).shape[1] > len(np.unique(words))
    if recurs or len(families) in (0, len(settings.families)):
        return settings
    log.info("no word occurs in two folds, so the features %s are left out", " and ".join(MEMORY_FAMILIES))
    return replace(settings, features=",".join(families))


def _out_of_fold_problem(
    words: Ints, surfaces: Sequences, folds: Ints, wordlist: WordList, settings: Settings
) -> tuple[Ints, Problem, Ints]:
    """The key of each column, the learning problem, and the fold of each of its examples."""
    blocks: list[tuple[Ints, csr_array]] = []
    examples, example_folds = [], []
    rows_so_far = 0
    # Words that the tokens leave out would be wrong every time, and teach distrust of short and common words.
    heard = np.bincount(words, minlength=len(wordlist))
    barred = withheld(heard, expected_counts(heard, wordlist.lexicon))
    size = min(settings.shortlist_size, int((~barred).sum()))
    for fold in np.unique(folds):
        held_out, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        knowledge = Knowledge.fit(words[others], surfaces[others], wordlist, settings)
        distinct, inverse = surfaces[held_out].distinct()
        shortlists = Shortlister.for_families(settings.families, wordlist, knowledge, barred)(distinct, size)
        blocks += map(_feature_block, Candidates.in_batches(distinct, shortlists, wordlist, knowledge, settings))
        answers = places(shortlists[inverse], words[held_out])
        examples.append((rows_so_far + inverse * shortlists.shape[1] + answers)[answers >= 0])
        example_folds.append(np.full(len(examples[-1]), fold))
        rows_so_far += shortlists.size
    if not any(map(len, examples)):
        raise LexaccessError("no token resembles its word's baseform; check that the tokens and the lexicon match")
    keys = np.unique(np.concatenate([block_keys for block_keys, _ in blocks]))
    for block_keys, block in blocks:
        block.resize((block.shape[0], len(keys)))
        block.indices = np.searchsorted(keys, block_keys).astype(block.indices.dtype)[block.indices]
    problem = Problem(vstack([block for _, block in blocks]), shortlists.shape[1], np.concatenate(examples))
    return keys, problem, np.concatenate(example_folds)


def _feature_block(candidates: Candidates) -> tuple[Ints, csr_array]:
    """The keys that occur, and the matrix [candidate, key]."""
    owners, features, values = feature_vectors(candidates)
    keys, columns = np.unique(features, return_inverse=True)
    return keys, csr_array((values, (owners.astype(np.int32), columns.astype(np.int32))), (len(candidates), len(keys)))


def _choose_regularisation(problem: Problem, folds: Ints, settings: Settings) -> float:
    """The learner's value that gets most held-out examples right, and the strongest of equals."""
    learner = LEARNERS[settings.learner]
    right = dict.fromkeys(learner.regularisations, 0.0)
    for fold in np.unique(folds)[:-1][:VALIDATION_FOLDS]:
        rest = problem.only(problem.examples[folds != fold])
        shortlists, answers = np.divmod(problem.examples[folds == fold], problem.width)
        for value in right:
            scores = problem.scores(learner.fit(rest, value, settings.epochs))
            right[value] += credit(standing(scores[shortlists], answers)).sum()
    return max(right, key=right.__getitem__)
