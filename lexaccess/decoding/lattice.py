"""The words that an utterance might hold, each over a span of its phones."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from lexaccess.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Lattice:
    """Edge k says that the phones `starts[k] : ends[k]` may be word `words[k]`. Scores are in nats."""

    starts: Ints
    ends: Ints
    words: Ints
    scores: Floats

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, edges: Ints | Bools) -> "Lattice":
        return Lattice(self.starts[edges], self.ends[edges], self.words[edges], self.scores[edges])

    @classmethod
    def joined(cls, *parts: "Lattice") -> "Lattice":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def edges(self) -> Iterator[tuple[int, int, int, float]]:
        """(start, end, word, score)"""
        return zip(self.starts.tolist(), self.ends.tolist(), self.words.tolist(), self.scores.tolist(), strict=True)

    def distinct(self) -> "Lattice":
        """The best edge of each span and word, in order of start, end and word."""
        ordered = self[np.lexsort((-self.scores, self.words, self.ends, self.starts))]
        changes = np.diff([ordered.starts, ordered.ends, ordered.words], prepend=-1)
        return ordered[np.flatnonzero(changes.any(axis=0))]

    def shortfalls(self) -> Floats:
        """How far the best path through each edge scores below the best of all paths."""
        size = int(self.ends.max())
        spans, numbers = np.unique(self.starts * (size + 1) + self.ends, return_inverse=True)
        best = np.full(len(spans), -np.inf)
        np.maximum.at(best, numbers, self.scores)
        steps = list(zip((spans // (size + 1)).tolist(), (spans % (size + 1)).tolist(), best.tolist(), strict=True))
        before, after = [0.0] + [-np.inf] * size, [-np.inf] * size + [0.0]
        for start, end, score in steps:
            before[end] = max(before[end], before[start] + score)
        for start, end, score in reversed(steps):
            after[start] = max(after[start], after[end] + score)
        shortfalls: Floats = before[-1] - np.take(before, self.starts) - self.scores - np.take(after, self.ends)
        return shortfalls

    def pruned(self, beam: float, edges_per_phone: int) -> "Lattice":
        """The edges of the best paths: those within `beam` nats of the very best, and not too many."""
        shortfalls, most = self.shortfalls(), edges_per_phone * int(self.ends.max())
        if len(self) > most:
            beam = min(beam, np.partition(shortfalls, most)[most])
        return self[shortfalls <= beam + 1e-6]
