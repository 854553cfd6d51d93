import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc import batches
from tests.definitions import close, quiet_roc, simulate
from tests.test_batches import Terminal


def fit(pbc, score="bilirubin", **options):
    return sr.survival_roc(
        "days", "died", score, data=pbc, years=[3, 5], time_unit="days", **options
    )


def test_the_same_for_any_n_jobs_and_different_for_another_seed(pbc):
    table = fit(pbc).confidence_interval(n_resamples=500)
    pd.testing.assert_frame_equal(
        table, fit(pbc).confidence_interval(n_resamples=500, n_jobs=2), check_exact=True
    )
    assert (table["low"] != fit(pbc).confidence_interval(n_resamples=500, rng=1)["low"]).all()
    assert list(table)[:7] == ["score", "group", "horizon", "auc", "se", "low", "high"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "nne"},
        {"method": "ipcw", "censoring": "cox"},
        {"method": "ipcw", "censoring": "aalen"},
    ],
)
def test_errors_are_near_the_influence_functions(options):
    columns = simulate(400)
    ours, closed = (
        sr.survival_roc(*columns, times=3, **each) for each in (options, {"method": "ipcw"})
    )
    table = ours.confidence_interval(n_resamples=300)
    assert table["low"][0] < table["auc"][0] < table["high"][0]
    assert table["se"][0] == pytest.approx(closed.confidence_interval()["se"][0], rel=0.2)
    rates = [
        roc.at_cutoff(0, ci=True, n_resamples=300).filter(regex="_se$").iloc[0]
        for roc in (ours, closed)
    ]
    np.testing.assert_allclose(*rates, rtol=0.3)


def test_failed_resamples_are_counted_and_reported(base):
    roc = quiet_roc("time", "event", "score", data=base, times=[1, 10.5])
    with pytest.warns(sr.SurvrocWarning, match=r"Of 2,000 resamples.*\d+ for t = 1"):
        table = roc.confidence_interval(interval="bootstrap")
    assert table["n_failed"][0] / 2000 == pytest.approx(0.95**20, abs=0.03)  # one case in twenty
    assert table["low"].notna().all()


def test_scores_are_paired(pbc):
    table = fit(pbc.assign(twin=np.log(pbc["bilirubin"])), ["bilirubin", "twin"]).compare(
        n_resamples=50
    )
    close(table[["difference", "low", "high", "p_value"]], [[0, 0, 0, 1]] * 2)


@pytest.mark.parametrize("method", ["km", "ipcw"])
def test_cohorts_are_not(pbc, method):
    roc = fit(pd.concat([pbc, pbc], ignore_index=True), by=["a"] * 312 + ["b"] * 312, method=method)
    table = roc.compare()
    assert table[["reference", "group"]].to_numpy().tolist() == [["a", "b"]] * 2
    np.testing.assert_allclose(table["se"], roc.confidence_interval()["se"][:2] * 2**0.5, rtol=0.06)


def test_a_long_run_shows_progress_and_a_short_one_none(pbc, monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr("sys.stderr", terminal)
    fit(pbc).confidence_interval(n_resamples=10)
    assert terminal.getvalue() == ""
    monkeypatch.setattr(batches, "_QUIET_SECONDS", 0)
    fit(pbc).confidence_interval(n_resamples=10)
    assert "Bootstrap" in terminal.getvalue()
