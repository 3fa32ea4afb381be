"""Viterbi alignment of a surface form with several streams that each move through the baseform at their own pace.

A frame is a surface position and one baseform index for each stream. From one frame to the next, any of these
advance by one, and at least one does. So nothing is skipped: there are substitutions only. The indices stay within
`drift` of each other, start together and end together.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from lexaccess.align.sequences import Pairs, equal_groups
from lexaccess.arrays import Floats, Ints

CELLS_PER_BATCH = 2**15


@dataclass(frozen=True)
class Frames:
    """The best paths of many pairs. The frames of one pair run from last to first."""

    totals: Floats  # [pair]
    pair: Ints  # [frame]
    position: Ints  # [frame], in the surface form
    indices: Ints  # [frame, stream], in the baseform


@dataclass(frozen=True)
class _Lattice:
    states: Ints  # [state, stream], ordered by the sum of the indices
    sources: Ints  # [state, move]: the state before the move, or len(states). Move 0 stays put.
    levels: list[slice]  # runs of states that cannot follow one another


def align_streams(pairs: Pairs, scores: Floats, spread_scores: Floats) -> Frames:
    """The best path for each pair.

    A frame scores `scores[stream, baseform phone, surface phone]` for each stream, plus `spread_scores[d]` when its
    furthest indices are d apart. The length of `spread_scores` sets the drift.
    """
    totals = np.empty(len(pairs))
    frames = []
    for rows, baseforms, surfaces in pairs.by_shape(CELLS_PER_BATCH):
        lattice = _lattice(len(baseforms), len(scores), len(spread_scores) - 1)
        local = spread_scores[np.ptp(lattice.states, axis=1), None, None].astype(np.float32)
        for table, indices in zip(scores.astype(np.float32), lattice.states.T, strict=True):
            local = local + table[baseforms[:, None], surfaces[None]][indices]
        best = _fill(lattice, local)
        totals[rows] = best[-2, -1]
        k, position, state = _trace(lattice, best)
        frames.append((rows[k], position, lattice.states[state]))
    return Frames(totals, *map(np.concatenate, zip(*frames, strict=True)))


@cache
def _lattice(length: int, streams: int, drift: int) -> _Lattice:
    offsets = list(product(range(drift + 1), repeat=streams))
    reachable = {
        tuple(min(first + step, length - 1) for step in offset) for first in range(length) for offset in offsets
    }
    states = sorted(reachable, key=lambda state: (sum(state), state))
    numbers = {state: number for number, state in enumerate(states)}
    before = np.array(states)[:, None] - np.array(list(product((0, 1), repeat=streams)))
    sources = [[numbers.get(tuple(source), len(states)) for source in row] for row in before.tolist()]
    levels = [slice(level[0], level[-1] + 1) for level in equal_groups(np.sum(states, axis=1))]
    return _Lattice(np.array(states), np.array(sources), levels)


def _fill(lattice: _Lattice, local: Floats) -> Floats:
    """[state, 1 + position, pair]: the best score of a path to each frame, bordered by -inf for 'no such frame'."""
    states, positions, width = local.shape
    best = np.full((states + 1, positions + 1, width), -np.inf, np.float32)
    for level in lattice.levels:
        moved = best[lattice.sources[level, 1:]].max(axis=1)
        entering = np.maximum(moved[:, 1:], moved[:, :-1])
        if level.start == 0:
            entering[0, 0] = 0
        for j in range(positions):
            best[level, j + 1] = local[level, j] + np.maximum(entering[:, j], best[level, j])
    return best


def _trace(lattice: _Lattice, best: Floats) -> tuple[Ints, ...]:
    """(pair, position, state) of every frame on the best paths."""
    moves = lattice.sources.shape[1]
    k = np.arange(best.shape[2])
    position, state = np.full(len(k), best.shape[1] - 2), np.full(len(k), len(lattice.states) - 1)
    path = [(k, position, state)]
    while (unfinished := position + state > 0).any():
        k, position, state = k[unfinished], position[unfinished], state[unfinished]
        sources = lattice.sources[state]
        earlier = best[sources, position[:, None], k[:, None]]
        same_position = best[sources[:, 1:], position[:, None] + 1, k[:, None]]
        choice = np.hstack([earlier, same_position]).argmax(axis=1)
        state = sources[np.arange(len(k)), np.where(choice < moves, choice, choice - moves + 1)]
        position = position - (choice < moves)
        path.append((k, position, state))
    return tuple(map(np.concatenate, zip(*path, strict=True)))
