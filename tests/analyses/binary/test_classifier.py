import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier

import survroc as sr
from tests.definitions import close


@pytest.mark.parametrize(
    "model", [make_pipeline(StandardScaler(), LogisticRegression()), RidgeClassifier()]
)
@pytest.mark.parametrize("positive", ["case", "well"])
def test_folds_equal_scikit_learns_for_either_positive_class(simulated, model, positive):
    X, y, groups = (
        simulated[["g1", "g2"]],
        simulated["event"].map({1: "case", 0: "well"}),
        np.arange(120) // 3,
    )
    mean = sr.cross_validated_roc(
        model,
        X,
        y.sample(frac=1, random_state=0),
        cv=GroupKFold(4),
        groups=groups,
        positive=positive,
    )
    close(
        mean.fold_aucs,
        cross_val_score(model, X, y, cv=GroupKFold(4), groups=groups, scoring="roc_auc"),
    )
    assert not hasattr(model, "classes_")


def test_default_folds_are_shuffled_stratified_and_repeatable(simulated):
    data = simulated.sort_values("event")
    X, y = data[["g1", "g2"]].to_numpy(), data["event"]

    def aucs(**options):
        return sr.cross_validated_roc(ExtraTreeClassifier(), X, y, **options).fold_aucs.tolist()

    assert aucs() == aucs() != aucs(rng=1)
    assert len(aucs(cv=3, groups=pd.Series(np.arange(120) % 30))) == 3
    with pytest.raises(ValueError, match="Fold 1 has only one class"):
        aucs(cv=KFold(5))


def test_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(ImportError, match=r"\[sklearn\]"):
        sr.cross_validated_roc(None, [[1]], [1])
