"""A trained model, and ranking words with it."""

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
from lexaccess.phonetics.notation import Pronunciation, parse
from lexaccess.settings import WORD_FAMILIES, Settings
from lexaccess.shortlist import Shortlister
from lexaccess.wordlist import WordList


class Guess(NamedTuple):
    word: str
    score: float


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    inventory: Inventory
    knowledge: Knowledge
    keys: Ints  # of the features with a weight, sorted
    weights: Floats
    lexicon: Lexicon  # the words to choose from
    training_lexicon: Lexicon | None  # None in a model that keeps nothing about particular words
    provenance: dict[str, str | int]

    def predict(self, pronunciations: Iterable[str | Token], *, top: int = 5) -> list[list[Guess]]:
        """The `top` best words for each transcription or token, the best first. Tied words come alphabetically."""
        if isinstance(pronunciations, str):
            raise TypeError("predict takes a list of transcriptions: model.predict([text])")
        if top < 1:
            raise LexaccessError(f"top is {top}; ask for at least one word")
        phones = [parse(item) if isinstance(item, str) else item.phones for item in pronunciations]
        if not phones:
            return []
        shortlists, scores = self.score(phones, at_least=top)
        order = np.argsort(-scores.round(5), axis=1, kind="stable")[:, :top]
        words, values = (np.take_along_axis(table, order, axis=1).tolist() for table in (shortlists, scores))
        return [
            [Guess(self.lexicon.words[word], value) for word, value in zip(*row, strict=True)]
            for row in zip(words, values, strict=True)
        ]

    def score(self, pronunciations: Sequence[Pronunciation], *, at_least: int = 1) -> tuple[Ints, Floats]:
        """[pronunciation, place] twice: the shortlisted words' numbers in the lexicon, and their scores."""
        surfaces, inverse = self.inventory.encode(pronunciations).distinct()
        shortlists = self._shortlister(surfaces, max(self.settings.shortlist_size, at_least))
        scores = []
        for candidates in self.candidates(surfaces, shortlists):
            owners, keys, values = feature_vectors(candidates)
            scores.append(sums(owners, self.weights_of(keys) * values, len(candidates)))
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
    def _shortlister(self) -> Shortlister:
        return Shortlister.for_families(self.settings.families, self.wordlist, self.knowledge)


def with_needed_frequencies(lexicon: Lexicon, settings: Settings) -> Lexicon:
    return lexicon.with_frequencies(settings.language) if "frequency" in settings.families else lexicon
