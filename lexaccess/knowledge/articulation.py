"""The articulatory model: how likely each variable is to miss its target, and the streams to drift apart."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lexaccess.align.asynchronous import Frames, align_streams
from lexaccess.align.sequences import Pairs
from lexaccess.arrays import Floats, Ints
from lexaccess.phonetics.articulators import STREAMS, VARIABLES, posture
from lexaccess.phonetics.inventory import Inventory

STREAM_OF_VARIABLE = np.array([stream for stream, _ in VARIABLES.values()])
MOST_VALUES = max(len(values) for _, values in VARIABLES.values())
PRIOR_COUNT = 10.0
ROUNDS = 2


@dataclass(frozen=True)
class ArticulatoryModel:
    substitutions: Floats  # [variable, target value, surface value], probabilities
    spreads: Floats  # [d]: the probability of any one arrangement of the streams that spans d positions

    @classmethod
    def untrained(cls) -> "ArticulatoryModel":
        """A value is missed less often the further off it is. Streams drift by one position at most."""
        steps = np.arange(MOST_VALUES)
        exists = np.array([steps < len(values) for _, values in VARIABLES.values()])
        weights = np.exp(-4.0 * np.sqrt(np.abs(steps[:, None] - steps))) * np.where(exists, 1, 1e-9)[:, None]
        return cls(weights / weights.sum(axis=2, keepdims=True), np.array([0.7, 0.3 / (2 ** len(STREAMS) - 2)]))

    @classmethod
    def fit(cls, pairs: Pairs, inventory: Inventory) -> "ArticulatoryModel":
        """Viterbi training of the substitutions."""
        prior = model = cls.untrained()
        for _ in range(ROUNDS):
            targets, realised = frame_values(pairs, model.align(pairs, inventory), inventory)
            counts = PRIOR_COUNT * prior.substitutions
            np.add.at(counts, (np.arange(len(VARIABLES)), targets, realised), 1)
            model = cls(counts / counts.sum(axis=2, keepdims=True), prior.spreads)
        return model

    def align(self, pairs: Pairs, inventory: Inventory) -> Frames:
        """Each pair's likeliest path; its total is the log-likelihood."""
        scores = np.zeros((len(STREAMS), inventory.size, inventory.size))
        for stream, table, values in zip(STREAM_OF_VARIABLE, self.substitutions, _postures(inventory).T, strict=True):
            scores[stream] += np.log(table[values[:, None], values])
        return align_streams(pairs, scores, np.log(self.spreads))


def frame_values(pairs: Pairs, frames: Frames, inventory: Inventory) -> tuple[Ints, Ints]:
    """[frame, variable] twice: the value that the baseform calls for, and the one in the surface form."""
    postures = _postures(inventory)
    aimed_at = pairs.baseforms.phones[frames.pair[:, None], frames.indices[:, STREAM_OF_VARIABLE]]
    return postures[aimed_at, np.arange(len(VARIABLES))], postures[pairs.surfaces.phones[frames.pair, frames.position]]


@cache
def _postures(inventory: Inventory) -> Ints:
    """[phone, variable]"""
    rows = [[VARIABLES[name][1].index(value) for name, value in posture(phone).items()] for phone in inventory.phones]
    return np.array([[0] * len(VARIABLES), *rows], np.int16)
