"""The ROC curve of a known, binary outcome."""

import numpy as np

from survroc.arrays import Bools, Floats
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.curves import CurveWeights, ratio, trapezoid, weighted_curves


def binary_curve(ranking: Ranking, is_positive: Bools) -> CurveWeights:
    """Count the true and false positives of one ranked score at each threshold."""
    ranked = is_positive[ranking.order]
    return weighted_curves(ranking, ranked, ~ranked)[0]


def confusion_measures(curve: CurveWeights) -> dict[str, Floats]:
    """Return the confusion table and the measures made from it, at each threshold."""
    tp, fp = curve.cases.copy(), curve.controls.copy()  # the table may be edited
    fn, tn = tp[-1] - tp, fp[-1] - fp
    rates = curve.rates()
    sensitivity, specificity = rates["sensitivity"], rates["specificity"]
    return {
        "tp": tp,
        "fp": fp,
        "tn": tn,
        "fn": fn,
        **rates,
        "accuracy": (tp + tn) / (tp + fp + tn + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "youden": sensitivity + specificity - 1,
        "lr_positive": ratio(sensitivity, fp / (fp + tn)),
        "lr_negative": ratio(fn / (tp + fn), specificity),
    }


def rate_denominators(measures: dict[str, Floats]) -> dict[str, Floats]:
    """Return the number of subjects of whom each rate of `confusion_measures` is a share."""
    tp, fp, tn, fn = (measures[name] for name in ("tp", "fp", "tn", "fn"))
    return {"sensitivity": tp + fn, "specificity": tn + fp, "ppv": tp + fp, "npv": tn + fn}


def partial_area(fpr: Floats, tpr: Floats, low: float, high: float) -> float:
    """Return the area under a monotone curve between two false positive rates."""
    inside = np.clip(fpr, low, high)
    # A point outside the range slides along the curve to the range's edge.
    height = np.where(inside == fpr, tpr, np.interp(inside, fpr, tpr))
    return float(trapezoid(inside, height))
