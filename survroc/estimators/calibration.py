"""How predicted risks agree with observed ones: in groups, as a slope, and as a smooth curve.

`follow_up` has one horizon, and `risk` is in time order. Follow-up is censored at the horizon,
and the models are in z = log(-log(1 - risk)), on which a Cox model's risks are a straight line
(Austin, Harrell and van Klaveren 2020; van Geloven et al. 2022).
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from survroc.arrays import CENSORED, COMPETING, Floats, Ints
from survroc.estimators.censoring import weighted_mean
from survroc.estimators.cox.model import FittedCox, NoEstimateError, fit_model
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve
from survroc.estimators.regression import fit_cloglog, fit_logistic

KNOT_QUANTILES = (0.1, 0.5, 0.9)
CERTAINTY_MARGIN = 1e-4  # z is infinite at 0 and 1, so such risks are moved in by this much


class Groups(NamedTuple):
    """Groups of rising predicted risk."""

    n: Ints
    expected: Floats  # the mean predicted risk
    observed: Floats  # NaN where the group's follow-up ends before the horizon
    se: Floats
    n_known: Ints  # those whose outcome at the horizon is known


class Model(Protocol):
    """The observed risk as a function of the (k, m) columns of a spline."""

    def risk(self, basis: Floats) -> Floats:
        """Return the observed risk."""

    def limits(self, basis: Floats, z: float) -> tuple[Floats, Floats]:
        """Return its limits, `z` standard errors away on the scale of the model."""


@dataclass(frozen=True)
class Curve:
    """The observed risk as a smooth function of the predicted."""

    model: Model
    knots: Floats | None  # None for a straight line
    ends: tuple[float, float]  # the risks that stand in for 0 and 1
    fitted: Floats  # the curve at each subject's own prediction

    def at(self, risks: Floats) -> Floats:
        """Return the observed risk at some predicted risks."""
        return self.model.risk(self._basis(risks))

    def limits(self, risks: Floats, z: float) -> tuple[Floats, Floats]:
        """Return pointwise limits of the curve, at the normal quantile `z`."""
        return self.model.limits(self._basis(risks), z)

    def _basis(self, risks: Floats) -> Floats:
        return spline_basis(_log_hazard(risks, self.ends), self.knots)


class Agreement(NamedTuple):
    """The slope with its standard error, NaN if it has no estimate; and the curve, or None."""

    slope: float
    slope_se: float
    curve: Curve | None


def calibration_groups(follow_up: FollowUp, risk: Floats, n_groups: int) -> Groups:
    """Cut the risks at their quantiles, closed on the right. Equal risks share a group."""
    edges = np.quantile(risk, np.arange(1, n_groups) / n_groups)
    bins = edges.searchsorted(risk)
    is_known = follow_up.status != CENSORED
    is_known[follow_up.cuts[0] :] = True
    rows = []
    for number in np.unique(bins):
        members = np.flatnonzero(bins == number)
        curve = RiskCurve.of(follow_up.time[members], follow_up.status[members])
        (observed,), (se,) = curve.at(follow_up.horizons)
        rows.append((len(members), risk[members].mean(), observed, se, is_known[members].sum()))
    return Groups(*map(np.array, zip(*rows, strict=True)))


def calibration_slope(follow_up: FollowUp, risk: Floats) -> tuple[float, float]:
    """Return the slope and its standard error; NaN if it has no finite estimate."""
    return _slope(follow_up, _log_hazard(risk, _ends(risk)))


def calibration_curve(follow_up: FollowUp, risk: Floats) -> Curve | None:
    """Return the curve, or None if not even a straight line has a finite estimate."""
    return agreement(follow_up, risk).curve


def agreement(follow_up: FollowUp, risk: Floats) -> Agreement:
    """Estimate the slope and the curve. Where the spline cannot be fitted, the curve is a line."""
    ends = _ends(risk)
    z = _log_hazard(risk, ends)
    slope, slope_se = _slope(follow_up, z)
    knots = _knots(z)
    for tried in [None] if knots is None else [knots, None]:
        basis = spline_basis(z, tried)
        model = _fit_curve(follow_up, basis, slope)
        if model is not None:
            return Agreement(slope, slope_se, Curve(model, tried, ends, model.risk(basis)))
    return Agreement(slope, slope_se, None)


def gaps(curve: Curve, risk: Floats) -> tuple[float, float, float]:
    """Return the ICI, E50 and E90: the mean, median and 90th percentile of the curve's gap."""
    gap = np.abs(curve.fitted - risk)
    median, ninetieth = _quantiles(gap, (0.5, 0.9))
    return float(gap.mean()), median, ninetieth


