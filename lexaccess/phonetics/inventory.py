"""The phones that a model knows, and their numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np

from lexaccess.align.sequences import Sequences
from lexaccess.arrays import Floats
from lexaccess.phonetics import ipa
from lexaccess.phonetics.notation import Pronunciation
from lexaccess.phonetics.packed import Packed

MIN_COUNT = 3  # a rarer combination of diacritics is pooled with the nearest phone


@dataclass(frozen=True)
class Inventory:
    """Phones are numbered from 1. Number 0 is a gap in an alignment, or the edge of a word."""

    phones: tuple[str, ...]

    @classmethod
    def collect(cls, baseforms: Sequence[Pronunciation], surfaces: Iterable[Pronunciation]) -> "Inventory":
        heard = Counter(chain.from_iterable(surfaces))
        common = {phone for phone, count in heard.items() if count >= MIN_COUNT or not ipa.describe(phone).marks}
        return cls(tuple(sorted(common.union(Packed.of(baseforms).symbols))))

    @property
    def size(self) -> int:
        return len(self.phones) + 1

    @cached_property
    def distances(self) -> Floats:
        """[phone - 1, phone - 1]"""
        return np.array([[ipa.distance(a, b) for b in self.phones] for a in self.phones])

    @cached_property
    def traits(self) -> Floats:
        """[phone, trait]: 1 for the phone's own number and for each of its natural classes."""
        classes = [set(), *map(ipa.traits, self.phones)]
        shared = sorted(name for name, count in Counter(chain.from_iterable(classes)).items() if count > 1)
        members = np.array([[name in own for name in shared] for own in classes])
        return np.hstack([np.eye(self.size), members]).astype(np.float32)

    def encode(self, pronunciations: Sequence[Pronunciation]) -> Sequences:
        """Number the phones. One that the model never met counts as the nearest that it knows."""
        packed = Packed.of(pronunciations)
        if not self._known.issuperset(packed.symbols):
            packed = Packed.of([self.segment(row) for row in pronunciations])
        return self.number(packed)

    def number(self, packed: Packed) -> Sequences:
        """As `encode`, but with exactly one number for each phone."""
        numbers = np.array([_nearest(self.phones, symbol) for symbol in packed.symbols], np.int16)
        return Sequences.from_flat(numbers[packed.phones], packed.lengths)

    def segment(self, pronunciation: Pronunciation) -> Pronunciation:
        """Write diphthongs and affricates as the model does: `a ɪ` as one phone, or `aɪ` and `t͡s` as two."""
        if self._known.issuperset(pronunciation):
            return pronunciation
        phones: list[str] = []
        for symbol in pronunciation:
            phone = ipa.describe(symbol)
            before = ipa.describe(phones[-1]).letters if phones else ""
            joined = before + phone.letters
            if before and joined in self._letters and (before not in self._letters or ipa.NONSYLLABIC in phone.marks):
                phones[-1] = joined
            elif phone.letters in self._letters or len(phone.letters) == 1:
                phones.append(symbol)
            elif phone.glide:
                phones.extend(phone.letters)
            elif self._letters.issuperset(phone.letters):
                last = symbol.rindex(phone.letters[-1])
                phones += [symbol[:last], symbol[last:]]
            else:
                phones.append(symbol)
        return tuple(phones)

    @cached_property
    def _known(self) -> set[str]:
        return set(self.phones)

    @cached_property
    def _letters(self) -> set[str]:
        return {ipa.describe(phone).letters for phone in self.phones}


@cache
def _nearest(phones: tuple[str, ...], symbol: str) -> int:
    if symbol in phones:
        return 1 + phones.index(symbol)
    return 1 + int(np.argmin([ipa.distance(symbol, phone) for phone in phones]))
