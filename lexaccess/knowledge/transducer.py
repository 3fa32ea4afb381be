"""The context-dependent edit score: log P(surface form | baseform) under a small neural transducer.

With i baseform phones behind it and j surface phones written, the transducer deletes the next baseform phone,
replaces it by a surface phone, or inserts one. Deleting the word's edge ends the word. A network with one hidden
layer gives the odds of these actions from the baseform around i, the last surface phone, and how common the word is.
"""

import numpy as np

from lexaccess.align.pairwise import Steps
from lexaccess.align.sequences import Pairs
from lexaccess.arrays import Floats, Ints
from lexaccess.knowledge.edits import EditTable
from lexaccess.knowledge.network import Network
from lexaccess.phonetics.inventory import Inventory

WINDOW = (0, -2, -1, 1, 2)  # baseform phones that the network sees; the one being read comes first
PHONE_SLOTS = len(WINDOW) + 1
CELLS_PER_BATCH = 2**18


def fit_transducer(pairs: Pairs, commonness: Ints, steps: Steps, inventory: Inventory) -> Network:
    """Learn from aligned pairs. Action b < size writes b for the next phone (0 deletes it); size + b inserts b."""
    every_pair = np.arange(len(pairs))
    pair = np.concatenate([steps.pair, every_pair])
    i = np.concatenate([steps.sources_before, pairs.baseforms.lengths])
    j = np.concatenate([steps.targets_before, pairs.surfaces.lengths])
    actions = np.concatenate([steps.target + inventory.size * (steps.source == 0), np.zeros_like(every_pair)])
    contexts = _contexts(pairs.baseforms.phones.T, pairs.surfaces.phones.T, i, j, pair, inventory.size)
    contexts = _with_commonness(contexts, commonness[pair], inventory.size)

    prior = EditTable.untrained(inventory).probabilities
    odds = np.hstack([prior, np.tile(prior[0], (inventory.size, 1))])
    odds[0, 1 : inventory.size] = odds[:, inventory.size] = 1e-12  # nothing replaces the edge; no gap is inserted
    action_traits = np.kron(np.eye(2, dtype=np.float32), inventory.traits)
    levels_reached = np.tri(*inventory.traits.shape, dtype=np.float32)
    slot_traits = np.stack([*[inventory.traits] * PHONE_SLOTS, levels_reached])
    return Network.fit(contexts, actions, slot_traits, action_traits, np.log(odds))


def log_probabilities(network: Network, pairs: Pairs, commonness: Ints) -> Floats:
    """Of each surface form given its baseform, summed over all alignments."""
    groups, contexts, written = [], [], []
    for rows, baseforms, surfaces in pairs.by_shape(CELLS_PER_BATCH):
        i, j, k = np.ogrid[: len(baseforms) + 1, : len(surfaces) + 1, : len(rows)]
        contexts.append(_contexts(baseforms, surfaces, i, j, k, network.symbols))
        if len(network.inputs) > PHONE_SLOTS:  # the networks of model format 1 see only phones
            contexts[-1] = _with_commonness(contexts[-1], commonness[rows], network.symbols)
        written.append(np.broadcast_to(np.pad(surfaces, ((0, 1), (0, 0))), contexts[-1].shape))
        groups.append(rows)
    phones = np.concatenate(written, axis=None)
    actions = np.stack([np.zeros_like(phones), phones, network.symbols + phones])
    probabilities = network.probabilities(np.concatenate(contexts, axis=None), actions)
    totals = np.empty(len(pairs))
    parts = np.split(probabilities, np.cumsum([cells.size for cells in contexts])[:-1], axis=1)
    for rows, cells, part in zip(groups, contexts, parts, strict=True):
        totals[rows] = _forward(*part.reshape(3, *cells.shape))
    return totals


def _contexts(baseforms: Ints, surfaces: Ints, i: Ints, j: Ints, pair: Ints, size: int) -> Ints:
    """What the network sees, as the digits of one number. The phones are [position, pair]."""
    baseforms = np.pad(baseforms, ((0, len(WINDOW)), (0, 0)))  # negative positions reach the padding too
    window = np.ravel_multi_index([baseforms[i + offset, pair] for offset in WINDOW], (size,) * len(WINDOW))
    contexts: Ints = window * size + np.pad(surfaces, ((1, 0), (0, 0)))[j, pair]
    return contexts


def _with_commonness(contexts: Ints, commonness: Ints, size: int) -> Ints:
    longer: Ints = contexts * size + commonness.clip(max=size - 1)
    return longer


def _forward(delete: Floats, replace: Floats, insert: Floats) -> Floats:
    """The log of the summed probability of all paths. Each argument is [i, j, pair]: the action's probability there."""
    reached = np.zeros(delete.shape[1:])
    reached[0] = 1
    for i in range(len(delete)):
        for j in range(1, len(reached)):
            reached[j] += reached[j - 1] * insert[i, j - 1]
        above, reached = reached, reached * delete[i]
        if i < len(delete) - 1:
            reached[1:] += above[:-1] * replace[i, :-1]
    ended: Floats = reached[-1] + np.finfo(float).tiny
    return np.log(ended)
