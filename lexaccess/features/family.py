"""What every feature family provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexaccess.arrays import Floats, Ints
from lexaccess.candidates import Candidates


class Entries(NamedTuple):
    """A sparse matrix of feature values. Entries in the same place add up."""

    candidates: Ints
    features: Ints
    values: Floats

    @classmethod
    def dense(cls, *columns: Floats) -> "Entries":
        """Features 0, 1, ... with a value for every candidate."""
        candidates, features = np.indices((len(columns[0]), len(columns))).reshape(2, -1)
        return cls(candidates, features, np.column_stack(columns).ravel())


@dataclass(frozen=True)
class Spelling:
    """What it takes to put a feature's number into words."""

    phones: list[str]  # by number, in the reader's alphabet
    ngram: int


@dataclass(frozen=True)
class Family:
    compute: Callable[[Candidates], Entries]
    name: Callable[[int, Spelling], str]


def named(*names: str) -> Callable[[int, Spelling], str]:
    return lambda feature, _: names[feature]