def has_competing(follow_up: FollowUp) -> bool:
    """Whether there is a competing event by the horizon, so that a Cox model does not apply."""
    return follow_up.has_competing and COMPETING in follow_up.status[: follow_up.cuts[0]]


def spline_basis(z: Floats, knots: Floats | None) -> Floats:
    """Return the columns of Harrell's restricted cubic spline with three knots, or z alone."""
    if knots is None:
        return z[None]
    first, middle, last = knots
    past = np.maximum(z - knots[:, None], 0)
    shares = np.array([last - middle, first - last, middle - first]) / (last - middle)
    return np.array([z, shares / (last - first) ** 2 @ (past * past * past)])


def _ends(risk: Floats) -> tuple[float, float]:
    """Choose stand-ins for 0 and 1 that pass no other risk, so that the order stays."""
    lowest, highest = risk.min(), risk.max()
    if lowest == 0:
        lowest = risk.min(initial=1, where=risk > 0)
    if highest == 1:
        highest = risk.max(initial=0, where=risk < 1)
    return min(lowest, CERTAINTY_MARGIN), max(highest, 1 - CERTAINTY_MARGIN)


def _log_hazard(risk: Floats, ends: tuple[float, float]) -> Floats:
    return np.log(-np.log1p(-risk.clip(*ends)))


def _knots(z: Floats) -> Floats | None:
    """Return three distinct knots, or None if fewer than three risks differ."""
    knots = _quantiles(z, KNOT_QUANTILES)
    if knots[0] < knots[1] < knots[2]:
        return np.array(knots)
    # So many share one risk that two knots fell on it.
    distinct = np.unique(z)
    return np.array(_quantiles(distinct, KNOT_QUANTILES)) if len(distinct) > 2 else None


def _quantiles(values: Floats, shares: tuple[float, ...]) -> list[float]:
    """Return what `np.quantile` does, which at any size is slower than a whole sort."""
    ordered, last = np.sort(values), len(values) - 1
    found = []
    for share in shares:
        below = int(share * last)
        low, high = ordered[below], ordered[min(below + 1, last)]
        found.append(float(low + (high - low) * (share * last - below)))
    return found


def _slope(follow_up: FollowUp, z: Floats) -> tuple[float, float]:
    if has_competing(follow_up):
        observed, influence = weighted_mean(follow_up, follow_up.is_case.astype(float))
        return fit_cloglog(z, pseudo_values=observed[0] + influence[0])
    try:
        line = fit_model(follow_up.time, follow_up.is_case[0], z[None], start=np.ones(1))
    except NoEstimateError:
        return np.nan, np.nan
    return float(line.coefficients[0]), float(line.se[0])


def _fit_curve(follow_up: FollowUp, basis: Floats, slope: float) -> Model | None:
    if has_competing(follow_up):
        return fit_logistic(follow_up, basis)
    start = np.zeros(len(basis))
    start[0] = np.nan_to_num(slope)
    try:
        cox = fit_model(follow_up.time, follow_up.is_case[0], basis, start)
    except NoEstimateError:
        return None
    return _CoxAtHorizon(cox, follow_up.horizons)


@dataclass(frozen=True)
class _CoxAtHorizon:
    cox: FittedCox
    horizons: Floats

    def risk(self, basis: Floats) -> Floats:
        return self.cox.risk(basis, self.horizons)[0]

    def limits(self, basis: Floats, z: float) -> tuple[Floats, Floats]:
        # Multiplying a cumulative hazard raises survival to that power.
        survival = 1 - self.risk(basis)
        factor = np.exp(np.minimum(z * self.cox.log_hazard_se(basis, self.horizons)[0], 100))
        return 1 - survival ** (1 / factor), 1 - survival**factor
