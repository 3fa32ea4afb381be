"""All chosen families as one sparse vector. A feature's key is its family's place, then its number in the family."""

from collections.abc import Container

import numpy as np

from lexaccess.candidates import Candidates
from lexaccess.features import articulatory, phonetic, statistical
from lexaccess.features.family import Entries, Spelling

FAMILIES = phonetic.FAMILIES | articulatory.FAMILIES | statistical.FAMILIES
KEYS_PER_FAMILY = 2**56


def feature_vectors(candidates: Candidates, without: Container[str] = ()) -> Entries:
    parts = [Entries(np.zeros(0, np.intp), np.zeros(0, np.int64), np.zeros(0))]
    for place, family in enumerate(candidates.settings.families):
        if family not in without:
            owners, features, values = FAMILIES[family].compute(candidates)
            parts.append(Entries(owners, features.astype(np.int64) + place * KEYS_PER_FAMILY, values))
    return Entries(*map(np.concatenate, zip(*parts, strict=True)))


def feature_key(families: tuple[str, ...], family: str, feature: int) -> int:
    return families.index(family) * KEYS_PER_FAMILY + feature


def feature_name(key: int, families: tuple[str, ...], spelling: Spelling) -> str:
    place, feature = divmod(key, KEYS_PER_FAMILY)
    return f"{families[place]}: {FAMILIES[families[place]].name(feature, spelling)}"
