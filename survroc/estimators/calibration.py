"""How predicted risks agree with observed ones: in groups, as a slope, and as a smooth curve.

`follow_up` has one horizon, and `risk` is in time order. Follow-up is censored at the horizon,
and the models are in z = log(-log(1 - risk)), on which a Cox model's risks are a straight line
(Austin, Harrell and van Klaveren 2020; van Geloven et al. 2022).
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from survroc.arrays import CENSORED, COMPETING, Floats, Ints
from survroc.estimators.censoring import weighted_mean
from survroc.estimators.cox.model import FittedCox, NoEstimateError, fit_model
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve
from survroc.estimators.regression import fit_cloglog, fit_logistic

_KNOT_QUANTILES = np.array([0.1, 0.5, 0.9])
_GAP_QUANTILES = np.array([0.5, 0.9])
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
class Spline:
    """Harrell's restricted cubic spline of z, with three knots; without knots, z alone."""

    ends: tuple[float, float]  # the risks that stand in for 0 and 1
    knots: Floats | None = None

    @classmethod
    def of(cls, risk: Floats) -> Self:
        """Place the knots among these risks; there are none if fewer than three differ."""
        ordered = np.sort(risk)
        ends = _ends(ordered)
        knots = _knots(ordered, ends)
        if knots is None:  # so many share one risk that two knots fell on it
            distinct = np.unique(ordered.clip(*ends))
            knots = _knots(distinct, ends) if len(distinct) > 2 else None
        return cls(ends, knots)

    def basis(self, risks: Floats) -> Floats:
        """Return its (k, m) columns at some risks. The first is z."""
        z = _log_hazard(risks, self.ends)
        if self.knots is None:
            return z[None]
        first, middle, last = self.knots
        past = np.maximum(z - self.knots[:, None], 0)
        shares = np.array([last - middle, first - last, middle - first]) / (last - middle)
        return np.array([z, shares / (last - first) ** 2 @ (past * past * past)])


@dataclass(frozen=True)
class Curve:
    """The observed risk as a smooth function of the predicted."""

    spline: Spline
    model: Model
    fitted: Floats  # the curve at each subject's own prediction

    def at(self, risks: Floats) -> Floats:
        """Return the observed risk at some predicted risks."""
        return self.model.risk(self.spline.basis(risks))

    def limits(self, risks: Floats, z: float) -> tuple[Floats, Floats]:
        """Return pointwise limits of the curve, at the normal quantile `z`."""
        return self.model.limits(self.spline.basis(risks), z)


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


def calibration_curve(follow_up: FollowUp, risk: Floats) -> Curve | None:
    """Return the curve, or None if not even a straight line has a finite estimate."""
    return agreement(follow_up, risk).curve


def agreement(follow_up: FollowUp, risk: Floats) -> Agreement:
    """Estimate the slope and the curve. Where the spline cannot be fitted, the curve is a line."""
    spline = Spline.of(risk)
    basis = spline.basis(risk)
    slope, slope_se = _slope(follow_up, basis[0])
    model = _fit_curve(follow_up, basis, slope)
    if model is None and spline.knots is not None:
        spline, basis = Spline(spline.ends), basis[:1]
        model = _fit_curve(follow_up, basis, slope)
    curve = None if model is None else Curve(spline, model, model.risk(basis))
    return Agreement(slope, slope_se, curve)


def gaps(curve: Curve, risk: Floats) -> tuple[float, float, float]:
    """Return the ICI, E50 and E90: the mean, median and 90th percentile of the curve's gap."""
    gap = np.sort(np.abs(curve.fitted - risk))
    below, above, between = _neighbours(gap, _GAP_QUANTILES)
    median, ninetieth = below + between * (above - below)
    return float(gap.mean()), median, ninetieth


def has_competing(follow_up: FollowUp) -> bool:
    """Whether there is a competing event by the horizon, so that a Cox model does not apply."""
    return follow_up.has_competing and COMPETING in follow_up.status[: follow_up.cuts[0]]


def _ends(ordered: Floats) -> tuple[float, float]:
    """Choose stand-ins for 0 and 1 that pass no other risk, so that the order stays."""
    inside = ordered[ordered.searchsorted(0, "right") : ordered.searchsorted(1)]
    if not len(inside):
        return CERTAINTY_MARGIN, 1 - CERTAINTY_MARGIN
    return min(inside[0], CERTAINTY_MARGIN), max(inside[-1], 1 - CERTAINTY_MARGIN)


def _log_hazard(risk: Floats, ends: tuple[float, float]) -> Floats:
    return np.log(-np.log1p(-risk.clip(*ends)))


def _knots(ordered: Floats, ends: tuple[float, float]) -> Floats | None:
    """Return the quantiles of z for sorted risks, unless two of them are equal."""
    below, above, between = _neighbours(ordered, _KNOT_QUANTILES)
    below, above = _log_hazard(np.array([below, above]), ends)
    knots = below + between * (above - below)
    return knots if knots[0] < knots[1] < knots[2] else None


def _neighbours(ordered: Floats, shares: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the sorted values on either side of each quantile, and how far between them it is.

    At every size, `np.quantile` takes longer than a whole sort.
    """
    places = shares * (len(ordered) - 1)
    below = places.astype(int)
    return ordered[below], ordered.take(below + 1, mode="clip"), places - below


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
