"""ROC analysis of a known, binary outcome."""

from collections.abc import Hashable

from survroc.analyses.binary.result import BinaryROC
from survroc.analyses.common.public import public
from survroc.arguments import Column, Score, Table
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.binary import binary_curve
from survroc.input.cohort import Classes, read_classes


@public
def binary_roc(
    label: Column, score: Score, *, data: Table | None = None, positive: Hashable = None
) -> BinaryROC:
    """Return the ROC curve of a score for a known outcome, such as tumour against normal.

    A higher score means positive, and is never flipped. Tied scores count half in the AUC.

    Parameters
    ----------
    label, score : column name or array-like
        Each subject's class and score. Incomplete rows are dropped with a warning.
    data : table, optional
        The table that holds the named columns.
    positive : value, optional
        The label of the positive class. Not needed for 0/1 or booleans.

    Returns
    -------
    BinaryROC
        The curve, with its AUC, intervals, tests, cutoffs and figure.

    References
    ----------
    Hanley and McNeil (1982), Radiology 143, 29-36. Intervals and tests: DeLong, DeLong and
    Clarke-Pearson (1988), Biometrics 44, 837-845.

    Examples
    --------
    >>> import survroc as sr
    >>> round(sr.binary_roc("ascites", "bilirubin", data=sr.load_example("pbc")).auc, 3)
    0.797
    """
    (classes,) = read_classes(label, score, data, positive, several=False)
    return _fit(classes)


@public
def binary_rocs(
    label: Column, scores: Score, *, data: Table | None = None, positive: Hashable = None
) -> dict[Hashable, BinaryROC]:
    """Return the `binary_roc` of each of several scores, all on the same rows.

    Parameters
    ----------
    label : column name or array-like
        Each subject's class.
    scores : list of column names, dict or table
        A row that lacks any of them is dropped from all, so that the curves can be compared.
    data : table, optional
        The table that holds the named columns.
    positive : value, optional
        The label of the positive class. Not needed for 0/1 or booleans.

    Returns
    -------
    dict
        A `BinaryROC` for each score's name.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.

    Examples
    --------
    >>> import survroc as sr
    >>> rocs = sr.binary_rocs("ascites", ["bilirubin", "age"], data=sr.load_example("pbc"))
    >>> round(rocs["bilirubin"].compare(rocs["age"]).difference, 2)
    0.07
    """
    each = read_classes(label, scores, data, positive, several=True)
    return {classes.name: _fit(classes) for classes in each}


def _fit(classes: Classes) -> BinaryROC:
    ranking = Ranking.of(classes.score[None])
    counts = binary_curve(ranking, classes.is_positive)
    return BinaryROC(float(counts.auc), classes, ranking, counts)
