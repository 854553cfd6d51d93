"""The cross-validated ROC curve of a scikit-learn classifier."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.binary.analysis import binary_roc
from survroc.analyses.binary.mean import MeanROC, mean_roc
from survroc.analyses.common.options import check_count
from survroc.arguments import Seed
from survroc.inference.folds import stratified_folds
from survroc.input.columns import describe_cell, line_up
from survroc.input.labels import ABSENT, to_classes


def cross_validated_roc(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    groups: Any = None,
    positive: Any = None,
    rng: Seed = 0,
) -> MeanROC:
    """Return the mean ROC curve of a scikit-learn classifier over held-out folds.

    Parameters
    ----------
    estimator : classifier or pipeline
        Each fold fits a fresh clone. Put scaling and feature selection inside a pipeline.
    X, y : array-like
        Features, with one row for each subject, and labels.
    cv : int or scikit-learn splitter
        A number gives that many shuffled, stratified folds.
    groups : array-like, optional
        Rows of one group (a patient) stay in one fold.
    positive : value, optional
        As in `binary_roc`.
    rng : int or numpy Generator
        Seeds the folds, and the estimator wherever its ``random_state`` is None.
    """
    try:
        from sklearn import model_selection
        from sklearn.base import clone
    except ImportError as error:
        raise ImportError(
            "cross_validated_roc needs scikit-learn. Install survroc's extra: in its folder, "
            'pip install ".[sklearn]".'
        ) from error

    X = X if hasattr(X, "shape") else np.asarray(X)
    rows = X if isinstance(X, pd.DataFrame) else pd.DataFrame(index=pd.RangeIndex(X.shape[0]))
    given = {"y": y} | ({} if groups is None else {"groups": groups})
    # A plain matrix has no labels to align to, so there the columns pair with it by position.
    columns = line_up(
        rows, {role: (role, one if rows is X else np.asarray(one)) for role, one in given.items()}
    )
    classes = to_classes(columns["y"], positive)
    if (classes == ABSENT).any():
        raise ValueError(
            f"{describe_cell(columns['y'], int(classes.argmin()))}. Remove rows without a label."
        )
    generator = np.random.default_rng(rng)
    seed = int(generator.integers(2**31))
    if isinstance(cv, Integral) and groups is None:
        fold = stratified_folds(classes, check_count("cv", cv, 2), generator)
        splits = [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(int(cv))]
    else:
        if isinstance(cv, Integral):
            cv = model_selection.StratifiedGroupKFold(cv, shuffle=True, random_state=seed)
        splits = model_selection.check_cv(cv).split(X, classes, columns.get("groups"))
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    labels, take = _clean_labels(columns["y"], classes), X.iloc if rows is X else X
    curves = []
    for number, (train, test) in enumerate(splits, start=1):
        if np.ptp(classes[test]) == 0 or np.ptp(classes[train]) == 0:
            raise ValueError(
                f"Fold {number} has only one class. Use fewer folds, or a stratified `cv`."
            )
        model = clone(estimator).set_params(**dict.fromkeys(unseeded, seed))
        model.fit(take[train], labels[classes[train]])
        curves.append(binary_roc(classes[test], _positive_score(model, take[test], labels[1])))
    return mean_roc(curves)


def _clean_labels(y: pd.Series, classes: Any) -> Any:
    """Return the user's own negative and positive label, which `class_weight` may refer to."""
    return y.to_numpy()[[classes.argmin(), classes.argmax()]]


def _positive_score(model: Any, X: Any, positive: Any) -> Any:
    column = list(model.classes_).index(positive)
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)[:, column]
    if hasattr(model, "decision_function"):
        return model.decision_function(X) * (1 if column else -1)
    raise ValueError(
        "The estimator has neither predict_proba nor decision_function, so it gives no score."
    )
