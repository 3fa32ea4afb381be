"""Many pronunciations held in arrays, so that a large lexicon loads without making an object for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import overload

import numpy as np

from lexaccess.arrays import Ints, first_members
from lexaccess.phonetics.notation import Pronunciation


@dataclass(frozen=True, eq=False)
class Packed(Sequence[Pronunciation]):
    """Reads like a list of pronunciations."""

    symbols: tuple[str, ...]
    phones: Ints  # places in `symbols`, of all the pronunciations end to end
    lengths: Ints

    @classmethod
    def of(cls, pronunciations: Sequence[Pronunciation]) -> "Packed":
        if isinstance(pronunciations, Packed):
            return pronunciations
        symbols = tuple(sorted(set().union(*pronunciations)))
        numbers = {symbol: number for number, symbol in enumerate(symbols)}
        phones = np.fromiter(map(numbers.__getitem__, chain.from_iterable(pronunciations)), np.int16)
        return cls(symbols, phones, np.fromiter(map(len, pronunciations), np.intp))

    def __len__(self) -> int:
        return len(self.lengths)

    @overload
    def __getitem__(self, index: int) -> Pronunciation: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pronunciation]: ...
    def __getitem__(self, index: int | slice) -> Pronunciation | list[Pronunciation]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        start = self._starts[index]
        return tuple(self.symbols[phone] for phone in self.phones[start : start + self.lengths[index]].tolist())

    def __iter__(self) -> Iterator[Pronunciation]:
        phones = tuple(np.array(self.symbols, object)[self.phones])
        ends = self._starts + self.lengths
        return (phones[start:end] for start, end in zip(self._starts.tolist(), ends.tolist(), strict=True))

    @cached_property
    def _starts(self) -> Ints:
        return first_members(self.lengths)
