"""Fitted models as the score or the risk. A stand-in has scikit-survival's methods."""

import lifelines
import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import validate_data

import survroc as sr
from survroc.input.cohort import read_cohort, read_cohort_and_horizons
from tests.definitions import close, quiet

FEATURES = ["bilirubin", "age"]
OUTCOME = ["days", "died"]
STEPS = np.array([400.0, 1000, 4000])


class Curve:
    """A step function that, like scikit-survival's, refuses times outside its steps."""

    def __init__(self, rate):
        self.x, self.y = STEPS, np.exp(-rate * STEPS / 1e4)

    def __call__(self, times):
        assert self.x[0] <= min(times) <= max(times) <= self.x[-1]
        return self.y[np.searchsorted(self.x, times, side="right") - 1].squeeze()


class Forest(BaseEstimator):
    """Its score is its first feature."""

    __module__ = "sksurv.ensemble"

    def __init__(self, depth=1):
        self.depth = depth

    def fit(self, X, y=None):
        validate_data(self, X)
        self.estimator_, self.estimators_ = Forest(), []
        return self

    def predict(self, X):
        return validate_data(self, X, reset=False)[:, 0]

    def predict_survival_function(self, X):
        return np.array([Curve(rate) for rate in self.predict(X)])

    def score(self, X, y=None):
        return self.depth


class TimeRegression(Forest):
    _predict_risk_score = False


@pytest.fixture
def data(pbc):
    return pbc.sort_values("age")


def predicted(model, data, role="score", time="days", **options):
    options = options or {"times": [1825, 365]}
    cohort, _ = read_cohort_and_horizons(time, "died", model, data=data, role=role, **options)
    return cohort.scores[type(model).__name__]


def without_horizons(model, data):
    return read_cohort("days", "died", model, data=data).scores[type(model).__name__]


def test_an_estimator_alone_in_a_pipeline_or_in_a_search(data):
    X = data[FEATURES]
    pipeline = make_pipeline(FunctionTransformer(), Forest())
    # scikit-survival gives pipelines this method when it is imported.
    pipeline.predict_survival_function = lambda X: pipeline[-1].predict_survival_function(X)
    risks = [1 - np.exp(-data["bilirubin"] / 10), np.zeros(312)]
    for model in (Forest(), pipeline, GridSearchCV(Forest(), {"depth": [1, 2]}, cv=2)):
        close(predicted(model.fit(X), data), data["bilirubin"])
        close(predicted(model, data, "risk"), risks)
        close(predicted(model, data, "risk", times=1825)[0], risks[0])


def test_a_model_that_predicts_time_is_turned_round(data):
    model = make_pipeline(FunctionTransformer(), TimeRegression()).fit(data[FEATURES])
    close(predicted(model, data), -data["bilirubin"])
    with pytest.raises(ValueError, match="gives a score, not the probability"):
        predicted(model, data, "risk")


def test_rows_that_a_model_refuses_are_dropped(data):
    model = Forest().fit(data[FEATURES])
    data.loc[data.index[:2], "age"] = np.nan
    with pytest.warns(sr.SurvrocWarning, match="2 with a missing 'Forest'"):
        close(predicted(model, data, "risk")[0], 1 - np.exp(-data["bilirubin"][2:] / 10))


def test_a_model_fitted_on_an_array_gets_no_guess_of_its_columns(data):
    model = Forest().fit(data[FEATURES].to_numpy())
    cohort = read_cohort(data["days"], data["died"], model, data=data[FEATURES])
    close(cohort.scores["Forest"], data["bilirubin"])
    for table in (data, data[OUTCOME]):
        with pytest.raises(ValueError, match="fitted on an array"):
            predicted(model, table)


