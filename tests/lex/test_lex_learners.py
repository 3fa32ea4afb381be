import numpy as np
import pytest
from scipy.sparse import csr_array

from lexaccess.learners import Problem, crf, passive_aggressive, pegasos, score_per_nat

# One shortlist of two. The right word has features 0 and 1, its rival 1 and 2.
ONE_EXAMPLE = Problem(csr_array([[1.0, 1, 0], [0, 1, 1]]), 2, np.array([0]))


def test_pa_takes_the_smallest_step_that_reaches_the_margin():
    assert passive_aggressive(ONE_EXAMPLE, 1e-6, 3) == pytest.approx([0.5, 0, -0.5])


def test_pa_caps_its_steps_and_averages_them():
    assert passive_aggressive(ONE_EXAMPLE, 10, 3) == pytest.approx(np.mean([0.1, 0.2, 0.3]) * np.array([1, 0, -1]))


@pytest.mark.parametrize(("regularisation", "optimum"), [(1, 0.5), (8, 1 / 8)])
def test_pegasos_reaches_the_svm_optimum(regularisation, optimum):
    assert pegasos(ONE_EXAMPLE, regularisation, 500) == pytest.approx([optimum, 0, -optimum], abs=0.01)


def test_crf_matches_the_observed_odds():
    three_to_one = ONE_EXAMPLE.only(np.array([0, 0, 0, 1]))
    weights = crf(three_to_one, 1e-6, 0)
    assert weights[0] - weights[2] == pytest.approx(np.log(3), abs=0.01)


def test_score_per_nat_undoes_a_shrunken_scale():
    three_to_one = ONE_EXAMPLE.only(np.array([0, 0, 0, 1] * 5000))
    assert score_per_nat(three_to_one, np.array([np.log(3) / 4, 0, 0])) == pytest.approx(1 / 4, abs=0.01)
