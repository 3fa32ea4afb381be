"""Does a study come out the same with automatic values? The comparison of the paper's section VIII."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vottool.audio.clip import Array
from vottool.errors import UsageError, VotError
from vottool.evaluation import estimates, extras, mixed
from vottool.evaluation.agreement import Agreement, Values
from vottool.evaluation.predictors import Frame

HELD_OUT_SHARE, OUTLIER_SDS = 0.25, 3


@dataclass(frozen=True)
class Coefficient:
    estimate: float
    se: float
    t: float
    p: float  # of Wald's test

    @classmethod
    def of(cls, estimate: float, se: float) -> Coefficient:
        return cls(estimate, se, estimate / se, math.erfc(abs(estimate / se) / math.sqrt(2)))


@dataclass(frozen=True)
class FixedEffect:
    manual: Coefficient
    automatic: Coefficient
    difference_in_se: float  # automatic minus manual, in the manual model's standard errors


@dataclass(frozen=True)
class RandomEffect:
    manual_sd: float
    automatic_sd: float
    levels: int  # in either model
    overlapping: int  # the levels whose 95 % intervals in the two models overlap
    correlation: float | None
    intercepts: dict[str, dict[str, dict[str, float]]]  # each model's `value` and `sd` for each level


@dataclass(frozen=True)
class Fitted:
    tokens: int  # that the model was fitted to
    unmeasured: int
    outliers: int
    residual_sd: float


@dataclass(frozen=True)
class Comparison:
    incomplete: int  # tokens left out because they lack a predictor, a speaker or a word
    manual: Fitted
    automatic: Fitted
    fixed_effects: dict[str, FixedEffect]
    random_effects: dict[str, RandomEffect]
    held_out: Agreement  # of the automatic model's predictions with the manual model's


def compare_regressions(
    frame: Frame, formula: str = "phone", *, random: Sequence[str] = ("speaker", "word"), seed: int = 0
) -> Comparison:
    """Fit the same mixed model to the manual and to the automatic values of a `pair_frame`, and compare the two.

    `formula` gives the fixed effects, as on the right of R's `~`. It is run as Python, so take none from a stranger.
    Each column in `random` gets a random intercept. Effects and standard deviations are in milliseconds. A quarter of
    each speaker's tokens, chosen by `seed`, is held out to compare the models' predictions. A token with no automatic
    value stays in the manual model, as it would in a study measured by hand.

    >>> found = compare_regressions(pair_frame(pair_marks("marked").values), "1", random=["speaker"])
    >>> mean = found.fixed_effects["Intercept"]
    >>> abs(mean.automatic.estimate - mean.manual.estimate) < 5
    True
    """
    extras.require("a regression", "pandas", "patsy")
    if not random:
        raise UsageError('--random needs at least one column, such as "speaker".')
    for name in random:
        if name not in frame or frame[name].nunique() < 2:
            raise VotError(
                f'a random intercept needs two or more values of "{name}", and the tokens have fewer. Name the right '
                "tier or --speaker-pattern, add a column with --predictors, or choose others with --random."
            )
    design = _design(frame.dropna(subset=["manual_ms", "speaker", *random]), formula)
    complete, matrix = frame.loc[design.index], design.to_numpy()
    speakers = complete["speaker"].to_numpy(str)
    factors = {name: complete[name].to_numpy(str) for name in random}
    held = held_out(speakers, seed)
    fits, summaries = [], []
    for column in ("manual_ms", "automatic_ms"):
        values = complete[column].to_numpy(float)
        usable = np.flatnonzero(~held & ~np.isnan(values))
        kept = usable[~outliers(values[usable], speakers[usable])]
        own = {name: levels[kept] for name, levels in factors.items()}
        _check(matrix[kept], list(design.columns), own, column)
        fits.append(mixed.fit(values[kept], matrix[kept], own))
        summaries.append(
            Fitted(len(kept), int((~held).sum()) - len(usable), len(usable) - len(kept), fits[-1].residual_sd)
        )
    manual, automatic = fits
    by_hand, by_machine = (fit.predict(matrix, factors)[held] for fit in fits)
    return Comparison(
        incomplete=len(frame) - len(complete),
        manual=summaries[0],
        automatic=summaries[1],
        fixed_effects={name: _fixed(manual, automatic, index) for index, name in enumerate(design.columns)},
        random_effects={name: _random(manual, automatic, name) for name in random},
        held_out=Agreement.of(Values(by_hand, by_machine, np.full(len(by_hand), np.nan))).without_intervals(),
    )


def held_out(speakers: Array, seed: int) -> Array:
    """A random quarter of each speaker's tokens."""
    rng, held = np.random.default_rng(seed), np.zeros(len(speakers), bool)
    for speaker in np.unique(speakers):
        own = np.flatnonzero(speakers == speaker)
        held[rng.choice(own, round(HELD_OUT_SHARE * len(own)), replace=False)] = True
    return held


