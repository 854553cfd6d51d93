from itertools import permutations

import numpy as np
import pytest

from survroc.estimators.logrank import Splits
from survroc.inference.cutpoint import large_sample_p, permutation_p


def test_permutations_give_the_share_of_all_orders_that_do_as_well():
    is_event = np.array([True, True, False, True, True, False])
    splits = Splits.of(np.arange(6.0), is_event, np.array([5.0, 6, 1, 4, 2, 3]))
    z = splits.statistics().max()
    every_order = splits.statistics(np.array(list(permutations(splits.residuals)))).max(axis=1)
    exact = np.mean(every_order >= z - 1e-12)
    assert exact > np.mean(every_order > z + 1e-12) + 0.05  # so ties matter here
    p = permutation_p(splits, z, 40_000, np.random.default_rng(0))
    assert p == pytest.approx(exact, abs=0.008)


def test_the_level_on_noise():
    rng = np.random.default_rng(0)
    permuted, formula, plain = [], [], []
    for _ in range(1000):
        splits = Splits.of(np.arange(80.0), rng.random(80) < 0.6, rng.random(80)).central()
        z = splits.statistics().max()
        permuted.append(permutation_p(splits, z, 99, rng) <= 0.05)
        formula.append(large_sample_p(splits, z) <= 0.05)
        plain.append(z > 1.96)
    assert 0.035 < np.mean(permuted) < 0.065
    assert 0.01 < np.mean(formula) < 0.05
    assert np.mean(plain) > 0.3


def test_one_split_needs_no_correction_and_a_small_statistic_is_no_evidence():
    one = Splits(np.zeros(100), np.array([0.0]), np.array([50]))
    assert large_sample_p(one, 1.959963984540) == pytest.approx(0.05)
    many = Splits(np.zeros(100), np.arange(99.0), np.arange(1, 100)).central()
    assert large_sample_p(many, 0.3) == 1
