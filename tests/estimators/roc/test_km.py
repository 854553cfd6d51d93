import tracemalloc
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from lifelines import KaplanMeierFitter

import survroc as sr
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import km, km_product, km_series
from survroc.estimators.roc.nne import NearestNeighbour
from tests.definitions import close, cohorts, km_curve, quiet_roc, simulate

TIMES = [6, 15.5, 30]


@pytest.fixture(params=["direct", "series", "windows"])
def route(request, monkeypatch):
    """Force each of the three ways to the same product."""
    monkeypatch.setattr(km, "FEW_CUTOFFS", 10**9 if request.param == "windows" else 0)
    monkeypatch.setattr(km_product, "FEW_BOUNDARIES", 10**9 if request.param == "direct" else 0)
    monkeypatch.setattr(km_product, "FEW_COUNTS", 12)


def test_by_hand(route):
    # Survival at 4 above the cutoffs 4, 3, 2, 1, -inf: 0, 0, 3/4 * 1/2, 4/5 * 2/3, 6/7 * 5/6 * 3/4.
    time, event, score = [4, 2, 6, 2, 1, 5, 7], [1, 0, 0, 1, 1, 1, 0], [4, 4, 2, 5, 1, 3, 1]
    above = [(0, F(1)), (1, F(0)), (3, F(0)), (4, F(3, 8)), (5, F(8, 15)), (7, F(15, 28))]
    curve = quiet_roc(time, event, score, times=4).curve(4)
    assert curve.cutoffs.tolist() == [5, 4, 3, 2, 1, -np.inf]
    close(curve.raw.tpr, [float(k * (1 - s) / (7 * F(13, 28))) for k, s in above], 1e-14)
    close(curve.raw.fpr, [float(k * s / (7 * F(15, 28))) for k, s in above], 1e-14)


@pytest.mark.parametrize("score", ["score", "tied", "stage"])
def test_every_point_equals_r(route, frozen, simulated, score):
    roc = sr.survival_roc("time", "event", score, data=simulated, times=TIMES)
    for horizon, expected in zip(TIMES, frozen["survivalROC"]["km"][score], strict=True):
        curve = roc.curve(horizon)
        close(curve.raw.tpr[::-1], expected["tpr"])
        close(curve.raw.fpr[::-1], expected["fpr"])
        close(curve.cutoffs[-2::-1], expected["cutoffs"])
        close(curve.raw.auc, expected["auc"])
    close(
        roc.summary()["survival"], [one["survival"] for one in frozen["survivalROC"]["km"][score]]
    )


def test_real_cohorts_equal_r(frozen, pbc, gbsg2):
    close(
        sr.survival_roc("days", "died", "mayo_score", data=pbc, time_unit="days").auc,
        frozen["survivalROC"]["pbc"],
    )
    close(
        sr.survival_roc("days", "event", "npi", data=gbsg2, time_unit="days").auc,
        frozen["survivalROC"]["gbsg2"],
    )


def test_a_perfect_score_keeps_rs_value_raw(frozen, simulated):
    with pytest.warns(sr.SurvrocWarning, match="clipped.*ipcw"):
        roc = sr.survival_roc("time", "event", -simulated["time"], data=simulated, times=TIMES)
    close(
        [roc.curve(t).raw.auc for t in TIMES],
        [one["auc"] for one in frozen["survivalROC"]["perfect"]],
    )
    assert roc.auc[30] == roc.curve(30).auc == roc.curve(30).tpr.max() == 1
    assert "clipped" in roc.summary()["note"][2]


@pytest.mark.parametrize("seed", range(3))
def test_delayed_entry_equals_r_in_any_row_order(frozen, simulated, seed):
    data = simulated.sample(frac=1, random_state=seed)
    roc = sr.survival_roc("time", "event", "tied", data=data, times=TIMES, entry="entry")
    for horizon, expected in zip(TIMES, frozen["survivalROC"]["km_entry"], strict=True):
        close(roc.curve(horizon).raw.tpr[::-1], expected["tpr"])
        close(roc.curve(horizon).raw.fpr[::-1], expected["fpr"])


def test_nobody_is_at_risk_at_their_entry_time(simulated):
    time, event, score = (simulated[name].to_numpy() for name in ("time", "event", "tied"))
    entry = simulated["entry"].to_numpy() + 0.5
    raw = sr.survival_roc(time, event, score, times=15, entry=entry).curve(15).raw
    close([raw.fpr, raw.tpr], km_curve(time, event, score, 15, entry))


@given(cohorts())
def test_equals_the_definition(cohort):
    *columns, horizon = cohort
    raw = quiet_roc(*columns, times=horizon).curve(horizon).raw
    close([raw.fpr, raw.tpr], km_curve(*cohort), 1e-12)


def test_equals_a_lifelines_fit_at_each_cutoff():
    time, event, score = simulate(40, digits=0)
    curve = sr.survival_roc(time, event, score, times=4).curve(4)
    mass = [
        (score > c).mean() * KaplanMeierFitter().fit(time[score > c], event[score > c]).predict(4)
        for c in curve.cutoffs[1:]
    ]
    close(curve.raw.fpr[1:], np.array(mass) / mass[-1])


