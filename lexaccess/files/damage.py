"""Whether the parts of a model file fit together, so that it can give neither a crash nor a score that is no number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexaccess.arrays import Floats, Ints
from lexaccess.corpus import Lexicon
from lexaccess.knowledge.articulation import ArticulatoryModel
from lexaccess.knowledge.network import Network
from lexaccess.knowledge.summary import Knowledge
from lexaccess.knowledge.transducer import PHONE_SLOTS
from lexaccess.phonetics import ipa
from lexaccess.phonetics.inventory import Inventory
from lexaccess.phonetics.packed import Packed
from lexaccess.settings import Settings

LARGEST = 1e15
LEAST_PROBABILITY = 1e-300


def is_sound(
    settings: Settings, inventory: Inventory, knowledge: Knowledge, keys: Ints, weights: Floats, lexicon: Lexicon | None
) -> bool:
    """Parts of the wrong type may also raise TypeError, ValueError, IndexError or AttributeError."""
    size, untrained = inventory.size, ArticulatoryModel.untrained()
    needed = {"context": knowledge.transducer, "variants": knowledge.variants, "tfidf": knowledge.ngram_spread}
    words = len(lexicon.words) if lexicon else 0
    checks = [
        all(map(ipa.describe, inventory.phones)),
        all(part is not None for family, part in needed.items() if family in settings.families),
        _whole(keys, (len(keys),), 0, 2**63) and (np.diff(keys) > 0).all(),
        _real(weights, keys.shape),
        _whole(knowledge.word_counts, (words,)),
        _real(knowledge.edits.probabilities, (size, size), LEAST_PROBABILITY, 1),
        _real(knowledge.articulation.substitutions, untrained.substitutions.shape, LEAST_PROBABILITY, 1),
        _real(knowledge.articulation.spreads, untrained.spreads.shape, LEAST_PROBABILITY, 1),
        knowledge.transducer is None or _network_is_sound(knowledge.transducer, size),
        lexicon is None or _lexicon_is_sound(lexicon),
    ]
    if variants := knowledge.variants:
        rows = (len(variants.words),)
        checks += [_whole(variants.words, rows, 0, words - 1), _whole(variants.counts, rows, 1)]
        checks += [_whole(variants.phones, (*rows, variants.phones.shape[1]), 0, size - 1), variants.phones[:, 0].all()]
    if spread := knowledge.ngram_spread:
        checks += [_whole(spread.ngrams, (len(spread.ngrams),)), _real(spread.word_counts, spread.ngrams.shape, 0)]
    return all(checks)


def _network_is_sound(network: Network, size: int) -> bool:
    slots, _, hidden = network.inputs.shape
    return (
        slots in (PHONE_SLOTS, PHONE_SLOTS + 1)
        and _real(network.inputs, (slots, size, hidden), -100, 100)
        and _real(network.outputs, (hidden, 2 * size), -100, 100)
        and _real(network.direct, (size, 2 * size), -100, 0)
    )


def _lexicon_is_sound(lexicon: Lexicon) -> bool:
    packed, words = Packed.of(lexicon.baseforms), (len(lexicon.words),)
    return (
        set(map(type, lexicon.words)) == {str}
        and all(map(ipa.describe, packed.symbols))
        and _whole(lexicon.sizes, words, 1)
        and _whole(packed.lengths, (lexicon.sizes.sum(),), 1)
        and _whole(packed.phones, (packed.lengths.sum(),), 0, len(packed.symbols) - 1)
        and all(array is None or _real(array, words, 0, 1e300) for array in (lexicon.frequencies, lexicon.shares))
    )


def _real(array: NDArray[Any], shape: tuple[int, ...], low: float = -LARGEST, high: float = LARGEST) -> bool:
    return array.dtype.kind in "fiu" and array.shape == shape and bool(((array >= low) & (array <= high)).all())


def _whole(array: NDArray[Any], shape: tuple[int, ...], low: float = 0, high: float = LARGEST) -> bool:
    return array.dtype.kind == "i" and _real(array, shape, low, high)
