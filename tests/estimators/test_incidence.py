import numpy as np
import pytest

from survroc.estimators.follow_up import time_order
from survroc.estimators.incidence import RiskCurve, log_limits, median_time


def curve_of(time, status):
    time, status = np.asarray(time, dtype=float), np.asarray(status)
    order = time_order(time, status)
    return RiskCurve.of(time[order], status[order])


def test_by_hand_with_a_censoring_and_a_competing_event_on_event_times():
    curve = curve_of([3, 1, 2, 2, 4, 3, 5], [1, 1, 0, 1, 0, 2, 0])
    assert curve.time.tolist() == [1, 2, 3]
    assert curve.at_risk.tolist() == [7, 6, 4]
    assert curve.survival == pytest.approx([6 / 7, 5 / 7, 5 / 14])
    assert curve.risk == pytest.approx([1 / 7, 2 / 7, 13 / 28])
    risk, se = curve.at(np.array([0.5, 2, 5, 5.5]))
    assert risk == pytest.approx([0, 2 / 7, 13 / 28, np.nan], nan_ok=True)
    assert se[:2] == pytest.approx([0, np.sqrt(2 / 7 * 5 / 7 / 7)])


def test_the_risk_is_known_for_ever_once_everyone_has_had_an_event():
    risk, se = curve_of([1, 2], [1, 2]).at(np.array([9.0]))
    assert (risk[0], se[0]) == pytest.approx((1 / 2, np.sqrt(1 / 8)))


def test_no_events():
    risk, se = curve_of([1, 2], [0, 0]).at(np.array([2.0]))
    assert (risk[0], se[0]) == (0, 0)
    assert np.isnan(log_limits(risk, se, 1.96)).all()


def test_kaplan_meier_equals_survfit(simulated, frozen):
    expected = frozen["incidence"]["km"]
    curve = curve_of(simulated["time"], simulated["event"])
    for name in ("time", "at_risk", "risk", "se"):
        assert getattr(curve, name) == pytest.approx(expected[name], abs=1e-13)


def test_aalen_johansen_equals_survfit(simulated, frozen):
    expected = frozen["incidence"]["aj"]
    curve = curve_of(simulated["time"], simulated["cause"])
    for name in ("time", "risk", "se"):
        assert getattr(curve, name) == pytest.approx(expected[name], abs=1e-13)
    low, high = log_limits(curve.risk, curve.se, 1.959963984540054)
    assert low == pytest.approx(expected["low"], abs=1e-12)
    assert high == pytest.approx(expected["high"], abs=1e-12)


@pytest.mark.parametrize(
    ("survival", "median"),
    [
        ([0.8, 0.4, 0.2], 2),
        ([0.5, 0.5, 0.2], 3.5),
        ([0.8, 0.5, 0.5], 2),
        ([0.8, np.nan, 0.2], 6),
        ([0.9, 0.8, 0.6], np.nan),
    ],
)
def test_the_median_is_midway_along_a_flat_stretch_at_a_half(survival, median):
    found = median_time(np.array([1.0, 2, 6]), np.array(survival))
    assert found == pytest.approx(median, nan_ok=True)
