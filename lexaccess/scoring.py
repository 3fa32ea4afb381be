"""How a ranking is marked. A tie among k words earns 1/k."""

import numpy as np

from lexaccess.arrays import Floats, Ints

TIE_TOLERANCE = 1e-4  # scores are sums of single-precision numbers
NOT_FOUND = (np.inf, 1.0)  # the standing of an answer that is not ranked at all


def standing(scores: Floats | Ints, answers: Ints) -> Floats:
    """[row, 2]: how many of `scores[row]` beat that of the answer, and how many equal it, itself included.

    An answer of -1 was not found: infinitely many beat it.
    """
    own = scores[np.arange(len(answers)), answers][:, None]
    better = (scores > own + TIE_TOLERANCE).sum(axis=1)
    tied = (scores >= own - TIE_TOLERANCE).sum(axis=1) - better
    return np.column_stack([np.where(answers < 0, np.inf, better), tied])


def credit(standings: Floats, top: int = 1) -> Floats:
    """The chance that each answer is in the first `top` when ties are broken at random."""
    better, tied = standings.T
    chance: Floats = ((top - better) / tied).clip(0, 1)
    return chance


def places(shortlists: Ints, words: Ints) -> Ints:
    """Where each word is in its shortlist, or -1."""
    found = shortlists == words[:, None]
    return np.where(found.any(axis=1), found.argmax(axis=1), -1)
