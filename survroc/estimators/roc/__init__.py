"""Estimators of the time-dependent ROC curve, by name."""

from survroc.estimators.roc.base import Estimator
from survroc.estimators.roc.ipcw import InverseWeighting
from survroc.estimators.roc.km import KaplanMeier
from survroc.estimators.roc.nne import NearestNeighbour

__all__ = ["ESTIMATORS", "Estimator"]

ESTIMATORS: dict[str, type[Estimator]] = {
    "km": KaplanMeier,
    "ipcw": InverseWeighting,
    "nne": NearestNeighbour,
}
