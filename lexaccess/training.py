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
from lexaccess.arrays import Ints
from lexaccess.candidates import Candidates
from lexaccess.corpus import Lexicon, Token
from lexaccess.errors import LexaccessError
from lexaccess.features.statistical import RARITY
from lexaccess.features.vector import feature_key, feature_vectors
from lexaccess.folds import training_folds
from lexaccess.knowledge.summary import Knowledge
from lexaccess.learners import LEARNERS, Problem, score_per_nat
from lexaccess.model import Model, with_needed_frequencies
from lexaccess.phonetics.inventory import Inventory
from lexaccess.scoring import credit, places, standing
from lexaccess.settings import MEMORY_FAMILIES, Settings
from lexaccess.shortlist import Shortlister
from lexaccess.wordlist import WordList

log = logging.getLogger(__name__)

VALIDATION_FOLDS = 2


def train(tokens: Sequence[Token], lexicon: Lexicon, settings: Settings | None = None) -> Model:
    """Learn to tell the tokens' words from their phones. The same input always gives the same model."""
    settings = settings or Settings()
    tokens = _in_lexicon(tokens, lexicon)
    lexicon = with_needed_frequencies(lexicon, settings)
    inventory = Inventory.collect(lexicon.baseforms, (token.phones for token in tokens))
    wordlist = WordList(lexicon, inventory, lexicon)
    words = lexicon.find(token.word for token in tokens)
    surfaces = inventory.encode([token.phones for token in tokens])
    folds = training_folds(tokens)
    settings = _without_useless_memory(settings, words, folds)

    keys, problem, example_folds = _out_of_fold_problem(words, surfaces, folds, wordlist, settings)
    regularisation = settings.regularisation or _choose_regularisation(problem, example_folds, settings)
    weights = LEARNERS[settings.learner].fit(problem, regularisation, settings.epochs)
    if "frequency" in settings.families:
        # Rarity is 0 in training, so its weight is set: a word e times rarer is e times less likely. A lexicon of
        # common words teaches the learner little of this, and a larger one would bury them under rare lookalikes.
        weights[keys == feature_key(settings.families, "frequency", RARITY)] = score_per_nat(problem, weights)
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


def _in_lexicon(tokens: Sequence[Token], lexicon: Lexicon) -> list[Token]:
    usable = [token for token in tokens if token.word in lexicon.numbers]
    if len(usable) < 2:
        raise LexaccessError(
            f"{len(usable)} of the {len(tokens)} training tokens are of words in the lexicon, and training needs "
            "at least 2; give more tokens, or a lexicon that has their words"
        )
    if missing := sorted({token.word for token in tokens} - lexicon.numbers.keys()):
        log.warning(
            "left out %d of %d training tokens, whose words are not in the lexicon: %s",
            len(tokens) - len(usable),
            len(tokens),
            ", ".join(missing[:5] + ["..."] * (len(missing) > 5)),
        )
    return usable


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
    for fold in np.unique(folds):
        held_out, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        knowledge = Knowledge.fit(words[others], surfaces[others], wordlist, settings)
        distinct, inverse = surfaces[held_out].distinct()
        shortlists = Shortlister.for_families(settings.families, wordlist, knowledge)(distinct, settings.shortlist_size)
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
