"""Two regressions of the outcome at one horizon, which calibration needs under competing risks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from survroc.arrays import Floats
from survroc.estimators.censoring import CensoringTerm, outcome_weights
from survroc.estimators.follow_up import FollowUp

_MAX_STEPS = 100
_SETTLED = 1e-9
_FLAT = 1e-9  # less information than this, about standardised coefficients, is none


class _Loss(NamedTuple):
    """A loss at some linear predictors, and its derivatives in each subject's."""

    total: float
    descent: Floats  # minus the first derivative
    information: Floats  # the expected second derivative, which is never negative
    curvature: Floats  # the second derivative itself


@dataclass(frozen=True)
class _Design:
    """An intercept and standardised columns, on which one tolerance suits every coefficient."""

    center: Floats
    scale: Floats

    @classmethod
    def of(cls, x: Floats) -> "_Design":
        varies = x.min(axis=1, keepdims=True) < x.max(axis=1, keepdims=True)
        # An infinite scale makes a constant column exactly 0, which leaves it no information.
        scale = np.where(varies, x.std(axis=1, keepdims=True), np.inf)
        return cls(x.mean(axis=1, keepdims=True), scale)

    def rows(self, x: Floats) -> Floats:
        return np.vstack([np.ones(x.shape[1]), (x - self.center) / self.scale])


@dataclass(frozen=True)
class WeightedLogistic:
    """A logistic model of being a case, fitted with inverse probability of censoring weights."""

    follow_up: FollowUp
    design: _Design
    rows: Floats
    coefficients: Floats
    loss: _Loss

    def risk(self, basis: Floats) -> Floats:
        """Return the risk at (k, m) covariates."""
        return _expit(self.coefficients @ self.design.rows(basis))

    def limits(self, basis: Floats, z: float) -> tuple[Floats, Floats]:
        """Return its limits, `z` standard errors away on the logit scale."""
        rows = self.design.rows(basis)
        logit = self.coefficients @ rows
        margin = z * np.sqrt((self._covariance @ rows * rows).sum(axis=0))
        return _expit(logit - margin), _expit(logit + margin)

    @cached_property
    def _covariance(self) -> Floats:
        scores = self.rows * self.loss.descent
        censoring = CensoringTerm(self.follow_up)
        for score in scores:
            censoring.add_to(score, 0)
        return _sandwich(self.rows, self.loss, scores)


def fit_logistic(follow_up: FollowUp, x: Floats) -> WeightedLogistic | None:
    """Regress the outcome on (k, n) covariates; None if there is no finite, unique estimate."""
    weights, is_case = outcome_weights(follow_up)[0, 0], follow_up.is_case[0]

    def deviance(logit: Floats) -> _Loss:
        risk = _expit(logit)
        total = weights @ (np.logaddexp(0, logit) - is_case * logit)
        information = weights * risk * (1 - risk)
        return _Loss(total, weights * (is_case - risk), information, information)

    design = _Design.of(x)
    rows = design.rows(x)
    found = _minimise(deviance, rows, np.zeros(len(rows)))
    return None if found is None else WeightedLogistic(follow_up, design, rows, *found)


def fit_cloglog(z: Floats, pseudo_values: Floats) -> tuple[float, float]:
    """Fit 1 - exp(-exp(a + b z)) by least squares; return b and its sandwich SE, or NaN."""

    def squares(predictor: Floats) -> _Loss:
        hazard = np.exp(np.minimum(predictor, 100))
        survival = np.exp(-hazard)
        residual, slope = pseudo_values - (1 - survival), hazard * survival
        descent = residual * slope
        curvature = slope**2 - descent * (1 - hazard)
        return _Loss(residual @ residual / 2, descent, slope**2, curvature)

    design = _Design.of(z[None])
    rows = design.rows(z[None])
    flat = np.array([np.log(-np.log1p(-pseudo_values.mean())), 0])
    found = _minimise(squares, rows, flat)
    if found is None:
        return np.nan, np.nan
    coefficients, loss = found
    variance = _sandwich(rows, loss, rows * loss.descent)[1, 1]
    scale = design.scale.item()
    return float(coefficients[1] / scale), float(np.sqrt(variance) / scale)


def _minimise(
    loss_at: Callable[[Floats], _Loss], rows: Floats, coefficients: Floats
) -> tuple[Floats, _Loss] | None:
    """Take Newton's steps, halving any that raises the loss; None unless they settle."""
    loss = loss_at(coefficients @ rows)
    for _ in range(_MAX_STEPS):
        information = rows * loss.information @ rows.T
        if np.linalg.eigvalsh(information)[0] < _FLAT:
            return None
        hessian = rows * loss.curvature @ rows.T
        if np.linalg.eigvalsh(hessian)[0] < _FLAT:  # far from the minimum, it can point uphill
            hessian = information
        step = np.linalg.solve(hessian, rows @ loss.descent)
        if np.abs(step).max() < _SETTLED:
            return coefficients, loss
        step /= max(1, np.abs(step).max())  # a leap can land where the curve is flat
        while (trial := loss_at((coefficients + step) @ rows)).total > loss.total * (1 + 1e-12):
            step /= 2
        coefficients, loss = coefficients + step, trial
    return None


def _sandwich(rows: Floats, loss: _Loss, scores: Floats) -> Floats:
    terms = np.linalg.solve(rows * loss.information @ rows.T, scores)
    return terms @ terms.T


def _expit(logit: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logit))
