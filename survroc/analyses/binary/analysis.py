"""ROC analysis of a known, binary outcome."""

from collections.abc import Hashable
from typing import Any

from survroc.analyses.binary.result import BinaryROC
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.binary import binary_curve
from survroc.input.cohort import Classes, read_classes


def binary_roc(label: Any, score: Any, *, data: Any = None, positive: Any = None) -> BinaryROC:
    """Return the ROC curve of a score for a known outcome, such as tumour against normal.

    A higher score means positive, and is never flipped. Tied scores count half in the AUC.

    Parameters
    ----------
    label, score : array-like, or column name in `data`
        Incomplete rows are dropped with a warning.
    data : pandas or polars DataFrame, optional
    positive : value, optional
        The label of the positive class. Not needed for 0/1 or booleans.

    Examples
    --------
    >>> binary_roc([1, 1, 2, 2], [0.1, 0.4, 0.35, 0.8], positive=2).auc
    0.75
    """
    return _fit(read_classes(label, score, data, positive, several=False)[0])


def binary_rocs(
    label: Any, scores: Any, *, data: Any = None, positive: Any = None
) -> dict[Hashable, BinaryROC]:
    """Return the `binary_roc` of each of several scores, by name, all on the same rows."""
    return {
        one.name: _fit(one) for one in read_classes(label, scores, data, positive, several=True)
    }


def _fit(classes: Classes) -> BinaryROC:
    ranking = Ranking.of(classes.score[None])
    counts = binary_curve(ranking, classes.is_positive)
    return BinaryROC(float(counts.auc), classes, ranking, counts)
