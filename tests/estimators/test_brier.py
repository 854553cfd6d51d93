import numpy as np
import pytest
from hypothesis import given

from survroc.estimators.brier import brier, resampled_brier, scaled_brier, trapezoid_weights
from tests import performance_definitions as definitions
from tests.performance_definitions import in_time_order


def test_by_hand():
    follow_up, risk = in_time_order(*definitions.BY_HAND.values(), [4])
    # Cases at 1 and 2 weigh 1, and at 3 and 4 they weigh 5/4. The one survivor weighs 5/2.
    expected = (0.2**2 + 0.5**2 + 5 / 4 * (0.9**2 + 0.5**2) + 5 / 2 * 0.2**2) / 7
    assert brier(follow_up, risk[None])[0] == pytest.approx([expected])
    assert scaled_brier(follow_up, risk[None])[0] == pytest.approx([1 - expected / (45 / 196)])


@given(cohort=definitions.cohorts())
def test_equals_the_definition_and_its_derivatives(cohort):
    time, status, risk = cohort
    follow_up, ordered = in_time_order(*cohort, [4])

    def both(mass):
        score = definitions.brier(time, status, risk, 4, mass)
        is_case = (time <= 4) & (status == 1)
        observed = np.average(definitions.weights(time, status, 4, mass) * is_case, weights=mass)
        return np.array([score, 1 - score / (observed * (1 - observed))])

    n = len(time)
    estimates, influences = zip(
        *(f(follow_up, ordered[None]) for f in (brier, scaled_brier)), strict=True
    )
    assert np.ravel(estimates) == pytest.approx(both(np.ones(n)), abs=1e-12)
    for position in (0, n // 2, n - 1):
        nudge = 1e-5 * (np.arange(n) == follow_up.rows[position])
        derivative = n * (both(1 + nudge) - both(1 - nudge)) / 2e-5
        assert np.array(influences)[:, 0, position] == pytest.approx(derivative, abs=1e-6)


def test_a_resample_is_the_score_of_the_rows_drawn(simulated):
    risks = definitions.risk_given_to_r(simulated["score"].to_numpy(), np.array([[6], [30]]))
    follow_up, risks = in_time_order(simulated["time"], simulated["cause"], risks, [6, 30])
    drawn = np.sort(np.random.default_rng(0).integers(120, size=120))
    found = resampled_brier(follow_up, risks, np.bincount(drawn, minlength=120)[None])
    assert found[0] == pytest.approx(brier(follow_up.take(drawn), risks[:, drawn])[0], abs=1e-14)


def test_trapezoid_weights():
    assert trapezoid_weights(np.array([1.0, 2, 5])) == pytest.approx([1 / 8, 4 / 8, 3 / 8])
    assert trapezoid_weights(np.array([3.0])).tolist() == [1]
