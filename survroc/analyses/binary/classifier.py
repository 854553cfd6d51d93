"""The cross-validated ROC curve of a scikit-learn classifier."""

import copy
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Protocol, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from survroc.analyses.binary.analysis import binary_roc
from survroc.analyses.binary.mean import MeanROC, mean_roc
from survroc.analyses.common.options import check_count
from survroc.analyses.common.public import public
from survroc.arguments import Column, Seed, Table
from survroc.arrays import Floats, Ints
from survroc.inference.folds import stratified_folds
from survroc.input.columns import as_frame, describe_cell, line_up, row_numbers
from survroc.input.labels import ABSENT, to_classes
from survroc.messages import quoted

Split = tuple[Ints, Ints]  # the rows to train on, and those to test on
Seeded = TypeVar("Seeded")


class Classifier(Protocol):
    """A scikit-learn classifier, known by its methods: survroc does not depend on scikit-learn."""

    classes_: NDArray[np.generic]

    def get_params(self) -> dict[str, object]:
        """Return its options, and those of its parts."""

    def set_params(self, **options: object) -> Self:
        """Change its options."""

    def fit(self, X: object, y: object) -> Self:
        """Learn from labelled rows."""


class Splitter(Protocol):
    """A scikit-learn cross-validation splitter."""

    def split(self, X: object, y: object, groups: object) -> Iterable[Split]:
        """Yield each fold's rows."""


@public
def cross_validated_roc(
    estimator: Classifier,
    X: Table | ArrayLike,
    y: Column,
    *,
    cv: int | Splitter | Iterable[Split] = 5,
    groups: Column | None = None,
    positive: Hashable = None,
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
        The label of the positive class. Not needed for 0/1 or booleans.
    rng : int or numpy Generator
        Seeds the folds and the estimator, wherever their ``random_state`` is None.

    Returns
    -------
    MeanROC
        The mean of the folds' curves and AUCs.

    References
    ----------
    Fawcett (2006), Pattern Recognition Letters 27, 861-874.

    Examples
    --------
    >>> import survroc as sr
    >>> from sklearn.linear_model import LogisticRegression
    >>> df = sr.load_example("pbc")
    >>> features = df[["bilirubin", "albumin"]]
    >>> round(sr.cross_validated_roc(LogisticRegression(), features, df["ascites"]).auc, 1)
    0.9
    """
    try:
        from sklearn.base import clone
        from sklearn.utils import _safe_indexing as take_rows  # documented, despite its name
    except ImportError as error:
        raise ImportError(
            "cross_validated_roc needs scikit-learn. Install survroc's extra: in its folder, "
            'pip install ".[sklearn]".'
        ) from error

    if isinstance(X, Mapping):
        features: object = as_frame(X)
    else:
        features = X if hasattr(X, "shape") else np.asarray(X)
    if isinstance(y, str) or isinstance(groups, str):
        raise ValueError("`y` and `groups` take values, as in df['died'], and not a column's name.")
    wanted = {"X": ("X", row_numbers(X)), "y": ("y", y)}
    if groups is not None:
        wanted["groups"] = ("groups", groups)
    columns = line_up(None, wanted)
    classes = to_classes(columns["y"], positive)
    if (classes == ABSENT).any():
        raise ValueError(
            f"{describe_cell(columns['y'], int(classes.argmin()))}. Remove rows without a label."
        )
    labels = _own_labels(columns["y"], classes)

    generator = np.random.default_rng(rng)
    seed = int(generator.integers(2**31))
    splits = _splits(cv, features, classes, columns.get("groups"), generator, seed)
    curves = []
    for number, (train, test) in enumerate(splits, start=1):
        _check_fold(number, train, test, classes, columns.get("groups"))
        model = _seeded_model(clone(estimator), seed)
        model.fit(take_rows(features, train), labels[classes[train]])
        score = _positive_score(model, take_rows(features, test), labels[1])
        curves.append(binary_roc(classes[test], score))
    return mean_roc(curves)


def _own_labels(y: pd.Series, classes: Ints) -> NDArray[np.generic]:
    """Return the user's own negative and positive label, which `class_weight` may refer to."""
    # Through a list, since scikit-learn refuses numbers that are stored as objects.
    labels = np.array(y.iloc[[int(classes.argmin()), int(classes.argmax())]].tolist())
    is_fraction = labels.dtype.kind == "f" and (labels % 1).any()  # it would take for a regression
    return np.array([0, 1]) if is_fraction else labels


def _splits(
    cv: int | Splitter | Iterable[Split],
    features: object,
    classes: Ints,
    groups: pd.Series | None,
    generator: np.random.Generator,
    seed: int,
) -> Iterable[Split]:
    from sklearn.model_selection import StratifiedGroupKFold, check_cv

    if isinstance(cv, Integral):
        n_folds = check_count("cv", cv, 2)
        if groups is None:
            fold = stratified_folds(classes, n_folds, generator)
            return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]
        cv = StratifiedGroupKFold(n_folds, shuffle=True)
    return check_cv(_seeded(cv, seed)).split(features, classes, groups)


def _seeded(splitter: Seeded, seed: int) -> Seeded:
    """Return a copy of a random splitter that gives the same folds in every run."""
    if not hasattr(splitter, "random_state"):
        return splitter
    seeded = copy.deepcopy(splitter)
    if seeded.random_state is None:
        seeded.random_state = seed
    return seeded


def _seeded_model(model: Classifier, seed: int) -> Classifier:
    """Seed whatever in a model is random and has no seed, such as the folds of its own search."""
    for name, value in model.get_params().items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: seed})
        elif name.rpartition("__")[2] == "cv":
            model.set_params(**{name: _seeded(value, seed)})
    return model


def _check_fold(
    number: int, train: Ints, test: Ints, classes: Ints, groups: pd.Series | None
) -> None:
    if len(np.unique(classes[test])) < 2 or len(np.unique(classes[train])) < 2:
        raise ValueError(
            f"Fold {number} has only one class. Use fewer folds, or a stratified `cv`."
        )
    if groups is not None:
        held_out = groups.iloc[test]
        leaked = held_out[held_out.isin(groups.iloc[train])]
        if len(leaked):
            raise ValueError(
                f"`cv` ignores `groups`: fold {number} both trains and tests on the group "
                f"{quoted(leaked.iloc[0])}. Give `cv` as a number, or as a splitter such as "
                "StratifiedGroupKFold."
            )


def _positive_score(model: Classifier, features: object, positive: object) -> Floats:
    column = list(model.classes_).index(positive)
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)[:, column]
    if hasattr(model, "decision_function"):
        margin = model.decision_function(features)  # in favour of the second class
        return margin if column == 1 else -margin
    raise ValueError(
        "The estimator has neither predict_proba nor decision_function, so it gives no score."
    )
