import numpy as np
import pytest
from hypothesis import given

from survroc.estimators.net_benefit import net_benefit, net_benefit_se, treated
from tests import performance_definitions as definitions
from tests.performance_definitions import in_time_order


def curve(time, status, risk, horizon, thresholds):
    thresholds = np.array(thresholds)
    follow_up, risk = in_time_order(time, status, risk, [horizon])
    return net_benefit(*treated(follow_up, risk, thresholds), thresholds)


def test_by_hand():
    # Everyone has a risk of 9/14; the four from 0.5 have 3/4; the one at 0.8 dies; then nobody.
    found = curve(*definitions.BY_HAND.values(), 4, [0.1, 0.5, 0.8, 0.9])
    assert found == pytest.approx([(9 / 14 - 0.1) / 0.9, 4 / 7 * (3 / 4 - 0.5) / 0.5, 1 / 7, 0])


def test_the_treated_may_all_outlive_the_horizon_but_not_all_be_lost():
    time, status = [1, 2, 3, 9], [1, 0, 1, 0]
    assert curve(time, status, [0.1, 0.1, 0.1, 0.9], 4, [0.5]) == pytest.approx([-1 / 4])
    assert np.isnan(curve(time, status, [0.9, 0.9, 0.1, 0.1], 4, [0.5])).all()


@given(cohort=definitions.cohorts())
def test_equals_the_definition(cohort):
    thresholds = np.arange(20) / 20
    expected = [definitions.net_benefit(*cohort, 4, threshold) for threshold in thresholds]
    assert curve(*cohort, 4, thresholds) == pytest.approx(expected, abs=1e-13, nan_ok=True)


@pytest.mark.parametrize("status", ["event", "cause"])
def test_equals_survfit(simulated, frozen, status):
    expected = frozen["performance"]["net_benefit"]
    risk = definitions.risk_given_to_r(simulated["tied"], 15.5)
    found = curve(simulated["time"], simulated[status], risk, 15.5, expected["thresholds"])
    assert found == pytest.approx(expected[status], abs=1e-13)


def test_without_censoring_the_error_is_that_of_a_mean():
    rng = np.random.default_rng(0)
    time, status, risk = rng.uniform(0, 9, 50), rng.integers(1, 3, 50), rng.random(50)
    thresholds = np.array([0.2, 0.6, 0.9999])
    is_case = (time <= 4) & (status == 1)
    gains = [(risk >= p) * np.where(is_case, 1, -p / (1 - p)) for p in thresholds]
    assert curve(time, status, risk, 4, thresholds) == pytest.approx(np.mean(gains, axis=1))
    se = net_benefit_se(*in_time_order(time, status, risk, [4]), thresholds)
    assert se == pytest.approx(np.std(gains, axis=1) / np.sqrt(50))
