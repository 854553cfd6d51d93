import numpy as np
import pytest
from hypothesis import given

import survroc as sr
from survroc.estimators.censoring import dependence_z, outcome_weights, weighted_mean
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from tests.definitions import close, cohorts, ipcw_weights, quiet_roc, simulate


@given(cohorts(causes=2))
def test_outcome_weights_equal_the_definition(cohort):
    time, status, _, horizon = cohort
    follow_up = FollowUp.sort(time.astype(float), status, np.array([horizon]))
    expected = sum(ipcw_weights(follow_up.time, follow_up.status, horizon))
    close(outcome_weights(follow_up)[0, 0], expected)

    counts = np.ones(len(time), dtype=int)
    counts[[0, -1]] = 0, 2
    expected = sum(ipcw_weights(follow_up.time, follow_up.status, horizon, counts))
    close(outcome_weights(follow_up, counts[None])[0, 0], expected)


def test_the_influence_of_a_weighted_mean_equals_finite_differences():
    time, event, values = simulate(30, digits=0)
    follow_up = FollowUp.sort(time, event, np.array([2.0, 5.0]))
    means, influence = weighted_mean(follow_up, np.array([values, values]))

    def mean(horizon, weight):
        weights = sum(ipcw_weights(follow_up.time, follow_up.status, horizon, weight))
        return weights @ values / weight.sum()

    for slot, horizon in enumerate(follow_up.horizons):
        close(means[slot], mean(horizon, np.ones(30)))
        changes = [mean(horizon, 1 + step) - mean(horizon, 1 - step) for step in np.eye(30) * 1e-5]
        close(influence[slot], 30 * np.array(changes) / 2e-5, 1e-8)


@pytest.mark.parametrize("digits", [0, 9])
def test_the_dependence_test_sums_each_censored_rank_minus_its_risk_sets(digits):
    time, event, score = simulate(60)
    follow_up = FollowUp.sort(time, event, np.array([5.0]))
    score, status = score[follow_up.rows].round(digits), follow_up.status[: follow_up.cuts[0]]
    ranks = np.array([(score < x).sum() + (score == x).sum() / 2 for x in score])
    censored = np.flatnonzero(status == 0)
    total = sum(ranks[at] - ranks[at:].mean() for at in censored)
    expected = total / np.sqrt(len(censored) * ranks.var())
    assert dependence_z(status, Ranking.of(score[None])) == pytest.approx(expected, rel=1e-3)


def test_a_cox_model_of_censoring_that_does_not_converge_is_not_used():
    time = np.arange(1, 41)
    event = np.where(time == 20, 0, 1)  # the one censored subject has the highest score left
    scores = {"separates": -time, "sound": time % 6}
    options = {"method": "ipcw", "censoring": "cox"}
    with pytest.warns(sr.SurvrocWarning, match=r"t = 30 of 'separates' \(the Cox model of cens"):
        roc = sr.survival_roc(time, event, scores, times=[10, 30], **options)
    assert roc.auc.isna().tolist() == [False, True, False, False]
    assert roc.auc["separates", 10] == 1  # nobody is censored by then
    assert "does not converge" in roc.summary()["note"][1]
    with pytest.raises(ValueError, match="use `censoring='km'`"):
        sr.survival_roc(time, event, -time, times=30, **options)
    close(quiet_roc(time, event, np.ones(40), times=30, **options).auc, 0.5)
