import numpy as np
import pytest
from hypothesis import given

from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import km_influence
from survroc.estimators.roc.km import KaplanMeier
from tests.definitions import close, cohorts, simulate
from tests.estimators.roc.test_km import SHAPES

auc_influence, rate_influence = KaplanMeier().auc_influence, KaplanMeier().rate_influence


def prepared(time, event, score, horizons):
    follow_up = FollowUp.sort(time.astype(float), event.astype(int), np.array(horizons, float))
    return follow_up, Ranking.of(score[follow_up.rows][None].astype(float))


def weighted_estimates(time, event, score, horizon, weights):
    """The AUC, then the four rates at each cutoff, for each column of subjects' weights."""
    cases, controls = [], []
    for cutoff in [*np.unique(score)[::-1], -np.inf]:
        above = score > cutoff
        survival = 1.0
        for u in set(time[above & (event == 1) & (time <= horizon)]):
            dying = weights[above & (time == u) & (event == 1)].sum(axis=0)
            survival = survival * (1 - dying / weights[above & (time >= u)].sum(axis=0))
        cases.append(weights[above].sum(axis=0) * (1 - survival))
        controls.append(weights[above].sum(axis=0) * survival)
    cases, controls = np.array(cases), np.array(controls)
    positive, true_negative = cases + controls, controls[-1] - controls
    with np.errstate(invalid="ignore"):
        rates = [
            cases / cases[-1],
            true_negative / controls[-1],
            cases / positive,
            true_negative / (positive[-1] - positive),
        ]
    return np.trapezoid(cases / cases[-1], controls / controls[-1], axis=0), np.stack(rates, 1)


def check_by_finite_differences(time, event, score, horizons):
    follow_up, ranking = prepared(time, event, score, horizons)
    n, step = len(time), 1e-5
    nudges = step * np.eye(n)[:, follow_up.rows]
    rates = np.array([rate_influence(follow_up, ranking, k) for k in range(ranking.ends.shape[1])])
    auc = auc_influence(follow_up, ranking)
    for h, horizon in enumerate(horizons):
        up, down = (
            weighted_estimates(time, event, score, horizon, 1 + d) for d in (nudges, -nudges)
        )
        close(auc[h], n * (up[0] - down[0]) / (2 * step), 1e-6)
        close(rates[:, h], n * (up[1] - down[1]) / (2 * step), 1e-6)


@given(cohorts())
def test_equals_finite_differences_with_ties(cohort):
    *columns, horizon = cohort
    check_by_finite_differences(*columns, [horizon])


@pytest.mark.parametrize("shape", ["untied", "tied scores", "95% events", "perfect", "reversed"])
def test_equals_finite_differences_where_survival_hits_zero_or_few_are_at_risk(shape):
    time, event, score = SHAPES[shape](*simulate(80, digits=1), np.random.default_rng(1))
    check_by_finite_differences(time, event, score, [1, 3, 3.01, np.unique(time)[-2]])


def test_follow_up_capped_at_the_horizon():
    time, event, score = simulate(40)
    check_by_finite_differences(np.minimum(time, 4), event * (time < 4), score, [2, 4])


def on_grid_and_exactly(monkeypatch, time, event, scores):
    horizons = [1, 3, 5, np.sort(time)[-11] - 1e-6]  # the last leaves ten or so at risk
    for limit in (km_influence.EXACT_CUTOFFS, 10**9):
        monkeypatch.setattr(km_influence, "EXACT_CUTOFFS", limit)
        yield [auc_influence(*prepared(time, event, score, horizons)) for score in scores]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_grid_keeps_the_standard_error(shape, monkeypatch):
    time, event, score = SHAPES[shape](*simulate(4000), np.random.default_rng(1))
    [coarse], [exact] = on_grid_and_exactly(monkeypatch, time, event, [score])
    np.testing.assert_allclose(coarse.std(axis=1), exact.std(axis=1), rtol=0.01, atol=1e-9)


@pytest.mark.parametrize("noise", [0.3, 0.03, 0.003])
def test_the_grid_keeps_the_standard_error_of_a_small_difference(noise, monkeypatch):
    time, event, score = simulate(4000)
    similar = np.random.default_rng(1).normal(score, noise)
    coarse, exact = (
        (first - second).std(axis=1)
        for first, second in on_grid_and_exactly(monkeypatch, time, event, [score, similar])
    )
    np.testing.assert_allclose(coarse, exact, rtol=0.01)
