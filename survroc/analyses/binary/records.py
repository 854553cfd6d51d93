"""The small results that the methods of a binary ROC curve return."""

from collections.abc import Hashable
from dataclasses import dataclass


@dataclass(frozen=True)
class Confusion:
    """The confusion table where positive means ``score >= threshold``, and its measures."""

    threshold: Hashable
    tp: int
    fp: int
    tn: int
    fn: int
    sensitivity: float
    specificity: float
    ppv: float
    npv: float
    accuracy: float
    f1: float
    youden: float
    lr_positive: float
    lr_negative: float


@dataclass(frozen=True)
class AUCInterval:
    """An AUC with DeLong's standard error, and its confidence interval."""

    auc: float
    se: float
    low: float
    high: float


@dataclass(frozen=True)
class AUCDifference:
    """One AUC minus another, with DeLong's interval and two-sided test."""

    difference: float
    low: float
    high: float
    p_value: float
