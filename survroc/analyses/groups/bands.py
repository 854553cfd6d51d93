"""A group's curve as it is shown, survival or cumulative incidence, with its limits."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from survroc.analyses.common.options import one_of
from survroc.arrays import Floats
from survroc.estimators.incidence import RiskCurve, log_limits, log_log_limits, median_time
from survroc.inference.uncertainty import normal_quantile

BandKind: TypeAlias = Literal["log-log", "log"]
_LIMITS = {"log-log": log_log_limits, "log": log_limits}


class Band(NamedTuple):
    """Probabilities with pointwise limits."""

    estimate: Floats
    low: Floats
    high: Floats


class Bands:
    """Turns risks and their standard errors into what tables and figures show."""

    def __init__(self, kind: BandKind, level: float, is_incidence: bool) -> None:
        self._limits = _LIMITS[one_of("interval", kind, list(_LIMITS))]
        self._z = normal_quantile(level)
        self._is_incidence = is_incidence

    def around(self, risk: Floats, se: Floats) -> Band:
        """Return survival or incidence. At 0 and 1 its variance is 0, and it has no limits."""
        estimate = risk if self._is_incidence else 1 - risk
        return Band(estimate, *self._limits(estimate, np.where(se > 0, se, np.nan), self._z))

    def median(self, curve: RiskCurve) -> tuple[float, float, float]:
        """Return when the curve passes a half, and when its band first and last does."""
        estimate, low, high = self.around(curve.risk, curve.se)
        if self._is_incidence:
            estimate, low, high = 1 - estimate, 1 - high, 1 - low
        return (
            median_time(curve.time, estimate),
            median_time(curve.time, low),
            median_time(curve.time, high),
        )
