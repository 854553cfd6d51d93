"""Time-dependent ROC analysis of censored survival data. Start with `survival_roc`."""

from importlib import import_module
from typing import TYPE_CHECKING

from survroc.analyses.binary.analysis import binary_roc, binary_rocs
from survroc.analyses.binary.area import auc
from survroc.analyses.binary.classifier import cross_validated_roc
from survroc.analyses.binary.mean import MeanROC, mean_roc
from survroc.analyses.binary.records import AUCDifference, AUCInterval, Confusion
from survroc.analyses.binary.result import BinaryROC
from survroc.analyses.roc.analysis import survival_roc
from survroc.analyses.roc.result import SurvivalROC
from survroc.analyses.roc.score_roc import Curve
from survroc.analyses.roc.scorer import scorer
from survroc.analyses.screens.auc import screen_auc
from survroc.analyses.screens.cox import screen_cox
from survroc.input.by_horizon import per_horizon
from survroc.input.examples import load_example
from survroc.input.files.geo import read_geo
from survroc.input.files.table import read_table
from survroc.input.files.tcga import tcga_patients
from survroc.input.patients import one_per_patient
from survroc.messages import SurvrocWarning
from survroc.output.tables import save_table
from survroc.plotting.saving import save_figure
from survroc.version import __version__ as __version__

__all__ = [
    "AUCDifference",
    "AUCInterval",
    "BinaryROC",
    "BrierScore",
    "Calibration",
    "Concordance",
    "Confusion",
    "CoxModel",
    "CoxValidation",
    "Curve",
    "DecisionCurve",
    "MeanROC",
    "NoMarkerError",
    "Report",
    "RiskGroups",
    "Signature",
    "SurvivalROC",
    "SurvrocWarning",
    "Validation",
    "auc",
    "binary_roc",
    "binary_rocs",
    "brier_score",
    "calibration",
    "concordance",
    "cox_model",
    "cross_validated_roc",
    "decision_curve",
    "describe_patients",
    "fit_signature",
    "load_example",
    "mean_roc",
    "one_per_patient",
    "per_horizon",
    "plot_forest",
    "read_geo",
    "read_table",
    "report",
    "risk_groups",
    "save_figure",
    "save_table",
    "scorer",
    "screen_auc",
    "screen_cox",
    "survival_roc",
    "tcga_patients",
    "validate_signature",
]

# These are imported on first use, which halves the time that importing survroc adds to pandas.
_ON_FIRST_USE = {
    "cox_model": "survroc.analyses.cox.analysis",
    "plot_forest": "survroc.analyses.cox.forest",
    "CoxModel": "survroc.analyses.cox.model",
    "CoxValidation": "survroc.analyses.cox.validation",
    "risk_groups": "survroc.analyses.groups.analysis",
    "describe_patients": "survroc.analyses.groups.patients",
    "RiskGroups": "survroc.analyses.groups.result",
    "BrierScore": "survroc.analyses.performance.brier",
    "brier_score": "survroc.analyses.performance.brier",
    "Calibration": "survroc.analyses.performance.calibration",
    "calibration": "survroc.analyses.performance.calibration",
    "Concordance": "survroc.analyses.performance.concordance",
    "concordance": "survroc.analyses.performance.concordance",
    "DecisionCurve": "survroc.analyses.performance.decision",
    "decision_curve": "survroc.analyses.performance.decision",
    "fit_signature": "survroc.analyses.signature.fit",
    "Signature": "survroc.analyses.signature.result",
    "NoMarkerError": "survroc.analyses.signature.steps",
    "validate_signature": "survroc.analyses.signature.validate",
    "Validation": "survroc.analyses.signature.validation",
    "report": "survroc.reporting.analysis",
    "Report": "survroc.reporting.result",
}

if TYPE_CHECKING:
    from survroc.analyses.cox.analysis import cox_model
    from survroc.analyses.cox.forest import plot_forest
    from survroc.analyses.cox.model import CoxModel
    from survroc.analyses.cox.validation import CoxValidation
    from survroc.analyses.groups.analysis import risk_groups
    from survroc.analyses.groups.patients import describe_patients
    from survroc.analyses.groups.result import RiskGroups
    from survroc.analyses.performance.brier import BrierScore, brier_score
    from survroc.analyses.performance.calibration import Calibration, calibration
    from survroc.analyses.performance.concordance import Concordance, concordance
    from survroc.analyses.performance.decision import DecisionCurve, decision_curve
    from survroc.analyses.signature.fit import fit_signature
    from survroc.analyses.signature.result import Signature
    from survroc.analyses.signature.steps import NoMarkerError
    from survroc.analyses.signature.validate import validate_signature
    from survroc.analyses.signature.validation import Validation
    from survroc.reporting.analysis import report
    from survroc.reporting.result import Report
else:

    def __getattr__(name):
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module 'survroc' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_ON_FIRST_USE[name]), name)
        return value


def __dir__() -> list[str]:
    """List the public names for tab completion, whether or not they have been used."""
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
