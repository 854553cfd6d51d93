import numpy as np
import pytest
from scipy.special import expit, logit

import survroc as sr
from tests.analyses.performance.conftest import run

Z_90 = 1.6448536


@pytest.mark.parametrize(
    ("status", "model", "observed_by"),
    [
        ("event", "cox spline", "kaplan-meier"),
        ("cause", "pseudo-values, logistic spline", "aalen-johansen"),
    ],
)
def test_tables_equal_r(table, frozen, status, model, observed_by):
    expected = frozen["performance"]["calibration"][status][1]
    result = run(sr.calibration, table, status=status)
    (row,) = result.summary(confidence_level=0.9).to_dict("records")
    for name in {"observed", "expected", "slope", "ici", "e50", "e90"} & set(expected):
        assert row[name] == pytest.approx(expected[name]), name
    signs = np.array([0, -1, 1])
    factors = np.exp(signs * Z_90 * expected["observed_se"] / expected["observed"])
    ratios = expected["observed"] / expected["expected"] * factors
    assert [row["oe_ratio"], row["oe_low"], row["oe_high"]] == pytest.approx(ratios)
    slopes = expected["slope"] + signs * Z_90 * expected["slope_se"]
    assert [row["slope"], row["slope_low"], row["slope_high"]] == pytest.approx(slopes)
    assert (row["method"], row["note"]) == (model, "")

    groups = result.groups(4, confidence_level=0.9)
    assert groups["risk_group"].tolist() == [1, 2, 3, 4]
    for name, values in expected["groups"].items():
        assert groups[name].tolist() == pytest.approx(values)
    risk = groups["observed"].to_numpy()
    margin = Z_90 * groups["se"].to_numpy() / (risk * (1 - risk))
    assert groups["low"].tolist() == pytest.approx(expit(logit(risk) - margin))
    assert groups["high"].tolist() == pytest.approx(expit(logit(risk) + margin))
    assert set(groups["method"]) == {observed_by}


def test_a_cox_model_has_a_slope_of_one_on_its_own_patients(pbc):
    model = sr.cox_model("days", "died", ["age", "albumin"], data=pbc)
    late = pbc["days"][pbc["died"] == 1].max()
    result = sr.calibration("days", "died", model, data=pbc, times=late)
    assert result.summary()["slope"][0] == pytest.approx(1)


@pytest.mark.parametrize("competing_rate", [1e-9, 0.1])
def test_known_miscalibration_is_recovered(competing_rate):
    rng = np.random.default_rng(0)
    rate = np.exp(0.7 * rng.normal(size=20_000)) / 10
    ends = [rng.uniform(0, 12, len(rate)), rng.exponential(1 / rate)]
    ends.append(rng.exponential(1 / competing_rate, len(rate)))
    true = rate / (rate + competing_rate) * -np.expm1(-5 * (rate + competing_rate))
    too_extreme = -np.expm1(-(np.log1p(-true) ** 2))
    status = np.argmin(ends, axis=0)
    options = {"times": 5, "competing": 2 if status.max() == 2 else None}
    row = sr.calibration(np.min(ends, axis=0), status, too_extreme, **options).summary().iloc[0]
    assert row["slope"] == pytest.approx(0.5, abs=0.02)
    assert row["oe_ratio"] == pytest.approx(true.mean() / too_extreme.mean(), rel=0.02)
    gap = np.abs(true - too_extreme)
    expected = [gap.mean(), *np.quantile(gap, [0.5, 0.9])]
    assert row[["ici", "e50", "e90"]].tolist() == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize(("copies", "n_groups"), [(1, 3), (3, 7), (9, 10)])
def test_the_default_number_of_groups_follows_the_cohorts_size(table, copies, n_groups):
    columns = (np.tile(table[name], copies) for name in ("time", "event", "score30"))
    assert len(sr.calibration(*columns, times=30).groups()) == n_groups


def test_a_group_without_events_has_a_width_and_one_without_follow_up_a_note():
    time = np.r_[np.full(8, 9), 1, 1, 1, 1, 1, 2, 9, 9, 2, 2, 9, 9, 2, 2, 2, 3]
    event = np.r_[np.zeros(8), 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0]
    time[-6:-4] = 3
    groups = sr.calibration(time, event, np.linspace(0.1, 0.9, 24), times=5).groups(3)
    assert groups.loc[0, ["observed", "low", "high"]].tolist() == pytest.approx(
        [0, 0, 1 - 0.025 ** (1 / 8)]
    )
    assert groups.loc[2, ["observed", "low", "high"]].isna().all()
    assert groups["note"].str.contains("follow-up ends before").tolist() == [False, False, True]


@pytest.mark.parametrize("risk", [0.4, 0])
def test_one_risk_for_all_has_no_slope(table, risk):
    with pytest.warns(sr.SurvrocWarning, match="slope or curve has no finite estimate"):
        result = run(sr.calibration, table, np.full(120, risk))
    row = result.summary().iloc[0]
    assert row[["slope", "ici"]].isna().all()
    assert row["oe_ratio"] == pytest.approx(row["observed"] / (risk or np.nan), nan_ok=True)
    assert "no slope or curve: everyone has the same risk" in row["note"]
    assert len(result.groups()) == 1
    assert "nan" not in " ".join(text.get_text() for text in result.plot().get_legend().get_texts())


def test_separation_and_two_risks_are_noted(table):
    is_case = (table["time"] <= 30) & (table["event"] == 1)
    with pytest.warns(sr.SurvrocWarning, match="no finite estimate"):
        note = run(sr.calibration, table, np.where(is_case, 0.9, 0.1)).summary()["note"][0]
    assert note == "no slope or curve: the risks separate the events from the rest"
    note = run(sr.calibration, table, np.where(table["score"] > 0, 0.7, 0.3)).summary()["note"][0]
    assert note.startswith("the curve is a straight line")


def test_bad_options(table):
    result = run(sr.calibration, table)
    with pytest.raises(ValueError, match="`n_groups=0` must be a whole number, at least 1"):
        result.groups(0)
    with pytest.raises(ValueError, match="leaves nothing to draw"):
        result.plot(n_groups=0, curve=False)
