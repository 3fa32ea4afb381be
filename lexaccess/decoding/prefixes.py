"""A lexicon's baseforms as a tree, in which those that begin alike share a branch."""

from dataclasses import dataclass

import numpy as np

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Ints, first_members


@dataclass(frozen=True)
class Level:
    """The nodes at one depth. A node stands for the phones on the way to it."""

    phones: Ints  # [node]: its last phone
    best_priors: Ints  # [node]: the highest prior of the baseforms that end here or below
    first_children: Ints  # [node of the level above]
    children: Ints  # [node of the level above]: how many it has
    baseforms: Ints  # those that end at this level, in order of node
    first_baseforms: Ints  # [node]: a place in `baseforms`
    endings: Ints  # [node]: how many baseforms end here


def prefix_tree(baseforms: Sequences, priors: Ints) -> list[Level]:
    """The levels below the root. `priors` has a score for each baseform."""
    as_bytes = baseforms.phones.astype(">i2").view(f"S{2 * baseforms.phones.shape[1]}").ravel()
    rows = np.argsort(as_bytes, kind="stable")
    parents, nodes_above = np.zeros(len(rows), np.intp), 1
    levels = []
    for depth in range(baseforms.phones.shape[1]):
        phones = baseforms.phones[rows, depth]
        is_new = (np.diff(parents, prepend=-1) != 0) | (np.diff(phones, prepend=0) != 0)
        firsts, nodes = np.flatnonzero(is_new), np.cumsum(is_new) - 1
        ends = baseforms.lengths[rows] == depth + 1
        children = np.bincount(parents[firsts], minlength=nodes_above)
        endings = np.bincount(nodes[ends], minlength=len(firsts))
        best_priors = np.maximum.reduceat(priors[rows], firsts)
        levels.append(
            Level(
                phones[firsts].astype(np.intp),
                best_priors,
                first_members(children),
                children,
                rows[ends],
                first_members(endings),
                endings,
            )
        )
        rows, parents, nodes_above = rows[~ends], nodes[~ends], len(firsts)
    return levels
