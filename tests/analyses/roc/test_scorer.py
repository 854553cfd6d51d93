import pickle

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, KFold

import survroc as sr
from tests.definitions import close

TIMES = [365, 1095, 1825]


class OneColumn(BaseEstimator):
    """Stands in for a scikit-survival model: its prediction is one of the features."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, features, y):
        self.n_features_in_ = features.shape[1]
        return self

    def predict(self, features):
        return np.asarray(features)[:, self.column]


class SurvivalTime(OneColumn):
    """Stands in for one of the models that predict a time, and say so."""

    _predict_risk_score = False


@pytest.fixture
def y(pbc):
    return np.rec.fromarrays([pbc["died"] == 1, pbc["days"]], names="status, days")


@pytest.mark.parametrize("as_given", [lambda table: table, np.asarray])
def test_a_search_finds_the_best_column(pbc, y, as_given):
    features, folds = as_given(pbc[["age", "mayo_score"]]), KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(
        OneColumn(),
        {"column": [0, 1]},
        scoring=sr.scorer(times=TIMES),
        cv=folds,
        error_score="raise",
    ).fit(features, y)
    assert search.best_params_ == {"column": 1}
    fold = pbc.iloc[next(folds.split(pbc))[1]]
    roc = sr.survival_roc("days", "died", "mayo_score", data=fold, times=TIMES, method="ipcw")
    close(search.cv_results_["split0_test_score"][1], roc.integrated()["auc"][0])
    assert pickle.loads(pickle.dumps(search)).score(features, y) == search.score(features, y)


@pytest.mark.parametrize("options", [{"method": "km"}, {"method": "nne", "span": 0.2}])
def test_the_estimator_is_the_one_asked_for(pbc, y, options):
    features = -pbc[["bilirubin"]]
    found = sr.scorer(times=TIMES, **options)(SurvivalTime().fit(features, y), features, y)
    roc = sr.survival_roc("days", "died", "bilirubin", data=pbc, times=TIMES, **options)
    close(found, roc.integrated(n_resamples=2)["auc"][0])


def test_bad_requests(pbc, y):
    with pytest.raises(ValueError, match="numbers above 0"):
        sr.scorer(times=[-1])
    with pytest.raises(ValueError, match="`times`"):
        sr.scorer(times=None)
    model = OneColumn().fit(pbc[["age"]], y)
    with pytest.raises(ValueError, match="records of a boolean event and a time"):
        sr.scorer(times=365)(model, pbc[["age"]], pbc["died"])
    with pytest.warns(sr.SurvrocWarning, match="t = 9000: past the last follow-up"):
        sr.scorer(times=[365, 9000])(model, pbc[["age"]], y)
