import numpy as np
import pytest

import survroc as sr
from tests.analyses.performance.conftest import run
from tests.performance_definitions import BY_HAND

pytestmark = pytest.mark.filterwarnings("ignore:.*fewer than 5 cases")


@pytest.mark.parametrize(
    ("status", "method"), [("event", "kaplan-meier"), ("cause", "aalen-johansen")]
)
def test_equals_r(table, frozen, status, method):
    expected = frozen["performance"]["net_benefit"]
    thresholds = np.array(expected["thresholds"])
    result = run(sr.decision_curve, table, "tied15.5", status, 15.5, thresholds=thresholds[::-1])
    summary = result.summary()
    assert summary["threshold"].tolist() == thresholds.tolist()
    assert summary["net_benefit"].tolist() == pytest.approx(expected[status])
    observed = frozen["performance"]["calibration"][status][0]["observed"]
    assert summary["treat_all"].tolist() == pytest.approx(
        (observed - thresholds) / (1 - thresholds)
    )
    assert summary["treated"].tolist() == [(table["tied15.5"] >= p).mean() for p in thresholds]
    assert set(summary["method"]) == {method}


def test_at_a_threshold_of_zero_the_interval_is_that_of_the_observed_risk(table, frozen):
    expected = frozen["performance"]["calibration"]["cause"][1]
    result = run(sr.decision_curve, table, status="cause", thresholds=0)
    row = result.confidence_interval(0.9).iloc[0]
    assert row["se"] == pytest.approx(expected["observed_se"])
    limits = expected["observed"] + np.array([0, -1, 1]) * 1.6448536 * row["se"]
    assert row[["net_benefit", "low", "high"]].tolist() == pytest.approx(limits)


@pytest.mark.parametrize("stored_as", [np.float64, np.float32])
def test_a_risk_reaches_the_threshold_that_it_equals_as_typed(table, stored_as):
    risk = np.where(table["score"] > 0, 0.7, 0.15).astype(stored_as)
    summary = run(sr.decision_curve, table, risk, thresholds=np.arange(0.05, 0.8, 0.05)).summary()
    treated = summary.set_index("threshold")["treated"]
    assert treated[[0.15, 0.7, 0.75]].tolist() == [1, (table["score"] > 0).mean(), 0]


def test_default_thresholds_follow_the_size_of_the_risks(table):
    for divisor, steps in [(1, 100), (20, 1000), (200, 10_000)]:
        summary = run(sr.decision_curve, table, table["tied30"] / divisor).summary()
        assert summary["threshold"].tolist() == (np.arange(1, 100) / steps).tolist()


def test_a_threshold_whose_treated_are_lost_is_nan_with_a_note():
    risk = [0.5, 0.9, 0.8, 0.2, 0.5, 0.1, 0.5]
    result = sr.decision_curve(
        BY_HAND["time"], BY_HAND["status"], risk, times=4, thresholds=[0.5, 0.8]
    )
    summary = result.confidence_interval()
    assert summary[["net_benefit", "low"]].isna().to_numpy().tolist() == [[False] * 2, [True] * 2]
    assert summary["note"].str.contains("follow-up of the treated ends").tolist() == [False, True]
    assert result.plot().texts[0].get_text().startswith("Gaps")


@pytest.mark.parametrize("thresholds", [20, [0.1, 1], -0.1, "0.2", np.nan, []])
def test_thresholds_must_be_probabilities(table, thresholds):
    with pytest.raises(ValueError, match="`thresholds` .*such as 0.2"):
        run(sr.decision_curve, table, thresholds=thresholds)


def test_only_some_of_many_thresholds_are_shown(table):
    result = run(sr.decision_curve, table, "tied15.5", "event", 15.5)
    caption, header, *rows = repr(result).splitlines()
    column = header.split().index("threshold")
    assert [float(row.split()[column]) for row in rows] == [step / 10 for step in range(1, 10)]
    assert "9 of 99 thresholds" in caption
    assert result._repr_html_().count("<tr>") == 1 + 9
    assert len(result.summary()) == 99


def test_a_few_thresholds_are_all_shown(table):
    result = run(sr.decision_curve, table, "tied15.5", "event", 15.5, thresholds=np.arange(10) / 20)
    caption, _, *rows = repr(result).splitlines()
    assert len(rows) == 10
    assert "thresholds" not in caption
