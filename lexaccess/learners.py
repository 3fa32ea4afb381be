"""Three ways to weight the features so that the right word wins: passive-aggressive, Pegasos and a CRF."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from lexaccess.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Problem:
    """Each run of `width` rows of `matrix` is one shortlist. An example is the row that should win its shortlist."""

    matrix: csr_array  # [candidate, feature]
    width: int
    examples: Ints

    def only(self, examples: Ints) -> "Problem":
        return replace(self, examples=examples)

    def without(self, features: Bools) -> "Problem":
        """These features become 0, so that they get no weight."""
        matrix = self.matrix.copy()
        matrix.data[features[matrix.indices]] = 0
        return replace(self, matrix=matrix)

    def scores(self, weights: Floats) -> Floats:
        """[shortlist, place]"""
        scores: Floats = (self.matrix @ weights).reshape(-1, self.width)
        return scores

    def row(self, candidate: int) -> tuple[Ints, Floats]:
        entries = slice(*self.matrix.indptr[candidate : candidate + 2])
        return self.matrix.indices[entries], self.matrix.data[entries]

    def worst_rival(self, example: int, weights: Floats, scale: float = 1.0) -> tuple[int, float]:
        """The candidate that most violates a margin of 1 under `scale × weights`, and the hinge loss."""
        place = example % self.width
        first = example - place
        entries = slice(self.matrix.indptr[first], self.matrix.indptr[first + self.width])
        products = weights.take(self.matrix.indices[entries]) * self.matrix.data[entries]
        scores = scale * np.bincount(self._places[entries], products, self.width)
        losses = 1 + scores - scores[place]
        losses[place] = 0
        rival = int(losses.argmax())
        return first + rival, float(losses[rival])

    @cached_property
    def _places(self) -> Ints:
        """The place in its shortlist of each entry of the matrix."""
        return np.repeat(np.arange(self.matrix.shape[0], dtype=np.int32) % self.width, np.diff(self.matrix.indptr))


def passive_aggressive(problem: Problem, regularisation: float, epochs: int) -> Floats:
    """Averaged PA-I (Crammer et al. 2006), with steps of at most C = 1 / regularisation."""
    weights, lag, difference = np.zeros((3, problem.matrix.shape[1]))
    for time, example in enumerate(_shuffled(problem, epochs)):
        rival, loss = problem.worst_rival(example, weights)
        if loss <= 0:
            continue
        (ours, our_values), (theirs, their_values) = problem.row(example), problem.row(rival)
        difference[ours] = our_values
        difference[theirs] -= their_values
        squared_norm = difference[ours] @ our_values - difference[theirs] @ their_values
        step = min(loss / squared_norm, 1 / regularisation) if squared_norm > 1e-9 else 0
        for features in (ours, theirs):
            weights[features] += step * difference[features]
            lag[features] += time * step * difference[features]
            difference[features] = 0
    average: Floats = weights - lag / (epochs * len(problem.examples))
    return average


def pegasos(problem: Problem, regularisation: float, epochs: int) -> Floats:
    """The structural SVM by Pegasos (Shalev-Shwartz et al. 2007), with λ = regularisation / examples.

    With steps of 1 / (λt), the weights at time t are the sum of the violations so far, over λt.
    """
    violations = np.zeros(problem.matrix.shape[1])
    strength = regularisation / len(problem.examples)
    for time, example in enumerate(_shuffled(problem, epochs)):
        rival, loss = problem.worst_rival(example, violations, 1 / (strength * max(time, 1)))
        if loss > 0:
            for candidate, sign in ((example, 1), (rival, -1)):
                features, values = problem.row(candidate)
                violations[features] += sign * values
    return violations / (regularisation * epochs)


def crf(problem: Problem, regularisation: float, epochs: int) -> Floats:
    """Minimise the log-loss plus regularisation × |weights|² / 2, by L-BFGS."""
    wins = np.bincount(problem.examples, minlength=problem.matrix.shape[0]).reshape(-1, problem.width)
    trials = wins.sum(axis=1, keepdims=True)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        scores = problem.scores(weights)
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        loss = regularisation * (weights @ weights) / 2 - (wins * scores).sum()
        return loss, regularisation * weights + (trials * np.exp(scores) - wins).ravel() @ problem.matrix

    start = np.zeros(problem.matrix.shape[1])
    if not len(start):  # scipy 1.14 fails when there is nothing to learn
        return start
    options = {"maxiter": 200, "ftol": 1e-5, "maxcor": 6}
    weights: Floats = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
    return weights


def score_per_nat(problem: Problem, weights: Floats) -> float:
    """The lead in score that multiplies the odds of being right by e: about 1 for the CRF, less for a margin."""
    scores = csr_array(problem.scores(weights).reshape(-1, 1))
    return 1 / max(float(crf(replace(problem, matrix=scores), 1.0, 0)[0]), 1.0)


def _shuffled(problem: Problem, epochs: int) -> Iterator[int]:
    random = np.random.default_rng(0)
    for _ in range(epochs):
        yield from random.permutation(problem.examples).tolist()


@dataclass(frozen=True)
class Learner:
    fit: Callable[[Problem, float, int], Floats]
    regularisations: tuple[float, ...]  # those to choose from, the strongest first


LEARNERS = {
    "crf": Learner(crf, (10.0, 3.0, 1.0)),
    "pa": Learner(passive_aggressive, (300.0, 100.0, 30.0)),
    "pegasos": Learner(pegasos, (1000.0, 200.0, 50.0, 20.0)),
}
