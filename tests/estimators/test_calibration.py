import numpy as np
import pytest

from survroc.estimators.calibration import agreement, calibration_groups, gaps
from tests import performance_definitions as definitions
from tests.performance_definitions import in_time_order


def given_to_r(simulated, status, horizon):
    risk = definitions.risk_given_to_r(simulated["tied"], horizon)
    return in_time_order(simulated["time"], simulated[status], risk, [horizon])


def test_groups_by_hand_are_closed_on_the_right():
    groups = calibration_groups(*in_time_order(*definitions.BY_HAND.values(), [4]), 3)
    assert groups.n.tolist() == [3, 3, 1]
    assert groups.n_known.tolist() == [2, 2, 1]
    assert groups.expected == pytest.approx([0.5 / 3, 0.5, 0.8])
    assert groups.observed == pytest.approx([1 / 2, 2 / 3, 1])


@pytest.mark.parametrize("status", ["event", "cause"])
@pytest.mark.parametrize(("place", "horizon"), [(0, 15.5), (1, 30)])
def test_groups_and_slope_equal_r(simulated, frozen, status, place, horizon):
    expected = frozen["performance"]["calibration"][status][place]
    arguments = given_to_r(simulated, status, horizon)
    groups = calibration_groups(*arguments, 4)
    for name, values in expected["groups"].items():
        assert getattr(groups, name) == pytest.approx(values, abs=1e-13)
    found = agreement(*arguments)
    assert found.slope == pytest.approx(expected["slope"], abs=1e-7)
    assert found.slope_se == pytest.approx(expected["slope_se"], abs=1e-7)


@pytest.mark.parametrize(("place", "horizon"), [(0, 15.5), (1, 30)])
def test_curve_equals_r(simulated, frozen, place, horizon):
    expected = frozen["performance"]["calibration"]["event"][place]
    follow_up, risk = given_to_r(simulated, "event", horizon)
    curve = agreement(follow_up, risk).curve
    assert gaps(curve, risk) == pytest.approx([expected[at] for at in ("ici", "e50", "e90")])
    points = expected["curve"]
    predicted = np.array(points["predicted"])
    assert curve.at(predicted) == pytest.approx(points["observed"])
    np.testing.assert_allclose(
        curve.limits(predicted, 1.959964), [points["low"], points["high"]], 1e-6
    )


@pytest.mark.parametrize("levels", [2, 3])
def test_under_competing_risks_few_levels_are_fitted_exactly(levels):
    # With a parameter for each level and no censoring, the curve is each level's share of cases.
    rng = np.random.default_rng(levels)
    risk = rng.choice(
        [0.2, 0.4, 0.7][:levels], 300, p=[0.7, 0.3] if levels == 2 else [0.7, 0.1, 0.2]
    )
    time, status = rng.uniform(0, 6, 300), np.where(rng.random(300) < risk, 1, 2)
    curve = agreement(*in_time_order(time, status, risk, [4])).curve
    assert (curve.spline.knots is None) == (levels == 2)
    for level in np.unique(risk):
        is_case = ((time <= 4) & (status == 1))[risk == level]
        share, se = is_case.mean(), 1 / np.sqrt(is_case.var() * len(is_case))
        assert curve.at(np.array([level])) == pytest.approx([share])
        low = curve.limits(np.array([level]), 2)[0]
        assert np.log(low / (1 - low)) == pytest.approx(np.log(share / (1 - share)) - 2 * se)


def test_the_logistic_band_counts_the_error_of_the_weights(simulated):
    # The limits' half width is the root sum of squares of the jackknife's changes, nearly.
    follow_up, risk = given_to_r(simulated, "cause", 30)
    risk = np.where(risk > 0.5, 0.7, 0.3)
    at = np.array([0.3])

    def logit(p):
        return np.log(p / (1 - p))

    curve = agreement(follow_up, risk).curve
    others = [np.delete(np.arange(120), left_out) for left_out in range(120)]
    jackknife = [logit(agreement(follow_up.take(rows), risk[rows]).curve.at(at)) for rows in others]
    se = logit(curve.limits(at, 1)[1]) - logit(curve.at(at))
    assert se == pytest.approx(np.std(jackknife) * np.sqrt(119), rel=0.02)


@pytest.mark.parametrize("other", [0, 2])
def test_no_estimate_for_a_constant_or_a_perfect_prediction(other):
    time, status = np.arange(1.0, 21), np.array([1] * 8 + [other] * 12)
    for risk in (np.full(20, 0.4), np.linspace(0.9, 0.1, 20)):
        found = agreement(*in_time_order(time, status, risk, [15]))
        assert np.isnan(found.slope)
        assert found.curve is None


def test_risks_of_0_and_1_keep_their_place(simulated):
    follow_up, risk = given_to_r(simulated, "event", 30)
    lowest, highest = risk.argmin(), risk.argmax()
    certain, moved = risk.copy(), risk.copy()
    certain[[lowest, highest]] = 0, 1
    moved[[lowest, highest]] = 1e-4, max(1 - 1e-4, np.sort(risk)[-2])
    assert agreement(follow_up, certain).slope == pytest.approx(agreement(follow_up, moved).slope)
