"""The batched aligners against recursions that follow their definitions."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexaccess.align import pairwise
from lexaccess.align.asynchronous import align_streams
from lexaccess.align.sequences import Pairs, Sequences
from lexaccess.knowledge import network, transducer

SIZE = 5
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
words = st.lists(st.integers(1, SIZE - 1), min_size=1, max_size=5)
word_pairs = st.lists(st.tuples(words, words), min_size=1, max_size=6)
generators = st.integers(0, 10**6).map(np.random.default_rng)


def sequences(rows):
    return Sequences.from_flat(np.concatenate(rows), np.array([len(row) for row in rows]))


def pairs_of(rows):
    return Pairs(*map(sequences, zip(*rows, strict=True)))


def best_score(a, b, scores):
    options = []
    if a and b:
        options.append(scores[a[0], b[0]] + best_score(a[1:], b[1:], scores))
    if a:
        options.append(scores[a[0], 0] + best_score(a[1:], b, scores))
    if b:
        options.append(scores[0, b[0]] + best_score(a, b[1:], scores))
    return max(options, default=0)


@seeded
@given(word_pairs, generators)
def test_pairwise_alignment_is_optimal_and_spells_both_sequences(rows, random):
    scores = random.integers(-9, 5, (SIZE, SIZE))
    steps, totals = pairwise.align(pairs_of(rows), scores), pairwise.best_scores(pairs_of(rows), scores)
    for k, (baseform, surface) in enumerate(rows):
        source, target = steps.source[steps.pair == k][::-1], steps.target[steps.pair == k][::-1]
        assert (list(source[source > 0]), list(target[target > 0])) == (baseform, surface)
        assert scores[source, target].sum() == totals[k] == best_score(baseform, surface, scores)
        assert list(steps.sources_before[steps.pair == k][::-1]) == list(np.cumsum(source > 0) - (source > 0))


@seeded
@given(word_pairs, generators)
def test_scanner_scores_every_surface_against_every_baseform(rows, random):
    scores = random.integers(-9, 5, (SIZE, SIZE))
    baseforms, surfaces = zip(*rows, strict=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairwise, "BASEFORMS_PER_BLOCK", 2)
        patch.setattr(pairwise, "CELLS_IN_CACHE", 8)
        found = pairwise.Scanner(sequences(baseforms), scores)(sequences(surfaces))
    assert found.tolist() == [[best_score(a, b, scores) for a in baseforms] for b in surfaces]


def test_the_longest_words_do_not_overflow():
    scores = np.full((SIZE, SIZE), -pairwise.MAX_SCORE, np.int16)
    scores[1, 1] = 0
    ones, twos = [1] * 100, [2] * 100
    assert pairwise.Scanner(sequences([ones]), scores)(sequences([ones, twos])).tolist() == [[0], [-10_000]]


def frame_score(a, b, position, indices, scores, spreads):
    spread = max(indices) - min(indices)
    if spread >= len(spreads) or min(position, *indices) < 0:
        return -math.inf
    return spreads[spread] + sum(scores[stream, a[i], b[position]] for stream, i in enumerate(indices))


def best_path_score(a, b, scores, spreads):
    @cache
    def ending_at(*frame):
        own = frame_score(a, b, frame[0], frame[1:], scores, spreads)
        if own == -math.inf or not any(frame):
            return own
        moves = [move for move in product((0, 1), repeat=len(frame)) if any(move)]
        return own + max(ending_at(*(x - step for x, step in zip(frame, move, strict=True))) for move in moves)

    return ending_at(len(b) - 1, *[len(a) - 1] * len(scores))


@seeded
@given(word_pairs, generators, st.integers(1, 4), st.integers(0, 2))
def test_asynchronous_alignment_is_optimal_and_skips_nothing(rows, random, streams, drift):
    scores, spreads = -random.exponential(size=(streams, SIZE, SIZE)), -0.1 * random.random(drift + 1)
    frames = align_streams(pairs_of(rows), scores, spreads)
    for k, (a, b) in enumerate(rows):
        path = np.column_stack([frames.position, frames.indices])[frames.pair == k][::-1]
        assert not path[0].any()
        assert list(path[-1]) == [len(b) - 1] + [len(a) - 1] * streams
        assert set(np.diff(path, axis=0).ravel()) <= {0, 1}
        walked = sum(frame_score(a, b, frame[0], frame[1:], scores, spreads) for frame in path)
        assert [walked, frames.totals[k]] == pytest.approx([best_path_score(a, b, scores, spreads)] * 2, abs=1e-3)


def summed_probability(a, b, net):
    @cache
    def rest(i, j):
        seen = [a[i + offset] if 0 <= i + offset < len(a) else 0 for offset in transducer.WINDOW]
        seen.append(b[j - 1] if j else 0)
        hidden = sum(net.inputs[slot, phone] for slot, phone in enumerate(seen)).clip(min=0)
        odds = np.exp(hidden @ net.outputs + net.direct[seen[0]])
        chance = odds / odds.sum()
        total = chance[0] * (rest(i + 1, j) if i < len(a) else j == len(b))
        if j < len(b):
            total += chance[SIZE + b[j]] * rest(i, j + 1) + (chance[b[j]] * rest(i + 1, j + 1) if i < len(a) else 0)
        return total

    return rest(0, 0)


@seeded
@given(word_pairs, generators)
def test_transducer_sums_over_all_alignments(rows, random):
    shapes = (len(transducer.WINDOW) + 1, SIZE, 3), (3, 2 * SIZE), (SIZE, 2 * SIZE)
    net = network.Network(*(random.normal(0, 0.5, shape) for shape in shapes))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "CONTEXTS_IN_CACHE", 7)
        found = transducer.log_probabilities(net, pairs_of(rows), np.zeros(len(rows), int))
    assert found == pytest.approx([math.log(summed_probability(a, b, net)) for a, b in rows])
