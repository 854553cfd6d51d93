import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter

import survroc as sr
from survroc.analyses.roc import score_roc
from survroc.plotting.roc import curves_on
from tests.definitions import close, ipcw_weights, quiet, quiet_roc


def fit(pbc, score="bilirubin", **options):
    return sr.survival_roc("days", "died", score, data=pbc, time_unit="days", **options)


def every_table(roc):
    return [
        roc.summary(),
        roc.to_frame(),
        roc.confidence_interval(),
        roc.compare(),
        roc.integrated(),
        roc.best_cutoff(),
        roc.at_cutoff("corner", ci=True),
    ]


def test_editing_what_it_was_given_or_what_it_gave_changes_nothing(pbc):
    time, event = np.array(pbc["days"], dtype=float), np.array(pbc["died"])
    scores = {name: np.array(pbc[name], dtype=float) for name in ("bilirubin", "mayo_score")}
    times = np.array([365.0, 1825.0])
    roc = sr.survival_roc(time, event, scores, times=times)
    before = every_table(roc)
    curve = roc.curve(365, "bilirubin")
    given = [time, event, times, *scores.values()]
    for values in [*given, curve.fpr, curve.tpr, curve.cutoffs, curve.raw.fpr, roc.auc]:
        values[:] = 0
    for table in every_table(roc):
        table.iloc[:, 5] = np.nan if table.dtypes.iloc[5] == np.float64 else table.iloc[0, 5]
    for expected, table in zip(before, every_table(roc), strict=True):
        pd.testing.assert_frame_equal(table, expected)
    assert (curve.fpr[-1], curve.raw.fpr[-1], roc.auc.min() > 0) == (1, 1, True)


def test_the_cohorts_note_reaches_every_table(simulated):
    roc = quiet_roc("time", "cause", ["score", "tied"], data=simulated, times=15, event_value=1)
    note = roc.summary()["note"][0].split("; ")[-1]
    assert "censored" in note
    for table in every_table(roc):
        assert list(table)[-1] == "note"
        assert table["note"].str.endswith(note).all()


def test_the_incidence_leaves_out_competing_events(simulated):
    time, cause = simulated["time"].to_numpy(), simulated["cause"].to_numpy()
    table = sr.survival_roc(
        time, cause, simulated["score"], times=[30, 6], method="ipcw", competing=2
    ).summary()
    close(table["incidence"], [ipcw_weights(time, cause, t)[0].mean() for t in (30, 6)])
    assert (table["incidence"] < 0.99 - table["survival"]).all()
    table = sr.survival_roc(time, cause > 0, simulated["score"], times=[30, 6]).summary()
    close(table["incidence"], 1 - table["survival"])


def test_it_says_which_kind_of_curve_it_holds(pbc):
    roc = fit(pbc)
    assert "cumulative/dynamic" in repr(roc)
    assert "cumulative/dynamic" in roc._repr_html_()


@pytest.mark.parametrize("method", ["km", "ipcw"])
def test_the_integrated_auc_weighs_each_horizon_by_the_risk_that_it_adds(pbc, method):
    with quiet():
        roc = fit(pbc, years=[5, 1, 20, 3], method=method)
    table = roc.summary().dropna(subset="auc").sort_values("horizon")
    weights = np.diff([0, *table["incidence"]]) / table["incidence"].max()
    row = roc.integrated(confidence_level=0.9).iloc[0]
    assert list(row.index[:6]) == ["score", "group", "auc", "se", "low", "high"]
    close(row["auc"], weights @ table["auc"])
    assert row["note"] == "without 20-year (not estimable)"
    assert row["high"] - row["low"] == pytest.approx(2 * 1.645 * row["se"], rel=0.01)
    assert row["se"] == pytest.approx(roc.integrated(n_resamples=300)["se"][0], rel=0.12)


def test_the_integral_over_one_horizon_is_its_auc(pbc):
    roc, columns = fit(pbc, ["bilirubin", "age"], years=5), ["auc", "se", "low", "high"]
    close(roc.integrated()[columns], roc.confidence_interval()[columns].to_numpy())


@pytest.mark.parametrize("method", ["km", "ipcw", "nne"])
def test_a_score_for_each_horizon_equals_separate_calls(pbc, method):
    pbc = pbc.assign(half=pbc["id"] % 2)
    columns = {5: "bilirubin", 20: "age", 2: "mayo_score"}
    options = {"method": method, "by": "half"}
    with quiet():
        roc = fit(pbc, {"x": sr.per_horizon(columns), "age": "age"}, years=[5, 20, 2], **options)
    few = {"n_resamples": 20}
    intervals = few if method == "nne" else {}
    tables = [
        lambda roc: roc.summary(),
        lambda roc: roc.to_frame(),
        lambda roc: roc.confidence_interval(**intervals),
        lambda roc: roc.confidence_interval(**few),
        lambda roc: roc.compare(**intervals),
        lambda roc: roc.best_cutoff(),
        lambda roc: roc.at_cutoff({"x": 5, "age": "youden"}, ci=True, **intervals),
    ]
    together = [table(roc) for table in tables]
    for year in (2, 5):
        alone = fit(pbc, {"x": columns[year], "age": "age"}, years=year, **options)
        for table, whole in zip(tables, together, strict=True):
            ours = whole[whole["horizon"] == year].reset_index(drop=True)
            pd.testing.assert_frame_equal(ours, table(alone), atol=1e-9)


def test_a_score_for_each_horizon_is_drawn(pbc):
    roc = fit(pbc, sr.per_horizon({5: "bilirubin", 2: "mayo_score"}), years=[5, 2])
    alone = fit(pbc, "mayo_score", years=2).curve(2)
    ax = roc.plot(ci=True, bands=True, cutoff="youden", n_resamples=20)
    close(curves_on(ax)[1].get_data(), [alone.fpr, alone.tpr])
    close(roc.plot_auc().lines[0].get_ydata()[0], alone.auc)


def test_a_fitted_model_is_a_score(pbc):
    model = CoxPHFitter().fit(pbc[["days", "died", "age", "bilirubin"]], "days", "died")
    roc = fit(pbc, {"Cox": model, "its scores": model.predict_partial_hazard(pbc)}, years=5)
    close(roc.compare()[["difference", "se"]], [[0, 0]])


@pytest.mark.parametrize("options", [{}, {"n_resamples": 20}])
def test_errors_are_the_same_when_horizons_are_computed_in_parts(pbc, monkeypatch, options):
    def tables():
        roc = fit(pbc)
        return [roc.confidence_interval(**options), roc.at_cutoff("youden", ci=True, **options)]

    whole = tables()
    monkeypatch.setattr(score_roc, "CURVE_VALUES", 700)
    for table, expected in zip(tables(), whole, strict=True):
        pd.testing.assert_frame_equal(table, expected, atol=1e-9)
