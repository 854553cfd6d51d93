"""Cox models of clinical covariates."""

from survroc.analyses.cox.analysis import cox_model
from survroc.analyses.cox.forest import plot_forest
from survroc.analyses.cox.model import CoxModel
from survroc.analyses.cox.validation import CoxValidation

__all__ = ["CoxModel", "CoxValidation", "cox_model", "plot_forest"]
