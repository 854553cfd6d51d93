"""ROC analysis of a known outcome."""

from survroc.analyses.binary.classifier import cross_validated_roc
from survroc.analyses.binary.mean import MeanROC, mean_roc
from survroc.analyses.binary.result import (
    AUCDifference,
    AUCInterval,
    BinaryROC,
    Confusion,
    auc,
    binary_roc,
    binary_rocs,
)

__all__ = [
    "AUCDifference",
    "AUCInterval",
    "BinaryROC",
    "Confusion",
    "MeanROC",
    "auc",
    "binary_roc",
    "binary_rocs",
    "cross_validated_roc",
    "mean_roc",
]
