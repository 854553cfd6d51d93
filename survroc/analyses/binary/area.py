"""The area under points that the user gives."""

import numpy as np

from survroc.analyses.common.public import public
from survroc.arguments import Column
from survroc.arrays import Floats
from survroc.input.columns import line_up
from survroc.input.numbers import to_numbers

_ROUNDING = 1e-9
_OF_SCORES = "For the AUC of labels and scores, use survroc.binary_roc(label, score).auc."


@public
def auc(fpr: Column, tpr: Column) -> float:
    """Return the trapezoid area under the points of a ROC curve, in either direction.

    The points are taken in the order given and never sorted, so that the raw points of a
    Kaplan-Meier curve, which can step backwards and pass 1, give its AUC.

    Parameters
    ----------
    fpr, tpr : array-like
        False and true positive rates, from 0 to 1, in the order of their thresholds.

    Returns
    -------
    float
        The area between the first point and the last.

    References
    ----------
    Hanley and McNeil (1982), Radiology 143, 29-36.

    Examples
    --------
    >>> import survroc as sr
    >>> sr.auc([1, 0.5, 0], [1, 1, 0])
    0.75
    """
    x, y = read_points(fpr, tpr)
    return float(np.trapezoid(y, x))


def read_points(fpr: Column, tpr: Column) -> tuple[Floats, Floats]:
    """Return the points of a curve from left to right, or say why they are not such points."""
    columns = line_up(None, {"fpr": ("fpr", fpr), "tpr": ("tpr", tpr)})
    x, y = to_numbers(columns["fpr"]), to_numbers(columns["tpr"])
    if len(x) < 2 or np.isnan(x + y).any():
        raise ValueError("`fpr` and `tpr` need at least two points, and no missing values.")
    if x[0] > x[-1]:
        x, y = x[::-1], y[::-1]
    if len(x) > 2 and ((x == 0) | (x == 1)).all():
        # A curve with one control has such rates too, but it climbs all the way from 0 to 1.
        is_curve = _is_monotone(x) and _is_monotone(y) and {y[0], y[-1]} == {0, 1}
        if not is_curve:
            raise ValueError(f"`fpr` holds only 0 and 1, like labels and not rates. {_OF_SCORES}")
    if not is_whole(x, y):  # a whole time-dependent curve may wander on its way
        _check_rates("fpr", x)
        _check_rates("tpr", y)
    return x, y


def is_whole(fpr: Floats, tpr: Floats) -> bool:
    """Whether a curve runs from (0, 0) to (1, 1)."""
    return all(abs(gap) <= _ROUNDING for gap in (fpr[0], tpr[0], fpr[-1] - 1, tpr[-1] - 1))


def _check_rates(name: str, rates: Floats) -> None:
    if rates.min() < -_ROUNDING or rates.max() > 1 + _ROUNDING:
        raise ValueError(
            f"`{name}` runs from {rates.min():g} to {rates.max():g}, but rates lie between 0 and "
            f"1. Divide percentages by 100. {_OF_SCORES}"
        )
    if not _is_monotone(rates):
        raise ValueError(
            f"`{name}` neither rises nor falls throughout, so these are not the points of a ROC "
            f"curve. Put the points in threshold order. {_OF_SCORES}"
        )


def _is_monotone(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= -_ROUNDING).all() or (steps <= _ROUNDING).all())
