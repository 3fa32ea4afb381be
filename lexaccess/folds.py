"""Dividing tokens into folds."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexaccess.arrays import Ints
from lexaccess.corpus import Token

FOLDS = 5


def deal(labels: Sequence[str], folds: int = FOLDS) -> dict[str, int]:
    """A fold for each label, so that the folds are about equal in size."""
    sizes = [0] * folds
    fold_of = {}
    for label, count in sorted(Counter(labels).items(), key=lambda item: (-item[1], item[0])):
        fold_of[label] = sizes.index(min(sizes))
        sizes[fold_of[label]] += count
    return fold_of


def training_folds(tokens: Sequence[Token]) -> Ints:
    """A fold for each token: by the user's folds if they can serve, else by speaker, else in turn."""
    for labels in ([token.fold for token in tokens], [token.speaker for token in tokens]):
        if all(labels) and max(Counter(labels).values()) < len(labels) / 2:
            fold_of = deal(labels)
            return np.array([fold_of[label] for label in labels])
    return np.arange(len(tokens)) % FOLDS
