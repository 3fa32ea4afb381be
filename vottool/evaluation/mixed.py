"""A linear model with crossed random intercepts, fitted by REML: the paper's equation 6."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.errors import VotError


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
    levels = {name: np.unique(column) for name, column in factors.items()}
    indicators = {name: (factors[name][:, None] == levels[name]).astype(float) for name in factors}
    sds, residual_sd = _standard_deviations(values, design, indicators)

    # The rest follows from these (Bates, Mächler, Bolker & Walker 2015). statsmodels takes its standard errors from
    # a Hessian that fails when a variance is zero, as it often is for a few words.
    scales = np.concatenate([np.full(len(levels[name]), sds[name]) for name in factors])
    random = np.hstack(list(indicators.values())) * (scales / residual_sd)
    conditional = np.linalg.inv(random.T @ random + np.eye(len(scales)))
    whitened = design - random @ (conditional @ (random.T @ design))
    covariance = np.linalg.inv(design.T @ whitened)
    coefficients = covariance @ (whitened.T @ values)
    deviations = scales / residual_sd * (conditional @ (random.T @ (values - design @ coefficients)))
    found = map(Intercept, deviations.tolist(), (scales * np.sqrt(np.diag(conditional))).tolist())
    intercepts = {name: {str(level): next(found) for level in levels[name]} for name in factors}
    return Fit(coefficients, residual_sd * np.sqrt(np.diag(covariance)), intercepts, sds, residual_sd)


def _standard_deviations(
    values: Array, design: Array, indicators: Mapping[str, Array]
) -> tuple[dict[str, float], float]:
    from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

    # Crossed factors are variance components of one group that holds every token.
    labels = [[list(map(str, range(matrix.shape[1])))] for matrix in indicators.values()]
    components = VCSpec(list(indicators), labels, [[matrix] for matrix in indicators.values()])
    basis = np.linalg.qr(design)[0]  # the same model, whatever the predictors' units
    model = MixedLM(values, basis, np.zeros(len(values)), exog_vc=components)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of variances at zero; convergence is checked below
            result = model.fit(reml=True, method="nm", maxiter=1000)  # its gradient methods stall near zero
    except np.linalg.LinAlgError:
        result = None
    if result is None or not result.converged or not result.scale > 1e-9:
        raise VotError("the mixed model did not converge. Use a simpler --formula or --random, or more tokens.")
    return dict(zip(indicators, np.sqrt(result.vcomp).tolist(), strict=True)), float(np.sqrt(result.scale))
