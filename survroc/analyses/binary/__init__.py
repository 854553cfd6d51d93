"""ROC analysis of a known outcome."""

from survroc.analyses.binary.analysis import binary_roc, binary_rocs
from survroc.analyses.binary.area import auc
from survroc.analyses.binary.classifier import cross_validated_roc
from survroc.analyses.binary.mean import MeanROC, mean_roc
from survroc.analyses.binary.records import AUCDifference, AUCInterval, Confusion
from survroc.analyses.binary.result import BinaryROC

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
