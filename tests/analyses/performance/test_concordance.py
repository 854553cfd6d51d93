import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

import survroc as sr
from tests.analyses.performance.conftest import HORIZONS, run


@pytest.mark.parametrize("method", ["harrell", "uno"])
def test_summary_and_paired_test_equal_r(table, frozen, method):
    expected = frozen["performance"]["concordance"][method]["tied"]
    by_horizon = run(sr.concordance, table, "tied", times=HORIZONS, method=method).summary()
    # A unit alone sets no horizon.
    in_all = run(sr.concordance, table, "tied", times=None, time_unit="months", method=method)
    (last,) = in_all.summary(confidence_level=0.9).to_dict("records")
    assert [*by_horizon["c_index"], last["c_index"]] == pytest.approx(expected["c_index"])
    assert [*by_horizon["se"], last["se"]] == pytest.approx(expected["se"])
    assert (last["horizon"], last["method"]) == (np.inf, method)
    c, margin = last["c_index"], norm.ppf(0.95) * last["se"]
    assert last["low"] == pytest.approx(expit(logit(c) - margin / (c * (1 - c))))
    assert in_all.summary(confidence_level=0.9, interval="wald")["high"][0] == pytest.approx(
        c + margin
    )

    expected = frozen["performance"]["concordance_difference"][method]
    result = run(sr.concordance, table, ["tied", "score"], method=method)
    (row,) = result.compare("score", confidence_level=0.9).to_dict("records")
    assert (row["difference"], row["se"]) == pytest.approx((expected["difference"], expected["se"]))
    assert row["p_value"] == pytest.approx(2 * norm.sf(abs(row["difference"]) / row["se"]))
    assert row["high"] == pytest.approx(row["difference"] + norm.ppf(0.95) * row["se"])


def test_cohorts_are_compared_unpaired(table):
    result = run(sr.concordance, table, ["score", "tied"], by="half")
    first, second = result.summary().to_dict("records")[:2]
    row = result.compare(across="group").iloc[0]
    assert row["difference"] == pytest.approx(second["c_index"] - first["c_index"])
    assert row["se"] == pytest.approx(np.hypot(first["se"], second["se"]))


def test_with_all_events_at_one_time_it_is_the_binary_auc(table):
    result = sr.concordance(2 - table["event"], table["event"], table["tied"])
    assert result.summary()["c_index"][0] == pytest.approx(
        roc_auc_score(table["event"], table["tied"])
    )


def test_per_horizon_brings_its_own_years(table):
    score = sr.per_horizon({1: "g1", 2: "tied"})
    found = run(sr.concordance, table, score, times=None, time_unit="months").summary()
    expected = [
        run(sr.concordance, table, name, times=at) for name, at in [("g1", 12), ("tied", 24)]
    ]
    assert found["c_index"].tolist() == [each.summary()["c_index"][0] for each in expected]


def test_the_bootstrap_agrees_with_the_formula(table):
    result = run(sr.concordance, table, "tied", "cause", times=[15.5, 30], method="uno")
    resampled = result.summary(n_resamples=400)
    assert set(resampled["interval"]) == {"bootstrap"}
    assert resampled["se"].tolist() == pytest.approx(result.summary()["se"].tolist(), rel=0.1)


def test_notes_on_reversed_constant_and_perfect_scores(table):
    scores = {"reversed": -table["score"], "constant": np.ones(120)}
    table["time"] -= table["event"] / 2
    scores["perfect"] = -table["time"]
    summary = run(sr.concordance, table, scores, times=None, method="uno").summary()
    forwards = run(sr.concordance, table, "score", times=None, method="uno").summary()
    assert summary["c_index"].tolist() == pytest.approx([1 - forwards["c_index"][0], 0.5, 1])
    assert [note[:9] for note in summary["note"]] == ["below 0.5", "constant ", "at the en"]
    assert summary["low"][2] == pytest.approx(0.025 ** (1 / table["event"].sum()))


def test_no_comparable_pair():
    with pytest.warns(sr.SurvrocWarning, match="NaN where nobody was followed beyond an event"):
        result = sr.concordance([1, 2] + [3] * 5, [0, 0] + [1] * 5, np.arange(7))
    assert result.summary()["note"][0].startswith("not estimable")
    with pytest.raises(ValueError, match="no AUC over time"):
        result.plot()


@pytest.mark.parametrize("method", ["harrell", "uno"])
def test_the_incident_auc_averages_to_the_c_index_of_the_last_horizon(table, method):
    result = run(sr.concordance, table, ["score", "g1"], "cause", [30, 6], method=method)
    c_indexes = result.summary().query("horizon == 30").set_index("score")["c_index"]
    for name, rows in result.over_time().groupby("score"):
        assert np.average(rows["auc"], weights=rows["pairs"]) == pytest.approx(c_indexes[name])
        assert rows["n_events"].sum() == len(table.query("cause == 1 and time <= 30"))


def test_span_and_confidence_level_of_the_incident_auc(table):
    result = run(sr.concordance, table, "score")
    narrowest = result.over_time(span=1e-6)
    assert narrowest["smoothed"].tolist() == pytest.approx(narrowest["auc"].tolist())
    usual, looser = result.over_time(), result.over_time(confidence_level=0.5)
    assert usual.equals(result.over_time(span=usual["n_events"].sum() ** -0.2))
    widths = [logit(each["high"]) - logit(each["smoothed"]) for each in (usual, looser)]
    assert (widths[0] / widths[1]).tolist() == pytest.approx([1.959964 / 0.67449] * len(usual))


def test_bad_options(table):
    with pytest.raises(ValueError, match="choose from 'harrell', 'uno'"):
        run(sr.concordance, table, method="ipcw")
    with pytest.raises(ValueError, match="`span=5` must be between 0 and 1"):
        run(sr.concordance, table).over_time(span=5)


def test_a_perfect_incident_auc_rests_on_the_events_in_its_window():
    time = np.arange(1, 22)
    rows = sr.concordance(time, np.ones(21), -time).over_time(span=0.2)
    n_near = np.array([3, 4, *[5] * 16, 4, 3])
    assert rows["low"].tolist() == pytest.approx(0.025 ** (1 / n_near))
