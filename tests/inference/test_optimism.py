import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import survroc as sr
from survroc.estimators.calibration import calibration_curve
from survroc.estimators.cox.model import fit_model
from survroc.estimators.cox.newton import fit_batch
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.roc import ESTIMATORS
from survroc.inference.optimism import C_INDEX, FIRST_AUC, SLOPE, Optimism

HORIZONS = np.array([12.0, 60.0])


@pytest.fixture
def table(gbsg2):
    columns = ["age", "hormone_therapy == 'yes'", "grade == 2", "grade == 3", "nodes"]
    x = pd.DataFrame({f"x{at}": gbsg2.eval(each) * 1.0 for at, each in enumerate(columns)})
    return x.assign(months=np.ceil(gbsg2["days"] / 30), event=gbsg2["event"])


@pytest.fixture
def resamples(frozen):
    return np.array(frozen["cox"]["gbsg2"]["bootstrap"]["resamples"])


def in_order(table, horizons=HORIZONS):
    return FollowUp.sort(table["months"].to_numpy(), table["event"].to_numpy(), horizons)


def prepare(table, terms, resamples, method="km"):
    follow_up = in_order(table)
    x = table[terms].to_numpy().T[:, follow_up.rows]
    fit = fit_model(follow_up.time, follow_up.is_event, x)
    counts = np.array([np.bincount(rows, minlength=len(table)) for rows in resamples])
    return Optimism(follow_up, x, fit.coefficients, ESTIMATORS[method]()), counts[:, follow_up.rows]


def test_the_same_resamples_give_the_optimism_of_coxph(table, resamples, frozen):
    optimism, counts = prepare(table, table.columns[:5], resamples)
    mean = optimism.of_measures(counts).mean(axis=0)
    assert_allclose(
        mean[[C_INDEX, SLOPE]], frozen["cox"]["gbsg2"]["bootstrap"]["optimism"], rtol=1e-7
    )


def test_stopped_as_early_as_rms_stops_they_give_its_optimism(
    table, resamples, frozen, monkeypatch
):
    def as_in_rms(sets, x, start):
        return fit_batch(sets, x, gain=1e-4)

    monkeypatch.setattr("survroc.inference.optimism.fit_batch", as_in_rms)
    optimism, counts = prepare(table, table.columns[:5], resamples)
    dxy, slope = frozen["cox"]["gbsg2"]["bootstrap"]["validate"]
    mean = optimism.of_measures(counts).mean(axis=0)
    assert_allclose(optimism.apparent()[[C_INDEX, SLOPE]], [(1 + dxy[0]) / 2, slope[0]])
    assert_allclose(mean[[C_INDEX, SLOPE]], [dxy[1] / 2, slope[1]], rtol=1e-7)


@pytest.mark.parametrize(
    ("method", "terms"), [("km", ["x0", "x4"]), ("ipcw", ["x1"]), ("nne", ["x2", "x3"])]
)
def test_the_auc_and_calibration_follow_their_definition(table, resamples, method, terms):
    optimism, counts = prepare(table, terms, resamples, method)
    grid = np.array([[0.08, 0.1], [0.45, 0.55]])

    def measure(model, rows):
        roc = sr.survival_roc(
            "months", "event", model.predict(rows), data=rows, times=HORIZONS, method=method
        )
        observed = []
        for horizon, points in zip(HORIZONS, grid, strict=True):
            follow_up = in_order(rows, np.array([horizon]))
            risk = model.predict_risk(rows, times=horizon).to_numpy()[follow_up.rows, 0]
            observed += list(calibration_curve(follow_up, risk).at(points))
        return np.array([*roc.summary()["auc"], *observed])

    areas, curves = optimism.of_measures(counts), optimism.of_calibration(grid, counts)
    for place, rows in enumerate(resamples):
        resample = table.iloc[rows].reset_index(drop=True)
        model = sr.cox_model("months", "event", terms, data=resample)
        expected = measure(model, resample) - measure(model, table)
        assert_allclose([*areas[place, FIRST_AUC:], *curves[place].ravel()], expected, atol=1e-7)


def test_a_resample_without_an_estimate_gives_nothing(table, resamples):
    only_grade_two = np.resize(np.flatnonzero(table["x2"]), len(table))
    optimism, counts = prepare(table, ["x0", "x2"], [only_grade_two, resamples[0]])
    for values in (
        optimism.of_measures(counts),
        optimism.of_calibration(np.full((2, 1), 0.3), counts),
    ):
        assert np.isnan(values[0]).all()
        assert np.isfinite(values[1]).all()
