"""Surface forms paired with the words they might be, and the alignments that several features share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexaccess.align.asynchronous import Frames
from lexaccess.align.sequences import Pairs, Sequences, batches
from lexaccess.arrays import Floats, Ints, best_members, first_members
from lexaccess.knowledge import transducer
from lexaccess.knowledge.summary import Knowledge
from lexaccess.settings import Settings
from lexaccess.wordlist import WordList

SURFACE_PHONES_PER_BATCH = 2**19


@dataclass(frozen=True)
class Candidates:
    """Candidate k is word `words[k]` for the surface form `surfaces[k]`. It has one pair for each baseform."""

    surfaces: Sequences
    words: Ints
    wordlist: WordList
    knowledge: Knowledge
    settings: Settings

    @classmethod
    def in_batches(
        cls, surfaces: Sequences, shortlists: Ints, wordlist: WordList, knowledge: Knowledge, settings: Settings
    ) -> Iterator["Candidates"]:
        """Every word of `shortlists[surface, place]`, in order, a few whole shortlists at a time."""
        width = shortlists.shape[1]
        for rows in batches(
            np.arange(len(surfaces)), SURFACE_PHONES_PER_BATCH // (width * int(surfaces.lengths.max()))
        ):
            yield cls(surfaces[rows.repeat(width)], shortlists[rows].ravel(), wordlist, knowledge, settings)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def sizes(self) -> Ints:
        """The number of pairs of each candidate."""
        return self.wordlist.lexicon.sizes[self.words]

    @cached_property
    def owners(self) -> Ints:
        """The candidate of each pair."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def pairs(self) -> Pairs:
        owners, baseforms = self.wordlist.baseforms_of(self.words)
        return Pairs(baseforms, self.surfaces[owners])

    @cached_property
    def trained_as(self) -> Ints:
        return self.wordlist.trained_as[self.words]

    @cached_property
    def articulation(self) -> Frames:
        """The articulatory alignment with each candidate's likeliest baseform, numbered by pair."""
        frames = self.knowledge.articulation.align(self.pairs, self.wordlist.inventory)
        best = best_members(frames.totals, self.sizes)
        kept = best[self.owners[frames.pair]] == frames.pair
        return Frames(frames.totals[best], frames.pair[kept], frames.position[kept], frames.indices[kept])

    @cached_property
    def edit_log_probabilities(self) -> Floats:
        return self.mixture(self.knowledge.edits.log_probabilities(self.pairs))

    @cached_property
    def log_probabilities(self) -> Floats:
        """log P(surface form | word) under the transducer, or under the edit table in a model without one."""
        if self.knowledge.transducer is None:
            return self.edit_log_probabilities
        commonness = self.wordlist.commonness[self.words[self.owners]]
        return self.mixture(transducer.log_probabilities(self.knowledge.transducer, self.pairs, commonness))

    def mixture(self, log_probabilities: Floats) -> Floats:
        """From a log probability for each pair to one for each candidate, its baseforms being equally likely."""
        summed: Floats = np.logaddexp.reduceat(log_probabilities, first_members(self.sizes))
        return summed - np.log(self.sizes)
