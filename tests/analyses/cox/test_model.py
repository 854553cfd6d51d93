import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal

import survroc as sr


def estimated(summary):
    return summary[summary["se"].notna()]


def test_the_summary_equals_coxph(case):
    model, _, r = case
    table = estimated(model.summary())
    assert_allclose(table["coefficient"], r["coefficient"], rtol=1e-9)
    assert_allclose(table["hazard_ratio"], np.exp(r["coefficient"]), rtol=1e-9)
    assert_allclose(table["se"], np.sqrt(np.diag(r["covariance"])), rtol=1e-7)
    assert_allclose(table["p_value"], r["p_value"], rtol=1e-5)
    limits = estimated(model.summary(confidence_level=0.9))[["low", "high"]]
    assert_allclose(limits, r["limits_90"], rtol=1e-7)
    assert_allclose(model.log_likelihood, r["log_likelihood"])
    alone = estimated(model.summary(univariate=True))
    assert_allclose(alone[["coefficient", "se"]], np.array(r["univariate"])[:, :2], rtol=1e-7)


def test_predictions_equal_survfit(case):
    model, table, r = case
    assert_allclose(model.predict(table.head()), r["predictor"], rtol=1e-8)
    risk = model.predict_risk(table.head(), years=[5, 1, 3])
    assert risk.columns.tolist() == [5, 1, 3]
    assert_allclose(1 - risk[[1, 3, 5]].T, r["survival"], rtol=1e-8)
    assert_allclose(model.predict_risk(table.head(), times=r["times"]), risk[[1, 3, 5]])


def test_proportional_hazards_equal_cox_zph(case):
    model, _, r = case
    table = model.test_hazards()
    assert table["term"].tolist() == [*model.summary()["term"].unique(), "GLOBAL"]
    assert_allclose(table[["statistic", "df", "p_value"]], r["zph"], rtol=1e-7)


def test_points_equal_rms_nomogram(case):
    model, table, r = case
    for term, axis in r["points"].items():
        points = model.points(table.head(len(axis["at"])).assign(**{term: axis["at"]}))
        assert_allclose(points[term], axis["points"], atol=1e-6)
        assert_allclose(points["total"], points[list(r["points"])].sum(axis=1))


def test_each_level_has_a_row(model):
    table = model.summary().set_index(["term", "level"])
    assert table.loc["stage"].index.tolist() == ["1", "2", "3", "4"]
    assert table.loc["stage", "n"].tolist() == [16, 67, 120, 109]
    assert table.loc["stage", "n_events"].tolist() == [1, 16, 43, 65]
    assert table.loc["stage", "note"].tolist() == ["only 1 event", "reference", "", ""]
    assert table.loc[("age", ""), ["n", "n_events"]].tolist() == [312, 125]
    reference = table.loc[("stage", "2")]
    assert reference[["coefficient", "hazard_ratio"]].tolist() == [0, 1]
    assert reference[["se", "low", "high", "p_value"]].isna().all()
    assert (model.n, model.n_events, model.time_unit) == (312, 125, "days")
    assert model.reference == {"sex": "f", "stage": "2"}
    assert "312 patients, 125 events" in repr(model)


def test_both_tables_use_the_same_patients(pbc):
    pbc.loc[:99, "sex"] = "unknown"
    with pytest.warns(sr.SurvrocWarning, match="Dropped 100 of 312"):
        model = sr.cox_model("days", "died", ["age", "sex"], data=pbc)
    alone = sr.cox_model("days", "died", "age", data=pbc[100:])
    assert_frame_equal(model.summary(univariate=True).head(1), alone.summary())
    assert_series_equal(model.predict(), model.predict(pbc).dropna())
    assert model.predict_risk(pbc, times=365)[365].isna().tolist() == [True] * 100 + [False] * 212


def test_the_encoding_is_remembered(pbc):
    names = {1: "I", 2: "II", 3: "III", 4: "IV"}
    pbc["stage"] = pd.Categorical(pbc["stage"].map(names), list(names.values()), ordered=True)
    model = pickle.loads(pickle.dumps(sr.cox_model("days", "died", ["stage", "age"], data=pbc)))
    later = pbc[pbc["stage"] > "II"]
    expected = model.predict(pbc)[later.index]
    fewer = later.assign(stage=later["stage"].cat.remove_unused_categories())
    assert_series_equal(model.predict(fewer), expected)
    assert_allclose(model.predict(pl.from_pandas(later.astype({"stage": str}))), expected)
    assert_allclose(model.predict(later.iloc[0]), expected.iloc[0])
    assert_allclose(model.predict(later.iloc[0].to_dict()), expected.iloc[0])
    with pytest.raises(ValueError, match="'stage' has 'V'.*not fitted on"):
        model.predict({"stage": "V", "age": 50})


def test_order_units_and_containers_change_nothing(pbc):
    expected = sr.cox_model("days", "died", ["age", "sex"], data=pbc).summary()
    shuffled = pbc.sample(frac=1, random_state=0)
    columns = {"age": shuffled["age"].to_numpy() * 1e-9 + 1e-3, "sex": shuffled["sex"].to_numpy()}
    model = sr.cox_model("days", "outcome", columns, data=shuffled, event_value="death")
    assert_allclose(model.summary()["p_value"], expected["p_value"], rtol=1e-6)
    assert "counted as censored" in model.summary()["note"][0]
    assert "counted as censored" in model.test_hazards()["note"][0]