def outliers(values: Array, speakers: Array) -> Array:
    """The values further than three standard deviations from their speaker's mean."""
    far = np.zeros(len(values), bool)
    for speaker in np.unique(speakers):
        if len(own := values[speakers == speaker]) > 1:
            far[speakers == speaker] = np.abs(own - own.mean()) > OUTLIER_SDS * own.std(ddof=1)
    return far


def _design(frame: Frame, formula: str) -> Frame:
    """The fixed effects' matrix, with a row for each token that has every predictor."""
    import patsy

    if "~" in formula or "|" in formula:
        raise UsageError('--formula takes the fixed effects alone, as in "phone * L1". Give intercepts with --random.')
    functions = patsy.EvalEnvironment([{"log": np.log, "sqrt": np.sqrt}])

    def built(tokens: Frame) -> Frame:
        try:
            with np.errstate(all="ignore"):
                design = patsy.dmatrix(formula, tokens, eval_env=functions, return_type="dataframe")
        except (patsy.PatsyError, SyntaxError, ValueError) as error:
            raise UsageError(
                f'cannot use the formula "{formula}": {str(error).splitlines()[0]}. '
                f"The columns with values are: {', '.join(tokens.dropna(axis=1, how='all').columns)}."
            ) from error
        if design.shape[1] == 0:
            raise UsageError('--formula has no term. Give "1" for a model with the mean alone.')
        return design

    complete = built(frame).replace([np.inf, -np.inf], np.nan).dropna().index
    if complete.empty:
        raise VotError(f'no token has every predictor in "{formula}". See their values with `vottool evaluate --csv`.')
    return built(frame.loc[complete])  # again, without the levels that only incomplete tokens have


def _check(design: Array, terms: list[str], factors: dict[str, Array], column: str) -> None:
    tokens = len(design)
    if tokens <= len(terms) + 1:
        raise VotError(f"{tokens} values of {column} are too few for {len(terms)} terms. Use a simpler --formula.")
    lengths = np.linalg.norm(design, axis=0)
    if aliased := np.flatnonzero(np.abs(np.diag(np.linalg.qr(design, mode="r"))) <= 1e-8 * lengths).tolist():
        raise VotError(
            f'the tokens with {column} cannot tell "{terms[aliased[0]]}" from the other terms: a combination is '
            "missing, or two predictors say the same. Use a simpler --formula, or leave rare phones out with --stops."
        )
    for name, levels in factors.items():
        if not 1 < len(set(levels)) < tokens:
            raise VotError(f'"{name}" does not group the tokens with {column}. Check it, or change --random.')


def _fixed(manual: mixed.Fit, automatic: mixed.Fit, index: int) -> FixedEffect:
    first, second = (
        Coefficient.of(float(fit.coefficients[index]), float(fit.standard_errors[index])) for fit in (manual, automatic)
    )
    return FixedEffect(first, second, (second.estimate - first.estimate) / first.se)


def _random(manual: mixed.Fit, automatic: mixed.Fit, name: str) -> RandomEffect:
    first, second = manual.intercepts[name], automatic.intercepts[name]
    (values, sds), (other_values, other_sds) = (
        np.array([intercepts[level] for level in first if level in second]).reshape(-1, 2).T
        for intercepts in (first, second)
    )
    return RandomEffect(
        manual_sd=manual.sds[name],
        automatic_sd=automatic.sds[name],
        levels=len(first | second),
        overlapping=int((np.abs(values - other_values) <= estimates.Z_95 * (sds + other_sds)).sum()),
        correlation=estimates.correlation(values.round(4), other_values.round(4)).value,  # none at an SD of zero
        intercepts={
            model: {level: intercept._asdict() for level, intercept in intercepts.items()}
            for model, intercepts in (("manual", first), ("automatic", second))
        },
    )
