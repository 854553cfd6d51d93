"""The area under points that the user gives."""

from typing import Any

import numpy as np

from survroc.estimators.roc.curves import trapezoid
from survroc.input.columns import line_up
from survroc.input.numbers import to_numbers


def auc(fpr: Any, tpr: Any) -> float:
    """Return the trapezoid area under points that run in either direction.

    The points are taken in the order given and never sorted, so that the raw points of a
    Kaplan-Meier curve, which can step backwards, give its AUC.

    Examples
    --------
    >>> auc([1, 0.5, 0], [1, 1, 0])
    0.75
    """
    x, y = map(to_numbers, line_up(None, {"fpr": ("fpr", fpr), "tpr": ("tpr", tpr)}).values())
    if len(x) < 2 or np.isnan(x + y).any():
        raise ValueError("`fpr` and `tpr` need at least two points, and no missing values.")
    x, y = (x[::-1], y[::-1]) if x[0] > x[-1] else (x, y)
    if (np.diff(x) < 0).any() and (x[0], y[0], x[-1], y[-1]) != (0, 0, 1, 1):
        raise ValueError(
            "`fpr` neither rises nor falls throughout. Put the points in threshold order."
        )
    return float(trapezoid(x, y))