def test_editing_the_table_or_a_result_changes_nothing(pbc):
    table = pbc.astype({"days": float})
    model = sr.cox_model("days", "died", ["age"], data=table, time_unit="days")
    summary, risk = model.summary(), model.predict_risk()
    table.loc[:, ["age", "days"]] = 1.0
    for returned in (model.summary(univariate=True), model.predict_risk()):
        returned.iloc[:, 3] = 0.0
    assert_frame_equal(model.summary(univariate=True), summary)
    assert_frame_equal(model.predict_risk(), risk)


def test_no_risk_is_given_past_follow_up(model, pbc):
    with pytest.warns(sr.SurvrocWarning, match=r"last follow-up \(12.48 years\): 20-year"):
        risk = model.predict_risk(pbc, years=[0.01, 20])
    assert (risk[0.01] == 0).all()
    assert risk[20].isna().all()
    with pytest.raises(ValueError, match="past its last follow-up"):
        model.predict_risk(pbc, years=20)
    with pytest.raises(ValueError, match="unit of time is not known"):
        sr.cox_model("days", "died", ["age"], data=pbc).predict_risk(pbc)


def test_an_extreme_patient_has_a_risk_of_one(model, pbc):
    with pytest.warns(sr.SurvrocWarning, match="extrapolated"):
        risk = model.predict_risk(pbc.head(1).assign(bilirubin=1e6), times=[1, 365])
    assert risk.to_numpy().tolist() == [[0, 1]]


def test_hazards_cannot_be_tested_at_one_time(pbc):
    model = sr.cox_model(np.where(pbc["died"], 1, 2), "died", ["age"], data=pbc)
    table = model.test_hazards()
    assert table["p_value"].isna().all()
    assert table["note"][0] == "not estimable: too few event times"


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (lambda df: df["age"] * 12, "'x' is collinear with 'age', so"),
        (lambda df: df["sex"], "level 'm' of 'x' is collinear with level 'm' of 'sex', so"),
        (lambda df: -df["days"], "estimate: 'x' separates"),
        (
            lambda df: df["outcome"] == "transplant",
            r"no event in level 'True' of 'x' \(19 patients",
        ),
        (lambda df: df["outcome"] != "transplant", "no event in level 'False' of 'x'"),
        (lambda df: 3, "'x' is 3 for all 312 patients"),
    ],
)
def test_a_model_without_an_estimate_names_the_term(pbc, extra, message):
    with pytest.raises(ValueError, match=message) as caught:
        sr.cox_model("days", "died", ["age", "albumin", "sex", "x"], data=pbc.assign(x=extra))
    assert "albumin" not in str(caught.value)


def test_an_empty_level_is_named(pbc):
    pbc["stage"] = pd.Categorical(pbc["stage"], range(5))
    with pytest.warns(sr.SurvrocWarning, match="has '0' for 'stage'"):
        model = sr.cox_model("days", "died", ["stage"], data=pbc)
    assert model.summary()["level"].tolist() == ["1", "2", "3", "4"]


def test_too_few_events_are_named(pbc):
    def fit(rows):
        return sr.cox_model("days", "died", ["age", "edema"], data=rows, reference={"edema": 0})

    assert fit(pbc.head(30)).summary()["note"][0] == "21 events for 3 coefficients"
    with pytest.warns(sr.SurvrocWarning, match=r"\(2 for 'edema', 1 for 'age'\)"):
        fit(pbc.head(15))
    with pytest.raises(ValueError, match="Too few events for the terms: 3 events for 3"):
        fit(pbc.head(4))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"covariates": []}, "`covariates` is empty"),
        ({"covariates": ["age", "days"]}, "the outcome itself: 'days'"),
        ({"covariates": ["age"], "by": "sex"}, "`by` does not apply to cox_model"),
    ],
)
def test_bad_arguments(pbc, arguments, message):
    with pytest.raises(ValueError, match=message):
        sr.cox_model("days", "died", data=pbc, **arguments)


@pytest.mark.parametrize(
    "analysis", [sr.survival_roc, sr.concordance, sr.brier_score, sr.calibration, sr.decision_curve]
)
def test_a_model_goes_straight_into_the_other_analyses(model, pbc, analysis):
    in_years = {"data": pbc.assign(years=pbc["days"] / 365), "time_unit": "years", "years": 5}
    direct = analysis("years", "died", model, **in_years).summary()
    by_hand = analysis("years", "died", model.predict_risk(pbc, years=5)[5], **in_years).summary()
    numbers = direct.columns[direct.dtypes == np.float64]
    assert_allclose(direct[numbers], by_hand[numbers])


def test_a_covariate_in_another_unit_warns():
    pbc = sr.load_example("pbc")
    model = sr.cox_model("days", "died", ["sex", "age"], data=pbc)
    model.predict(pbc.assign(age=pbc["age"] + 10))  # only some are older than any in the fit
    for ages in (pbc["age"] * 365, pbc["age"] / 10):
        with pytest.warns(sr.SurvrocWarning, match=r"'age' .* from 26.28 to 78.44.*unit"):
            model.predict(pbc.assign(age=ages))
        with pytest.warns(sr.SurvrocWarning, match="'age' has a median"):
            model.predict_risk(pbc.assign(age=ages), times=1825)
