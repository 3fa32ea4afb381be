"""The words of whole utterances."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexaccess.align.pairwise import best_scores
from lexaccess.align.sequences import Pairs, Sequences
from lexaccess.arrays import Floats, Ints, expand, first_members
from lexaccess.decoding import search
from lexaccess.decoding.language import LanguageModel
from lexaccess.decoding.lattice import Lattice
from lexaccess.decoding.spotting import Spotter
from lexaccess.decoding.utterance import Utterance
from lexaccess.errors import LexaccessError
from lexaccess.files.ngrams import read_ngrams
from lexaccess.knowledge.edits import POINTS_PER_NAT
from lexaccess.model import Model
from lexaccess.phonetics.ipa import is_vowel
from lexaccess.phonetics.notation import MAX_PHONES, Pronunciation
from lexaccess.shortlist import Shortlister

LATTICE_BEAM = 16.0  # nats
EDGES_PER_PHONE = 18
WORDS_PER_STRETCH = 24  # between marked boundaries
PHONES_PER_WORD = 6  # stretches that are longer on average probably hold several words
SHARING_COST = 1.0  # nats


class Reading(NamedTuple):
    """One way to hear an utterance."""

    words: tuple[str, ...]
    phones: tuple[Pronunciation, ...]  # of each word, in IPA
    score: float  # nats; compare only within one utterance


class Decoder:
    """Finds the words of utterances, by a model's scores and an n-gram language model.

    `lm` is an ARPA file, a pocketsphinx `.lm.bin`, or "none" for word frequencies alone. By default an English model
    gets the English trigram that comes with pocketsphinx, and any other gets none.

    >>> from lexaccess import load_model
    >>> Decoder(load_model(), lm="none").decode(["dh ax k ae t"])[0][0].words
    ('the', 'cat')
    """

    def __init__(self, model: Model, lm: str | PathLike[str] | None = None) -> None:
        without_ngrams = str(lm).lower() == "none" if lm else model.settings.language != "en"
        self._model = model
        self._is_consonant = np.array([False, *(not is_vowel(phone) for phone in model.inventory.phones)])
        self._language = LanguageModel(model.lexicon, None if without_ngrams else read_ngrams(Path(lm) if lm else None))
        self._log_priors = search.LANGUAGE_WEIGHT * self._language.unigrams()
        self._spotter = Spotter(model.wordlist, model.knowledge.edits, self._log_priors)
        self._shortlister = Shortlister(model.wordlist, model.knowledge.edits, self._log_priors)

    def decode(self, utterances: Iterable[str | Utterance], *, top: int = 1) -> list[list[Reading]]:
        """Up to `top` readings of each utterance, the best first. In a transcription, `|` is a known word boundary.

        An utterance without phones has one reading, without words.
        """
        if isinstance(utterances, str):
            raise TypeError("decode takes a list of transcriptions: decoder.decode([text])")
        if top < 1:
            raise LexaccessError(f"top is {top}; ask for at least one reading")
        return [self._decode(Utterance.of(item) if isinstance(item, str) else item, top) for item in utterances]

    def _decode(self, utterance: Utterance, top: int) -> list[Reading]:
        if not utterance.stretches:
            return [Reading((), (), 0.0)]
        inventory = self._model.inventory
        spoken = [phone for stretch in utterance.stretches for phone in inventory.segment(stretch)]
        stretches = inventory.encode(utterance.stretches)
        phones, ends = stretches.phones[stretches.phones > 0], np.cumsum(stretches.lengths)
        lattice = self._spotter(phones, ends.repeat(stretches.lengths) - np.arange(len(phones)))
        lattice = Lattice.joined(lattice, self._last_resort(phones)).distinct()
        looks_fully_marked = utterance.marked and stretches.lengths.mean() < PHONES_PER_WORD
        edges_per_phone = EDGES_PER_PHONE // 3 if looks_fully_marked else EDGES_PER_PHONE
        lattice = lattice.pruned(LATTICE_BEAM, max(edges_per_phone, top))
        if utterance.marked:
            lattice = Lattice.joined(lattice, self._whole_stretches(stretches, max(WORDS_PER_STRETCH, top))).distinct()
        lattice = replace(lattice, scores=self._fits(phones, lattice))
        paths = search.best_paths(lattice, self._language, set(ends.tolist()) if utterance.marked else None, top)
        return [
            Reading(
                tuple(self._model.lexicon.words[step.word] for step in path.steps()),
                tuple(tuple(spoken[step.start : step.end]) for step in path.steps()),
                path.score,
            )
            for path in paths
        ]

    def _fits(self, phones: Ints, lattice: Lattice) -> Floats:
        """log P(phones | word) of each edge.

        Where one word ends in the consonant that the next begins with, as in "this study", it is said and written
        once. So a word may also count the consonant just outside its edge as its own.
        """
        owners, baseforms = self._model.wordlist.baseforms_of(lattice.words)
        consonants = np.pad(np.where(self._is_consonant[phones], phones, 0), 1)
        first, last = baseforms.phones[:, 0], baseforms.phones[np.arange(len(owners)), baseforms.lengths - 1]
        left = np.unique(owners[first == consonants[lattice.starts[owners]]])
        right = np.unique(owners[last == consonants[lattice.ends[owners] + 1]])
        edges = np.concatenate([np.arange(len(lattice)), left, right])
        starts = np.concatenate([lattice.starts, lattice.starts[left] - 1, lattice.starts[right]])
        lengths = np.concatenate([lattice.ends, lattice.ends[left], lattice.ends[right] + 1]) - starts
        surfaces = Sequences.from_flat(phones[expand(starts, lengths)[1]], lengths)
        fits = self._model.log_probabilities(surfaces, lattice.words[edges])
        np.maximum.at(fits, edges[len(lattice) :], fits[len(lattice) :] - SHARING_COST)
        return fits[: len(lattice)]

    def _whole_stretches(self, stretches: Sequences, size: int) -> Lattice:
        """The best words for each stretch as a whole, however badly they fit."""
        short = np.flatnonzero(stretches.lengths <= MAX_PHONES)
        words = self._shortlister(stretches[short], size) if len(short) else np.zeros((0, 1), np.intp)
        owners = short.repeat(words.shape[1])
        starts = first_members(stretches.lengths)[owners]
        return Lattice(starts, starts + stretches.lengths[owners], words.ravel(), np.zeros(words.size))

    def _last_resort(self, phones: Ints) -> Lattice:
        """The likeliest word over each single phone, so that some path crosses phones that fit no word."""
        starts, word = np.arange(len(phones)), self._log_priors.argmax()
        baseforms = self._model.wordlist.baseforms[np.full(len(phones), self._model.lexicon.starts[word])]
        points = best_scores(
            Pairs(baseforms, Sequences(phones[:, None], np.ones_like(starts))), self._model.knowledge.edits.points
        )
        return Lattice(starts, starts + 1, np.full(len(phones), word), points / POINTS_PER_NAT + self._log_priors[word])
