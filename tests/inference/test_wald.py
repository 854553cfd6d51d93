import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import false_discovery_control

from survroc.inference.wald import benjamini_hochberg, hazard_ratios


def test_limits_and_p_values():
    table = hazard_ratios(np.array([-1.6448536269514722, 1e-13]), np.array([1, 1e-14]), 0.9)
    assert_allclose(table["hazard_ratio"][0], np.exp(-1.6448536269514722))
    assert_allclose([table["low"][0], table["high"][0]], [np.exp(-2 * 1.6448536269514722), 1])
    # A marker in tiny units has a tiny coefficient, and is no less significant for it.
    assert_allclose(table["p_value"], [0.1, 1.523970604832105e-23])


def test_q_values_equal_scipys_over_the_p_values_that_exist():
    p_values = np.random.default_rng(0).random(200).round(2) ** 3
    p_values[::7] = np.nan
    known = ~np.isnan(p_values)
    q_values = benjamini_hochberg(p_values)
    assert_allclose(q_values[known], false_discovery_control(p_values[known]))
    assert np.isnan(q_values[~known]).all()
