"""The first pass over an utterance: the words that might begin at each phone, and where they would end.

It aligns the phones from every start with the whole prefix tree of the lexicon, one level at a time, and gives up a
branch when even its likeliest word scores badly. Scores are the edit table's integer points.
"""

from collections.abc import Iterator

import numpy as np

from lexaccess.align.sequences import batches
from lexaccess.arrays import Floats, Ints, expand
from lexaccess.decoding.lattice import Lattice
from lexaccess.decoding.prefixes import prefix_tree
from lexaccess.knowledge.edits import POINTS_PER_NAT, EditTable
from lexaccess.wordlist import WordList

REWARD = 2.5  # nats for each phone that a word covers: about what one costs, so that long and short words compare
WORST_SCORE = -13.0  # nats, with the rewards and the word's prior
MOST_INSERTIONS = 2  # more than deletions, in any first part of a word
STARTS_AT_ONCE = 48
IMPOSSIBLE = -1000


class Spotter:
    def __init__(self, wordlist: WordList, edits: EditTable, log_priors: Floats) -> None:
        self._words = np.repeat(np.arange(len(wordlist)), wordlist.lexicon.sizes)  # of each baseform
        self._priors = np.rint(POINTS_PER_NAT * log_priors[self._words]).clip(IMPOSSIBLE).astype(np.int16)
        self._levels = prefix_tree(wordlist.baseforms, self._priors)
        self._reward = round(REWARD * POINTS_PER_NAT)
        self._deletions = edits.points[:, 0]
        self._points = edits.points + np.int16(self._reward)
        self._points[:, 0] = IMPOSSIBLE  # surface phone 0 lies beyond the end of a stretch

    def __call__(self, phones: Ints, room: Ints) -> Lattice:
        """`room[k]` is how many phones a word that starts at k may cover."""
        offsets = np.arange(len(self._levels) + MOST_INSERTIONS)[:, None]
        found = []
        for starts in batches(np.arange(len(phones)), STARTS_AT_ONCE):
            ahead = np.where(offsets < room[starts], phones.take(starts + offsets, mode="clip"), 0).astype(np.intp)
            found += [(starts[columns], *rest) for columns, *rest in self._spot(ahead)]
        starts, lengths, baseforms, points = map(np.concatenate, zip(*found, strict=True))
        return Lattice(
            starts, starts + lengths, self._words[baseforms], (points - self._reward * lengths) / POINTS_PER_NAT
        )

    def _spot(self, ahead: Ints) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
        """From the phones `ahead[offset, column]` of each start, yield (column, phones covered, baseform, points)."""
        worst, insertions = WORST_SCORE * POINTS_PER_NAT, self._points[0, ahead]
        # A state is a start and a node. `table[k, state]` is the best score of the node against the next k phones.
        columns, nodes = np.arange(ahead.shape[1]), np.zeros(ahead.shape[1], np.intp)
        table = np.pad(insertions[:MOST_INSERTIONS].cumsum(axis=0, dtype=np.int16), ((1, 0), (0, 0)))
        best = table.max(axis=0)
        for level in self._levels:
            parents, nodes = expand(level.first_children[nodes], level.children[nodes])
            hopeful = np.flatnonzero(best[parents] + level.best_priors[nodes] + self._reward >= worst)
            parents, nodes = parents[hopeful], nodes[hopeful]
            columns, phones, above = columns[parents], level.phones[nodes], table.take(parents, axis=1)
            table = np.full((len(above) + 1, len(nodes)), IMPOSSIBLE, np.int16)
            np.maximum(above + self._deletions[phones], IMPOSSIBLE, out=table[:-1])
            places = columns * len(self._points) + phones
            for k in range(len(above)):
                replaced = above[k] + self._points.T[ahead[k]].ravel().take(places)
                np.maximum(table[k + 1], np.maximum(replaced, table[k] + insertions[k].take(columns)), out=table[k + 1])
            best = table.max(axis=0)
            kept = np.flatnonzero(best + level.best_priors[nodes] >= worst)
            columns, nodes, table, best = columns[kept], nodes[kept], table.take(kept, axis=1), best[kept]

            states, places = expand(level.first_baseforms[nodes], level.endings[nodes])
            baseforms = level.baseforms[places]
            points = table[1:].take(states, axis=1) + self._priors[baseforms]
            lengths, endings = np.nonzero(points >= worst)
            yield columns[states[endings]], lengths + 1, baseforms[endings], points[lengths, endings]
            if not len(nodes):
                return
