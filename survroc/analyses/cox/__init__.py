"""Cox models of clinical covariates."""

from survroc.analyses.cox.analysis import cox_model
from survroc.analyses.cox.forest import plot_forest
from survroc.analyses.cox.model import CoxModel

__all__ = ["CoxModel", "cox_model", "plot_forest"]