SHAPES = {
    "untied": lambda t, e, s, rng: (t, e, s),
    "months": lambda t, e, s, rng: (np.ceil(t * 12) / 12, e, s),
    "tied scores": lambda t, e, s, rng: (t, e, s.round(1)),
    "1% events": lambda t, e, s, rng: (t, rng.random(len(t)) < 0.01, s),
    "95% events": lambda t, e, s, rng: (t, rng.random(len(t)) < 0.95, s),
    "nearly perfect": lambda t, e, s, rng: (t, e, rng.normal(-t, 0.05)),
    "perfect": lambda t, e, s, rng: (t, e, -t),
    "reversed": lambda t, e, s, rng: (t, e, t),
}


def curves_with(monkeypatch, columns, times, *settings):
    with monkeypatch.context() as patch:
        for setting in settings:
            patch.setattr(*setting)
        roc = quiet_roc(*columns, times=times)
        return [(roc.curve(t).raw.fpr, roc.curve(t).raw.tpr) for t in times]


ALWAYS_DIRECT = (km_product, "FEW_BOUNDARIES", 10**9)
RARELY_DIRECT = [(km_product, "FEW_BOUNDARIES", 10), (km_product, "FEW_COUNTS", 50_000)]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_series_equals_the_direct_product(shape, monkeypatch):
    columns = SHAPES[shape](*simulate(20_000), np.random.default_rng(1))
    times = [1, 3, 5, np.sort(columns[0])[-11] - 1e-6]  # the last leaves ten or so at risk
    direct = curves_with(monkeypatch, columns, times, ALWAYS_DIRECT)
    close(curves_with(monkeypatch, columns, times), direct)
    long_blocks = (km_series, "LONGEST_BLOCK", 50)
    close(curves_with(monkeypatch, columns, times, long_blocks, *RARELY_DIRECT), direct)


@pytest.mark.parametrize("seed", range(12))
def test_the_series_equals_the_direct_product_in_resamples_of_any_shape(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    n = rng.integers(200, 900)
    time, event, score = simulate(n, seed, digits=rng.choice([1, 2, 9]))
    score = rng.normal(rng.choice([-9, 0, 1, 9]) * time).round(rng.choice([1, 9]))
    follow_up = FollowUp.sort(time, event, np.sort(rng.uniform(0.3, 11, rng.integers(1, 6))))
    batch = follow_up, Ranking.of(score[follow_up.rows][None]), rng.multinomial(n, [1 / n] * n, 2)
    direct = km.KaplanMeier().curves(*batch).controls
    monkeypatch.setattr(km_product, "FEW_BOUNDARIES", 0)
    monkeypatch.setattr(km_product, "FEW_COUNTS", 500)
    monkeypatch.setattr(km_series, "LONGEST_BLOCK", rng.choice([18, 200]))
    close(km.KaplanMeier().curves(*batch).controls / n, direct / n)


@pytest.mark.parametrize("estimator", [km.KaplanMeier(), NearestNeighbour()], ids=["km", "nne"])
def test_each_resample_can_have_its_own_score(estimator):
    time, event, score = simulate(60, digits=1)
    follow_up, rng = FollowUp.sort(time, event, np.array([2.0, 4.0])), np.random.default_rng(0)
    scores = rng.normal(score[follow_up.rows], size=(3, 60)).round(1)
    counts = rng.multinomial(60, [1 / 60] * 60, 3)
    alone = [estimator.auc(follow_up, Ranking.of(scores[[b]]), counts[[b]])[0] for b in range(3)]
    close(estimator.auc(follow_up, Ranking.of(scores), counts), alone, 1e-12)


def test_a_horizon_before_any_event_has_no_area():
    time, event, score = simulate(60)
    follow_up = FollowUp.sort(time, event, np.array([1e-9]))
    assert np.isnan(km.KaplanMeier().auc(follow_up, Ranking.of(score[None]))).all()


def test_the_series_takes_more_cells_than_16_bits_can_number():
    rng = np.random.default_rng(0)
    counts, reach = np.arange(9000, 8000, -1), rng.integers(0, 1001, (2, 200))
    limits = np.arange(2, 1001, 2)
    final = counts + (reach.reshape(-1, 1) > np.arange(1000)).sum(axis=0)
    expected = np.log(final / counts).reshape(-1, 2).cumsum(axis=0) @ [-1, 1]
    close(km_series.log_change(reach, counts, limits)[:, -1], expected, 1e-11)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_area_is_that_of_the_curve(shape):
    columns = SHAPES[shape](*simulate(3000), np.random.default_rng(1))
    raw = quiet_roc(*columns, times=5).curve(5).raw
    close(raw.auc, np.trapezoid(raw.tpr, raw.fpr), 1e-12)


def test_a_large_cohort_needs_no_square_array():
    columns = simulate(100_000)
    tracemalloc.start()
    curve = sr.survival_roc(*columns, time_unit="years").curve(5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * 100_000
    above = columns[2] > curve.cutoffs[60_000]
    part, whole = (
        KaplanMeierFitter().fit(columns[0][m], columns[1][m]).predict(5)
        for m in (above, slice(None))
    )
    close(curve.raw.fpr[60_000], 0.6 * part / whole)
