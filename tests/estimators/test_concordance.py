import numpy as np
import pytest
from hypothesis import given

from survroc.estimators.concordance import (
    c_index_batch,
    c_index_terms,
    incident_auc,
    resampled_c_index,
)
from tests import performance_definitions as definitions
from tests.performance_definitions import in_time_order

METHODS = ["harrell", "uno"]


def c_index(*arguments):
    return c_index_terms(*arguments)[0]


def test_by_hand():
    arguments = in_time_order(*definitions.BY_HAND.values(), [4])
    # The cases at 1, 2, 3 and 4 win 6 of 6, 4 of 5, 0 of 3 and 1.5 of 2 pairs.
    assert c_index(*arguments) == pytest.approx([23 / 32])
    # The last two weigh (5/4)^2.
    assert c_index(*arguments, "uno") == pytest.approx([(10 + 1.5 * 25 / 16) / (11 + 5 * 25 / 16)])
    over_time = incident_auc(*arguments, "harrell", span=0.5)
    assert over_time.auc == pytest.approx([1, 4 / 5, 0, 3 / 4])
    assert over_time.pairs.tolist() == [6, 5, 3, 2]
    assert over_time.smoothed == pytest.approx([10 / 11, 10 / 14, 5.5 / 10, 1.5 / 5])
    assert over_time.se[0] == pytest.approx(np.hypot(6 - 6 * 10 / 11, 4 - 5 * 10 / 11) / 11)


@pytest.mark.parametrize("method", METHODS)
@given(cohort=definitions.cohorts())
def test_equals_all_pairs(method, cohort):
    follow_up, score = in_time_order(*cohort, [4, np.inf])
    estimates, terms = c_index_terms(follow_up, score, method)
    for horizon, estimate, row in zip(follow_up.horizons, estimates, terms, strict=True):
        expected, expected_terms = definitions.concordance(*cohort, horizon, method)
        assert estimate == pytest.approx(expected, abs=1e-13)
        assert row == pytest.approx(expected_terms[follow_up.rows], abs=1e-13)
    over_time = incident_auc(follow_up, score, method, span=0.3)
    assert np.average(over_time.auc, weights=over_time.pairs) == pytest.approx(estimates[1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["score", "tied", "stage"])
def test_equals_r(simulated, frozen, method, name):
    expected = frozen["performance"]["concordance"][method][name]
    horizons = [*frozen["performance"]["times"], np.inf]
    columns = simulated["time"], simulated["event"], simulated[name]
    estimate, terms = c_index_terms(*in_time_order(*columns, horizons), method)
    assert estimate == pytest.approx(expected["c_index"], abs=1e-13)
    assert np.linalg.norm(terms, axis=1) == pytest.approx(expected["se"], abs=1e-13)


def test_competing_risks_equal_pec(simulated, frozen):
    time = simulated["time"] + np.arange(1, len(simulated) + 1) / 1000
    horizons = frozen["performance"]["times"]
    arguments = in_time_order(time, simulated["cause"], simulated["tied"], horizons)
    expected = frozen["performance"]["concordance_competing"]["untied"]
    assert c_index(*arguments, "uno") == pytest.approx(expected, abs=1e-13)


def test_a_score_for_each_horizon(simulated):
    follow_up, first = in_time_order(
        simulated["time"], simulated["event"], simulated["g1"], [6, 30]
    )
    second = simulated["g2"].to_numpy()[follow_up.rows]
    expected = [c_index(follow_up, first)[0], c_index(follow_up, second)[1]]
    assert c_index(follow_up, np.stack([first, second])).tolist() == expected


def test_no_comparable_pair_gives_nan():
    assert np.isnan(c_index(*in_time_order([1, 2, 2], [0, 1, 1], [1, 2, 3], [np.inf]))).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("status", ["event", "cause"])
def test_batches_and_resamples_equal_one_call_each(simulated, method, status):
    columns = simulated[["score", "tied", "g1"]].T
    follow_up, scores = in_time_order(simulated["time"], simulated[status], columns, [6, 30])
    expected = [c_index(follow_up, score, method)[1] for score in scores]
    assert c_index_batch(follow_up, scores, method=method) == pytest.approx(expected, abs=1e-13)

    draws = np.sort(np.random.default_rng(0).integers(120, size=(3, 120)))
    counts = np.array([np.bincount(drawn, minlength=120) for drawn in draws])
    pairs = zip(scores, draws, strict=True)
    expected = [c_index(follow_up.take(drawn), score[drawn], method)[1] for score, drawn in pairs]
    assert c_index_batch(follow_up, scores, counts, method) == pytest.approx(expected, abs=1e-13)
    expected = [c_index(follow_up.take(drawn), scores[:2, drawn], method) for drawn in draws]
    found = resampled_c_index(follow_up, scores[:2], method, counts)
    np.testing.assert_allclose(found, expected, atol=1e-13)
