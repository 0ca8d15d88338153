import numpy as np
import pytest

from gazed.estimators.kriging import Kriging


def linear_problem(count):
    random = np.random.default_rng(0)
    targets = random.random((count, 2))
    features = np.column_stack([3 * targets, 0.05 * random.standard_normal((count, 5))])
    return np.array([features @ features.T] * 2), targets


def test_the_closed_form_equals_a_fit_without_the_group():
    (kernels, targets), groups = linear_problem(18), np.arange(18) // 3

    left_out = Kriging(kernels, targets, groups, np.ones(18, bool)).left_out

    for group in range(6):
        refit = Kriging(kernels, targets, groups, groups != group)
        assert left_out[groups == group] == pytest.approx(refit.left_out[groups == group])


def test_moving_every_target_moves_every_estimate_as_the_weights_sum_to_one():
    kernels, targets = linear_problem(12)

    here, there = (Kriging(kernels, targets + move, np.arange(12), np.ones(12, bool)).left_out for move in (0, 500))

    assert there == pytest.approx(here + 500)


def test_among_many_rows_one_that_misses_badly_loses_its_say():
    kernels, targets = linear_problem(40)
    spoiled = targets + 2.0 * (np.arange(40) == 7)[:, None]

    left_out = Kriging(kernels, spoiled, np.arange(40), np.ones(40, bool)).left_out

    assert np.abs(left_out - targets).max() < 0.01
