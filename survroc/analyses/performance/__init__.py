"""The validation of a risk model: discrimination, overall error, calibration and net benefit."""

from survroc.analyses.performance.brier import BrierScore, brier_score
from survroc.analyses.performance.calibration import Calibration, calibration
from survroc.analyses.performance.concordance import Concordance, concordance
from survroc.analyses.performance.decision import DecisionCurve, decision_curve

__all__ = [
    "BrierScore",
    "Calibration",
    "Concordance",
    "DecisionCurve",
    "brier_score",
    "calibration",
    "concordance",
    "decision_curve",
]
