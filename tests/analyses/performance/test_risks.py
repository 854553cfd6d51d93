import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.analyses.performance.conftest import HORIZONS, run


@pytest.mark.parametrize("analysis", [sr.brier_score, sr.calibration, sr.decision_curve])
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda d: d["score"], "runs from -.*A linear predictor .* gives no probability"),
        (lambda d: np.exp(d["score"]), "hazard ratios, they give no probability"),
        (lambda d: d["tied30"] * 100, "If these are percentages, divide them by 100"),
        (lambda d: 1 - d["tied30"], "looks like the probability of survival.*Pass 1 minus it"),
        (lambda d: pd.qcut(d["score"], 3), "has categories, not probabilities"),
    ],
)
def test_what_is_not_a_risk_is_refused(analysis, table, mistake, message):
    with pytest.raises(ValueError, match=message):
        run(analysis, table, mistake(table))


def test_one_column_is_refused_for_several_horizons(table):
    message = "one column of risks.*1-year, 2-year.*`years=5`.*per_horizon"
    with pytest.raises(ValueError, match=message):
        sr.brier_score("time", "event", "tied30", data=table, time_unit="months")


def test_survival_is_seen_by_falling_with_time_even_in_a_useless_model(table):
    survival = np.exp(-np.outer(np.exp(table["g9"] / 10), HORIZONS) / 50)
    with pytest.raises(ValueError, match=r"falls with time.*\(t = 6\).*pass 1 minus them"):
        run(sr.brier_score, table, sr.per_horizon(survival[:, ::-1]), times=HORIZONS[::-1])


def test_survival_is_seen_by_its_level_in_a_weak_model(table):
    weak = 0.15 + 0.01 * (table["score"] / 4 + np.random.default_rng(0).normal(size=120))
    assert run(sr.brier_score, table, weak, times=6).summary()["note"][0] == ""
    with pytest.raises(ValueError, match="looks like the probability of survival"):
        run(sr.brier_score, table, 1 - weak, times=6)


def test_a_bad_model_is_judged_and_not_refused(table):
    for seed in range(20):
        run(sr.brier_score, table, np.random.default_rng(seed).random(120))
    run(sr.brier_score, table, np.full(120, 0.85), times=6)
    backwards = (1 - table["tied30"]) / 4
    with pytest.warns(sr.SurvrocWarning, match="higher risks go with fewer events for 'tied30'"):
        result = run(sr.brier_score, table, backwards, times=6)
    assert result.summary()["note"][0] == "higher risks go with fewer events"


def test_a_few_risks_may_fall_and_rounding_may_pass_the_ends(table):
    risks = table[["tied15.5", "tied30"]].to_numpy(copy=True)
    risks[:10, 1] = risks[:10, 0] - 0.01
    risks[10] = -1e-16, 1 + 1e-15
    summary = run(sr.calibration, table, sr.per_horizon(risks), times=[15.5, 30]).summary()
    assert summary["note"].str.startswith("1 risk of 0 or 1").all()
    assert summary["slope"].notna().all()


def test_risks_named_after_another_horizon_are_refused(table):
    model = sr.cox_model("time", "event", ["score"], data=table, time_unit="months")
    risks = model.predict_risk(table, years=[1, 2])
    for mistake in (risks, risks[1]):
        with pytest.raises(
            ValueError, match=r"named 1, which would be judged at t = 24.*per_horizon"
        ):
            run(sr.brier_score, table, mistake, times=24)
    expected = run(sr.brier_score, table, model, times=24).summary()["brier"][0]
    assert run(sr.brier_score, table, risks[2], times=24).summary()["brier"][0] == expected
    headerless = pd.DataFrame(np.c_[table["time"], table["event"], risks])
    assert sr.brier_score(0, 1, 3, data=headerless, times=24).summary()["brier"][0] == expected
