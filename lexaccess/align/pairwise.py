"""Alignment of a baseform with a surface form by substitutions, deletions and insertions.

`scores[a, b]` is the score of baseform phone a surfacing as b, where 0 is the gap. Scores are integers, so ties
are exact. The search works on gains, what matching two phones earns over deleting one and inserting the other:
gaps are then free, and a cell takes one sum and two comparisons.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lexaccess.align.sequences import Pairs, Sequences, batches, equal_groups
from lexaccess.arrays import Ints

CELLS_IN_CACHE = 2**17
BASEFORMS_PER_BLOCK = 8192
MAX_SCORE = 100  # in size; three of them for each of 100 phones fit in 16 bits


@dataclass(frozen=True)
class Steps:
    """The steps of many alignments. Those of one pair run from last to first."""

    pair: Ints
    source: Ints  # baseform phone, 0 in an insertion
    target: Ints  # surface phone, 0 in a deletion
    sources_before: Ints  # how many baseform phones precede the step
    targets_before: Ints


def align(pairs: Pairs, scores: Ints) -> Steps:
    """A best alignment of each pair. On a tie a substitution is preferred, then a deletion."""
    gains = _gains(scores)
    steps = []
    for rows, baseforms, surfaces in pairs.by_shape(8 * CELLS_IN_CACHE):
        gain = gains[baseforms[None], surfaces[:, None]]
        table = np.stack(list(_table_rows(gain, gain.shape[1:])))
        k = np.arange(len(rows))
        i, j = np.full(len(rows), len(baseforms)), np.full(len(rows), len(surfaces))
        while len(k):
            here = table[j, i, k]
            matched = (i > 0) & (j > 0) & (here == table[j - 1, i - 1, k] + gain[j - 1, i - 1, k])
            deleted = ~matched & (i > 0) & (here == table[j, i - 1, k])
            source, target = baseforms[i - 1, k] * (matched | deleted), surfaces[j - 1, k] * ~deleted
            i, j = i - (source > 0), j - (target > 0)
            steps.append(np.stack([rows[k], source, target, i, j]))
            unfinished = i + j > 0
            k, i, j = k[unfinished], i[unfinished], j[unfinished]
    return Steps(*np.concatenate(steps, axis=1))


def best_scores(pairs: Pairs, scores: Ints) -> Ints:
    """The score of each pair's best alignment."""
    gains = _gains(scores)
    totals = np.empty(len(pairs), np.int16)
    for rows, baseforms, surfaces in pairs.by_shape(8 * CELLS_IN_CACHE):
        gain = _total_gain((gains[baseforms, phones] for phones in surfaces), baseforms.shape)
        totals[rows] = gain + scores[baseforms, 0].sum(axis=0) + scores[0, surfaces].sum(axis=0)
    return totals


class Scanner:
    """Scores surface forms against every baseform of a lexicon."""

    def __init__(self, baseforms: Sequences, scores: Ints) -> None:
        self._scores = scores
        self._gains = np.ascontiguousarray(_gains(scores).T)
        blocks = [rows for group in equal_groups(baseforms.lengths) for rows in batches(group, BASEFORMS_PER_BLOCK)]
        self._blocks = [baseforms.columns(rows) for rows in blocks]
        self._deletions = [scores[block, 0].sum(axis=0, dtype=np.int16) for block in self._blocks]
        self._places = np.argsort(np.concatenate(blocks))

    def __call__(self, surfaces: Sequences) -> Ints:
        """[surface, baseform]: the score of the best alignment."""
        heard, numbered = np.unique(surfaces.phones, return_inverse=True)
        renumbered = Sequences(numbered.reshape(surfaces.phones.shape), surfaces.lengths)
        groups = equal_groups(surfaces.lengths)
        totals = np.empty((len(surfaces), len(self._places)), np.int16)
        start = 0
        for block, deletions in zip(self._blocks, self._deletions, strict=True):
            n, width = block.shape
            profile = self._gains[heard].take(block, axis=1)  # [surface phone, n, width]
            for group in groups:
                for rows in batches(group, CELLS_IN_CACHE // block.size):
                    gain_rows = (profile.take(phones, axis=0).swapaxes(0, 1) for phones in renumbered.columns(rows))
                    totals[rows, start : start + width] = _total_gain(gain_rows, (n, len(rows), width)) + deletions
            start += width
        insertions = self._scores[0, surfaces.phones] * (surfaces.phones > 0)
        totals += insertions.sum(axis=1, dtype=np.int16)[:, None]
        return totals.take(self._places, axis=1)


def _gains(scores: Ints) -> Ints:
    return (scores - scores[:, :1] - scores[:1, :]).astype(np.int16)


def _total_gain(gain_rows: Iterable[Ints], shape: tuple[int, ...]) -> Ints:
    last_cell: Ints = deque(_table_rows(gain_rows, shape), maxlen=1).pop()[-1]
    return last_cell


def _table_rows(gain_rows: Iterable[Ints], shape: tuple[int, ...]) -> Iterator[Ints]:
    """Row j holds the best total gain of the first j surface phones against each prefix of the baseform."""
    row = np.zeros((shape[0] + 1, *shape[1:]), np.int16)
    yield row
    for gain in gain_rows:
        above, row = row, np.empty_like(row)
        row[0] = 0
        np.add(above[:-1], gain, out=row[1:])
        np.maximum(row, above, out=row)
        for i in range(2, len(row)):
            np.maximum(row[i], row[i - 1], out=row[i])
        yield row
