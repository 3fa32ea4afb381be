"""A linear model with crossed random intercepts, fitted by REML: the paper's equation 6.

The method is lme4's (Bates, Mächler, Bolker & Walker 2015). statsmodels gives the same fit, but its time grows with
tokens times levels, and its standard errors fail when a variance is zero, as it often is for a few words.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from vottool.audio.clip import Array
from vottool.errors import VotError

_SEARCH = {"xatol": 1e-6, "fatol": 1e-6, "maxiter": 2000}
_LEAST_SD = 3e-5  # of the residuals: with less, the model fits exactly and nothing can be estimated
_NO_FIT = "the mixed model did not converge. Use a simpler --formula or --random, or more tokens."


class Intercept(NamedTuple):
    """A speaker's or a word's deviation from the mean (its BLUP), and the conditional standard deviation of that."""

    value: float
    sd: float


class Fit(NamedTuple):
    coefficients: Array
    standard_errors: Array
    intercepts: dict[str, dict[str, Intercept]]  # by factor and level
    sds: dict[str, float]  # of each factor's intercepts
    residual_sd: float

    def predict(self, design: Array, factors: Mapping[str, Array]) -> Array:
        """A level that the model has not seen deviates by nothing."""
        predicted: Array = design @ self.coefficients
        for name, known in self.intercepts.items():
            predicted += [known[level].value if level in known else 0.0 for level in factors[name]]
        return predicted


def fit(values: Array, design: Array, factors: Mapping[str, Array]) -> Fit:
    """`design` is (tokens, fixed effects), of full rank. Each factor gives every token's level."""
    # With an orthonormal design, and values that it has been taken out of, the predictors' units do not matter.
    basis, triangle = np.linalg.qr(design)
    plain = basis.T @ values
    names = sorted(factors, key=lambda name: -len(set(factors[name])))
    levels, codes = zip(*(np.unique(factors[name], return_inverse=True) for name in names), strict=True)
    sums = _Sums(codes, np.column_stack([basis, values - basis @ plain]))
    ratios = sums.likeliest_ratios()

    diagonal, scales, lower = sums.factored(ratios)
    random, residual_sd = slice(sums.random), float(lower[-1, -1] / np.sqrt(sums.freedom))
    if not residual_sd > _LEAST_SD:
        raise VotError(_NO_FIT)
    inverse = np.linalg.inv(lower[:-1, :-1])
    solution = inverse.T @ lower[-1, :-1] * scales[:-1]  # the other factors' intercepts, then the fixed effects
    to_design = np.linalg.inv(triangle)
    standard_errors = residual_sd * np.linalg.norm(to_design @ inverse[sums.random :, sums.random :].T, axis=1)

    first = ratios[0] ** 2 / diagonal * (sums.crossed @ np.append(-solution, 1))
    through_others = (sums.crossed[:, random] * scales[random]) @ inverse[random, random].T
    first_sds = ratios[0] * np.sqrt(1 / diagonal + (ratios[0] / diagonal) ** 2 * (through_others**2).sum(axis=1))
    other_sds = scales[random] * np.linalg.norm(inverse[random, random], axis=0)
    deviations, sds = np.r_[first, solution[random]], residual_sd * np.r_[first_sds, other_sds]
    found = map(Intercept, deviations.tolist(), sds.tolist())
    return Fit(
        to_design @ (plain + solution[sums.random :]),
        standard_errors,
        {name: {str(level): next(found) for level in own} for name, own in zip(names, levels, strict=True)},
        dict(zip(names, (residual_sd * ratios).tolist(), strict=True)),
        residual_sd,
    )


class _Sums:
    """The sums of products that the likelihood depends on, so that trying a fit costs nothing for each token.

    The first factor has the most levels. No token has two of them, so its own block is diagonal and is eliminated
    first. The other columns are the other factors' levels, the fixed effects and, last, the values.
    """

    def __init__(self, codes: Sequence[Array], columns: Array) -> None:
        tokens = np.arange(len(columns))
        first, *others = (sparse.csr_array((np.ones(len(tokens)), (tokens, code))) for code in codes)
        rest = sparse.hstack([*others, sparse.csr_array(columns)], format="csr")
        self.counts = np.bincount(codes[0])
        self.crossed, self.products = (first.T @ rest).toarray(), (rest.T @ rest).toarray()
        self.widths = [*(other.shape[1] for other in others), columns.shape[1]]
        self.random, self.freedom = sum(self.widths[:-1]), len(tokens) - columns.shape[1] + 1

    def factored(self, ratios: Array) -> tuple[Array, Array, Array]:
        """The first factor's diagonal, the other columns' scales, and the Cholesky factor of what is left.

        `ratios` are the factors' standard deviations, each over the residual one.
        """
        diagonal, scales = 1 + ratios[0] ** 2 * self.counts, np.repeat([*ratios[1:], 1], self.widths)
        left = self.products - (self.crossed.T * (ratios[0] ** 2 / diagonal)) @ self.crossed
        penalty = np.diag(np.arange(len(scales)) < self.random)
        return diagonal, scales, np.linalg.cholesky(left * np.outer(scales, scales) + penalty)

    def likeliest_ratios(self) -> Array:
        def deviance(ratios: Array) -> float:
            diagonal, _, lower = self.factored(ratios)
            logs = 2 * np.log(np.diag(lower))
            return float(np.log(diagonal).sum() + logs[:-1].sum() + self.freedom * logs[-1])

        try:  # a ratio counts only as its square, so zero is no boundary
            best = optimize.minimize(deviance, np.ones(len(self.widths)), method="Nelder-Mead", options=_SEARCH)
        except np.linalg.LinAlgError as error:
            raise VotError(_NO_FIT) from error
        if not best.success:
            raise VotError(_NO_FIT)
        ratios: Array = np.abs(best.x)
        return ratios
