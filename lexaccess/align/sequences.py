"""Many short sequences of phone numbers in one array, and batches of them that share a shape."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexaccess.arrays import Bools, Ints


@dataclass(frozen=True)
class Sequences:
    phones: Ints  # [sequence, position], padded with 0
    lengths: Ints

    @classmethod
    def from_flat(cls, phones: Ints, lengths: Ints) -> "Sequences":
        inside = np.arange(lengths.max(initial=0)) < lengths[:, None]
        padded = np.zeros(inside.shape, np.int16)
        padded[inside] = phones
        return cls(padded, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: Ints | slice) -> "Sequences":
        lengths = self.lengths[rows]
        return Sequences(self.phones[rows, : lengths.max(initial=0)], lengths)

    def distinct(self) -> tuple["Sequences", Ints]:
        """The different sequences, and the place of each original among them."""
        _, first, inverse = np.unique(self.phones, axis=0, return_index=True, return_inverse=True)
        return self[first], inverse.ravel()

    def columns(self, rows: Ints) -> Ints:
        """Sequences of one length as [position, row]."""
        return np.ascontiguousarray(self.phones[rows, : self.lengths[rows[0]]].T, np.intp)


@dataclass(frozen=True)
class Pairs:
    """Baseform k is to be compared with surface form k."""

    baseforms: Sequences
    surfaces: Sequences

    def __len__(self) -> int:
        return len(self.baseforms)

    def __getitem__(self, rows: Ints) -> "Pairs":
        return Pairs(self.baseforms[rows], self.surfaces[rows])

    def identical(self) -> Bools:
        width = min(self.baseforms.phones.shape[1], self.surfaces.phones.shape[1])
        same: Bools = self.baseforms.lengths == self.surfaces.lengths
        same &= (self.baseforms.phones[:, :width] == self.surfaces.phones[:, :width]).all(axis=1)
        return same

    def by_shape(self, cells: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Yield (rows, baseforms[n, row], surfaces[m, row]), with at most about `cells` of n × m × rows at a time."""
        n, m = self.baseforms.lengths, self.surfaces.lengths
        for group in equal_groups(n * (m.max(initial=0) + 1) + m):
            for rows in batches(group, cells // int(n[group[0]] * m[group[0]])):
                yield rows, self.baseforms.columns(rows), self.surfaces.columns(rows)


def equal_groups(values: Ints) -> list[Ints]:
    """The indices of each value, from the smallest value up."""
    order = np.argsort(values, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(values[order])) + 1) if len(order) else []


def batches(rows: Ints, size: int) -> list[Ints]:
    size = max(size, 1)
    return [rows[start : start + size] for start in range(0, len(rows), size)]
