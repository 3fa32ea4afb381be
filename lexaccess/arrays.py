"""Array types, and the index arithmetic for groups of unequal size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def expand(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """List the members of the ranges `starts[k] : starts[k] + sizes[k]`, as (k of each member, member)."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts - first_members(sizes))[owners]


def first_members(sizes: Ints) -> Ints:
    """Where each group starts when groups of these sizes are laid end to end."""
    return np.cumsum(sizes) - sizes


def best_members(scores: Floats, sizes: Ints) -> Ints:
    """The index of the first highest score in each group. No group may be empty."""
    starts = first_members(sizes)
    best = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return best[np.searchsorted(best, starts)]


def sums(groups: Ints, values: Floats | Ints, count: int) -> Floats:
    """The total of the values in each of `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def look_up(sorted_keys: Ints, values: Floats, wanted: Ints) -> Floats:
    """The value of each wanted key, and 0 for a key that is absent."""
    if not len(sorted_keys):
        return np.zeros(len(wanted))
    at = np.searchsorted(sorted_keys, wanted).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[at] == wanted, values[at], 0.0)