def test_a_model_in_another_unit_of_time(data):
    model = Forest().fit(data[FEATURES])
    for time, horizon in [(data["days"] / 12, 100), (data["days"] * 12, 20_000)]:
        with pytest.raises(ValueError, match=r"fitted on times up to 4000.*unit"):
            predicted(model, data, "risk", time, times=horizon)
    # Past the cohort's follow-up too, a horizon is merely not estimable.
    risks = predicted(model, data, "risk", times=[9000, 1825])
    close(risks[1], 1 - np.exp(-data["bilirubin"] / 10))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: Forest, "not fitted"),
        (lambda d: make_pipeline(FunctionTransformer(), Forest()), "Forest.*not fitted"),
        (lambda d: lifelines.CoxPHFitter(), "not fitted"),
        (lambda d: lifelines.KaplanMeierFitter().fit(d["days"]), "regression model"),
        (lambda d: LogisticRegression().fit(d[FEATURES], d["died"]), "not a survival model"),
        (lambda d: Ridge().fit(d[FEATURES], d["days"]), "not a survival model"),
        (lambda d: Forest().fit(d[FEATURES].add_prefix("log_")), "lacks: 'log_bilirubin'"),
        (
            lambda d: lifelines.CoxPHFitter().fit(d[OUTCOME].assign(x=d["age"]), *OUTCOME),
            "could not predict.*'x'",
        ),
    ],
)
def test_errors(data, make, message):
    with pytest.raises(ValueError, match=message):
        predicted(make(data), data)


def test_a_model_needs_data(data):
    with pytest.raises(ValueError, match="pass them as `data`"):
        sr.survival_roc(data["days"], data["died"], Forest().fit(data[FEATURES]), times=365)


def test_a_lifelines_cox_model(data):
    model = lifelines.CoxPHFitter().fit(data[OUTCOME + FEATURES], *OUTCOME)
    close(predicted(model, data), (data[FEATURES] - data[FEATURES].mean()) @ model.params_)
    expected = 1 - model.predict_survival_function(data, [1825, 365])
    close(predicted(model, data, "risk"), expected)


def test_a_stratified_model_keeps_each_patients_own_risk(data):
    model = lifelines.CoxPHFitter().fit(data[[*OUTCOME, *FEATURES, "sex"]], *OUTCOME, strata="sex")
    expected = 1 - model.predict_survival_function(data, [365, 1825])[data.index]
    close(predicted(model, data), expected[::-1])
    with pytest.raises(ValueError, match="differently at each horizon"):
        without_horizons(model, data)


def test_an_accelerated_failure_time_model(data):
    model = lifelines.WeibullAFTFitter().fit(data[OUTCOME + FEATURES], *OUTCOME)
    close(without_horizons(model, data), -model.predict_median(data))
    close(predicted(model, data), 1 - model.predict_survival_function(data, times=[1825, 365]))


def test_an_additive_model_is_read_at_the_horizons(data):
    model = lifelines.AalenAdditiveFitter(coef_penalizer=1).fit(data[OUTCOME + FEATURES], *OUTCOME)
    curves = model.predict_survival_function(data)
    close(
        predicted(model, data, "risk", times=[1825, 1]), [1 - curves.loc[:1825].iloc[-1], [0] * 312]
    )


def test_a_signature_is_a_score_and_no_risk(data):
    signature = sr.Signature.from_coefficients({"age": 2.0})
    close(predicted(signature, data), 2 * data["age"])
    with pytest.raises(ValueError, match=r"Signature gives a score.*cox_model"):
        predicted(signature, data, "risk")


def test_our_cox_model_converts_the_unit_of_time(data):
    model = sr.cox_model("days", "died", FEATURES, data=data, time_unit="days")
    close(predicted(model, data), model.predict(data))
    expected = model.predict_risk(data, years=[5, 1]).T
    close(predicted(model, data, "risk"), expected)
    in_years = data["days"] / 365
    with quiet():
        risks = predicted(model, data, "risk", in_years, years=[5, 1, 40], time_unit="years")
    close(risks[:2], expected)


@pytest.mark.parametrize(("fitted_in", "asked_in"), [(1, 365), (30, 1)])
def test_our_cox_model_does_not_guess_that_two_units_are_one(data, fitted_in, asked_in):
    model = sr.cox_model(data["days"] / fitted_in, "died", FEATURES, data=data)
    with pytest.raises(ValueError, match=r"units may differ.*`time_unit` both"):
        predicted(model, data, "risk", data["days"] / asked_in, times=5)
