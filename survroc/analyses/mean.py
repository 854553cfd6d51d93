"""The mean of several ROC curves, and that of a classifier's cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from survroc.analyses.binary import auc, binary_roc
from survroc.analyses.results import Seed, Tabular, check_count
from survroc.arrays import Floats
from survroc.inference.folds import stratified_folds
from survroc.inference.grid import GRID, on_grid
from survroc.input.columns import describe_cell, line_up
from survroc.input.labels import ABSENT, to_classes

if TYPE_CHECKING:
    from survroc.plotting.roc import Line


@dataclass(frozen=True, repr=False, eq=False)
class MeanROC(Tabular):
    """The mean of curves on a grid of false positive rates. `mean_roc` makes it.

    `auc` is the mean of the curves' own AUCs. Standard deviations divide by the number of
    curves minus 1; they describe the spread, and are no confidence interval.
    """

    fpr: Floats
    tpr: Floats
    tpr_sd: Floats
    auc: float
    auc_sd: float
    fold_aucs: Floats
    _folds: list[tuple[Floats, Floats]]

    def summary(self) -> pd.DataFrame:
        """Return one row: `auc, auc_sd, n_curves`."""
        return pd.DataFrame(
            [{"auc": self.auc, "auc_sd": self.auc_sd, "n_curves": len(self.fold_aucs)}]
        )

    def plot(
        self,
        *,
        ax: Any = None,
        folds: bool = False,
        title: str | None = None,
        color: Any = None,
        label: str = "Mean ROC",
        width: float | None = None,
    ) -> Any:
        """Draw the mean with a band of ±1 SD, and with `folds` each curve faintly."""
        from survroc.plotting.roc import Panel, draw_roc

        return draw_roc([Panel([mean_line(self, label, color, folds)])], ax, title, width)

    def _caption(self) -> str:
        return "Mean ROC"


def mean_line(mean: MeanROC, label: str, color: Any, folds: bool) -> "Line":
    """Return a mean curve, ready to draw."""
    from survroc.plotting.roc import Band, Line

    band = Band(mean.fpr, (mean.tpr - mean.tpr_sd).clip(0, 1), (mean.tpr + mean.tpr_sd).clip(0, 1))
    label = f"{label} (AUC = {mean.auc:.2f} ± {mean.auc_sd:.2f})"
    return Line(label, mean.fpr, mean.tpr, color, band, faint=mean._folds if folds else ())


def mean_roc(curves: Iterable[Any]) -> MeanROC:
    """Average two or more curves, such as those of cross-validation folds.

    Where a time-dependent curve steps backwards, it is read where it first passes each false
    positive rate; its own AUC is used as it is.

    Parameters
    ----------
    curves : iterable
        Results of `binary_roc` or `SurvivalROC.curve`, or pairs ``(fpr, tpr)``.

    Examples
    --------
    >>> mean_roc([([0, 0, 1], [0, 1, 1]), ([0, 1], [0, 1])]).auc
    0.75
    """
    folds = [_points(curve) for curve in curves]
    if len(folds) < 2:
        raise ValueError(f"A mean needs at least two curves, not {len(folds)}.")
    heights = np.array([on_grid(fpr, tpr) for fpr, tpr, _ in folds])
    aucs = np.array([area for _, _, area in folds])
    return MeanROC(
        GRID.copy(),
        heights.mean(axis=0),
        heights.std(axis=0, ddof=1),
        float(aucs.mean()),
        float(aucs.std(ddof=1)),
        aucs,
        [fold[:2] for fold in folds],
    )


def _points(curve: Any) -> tuple[Floats, Floats, float]:
    if hasattr(curve, "fpr"):
        return curve.fpr, curve.tpr, curve.auc
    if not isinstance(curve, tuple | list) or len(curve) < 2:
        raise ValueError(
            f"Each curve must come from binary_roc or from .curve(horizon), or be a pair "
            f"(fpr, tpr); one is a {type(curve).__name__}."
        )
    area = auc(curve[0], curve[1])
    points = np.array(curve[:2], dtype=float)
    points = points[:, ::-1] if points[0, 0] > points[0, -1] else points
    if points[:, [0, -1]].tolist() != [[0, 1], [0, 1]]:
        raise ValueError("Each (fpr, tpr) must run from (0, 0) to (1, 1); add the missing ends.")
    return points[0], points[1], min(max(area, 0), 1)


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
