import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_score,
)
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
    data = simulated.rename(index=lambda row: f"P{row}")
    X, y = data[["g1", "g2"]], data["event"].map({1: "case", 0: "well"})
    groups = pd.Series(np.arange(120) // 3, data.index)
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
    assert len(aucs(cv=3, groups=np.arange(120) % 30)) == 3
    with pytest.raises(ValueError, match="Fold 1 has only one class"):
        aucs(cv=KFold(5))


def fold_aucs(X, y, model=None, **options):
    return sr.cross_validated_roc(model or LogisticRegression(), X, y, **options).fold_aucs.tolist()


@pytest.mark.parametrize("cv", [StratifiedKFold(3, shuffle=True), ShuffleSplit(3, test_size=0.3)])
def test_rng_seeds_a_splitter_without_changing_it(simulated, cv):
    X, y = simulated[["g1", "g2"]], simulated["event"]
    assert fold_aucs(X, y, cv=cv) == fold_aucs(X, y, cv=cv) != fold_aucs(X, y, cv=cv, rng=1)
    assert cv.random_state is None


def test_a_splitters_own_seed_is_kept_and_that_of_a_search_is_set(simulated):
    X, y = simulated[["g1", "g2"]], simulated["event"]
    cv = StratifiedKFold(3, shuffle=True, random_state=7)
    close(
        fold_aucs(X, y, cv=cv),
        cross_val_score(LogisticRegression(), X, y, cv=cv, scoring="roc_auc"),
    )
    search = GridSearchCV(ExtraTreeClassifier(), {"max_depth": [1, 3, 9]}, cv=ShuffleSplit(1))
    assert fold_aucs(X, y, search) == fold_aucs(X, y, search)


def test_labels_of_any_type_and_features_in_any_table(simulated):
    data = simulated.sort_values("g3")
    X, y = data[["g1", "g2"]], data["event"]
    expected = fold_aucs(X, y)
    for labels in (y.astype(object), (y == 1).astype(object), y.astype("Int64"), y.tolist()):
        assert fold_aucs(X, labels) == expected
    assert fold_aucs(X, y + 0.5, positive=1.5) == expected
    for features in (pl.from_pandas(X), X.to_numpy(), X.to_numpy().tolist(), X.to_dict("list")):
        close(fold_aucs(features, y), expected)
    with pytest.raises(ValueError, match="unclear which rows belong together"):
        fold_aucs(X.reset_index(drop=True), y)


def test_a_splitter_that_would_put_a_patient_on_both_sides_is_refused(simulated):
    X, y, groups = simulated[["g1", "g2"]], simulated["event"], np.arange(120) % 30
    folds = list(KFold(3).split(X))
    with pytest.raises(ValueError, match="`cv` ignores `groups`"):
        fold_aucs(X, y, cv=folds, groups=groups)


def test_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    with pytest.raises(ImportError, match=r"\[sklearn\]"):
        sr.cross_validated_roc(None, [[1]], [1])


def test_the_labels_are_values_and_not_a_name():
    with pytest.raises(ValueError, match="not a column's name"):
        sr.cross_validated_roc(LogisticRegression(), sr.load_example("pbc")[["age"]], "died")
