"""What all four analyses promise."""

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.analyses.performance.conftest import HORIZONS, run

each_analysis = pytest.mark.parametrize(
    "analysis", [sr.concordance, sr.brier_score, sr.calibration, sr.decision_curve]
)


def numbers(result):
    summary = result if isinstance(result, pd.DataFrame) else result.summary()
    return summary.drop(columns="horizon").select_dtypes(float).to_numpy()


@each_analysis
@pytest.mark.parametrize("status", ["event", "cause"])
def test_each_row_is_that_of_its_own_call(analysis, table, risks, status):
    together = run(analysis, table, risks, status, times=[30, 15.5], by="half").summary()
    assert list(together.columns[:3]) == ["score", "group", "horizon"]
    assert together.columns[-1] == "note"
    blocks = together.groupby(["score", "group", "horizon"], sort=False)
    assert [key for key, _ in blocks][:3] == [
        ("score", "a", 30),
        ("score", "a", 15.5),
        ("score", "b", 30),
    ]
    for (score, half, horizon), rows in blocks:
        alone = run(analysis, table[table["half"] == half], f"{score}{horizon:g}", status, horizon)
        np.testing.assert_allclose(numbers(rows), numbers(alone), atol=1e-12)


@each_analysis
def test_row_order_unit_and_event_codes_change_nothing(analysis, table):
    expected = numbers(run(analysis, table, status="cause"))
    other = table.sample(frac=1, random_state=0)
    other["days"] = other["time"] / 12 * 365
    other["outcome"] = other["cause"].map({0: "well", 1: "relapse", 2: "died"})
    codes = {"event_value": "relapse", "competing": "died"}
    found = analysis("days", "outcome", "tied30", data=other, years=2.5, time_unit="days", **codes)
    np.testing.assert_allclose(numbers(found), expected, atol=1e-10)
    assert "horizons in years" in repr(found)


@each_analysis
def test_what_happens_after_the_horizon_changes_nothing(analysis, table):
    late = table["time"] > 30
    ended = table.assign(time=table["time"].mask(late, 31), cause=table["cause"].mask(late, 0))
    expected = numbers(run(analysis, table, status="cause"))
    np.testing.assert_allclose(numbers(run(analysis, ended, status="cause")), expected, atol=1e-10)


@each_analysis
def test_a_fitted_model_gives_its_own_predictions(analysis, table):
    model = sr.cox_model("time", "event", ["g1", "g2"], data=table)
    predicted = sr.per_horizon(model.predict_risk(table, times=HORIZONS))
    found, expected = (run(analysis, table, risk, times=HORIZONS) for risk in (model, predicted))
    np.testing.assert_allclose(numbers(found), numbers(expected), atol=1e-12)


@each_analysis
def test_a_horizon_that_cannot_be_estimated_is_nan_with_a_note(analysis, table):
    risk = sr.per_horizon({0.5: "tied6", 15.5: "tied15.5", 500: "tied30"})
    with pytest.warns(sr.SurvrocWarning, match="Not estimable.*t = 500.*t = 0.5"):
        summary = run(analysis, table, risk, times=[500, 15.5, 0.5]).summary()
    known = summary["horizon"] == 15.5
    expected = numbers(run(analysis, table, "tied15.5", times=15.5))
    np.testing.assert_allclose(numbers(summary[known]), expected, atol=1e-12)
    assert np.isnan(numbers(summary[~known].drop(columns="threshold", errors="ignore"))).all()
    assert summary["note"].iloc[0].startswith("not estimable: past the last follow-up")
    assert summary["note"].iloc[-1].startswith("not estimable: no event by this horizon")
    with pytest.raises(ValueError, match="No horizon can be estimated"):
        run(analysis, table, times=500)


@each_analysis
def test_a_cohort_without_events_is_lost_alone(analysis, table):
    table.loc[table["half"] == "a", "event"] = 0
    with pytest.warns(sr.SurvrocWarning, match="Not estimable.* in 'a'"):
        result = run(analysis, table, by="half")
    summary = result.summary()
    assert summary["note"].iloc[0].startswith("not estimable")
    alone = run(analysis, table[table["half"] == "b"])
    np.testing.assert_allclose(numbers(summary[summary["group"] == "b"]), numbers(alone))
    figure = np.ravel(result.plot())[0].figure
    texts = [text.get_text() for ax in figure.axes for text in ax.texts]
    assert any(text.startswith("Not estimable") for text in texts)


@each_analysis
def test_a_result_cannot_be_changed_from_outside(analysis, table):
    columns = [table[name].to_numpy(float, copy=True) for name in ("time", "event", "tied30")]
    result = analysis(*columns, times=30)
    before = result.summary()
    for column in columns:
        column[:] = 0
    edited = result.summary()
    edited.iloc[:, 3] = 0.0
    pd.testing.assert_frame_equal(result.summary(), before)


@each_analysis
def test_the_cohorts_note_reaches_the_table(analysis, table):
    summary = analysis("time", "cause", "tied30", data=table, times=30, event_value=1).summary()
    assert summary["note"].str.contains("censored").all()


@each_analysis
def test_an_argument_that_does_not_apply_says_what_does(analysis, table):
    with pytest.raises(ValueError, match="`entry` does not apply.*It takes .*`competing`"):
        run(analysis, table, entry="entry")
