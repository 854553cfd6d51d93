from statistics import NormalDist

import numpy as np
import pytest

from survroc.inference.uncertainty import Influence, Resamples
from tests.definitions import close


def test_a_band_over_independent_estimates_is_sidaks_and_over_equal_ones_pointwise():
    for terms, level in [(np.eye(3), 0.95 ** (1 / 3)), (np.ones((3, 1)), 0.95)]:
        band = Influence(np.zeros(3), terms).interval(0.95, np.random.default_rng(0))
        close(band.high, NormalDist().inv_cdf(0.5 + level / 2), 0.01)


def test_a_bootstrap_band_holds_the_stated_share_of_whole_resamples():
    values = np.random.default_rng(0).normal(size=(4, 20_000)).cumsum(axis=0)
    band = Resamples(np.zeros(4), values).interval(0.9, np.random.default_rng(1))
    assert ((band.low < values.T) & (band.high > values.T)).all(axis=1).mean() == pytest.approx(
        0.9, abs=0.01
    )


def test_percentiles_leave_out_and_count_failed_resamples():
    values = np.array([[*range(-4, 97), np.nan], [np.nan] * 102])
    error = Resamples(np.array([40.0, 1.0]), values)
    close(error.interval(0.9)[1:], [[1, np.nan], [91, np.nan], [1, 102]])
    close(error.p_value(), [2 * 6 / 102, np.nan])
