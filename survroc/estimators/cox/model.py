"""One fitted Cox model, with its covariance and baseline hazard.

Covariates are (k, n) arrays: a row for each column of the model, and subjects in time order.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.faults import Faults, find_faults
from survroc.estimators.cox.likelihood import Likelihood, RiskSets
from survroc.estimators.cox.newton import fit_batch
from survroc.estimators.follow_up import HORIZON_TOLERANCE
from survroc.estimators.ranking import running_total


def weighted_sum(coefficients: Floats, x: Floats) -> Floats:
    """Return ``coefficients @ x`` for (..., k) coefficients and (k, m) covariates.

    A matrix product may round two equal subjects differently, and so break their tie.
    """
    total = np.zeros((*coefficients.shape[:-1], x.shape[1]))
    for column, values in enumerate(x):
        total += coefficients[..., column, None] * values
    return total


class NoEstimateError(ValueError):
    """A Cox model has no finite, unique estimate."""

    def __init__(self, sets: RiskSets, x: Floats) -> None:
        super().__init__(sets, x)  # as arguments, they survive the trip from a worker process

    def __str__(self) -> str:
        return "The Cox model has no finite, unique estimate."

    @cached_property
    def faults(self) -> Faults:
        """The columns to blame. Finding them takes several more fits."""
        sets, x = self.args
        if not len(sets.events):
            return Faults([], [], [])
        return find_faults(sets, x)


@dataclass(frozen=True)
class FittedCox:
    """A model that converged. Its baseline is the hazard of a subject at `center`."""

    coefficients: Floats  # (k,)
    covariance: Floats  # (k, k)
    log_likelihood: float
    time: Floats
    x: Floats
    sets: RiskSets

    @property
    def se(self) -> Floats:
        """The coefficients' standard errors."""
        return np.sqrt(self.covariance.diagonal())

    @cached_property
    def center(self) -> Floats:
        """The mean of each column."""
        return self.x.mean(axis=1)

    def predictor(self, x: Floats) -> Floats:
        """Return the linear predictor of (k, m) covariates, which is 0 at `center`."""
        return weighted_sum(self.coefficients, x - self.center[:, None])

    @cached_property
    def likelihood(self) -> Likelihood:
        """The partial likelihood at the estimate."""
        return Likelihood(self.sets, self.predictor(self.x)[None])

    @property
    def baseline_steps(self) -> Floats:
        """The step of the baseline hazard at each event, by Efron's rule."""
        return self.likelihood.hazard[0] * np.exp(-self.likelihood.shift[0])

    def cumulative_hazard(self, times: Floats) -> Floats:
        """Return the baseline's cumulative hazard at each time."""
        return running_total(self.baseline_steps)[self._events_by(times)]

    def risk(self, x: Floats, times: Floats) -> Floats:
        """Return the chance of the event by each time for (k, m) covariates, as (times, m)."""
        return self.likelihood.risk_after(self._events_by(times), self.predictor(x)[None])[0]

    def log_hazard_se(self, x: Floats, times: Floats) -> Floats:
        """Return the standard error of the log cumulative hazard, as (times, m).

        It counts the error of the baseline and of the coefficients, and is NaN before any event.
        """
        events = self._events_by(times)
        steps = self.likelihood.hazard[0]
        hazard = running_total(steps)[events]
        hazard[hazard == 0] = np.nan
        baseline_variance = running_total(steps**2)[events] / hazard**2
        # The baseline is best known for a subject at the mean of the risk sets that gave it.
        means = self.likelihood.means(self.x[None])[0]
        pivot = running_total(means * steps)[:, events] / hazard
        distance = x - pivot.T[:, :, None]
        coefficient_variance = (self.covariance @ distance * distance).sum(axis=1)
        return np.sqrt(baseline_variance[:, None] + coefficient_variance)

    def _events_by(self, times: Floats) -> Ints:
        subjects = self.time.searchsorted(np.asarray(times) * (1 + HORIZON_TOLERANCE), "right")
        return self.sets.events.searchsorted(subjects)


def fit_model(
    time: Floats, is_event: Bools, x: Floats, start: Floats | None = None, gain: float = 0
) -> FittedCox:
    """Fit one model, or raise `NoEstimateError`. `start` and `gain` are those of `fit_batch`."""
    sets = RiskSets.of(time, is_event)
    if not len(sets.events):
        raise NoEstimateError(sets, x)
    fit = fit_batch(sets, x[None], None if start is None else start[None], gain)
    if not fit.converged[0]:
        raise NoEstimateError(sets, x)
    log_likelihood = float(fit.log_likelihood[0])
    return FittedCox(fit.coefficients[0], fit.covariance[0], log_likelihood, time, x, sets)
