"""Estimators of the time-dependent ROC curve, by name, and their options."""

from dataclasses import fields
from typing import NamedTuple

from survroc.estimators.roc.base import Estimator
from survroc.estimators.roc.ipcw import InverseWeighting
from survroc.estimators.roc.km import KaplanMeier
from survroc.estimators.roc.nne import NearestNeighbour

__all__ = ["ESTIMATORS", "OPTIONS", "Estimator", "Option"]

ESTIMATORS: dict[str, type[Estimator]] = {
    "km": KaplanMeier,
    "ipcw": InverseWeighting,
    "nne": NearestNeighbour,
}


class Option(NamedTuple):
    """An option of some estimators, as the help of a function or a command describes it."""

    name: str
    methods: tuple[str, ...]  # that have it
    default: str  # in words
    choices: tuple[str, ...]  # none if it is a number
    help: str


def _gather_options() -> dict[str, Option]:
    options: dict[str, Option] = {}
    for method, estimator in ESTIMATORS.items():
        for field in fields(estimator):
            earlier = options[field.name].methods if field.name in options else ()
            options[field.name] = Option(
                name=field.name,
                methods=(*earlier, method),
                default=field.metadata.get("default", str(field.default)),
                choices=field.metadata.get("choices", ()),
                help=field.metadata.get("help", ""),
            )
    return options


OPTIONS = _gather_options()
