import joblib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import survroc as sr
from tests.plotting.checks import assert_fit_to_print


@pytest.fixture
def model(gbsg2):
    return sr.cox_model("days", "event", ["age", "nodes", "size_mm"], data=gbsg2, time_unit="days")


@pytest.mark.parametrize("method", ["km", "ipcw"])
def test_the_apparent_values_are_those_of_the_other_analyses(model, gbsg2, method):
    validation = model.validate(years=[5, 1], n_resamples=3, method=method)
    table = validation.summary()
    outcome = {"data": gbsg2, "time_unit": "days"}
    roc = sr.survival_roc("days", "event", model, years=[5, 1], method=method, **outcome)
    c_index = sr.concordance("days", "event", model, **outcome).summary()["c_index"]
    assert table["measure"].tolist() == ["c_index", "slope", "auc", "auc"]
    assert table["method"].tolist() == ["harrell", "cox", method, method]
    assert_allclose(table["horizon"], [np.nan, np.nan, 5, 1])
    assert_allclose(table["apparent"], [*c_index, 1, *roc.summary()["auc"]])
    assert_allclose(table["corrected"], table["apparent"] - table["optimism"])
    assert (validation.n_resamples, validation.n_failed) == (3, 0)


def test_noise_loses_most_of_its_apparent_skill():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(150, 12))).add_prefix("x")
    model = sr.cox_model(rng.exponential(size=150), np.ones(150), noise)
    validation = model.validate(times=0.7, n_resamples=40)
    table = validation.summary().set_index("measure")
    assert (table.loc[["c_index", "auc"], "optimism"] > 0.04).all()
    assert table.loc["slope", "corrected"] < 0.6
    rise = validation.curve().iloc[[10, 40]].diff().iloc[-1]
    assert rise["corrected"] < 0.7 * rise["apparent"]


def test_the_seed_fixes_the_resamples(model):
    first, again, other = (model.validate(n_resamples=3, rng=rng).summary() for rng in (0, 0, 1))
    assert first["horizon"].tolist()[2:] == [1, 3, 5]
    assert_frame_equal(first, again)
    assert (first["optimism"] != other["optimism"]).all()


def test_jobs_reach_joblib_and_change_nothing(model, monkeypatch):
    expected, asked, parallel = model.validate(n_resamples=3).summary(), [], joblib.Parallel

    def in_threads(n_jobs, **options):
        asked.append(n_jobs)
        return parallel(n_jobs, backend="threading", **options)

    monkeypatch.setattr(joblib, "Parallel", in_threads)
    assert_frame_equal(model.validate(n_resamples=3, n_jobs=2).summary(), expected)
    assert asked == [2]


def test_without_a_unit_there_are_no_horizons(gbsg2):
    validation = sr.cox_model("days", "event", ["nodes"], data=gbsg2).validate(n_resamples=2)
    assert validation.summary()["measure"].tolist() == ["c_index", "slope"]
    with pytest.raises(ValueError, match="Calibration needs a horizon"):
        validation.plot()


def test_resamples_without_an_estimate_are_counted_and_explained(pbc):
    model = sr.cox_model("days", "died", ["stage"], data=pbc, reference={"stage": 4})
    with pytest.warns(sr.SurvrocWarning, match="level '1' of 'stage' has 1 event"):
        validation = model.validate(n_resamples=20)
    assert 2 < validation.n_failed < 15
    assert validation.summary()["note"][0] == f"{validation.n_failed} resamples left out"
    assert validation.summary()["corrected"].notna().all()


def test_a_horizon_past_follow_up_keeps_its_row(model):
    with pytest.warns(sr.SurvrocWarning, match="past the last follow-up"):
        validation = model.validate(years=[30, 2], n_resamples=2)
    assert validation.summary()["corrected"].isna().tolist() == [False, False, True, False]
    assert validation.curve()["horizon"].unique().tolist() == [2]
    assert [text.get_text() for text in validation.plot().get_legend().texts] == ["2-year"]


@pytest.mark.parametrize("width", [3.5, 7])
def test_the_plot_draws_the_corrected_curves(model, gbsg2, width):
    validation = model.validate(years=[5, 2], n_resamples=4)
    looks = {"colors": {5: "red", 2: "blue"}, "labels": ["Late", "Early"], "title": "Mine"}
    ax = validation.plot(apparent=True, width=width, **looks)
    lines = {line.get_label(): line for line in ax.lines}
    for horizon, name, color in [(5, "Late", "red"), (2, "Early", "blue")]:
        curve = validation.curve().query("horizon == @horizon")
        ends = model.predict_risk(gbsg2, years=horizon)[horizon].quantile([0.01, 0.99])
        assert_allclose(curve["predicted"].iloc[[0, -1]], ends)
        assert_allclose(lines[name].get_xydata(), curve[["predicted", "corrected"]])
        assert_allclose(lines[f"{name}, apparent"].get_xydata(), curve[["predicted", "apparent"]])
        assert lines[name].get_color() == color
    for patch, horizon in zip(ax.patches, [5, 2], strict=True):
        heights, edges, floor = patch.get_data()
        counts = np.histogram(model.predict_risk(years=horizon), edges)[0]
        assert_allclose((heights - floor) / (heights - floor).max(), counts / counts.max())
    assert ax.get_title() == "Mine"
    assert_fit_to_print(ax, width)
    _, own = pyplot.subplots()
    assert validation.plot(ax=own) is own
    assert len(own.get_legend().texts) == 2
