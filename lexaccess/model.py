"""A trained model, and ranking words with it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Floats, Ints, look_up, sums
from lexaccess.candidates import Candidates
from lexaccess.corpus import Lexicon, Token
from lexaccess.errors import LexaccessError
from lexaccess.features.vector import feature_vectors
from lexaccess.knowledge.summary import Knowledge
from lexaccess.phonetics.inventory import Inventory
from lexaccess.phonetics.notation import Pronunciation
from lexaccess.settings import PRIOR_FAMILIES, WORD_FAMILIES, Settings
from lexaccess.shortlist import Shortlister
from lexaccess.threads import one_thread
from lexaccess.wordlist import WordList


class Guess(NamedTuple):
    word: str
    score: float


class Match(NamedTuple):
    """How well phones fit a word, leaving aside how likely the word itself is."""

    score: float  # the model's score less its `frequency` and `counts` terms
    log_probability: float  # the natural log of `probability`

    @property
    def probability(self) -> float:
        """That the word, when spoken, comes out as exactly these phones."""
        return math.exp(self.log_probability)


@dataclass(frozen=True, eq=False)
class Model:
    """Weights, the knowledge that their features draw on, and the words to choose from."""

    settings: Settings
    inventory: Inventory
    knowledge: Knowledge
    keys: Ints  # of the features with a weight, sorted
    weights: Floats
    lexicon: Lexicon  # the words to choose from
    training_lexicon: Lexicon | None  # None in a model that keeps nothing about particular words
    provenance: dict[str, str | int]

    def predict(self, pronunciations: Iterable[str | Token], *, top: int = 5) -> list[list[Guess]]:
        """The `top` best words for each transcription or token, the best first. Tied words come alphabetically.

        One without phones gets an empty list.
        """
        if isinstance(pronunciations, str):
            raise TypeError("predict takes a list of transcriptions: model.predict([text])")
        if top < 1:
            raise LexaccessError(f"top is {top}; ask for at least one word")
        phones = [_phones(item) for item in pronunciations]
        if not any(phones):
            return [[] for _ in phones]
        shortlists, scores = self.score([row for row in phones if row], at_least=top)
        order = np.argsort(-scores.round(5), axis=1, kind="stable")[:, :top]
        words, values = (np.take_along_axis(table, order, axis=1).tolist() for table in (shortlists, scores))
        ranked = (
            [Guess(self.lexicon.words[word], value) for word, value in zip(*row, strict=True)]
            for row in zip(words, values, strict=True)
        )
        return [next(ranked) if row else [] for row in phones]

    def match(self, pairs: Iterable[tuple[str | Token, str]]) -> list[Match]:
        """Score each (transcription or token, word) without the word's frequency, to rescore hypotheses of your own.

        Every word must be in the lexicon. A pair without phones scores minus infinity.

        >>> from lexaccess import load_model
        >>> water, waiter = load_model().match([("w aa dx er", "water"), ("w aa dx er", "waiter")])
        >>> water.probability > waiter.probability
        True
        """
        pairs = list(pairs)
        read = {item: _phones(item) for item in dict.fromkeys(item for item, _ in pairs)}
        phones = [read[item] for item, _ in pairs]
        words = self.lexicon.require([word for _, word in pairs])
        spoken = np.flatnonzero([bool(row) for row in phones])
        results = np.full((2, len(pairs)), -np.inf)
        if len(spoken):
            batches = self.candidates(self.inventory.encode([row for row in phones if row]), words[spoken, None])
            with one_thread():
                parts = [(self._scores(batch, PRIOR_FAMILIES), batch.log_probabilities) for batch in batches]
            results[:, spoken] = np.hstack(parts)
        return [Match(*result) for result in results.T.tolist()]

    def log_probabilities(self, surfaces: Sequences, words: Ints) -> Floats:
        """log P(`surfaces[k]` | `words[k]`), in nats."""
        with one_thread():
            return np.concatenate([batch.log_probabilities for batch in self.candidates(surfaces, words[:, None])])

    def score(self, pronunciations: Sequence[Pronunciation], *, at_least: int = 1) -> tuple[Ints, Floats]:
        """[pronunciation, place] twice: the shortlisted words' numbers in the lexicon, and their scores."""
        surfaces, inverse = self.inventory.encode(pronunciations).distinct()
        shortlists = self.shortlister(surfaces, max(self.settings.shortlist_size, at_least))
        with one_thread():
            scores = [self._scores(candidates) for candidates in self.candidates(surfaces, shortlists)]
        return shortlists[inverse], np.concatenate(scores).reshape(shortlists.shape)[inverse]

    def with_lexicon(self, lexicon: Lexicon) -> "Model":
        """The same weights over other words. What was learned about a word holds wherever the lexicon has it."""
        return replace(self, lexicon=with_needed_frequencies(lexicon, self.settings))

    def without_words(self) -> "Model":
        """A model whose file holds nothing about particular words: no lexicon, counts or variants."""
        if by_word := [family for family in self.settings.families if family in WORD_FAMILIES]:
            raise LexaccessError(f"{', '.join(by_word)} are about particular words; train with the features 'portable'")
        knowledge = replace(self.knowledge, word_counts=np.zeros(0, np.intp))
        return replace(self, knowledge=knowledge, training_lexicon=None)

    def candidates(self, surfaces: Sequences, shortlists: Ints) -> Iterable[Candidates]:
        return Candidates.in_batches(surfaces, shortlists, self.wordlist, self.knowledge, self.settings)

    def weights_of(self, keys: Ints) -> Floats:
        return look_up(self.keys, self.weights, keys)

    @cached_property
    def wordlist(self) -> WordList:
        return WordList(self.lexicon, self.inventory, self.training_lexicon)

    @cached_property
    def shortlister(self) -> Shortlister:
        return Shortlister.for_families(self.settings.families, self.wordlist, self.knowledge)

    def _scores(self, candidates: Candidates, without: tuple[str, ...] = ()) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            owners, keys, values = feature_vectors(candidates, without)
            scores = sums(owners, self.weights_of(keys) * values, len(candidates))
        if not np.isfinite(scores).all():
            raise LexaccessError(
                "the model's weights are damaged, for they give scores that are no numbers; train it again"
            )
        return scores


def with_needed_frequencies(lexicon: Lexicon, settings: Settings) -> Lexicon:
    return lexicon.with_frequencies(settings.language if "frequency" in settings.families else "none")


def _phones(item: str | Token) -> Pronunciation:
    return (Token.of("", item) if isinstance(item, str) else item).phones
