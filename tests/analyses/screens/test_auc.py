import joblib
import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.analyses.screens.test_screens import AWKWARD, with_awkward_markers
from tests.definitions import close, quiet, quiet_roc, simulate
from tests.estimators.roc.test_base import VARIANTS


@pytest.fixture
def data(simulated):
    return with_awkward_markers(simulated)


@pytest.mark.parametrize("options", [*VARIANTS, {"entry": "entry"}], ids=str)
def test_each_auc_equals_survival_roc_on_that_marker(data, options):
    with quiet():
        table = sr.screen_auc("time", "event", AWKWARD, data=data, times=[30, 6, 500], **options)
    for marker, rows in table.groupby("marker"):
        if marker != "empty":
            alone = quiet_roc(
                "time", "event", marker, data=data, times=[30, 6, 500], **options
            ).summary()
            close(rows[["horizon", "auc", "n"]], alone[["horizon", "auc", "n"]].to_numpy(), 1e-12)
            assert rows["method"].tolist() == alone["method"].tolist()
    assert table["marker"].tolist() == np.repeat(AWKWARD, 3).tolist()


def test_directions_and_notes(data):
    with pytest.warns(sr.SurvrocWarning, match="clipped"):
        table = sr.screen_auc("time", "event", AWKWARD, data=data, times=30).set_index("marker")
    assert table["direction"][["g1", "g2", "constant", "empty"]].tolist() == [
        "risk",
        "protective",
        "",
        "",
    ]
    assert table["strength"]["g2"] == 1 - table["auc"]["g2"] > 0.5
    starts = {
        "constant": "constant",
        "sparse": "mostly zero",
        "gaps": "30 missing",
        "empty": "not estimable",
        "perfect": "AUC clipped",
    }
    assert all(table["note"][marker].startswith(start) for marker, start in starts.items())
    assert table["note"]["g1"] == ""


def test_years_and_event_value_are_used(pbc):
    pbc["outcome"] = pbc["died"].map({1: "b", 0: "a"})
    call = {"data": pbc, "years": [5, 2], "time_unit": "days", "event_value": "b"}
    table = sr.screen_auc("days", "outcome", ["age"], **call)
    alone = quiet_roc("days", "died", "age", data=pbc, times=[1825, 730])
    close(table[["horizon", "auc"]], [[5, alone.auc[1825]], [2, alone.auc[730]]], 1e-12)


def test_markers_of_a_large_cohort_equal_survival_roc():
    time, event, score = simulate(4000)
    markers = pd.DataFrame({"strong": score, "reversed": -score, "tied": score.round(1)})
    table = sr.screen_auc(time, event, markers, times=[2, 5])
    alone = [quiet_roc(time, event, markers[name], times=[2, 5]).auc for name in markers]
    close(table["auc"], np.ravel(alone), 1e-12)


@pytest.mark.parametrize(
    ("cases", "controls", "is_ranked"),
    [(1, 1, False), (4, 30, False), (30, 4, False), (5, 5, True)],
)
def test_a_marker_of_too_few_patients_ranks_last(pbc, cases, controls, is_ranked):
    is_case, is_control = (pbc["days"] <= 1825) & (pbc["died"] == 1), pbc["days"] > 1825
    measured = [*pbc.index[is_case][:cases], *pbc.index[is_control][:controls]]
    pbc["rare"] = -pbc.loc[measured, "days"]
    table = sr.screen_auc("days", "died", ["rare", "age"], data=pbc, times=1825)
    close(table["auc"][0], 1)
    first = table.sort_values("strength", ascending=False)["marker"].iloc[0]
    assert first == ("rare" if is_ranked else "age")
    assert table["note"][0].startswith("only") != is_ranked


def test_markers_are_still_ranked_where_the_whole_cohort_has_few_cases(base):
    base["gap"] = base["score"].where(base["time"] != 20)
    with pytest.warns(sr.SurvrocWarning, match="fewer than 5"):
        table = sr.screen_auc("time", "event", ["score", "gap"], data=base, times=4)
    assert table["strength"].notna().all()


def test_the_cohorts_note_reaches_every_row(data):
    data["status"] = data["event"].mask(data.index < 10, 2)
    table = sr.screen_auc("time", "status", ["g1", "gaps"], data=data, times=15, event_value=1)
    assert table["note"].str.contains("counted as censored").all()
    assert table["note"][1].startswith("30 missing; counted as censored")


def test_a_marker_whose_censoring_model_fails_says_so(data):
    call = {"data": data, "times": 15, "method": "ipcw", "censoring": "cox"}
    data["time"] += data.index * 1e-6
    data["leaving"] = -data["time"]
    table = sr.screen_auc("time", "event", ["leaving", "g1"], **call)
    assert table["auc"].isna().tolist() == [True, False]
    assert table["note"].str.contains("does not converge").tolist() == [True, False]


@pytest.mark.parametrize("controls", ["non_cases", "event_free"])
def test_competing_events_are_used(data, controls):
    data["status"] = data["event"].mask(data.index % 5 == 0, 2)
    call = {"data": data, "times": 15, "method": "ipcw", "competing": 2, "controls": controls}
    table = sr.screen_auc("time", "status", ["g1", "gaps"], event_value=1, **call)
    for marker, auc in zip(table["marker"], table["auc"], strict=True):
        close(auc, quiet_roc("time", "status", marker, event_value=1, **call).auc[15], 1e-12)


def test_zeros_are_counted_among_those_who_have_the_marker(data):
    data["few"] = np.r_[np.zeros(40), np.arange(1, 21), np.full(60, np.nan)]
    table = sr.screen_auc("time", "event", ["few"], data=data, times=15)
    assert table["note"].item() == "60 missing; mostly zero (40 of 60)"


def test_n_jobs_reaches_joblib(data, monkeypatch):
    asked, parallel = [], joblib.Parallel

    def in_this_process(n_jobs, **options):
        asked.append(n_jobs)
        return parallel(1, **options)

    monkeypatch.setattr(joblib, "Parallel", in_this_process)
    sr.screen_auc("time", "event", ["g1"], data=data, times=15, n_jobs=3)
    assert asked == [3]
