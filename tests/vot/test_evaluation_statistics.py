"""Each statistic against a value from print, from a formula or from another program."""

import numpy as np
import pytest
from scipy import stats

from vottool.errors import VotError
from vottool.evaluation import estimates, mixed
from vottool.evaluation.estimates import Estimate
from vottool.evaluation.regression import Coefficient, held_out, outliers

SAMPLE = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
OTHER = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])


def parts(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.mark.parametrize(("hits", "count"), [(81, 263), (0, 20), (29, 29)])
def test_share(hits, count):
    low, high = stats.binomtest(hits, count).proportion_ci(method="wilson")
    expected = 100 * hits / count, 100 * low, 100 * high
    assert parts(estimates.share(np.arange(count) < hits)) == pytest.approx(expected, abs=1e-9)


def test_mean():
    expected = 0.75, *stats.ttest_1samp(SAMPLE, 0).confidence_interval()
    assert parts(estimates.mean(SAMPLE)) == pytest.approx(expected)


def test_root_mean_square():
    # The squares 1 and 49 have a mean of 25 and a standard error of 24; Student's t for one degree is 12.706.
    expected = 5, 0, (25 + 12.706 * 24) ** 0.5
    assert parts(estimates.root_mean_square(np.array([1.0, -7.0]))) == pytest.approx(expected, rel=1e-4)


def test_correlation():
    expected = stats.pearsonr(SAMPLE, OTHER)
    found = estimates.correlation(SAMPLE, OTHER)
    assert parts(found) == pytest.approx((expected.statistic, *expected.confidence_interval()))


def test_too_few_values_give_none():
    assert estimates.share(SAMPLE[:0]) == estimates.mean(SAMPLE[:0]) == Estimate()
    assert estimates.correlation(SAMPLE, np.ones(10)) == Estimate()
    assert estimates.mean(SAMPLE[:1]) == Estimate(0.7)


def test_wald_p():
    assert Coefficient.of(-3.92, 2).p == pytest.approx(0.05, abs=1e-4)


def test_outliers_are_judged_within_each_speaker():
    # Among n - 1 equal values, one other lies (n - 1) / sqrt(n) deviations out: 3.02 for 11, and 2.85 for 10.
    values = np.array([*[20] * 10, 60, *[60] * 9, 500], float)
    assert np.flatnonzero(outliers(values, np.array(["a"] * 11 + ["b"] * 10))).tolist() == [10]


def test_a_quarter_of_each_speaker_is_held_out():
    held = held_out(np.array(["a"] * 40 + ["b"] * 8), seed=0)
    assert (held[:40].sum(), held[40:].sum()) == (10, 2)


def crossed(table):
    """Fit a table with a speaker in each row and a word in each column."""
    rows, columns = np.indices(table.shape).reshape(2, -1).astype(str)
    return mixed.fit(table.ravel(), np.ones((table.size, 1)), {"speaker": rows, "word": columns})


def test_a_balanced_design_gives_the_analysis_of_variance():
    rng, speakers, words = np.random.default_rng(1), 8, 12
    table = 60 + rng.normal(0, 9, (speakers, 1)) + rng.normal(0, 5, words) + rng.normal(0, 4, (speakers, words))
    by_speaker, by_word = table.mean(axis=1) - table.mean(), table.mean(axis=0) - table.mean()
    residual = ((table - table.mean() - by_speaker[:, None] - by_word) ** 2).sum() / (speakers - 1) / (words - 1)
    speaker, word = by_speaker.var(ddof=1) - residual / words, by_word.var(ddof=1) - residual / speakers

    fit = crossed(table)
    assert fit.sds == pytest.approx({"speaker": speaker**0.5, "word": word**0.5}, rel=1e-3)
    assert fit.residual_sd == pytest.approx(residual**0.5, rel=1e-3)
    assert fit.coefficients == pytest.approx([table.mean()])
    variance_of_mean = speaker / speakers + word / words + residual / table.size
    assert fit.standard_errors == pytest.approx([variance_of_mean**0.5], rel=1e-3)
    shrinkage = speaker / (speaker + residual / words)
    assert [i.value for i in fit.intercepts["speaker"].values()] == pytest.approx(shrinkage * by_speaker, rel=1e-3)
    predicted = fit.predict(np.ones((1, 1)), {"speaker": np.array(["3"]), "word": np.array(["unseen"])})
    assert predicted == pytest.approx([table.mean() + shrinkage * by_speaker[3]], rel=1e-3)


def test_a_variance_of_zero_keeps_the_standard_error_right():
    rng = np.random.default_rng(2)
    table = rng.normal(0, 9, (8, 1)) + rng.normal(0, 4, (8, 12))
    table -= table.mean(axis=0)  # no word differs from another
    fit = crossed(table)
    assert fit.sds["word"] == pytest.approx(0, abs=0.01)
    assert fit.standard_errors == pytest.approx([stats.sem(table.mean(axis=1))], rel=1e-3)


def test_an_unbalanced_design_gives_generalised_least_squares():
    rng = np.random.default_rng(3)
    speakers, words, rate = rng.integers(6, size=90), rng.integers(9, size=90), rng.normal(5000, 900, 90)
    values = 50 - rate / 300 + rng.normal(0, 9, 6)[speakers] + rng.normal(0, 5, 9)[words] + rng.normal(0, 4, 90)
    design = np.column_stack([np.ones(90), rate])
    fit = mixed.fit(values, design, {"speaker": speakers.astype(str), "word": words.astype(str)})

    shared = fit.sds["speaker"] ** 2 * (speakers[:, None] == speakers) + fit.sds["word"] ** 2 * (
        words[:, None] == words
    )
    weights = np.linalg.inv(shared + fit.residual_sd**2 * np.eye(90))
    covariance = np.linalg.inv(design.T @ weights @ design)
    assert fit.coefficients == pytest.approx(covariance @ design.T @ weights @ values)
    assert fit.standard_errors == pytest.approx(np.sqrt(np.diag(covariance)))
    link = fit.sds["word"] ** 2 * (words == 4)  # the covariance of one word's intercept with each value
    expected = (
        link @ weights @ (values - design @ fit.coefficients),
        (fit.sds["word"] ** 2 - link @ weights @ link) ** 0.5,
    )
    assert fit.intercepts["word"]["4"] == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("sizes", [(7,), (5, 12), (9, 4, 6)])
def test_an_unbalanced_design_gives_the_fit_of_statsmodels(sizes):
    linear = pytest.importorskip("statsmodels.regression.mixed_linear_model")
    rng = np.random.default_rng(len(sizes))
    codes = {f"factor {size}": rng.integers(size, size=120) for size in sizes}
    design = np.column_stack([np.ones(120), rng.normal(size=120)])
    values = design @ [50, 3] + rng.normal(0, 4, 120) + sum(rng.normal(0, 7, 12)[code] for code in codes.values())
    fit = mixed.fit(values, design, codes)

    matrices = [[np.eye(size)[code]] for size, code in zip(sizes, codes.values(), strict=True)]
    components = linear.VCSpec(list(codes), [[list(map(str, range(size)))] for size in sizes], matrices)
    theirs = linear.MixedLM(values, design, np.zeros(120), exog_vc=components).fit(method="nm", maxiter=1000)
    assert [fit.sds[name] for name in codes] == pytest.approx(np.sqrt(theirs.vcomp), rel=1e-3)
    assert fit.residual_sd == pytest.approx(np.sqrt(theirs.scale), rel=1e-3)
    assert fit.coefficients == pytest.approx(theirs.fe_params, rel=1e-3)
    ours = np.array([intercept for name in codes for intercept in fit.intercepts[name].values()])
    assert ours[:, 0] == pytest.approx(theirs.random_effects[0].to_numpy(), abs=0.01)
    assert ours[:, 1] == pytest.approx(np.sqrt(np.diag(theirs.random_effects_cov[0])), rel=1e-3)


@pytest.mark.parametrize("by_speaker", [0, 5])
def test_values_with_no_residual_are_refused(by_speaker):
    with pytest.raises(VotError, match="did not converge"):
        crossed(np.full((4, 6), 50.0) + by_speaker * np.arange(4)[:, None])
