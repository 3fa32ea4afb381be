"""The best path of some words through some seconds of sound, by the Viterbi algorithm.

Before and after each word is a junction. From a junction the path may say the next word, pause, say something that
is not in the text, or skip words. After a word it may go back and say it again. Costs are in the units of fits.py.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vottool.aligning.fits import OTHER, PAUSE
from vottool.aligning.sounds import Phones, parts
from vottool.audio.clip import Array

_PAUSE_COST, _OTHER_COST = 3.0, 15.0
_REPEAT_COST = 20.0
_SKIP_COST, _COST_OF_EACH_SKIPPED = 20.0, 1.0
_SHORTEST_GAP = 3  # frames
_APART = 3  # frames of pause round other speech, or half of an oddly said word would count as such
_NEVER = -1e9


class Expected(NamedTuple):
    pronunciations: tuple[Phones, ...]
    frames: range  # in which it may be said
    bonus: float = 0.0  # for finding it, where there is good reason to believe that it is there


class Heard(NamedTuple):
    word: int  # its place among the expected words
    phones: Phones
    edges: tuple[int, ...]  # the frame at which each phone begins, and at which the last ends
    fit: float  # summed over its frames

    @property
    def frames(self) -> range:
        return range(self.edges[0], self.edges[-1])


class _Chain(NamedTuple):
    """States that the path goes through in order, from a junction."""

    junction: int
    states: range
    phones: Phones  # empty for a gap between words


class Search:
    """The paths through the words whose places are `chosen`."""

    def __init__(self, words: Sequence[Expected], chosen: range) -> None:
        self._words, self._first_word = words[chosen.start : chosen.stop], chosen.start
        self._chains: list[_Chain] = []
        self._columns: list[int] = []  # of the fits, for each state
        ways_in = [
            [
                (self._add(junction, [PAUSE] * _SHORTEST_GAP), _PAUSE_COST),
                (self._add(junction, [PAUSE] * _APART + [OTHER] * _SHORTEST_GAP + [PAUSE] * _APART), _OTHER_COST),
            ]
            for junction in range(len(self._words) + 1)
        ]
        for index, word in enumerate(self._words):
            for phones in word.pronunciations:
                last = self._add(index, [part for phone in phones for part in parts(phone)], phones)
                ways_in[index + 1].append((last, -word.bonus))
                ways_in[index].append((last, _REPEAT_COST))
        table = np.array(list(itertools.zip_longest(*ways_in, fillvalue=(0, -_NEVER))))
        self._exits, self._exit_costs = table[..., 0].astype(np.intp), table[..., 1].astype(np.float32)
        self._ramp = _COST_OF_EACH_SKIPPED * np.arange(len(ways_in), dtype=np.float32)

    def best(self, fits: Array, first: int, *, start: int, to_the_end: bool) -> list[Heard]:
        """The words on the best path through `fits`, which begin at frame `first`.

        The word `start` is due; it costs as much to go back from it as to skip ahead.
        Unless `to_the_end`, the sound may stop anywhere in the text, and a word that it cuts short is left out.
        """
        scores, count = self._forward(fits, first, start - self._first_word, _SKIP_COST), len(self._columns)
        frame = len(fits)
        state = scores.shape[1] - 1 if to_the_end else int(scores[frame].argmax())
        chain_of, heard = [chain for chain in self._chains for _ in chain.states], []
        while frame > 0:
            if state >= count:
                state = self._arrival(scores[frame], state - count)
            chain, edges, last = chain_of[state], [frame], state
            for own in range(last, chain.states.start - 1, -1):
                state = own - 1 if own > chain.states.start else count + chain.junction
                frame -= 1
                while scores[frame, own] > scores[frame, state]:
                    frame -= 1
                edges.append(frame)
            if chain.phones and last == chain.states[-1]:
                begins = itertools.accumulate((len(parts(phone)) for phone in chain.phones), initial=1)
                fit = float(scores[edges[0], last] - scores[frame, state])
                word = self._first_word + chain.junction
                heard.append(Heard(word, chain.phones, tuple(first + edges[-begin] for begin in begins), fit))
        return heard[::-1]

    def score_if_said(self, fits: Array, first: int) -> float:
        """The best score of a lone word, with whatever comes before and after it."""
        return float(self._forward(fits, first, 0, skip_cost=-_NEVER)[-1, -1])

    def _add(self, junction: int, columns: list[int], phones: Phones = ()) -> int:
        """Add a chain, and give its last state."""
        self._chains.append(_Chain(junction, range(len(self._columns), len(self._columns) + len(columns)), phones))
        self._columns += columns
        return len(self._columns) - 1

    def _forward(self, fits: Array, first: int, due: int, skip_cost: float) -> Array:
        """The best score of each state, and then of each junction, after each number of frames."""
        count = len(self._columns)
        source = np.arange(count) - 1
        source[[chain.states.start for chain in self._chains]] = [count + chain.junction for chain in self._chains]
        scores = np.empty((len(fits) + 1, count + len(self._ramp)), np.float32)
        fits.take(self._columns + [PAUSE] * len(self._ramp), axis=1, out=scores[1:], mode="clip")
        states, junctions = scores[:, :count], scores[:, count:]
        states[0], junctions[0], junctions[0, due] = _NEVER, -skip_cost - abs(self._ramp - self._ramp[due]), 0
        for chain in self._chains:
            if chain.phones:
                allowed, own = self._words[chain.junction].frames, states[1:, chain.states.start : chain.states.stop]
                own[: max(0, allowed.start - first)] = own[max(0, allowed.stop - first) :] = _NEVER
        exits, exit_costs, ramp, skip_costs = self._exits, self._exit_costs, self._ramp, self._ramp + skip_cost
        for before, stayed, now, reached in zip(scores, states, states[1:], junctions[1:], strict=False):
            now += np.maximum(before.take(source), stayed)
            arrived = np.maximum.reduce(now.take(exits) - exit_costs)
            np.maximum(arrived, np.maximum.accumulate(arrived + ramp) - skip_costs, out=reached)
        return scores

    def _arrival(self, scores: Array, junction: int) -> int:
        """The state from which the path came to the junction."""
        ways = scores[self._exits[:, : junction + 1]] - self._exit_costs[:, : junction + 1]
        ways[:, :junction] -= _SKIP_COST + self._ramp[junction] - self._ramp[:junction]
        return int(self._exits[np.unravel_index(ways.argmax(), ways.shape)])
