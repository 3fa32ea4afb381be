"""The slides' three families on the articulatory alignment."""

from itertools import pairwise

import numpy as np

from lexaccess.candidates import Candidates
from lexaccess.features.family import Entries, Family, Spelling, named
from lexaccess.knowledge.articulation import MOST_VALUES, frame_values
from lexaccess.phonetics.articulators import VARIABLES

LIKELIHOOD_SCALE = 10  # the slides' k. Their shift h is the same for every word, so it changes no ranking.
# Each comparison as weights on the streams' indices. A side is the mean over its variables, and the tongue has four.
COMPARISONS = {
    "tongue tip against tongue body": (0, 1, -1, 0),
    "lips against tongue": (1, -1 / 2, -1 / 2, 0),
    "lips and tongue against glottis and velum": (1 / 5, 2 / 5, 2 / 5, -1),
}
DEGREE_EDGES = (-np.inf, -3, -2, -1, 0, 1, 2, 3, np.inf)
DEGREES = [f"[{low}, {high})" for low, high in pairwise(DEGREE_EDGES)]
_SUBSTITUTIONS = (len(VARIABLES), MOST_VALUES, MOST_VALUES)


def alignment(candidates: Candidates) -> Entries:
    """p → q for each variable: the share of frames with target p and surface value q."""
    frames = candidates.articulation
    owners = candidates.owners[frames.pair]
    targets, realised = frame_values(candidates.pairs, frames, candidates.wordlist.inventory)
    features = np.ravel_multi_index((np.arange(len(VARIABLES)), targets, realised), _SUBSTITUTIONS)
    shares = 1 / np.bincount(owners)[owners]
    return Entries(owners.repeat(len(VARIABLES)), features.ravel(), shares.repeat(len(VARIABLES)))


def likelihood(candidates: Candidates) -> Entries:
    return Entries.dense(candidates.articulation.totals / LIKELIHOOD_SCALE)


def asynchrony(candidates: Candidates) -> Entries:
    """For each comparison: 1 for the range that holds the mean lead of its first side, in baseform positions."""
    frames = candidates.articulation
    owners = candidates.owners[frames.pair]
    leads = [np.bincount(owners, frames.indices @ weights) / np.bincount(owners) for weights in COMPARISONS.values()]
    degrees = np.digitize(np.round(leads, 9), DEGREE_EDGES) - 1
    comparisons, each = np.indices(degrees.shape)
    return Entries(each.ravel(), (comparisons * len(DEGREES) + degrees).ravel(), np.ones(degrees.size))


def _name_substitution(feature: int, _: Spelling) -> str:
    variable, target, realised = np.unravel_index(feature, _SUBSTITUTIONS)
    name, (_stream, values) = list(VARIABLES.items())[variable]
    return f"{name} {values[target]} → {values[realised]}"


FAMILIES = {
    "artic-alignment": Family(alignment, _name_substitution),
    "artic-likelihood": Family(likelihood, named("log-likelihood")),
    "asynchrony": Family(asynchrony, named(*(f"{sides} in {degree}" for sides in COMPARISONS for degree in DEGREES))),
}
