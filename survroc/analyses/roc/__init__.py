"""Time-dependent ROC analysis."""

from survroc.analyses.roc.analysis import survival_roc
from survroc.analyses.roc.result import SurvivalROC
from survroc.analyses.roc.score_roc import Curve
from survroc.analyses.roc.scorer import scorer

__all__ = ["Curve", "SurvivalROC", "scorer", "survival_roc"]
