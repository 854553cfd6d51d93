"""Time-dependent ROC analysis of censored survival data. Start with `survival_roc`."""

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
from survroc.analyses.common.results import save_figure
from survroc.analyses.groups.result import RiskGroups, risk_groups
from survroc.analyses.roc.analysis import survival_roc
from survroc.analyses.roc.result import SurvivalROC
from survroc.analyses.roc.score_roc import Curve
from survroc.analyses.screens.auc import screen_auc
from survroc.analyses.screens.cox import screen_cox
from survroc.analyses.signature.fitting import NoMarkerError, fit_signature
from survroc.analyses.signature.model import Signature
from survroc.analyses.signature.validation import Validation, validate_signature
from survroc.input.files.table import read_table
from survroc.messages import SurvrocWarning
from survroc.output.files import save_table

__version__ = "0.1.0"

__all__ = [
    "AUCDifference",
    "AUCInterval",
    "BinaryROC",
    "Confusion",
    "Curve",
    "MeanROC",
    "NoMarkerError",
    "RiskGroups",
    "Signature",
    "SurvivalROC",
    "SurvrocWarning",
    "Validation",
    "auc",
    "binary_roc",
    "binary_rocs",
    "cross_validated_roc",
    "fit_signature",
    "mean_roc",
    "read_table",
    "risk_groups",
    "save_figure",
    "save_table",
    "screen_auc",
    "screen_cox",
    "survival_roc",
    "validate_signature",
]
