"""An edit distance without context, learned by Viterbi training. It draws up the shortlist."""

from dataclasses import dataclass

import numpy as np

from lexaccess.align.pairwise import MAX_SCORE, Steps, align, best_scores
from lexaccess.align.sequences import Pairs
from lexaccess.arrays import Floats, Ints
from lexaccess.phonetics.inventory import Inventory

POINTS_PER_NAT = 6
PRIOR_COUNT = 10.0
ROUNDS = 3


@dataclass(frozen=True)
class EditTable:
    probabilities: Floats  # [baseform phone, surface phone]; column 0 is deletion; row 0 is insertion, or none

    @classmethod
    def untrained(cls, inventory: Inventory) -> "EditTable":
        """From phonetic distance alone."""
        likeness = np.exp(-2.5 * inventory.distances) + np.eye(inventory.size - 1)
        table = np.empty((inventory.size, inventory.size))
        table[1:, 1:] = 0.9 * likeness / likeness.sum(axis=1, keepdims=True)
        table[1:, 0] = 0.1
        table[0, 1:] = 0.03 / (inventory.size - 1)
        table[0, 0] = 0.97
        return cls(table)

    @classmethod
    def fit(cls, pairs: Pairs, inventory: Inventory) -> "EditTable":
        prior = table = cls.untrained(inventory)
        for _ in range(ROUNDS):
            steps = table.align(pairs)
            counts = PRIOR_COUNT * prior.probabilities
            counts[0] *= inventory.size
            np.add.at(counts, (steps.source, steps.target), 1)
            counts[0, 0] += pairs.baseforms.lengths.sum() + len(pairs)
            table = cls(counts / counts.sum(axis=1, keepdims=True))
        return table

    @property
    def points(self) -> Ints:
        """Log probabilities as the integers that the aligner takes."""
        points: Floats = np.rint(POINTS_PER_NAT * np.log(self.probabilities)).clip(min=-MAX_SCORE)
        return points.astype(np.int16)

    def align(self, pairs: Pairs) -> Steps:
        return align(pairs, self.points)

    def log_probabilities(self, pairs: Pairs) -> Floats:
        """Of each pair's best alignment."""
        return best_scores(pairs, self.points) / POINTS_PER_NAT
