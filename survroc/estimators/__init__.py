"""Estimators: arrays in, arrays out."""

from survroc.estimators.base import Estimator
from survroc.estimators.ipcw import InverseWeighting
from survroc.estimators.km import KaplanMeier
from survroc.estimators.nne import NearestNeighbour

__all__ = ["ESTIMATORS", "Estimator"]

ESTIMATORS: dict[str, type[Estimator]] = {
    "km": KaplanMeier,
    "ipcw": InverseWeighting,
    "nne": NearestNeighbour,
}
