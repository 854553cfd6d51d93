"""Cox's partial likelihood with Efron's rule for ties, for many models at once."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.ranking import running_total

_MAX_STEPS = 40
_SETTLED = 1e-7  # Newton's method doubles the digits, so the step after this one is nothing
_FLAT = 1e-7  # less information than this, about a standardised coefficient, is none


@dataclass(frozen=True)
class RiskSets:
    """Who is at risk at each event, for subjects in time order with tied events adjacent.

    A batch of models shares the subjects, and each model may leave some out (a missing
    marker, a held-out fold). Arrays have one row for each model, or one for all.
    """

    events: Ints  # positions
    start: Ints  # for each event, the position of the first event tied with it
    stop: Ints  # and the position after the last
    included: Floats  # (models, n): 1 or 0
    share: Floats  # (models, events): the part of its tied events that Efron removes

    @classmethod
    def of(cls, time: Floats, is_event: Bools, included: Bools | None = None) -> "RiskSets":
        """Find the risk sets, among the `included` subjects of each model."""
        events = np.flatnonzero(is_event)
        first, after = (time[events].searchsorted(time[events], side) for side in ("left", "right"))
        weights = np.ones((1, len(time))) if included is None else included.astype(float)
        seen = running_total(weights[:, events])
        share = (seen[:, :-1] - seen[:, first]) / np.maximum(seen[:, after] - seen[:, first], 1)
        return cls(events, events[first], events[after - 1] + 1, weights, share * np.diff(seen))

    def select(self, models: Ints | Bools) -> "RiskSets":
        """Return the risk sets of some of the models."""
        if len(self.included) == 1:
            return self
        return replace(self, included=self.included[models], share=self.share[models])

    def totals(self, values: Floats) -> Floats:
        """Sum (models, k, n) values over each event's risk set."""
        n = values.shape[-1]
        tails = running_total(values[..., ::-1])
        totals = tails.take(n - self.start, axis=-1)
        tied = np.flatnonzero(self.start != self.events)
        removed = totals[..., tied] - tails.take(n - self.stop[tied], axis=-1)
        totals[..., tied] -= removed * self.share[:, None, tied]
        return totals

    def accumulate(self, values: Floats) -> Floats:
        """Sum (models, events) values, for each subject, over the risk sets that hold it."""
        steps = np.zeros((len(values), self.included.shape[1] + 1))
        firsts = np.flatnonzero(self.start == self.events)
        removed = np.add.reduceat(values * self.share, firsts, axis=1)
        steps[:, self.start[firsts]] = np.add.reduceat(values, firsts, axis=1) - removed
        steps[:, self.stop[firsts]] += removed
        return steps.cumsum(axis=1)[:, :-1]


class Likelihood:
    """The partial likelihood, and its derivatives, at (models, n) linear predictors."""

    def __init__(self, sets: RiskSets, predictor: Floats) -> None:
        counted = sets.included[:, sets.events]
        self.shift = predictor.max(axis=1)  # taken off the predictor, so that exp cannot overflow
        predictor = predictor - self.shift[:, None]
        self.sets = sets
        self.risk = np.exp(predictor) * sets.included
        totals = sets.totals(self.risk[:, None])[:, 0] + (1 - counted)
        # A wild trial step can underflow a risk set; its likelihood is then NaN, and rejected.
        totals[totals < 1e-290] = np.nan
        self.hazard = counted / totals  # the baseline's step at each event
        self.log: Floats = ((predictor[:, sets.events] - np.log(totals)) * counted).sum(axis=1)
        self.expected = self.risk * sets.accumulate(self.hazard)
        self.residual = -self.expected  # x @ residual is the gradient
        self.residual[:, sets.events] += counted

    def means(self, x: Floats) -> Floats:
        """Return the mean of (models, k, n) covariates in each event's risk set, by risk."""
        return self.sets.totals(x * self.risk[:, None]) * self.hazard[:, None]

    def risk_after(self, events: Ints, predictor: Floats) -> Floats:
        """Return the risk of (models, m) predictors after so many events, as (models, t, m)."""
        with np.errstate(divide="ignore", over="ignore"):  # these end in a risk of 0 and of 1
            log_baseline = np.log(running_total(self.hazard)[:, events]) - self.shift[:, None]
            return -np.expm1(-np.exp(log_baseline[:, :, None] + predictor[:, None]))

    def information(self, x: Floats) -> Floats:
        """Return minus the Hessian for (models, k, n) covariates."""
        means = self.means(x)
        return (x * self.expected[:, None]) @ x.swapaxes(1, 2) - means @ means.swapaxes(1, 2)


class CoxFit(NamedTuple):
    """Fitted models. Where one has not `converged`, it has no finite, unique estimate."""

    coefficients: Floats  # (models, k)
    se: Floats  # (models, k)
    log_likelihood: Floats  # (models,)
    converged: Bools  # (models,)


def standardise(x: Floats, included: Floats) -> tuple[Floats, Floats]:
    """Centre and scale (..., n) covariates over the included subjects; also return the scales.

    Subjects left out, and constant covariates, become 0.
    """
    count = np.maximum(included.sum(axis=-1, keepdims=True), 1)
    # Subtracting a member first makes a constant exactly 0, which its rounded mean would not.
    first = np.broadcast_to(included.argmax(axis=-1)[..., None], (*x.shape[:-1], 1))
    x = (x - np.take_along_axis(x, first, axis=-1)) * included
    x -= x.sum(axis=-1, keepdims=True) / count * included
    scale = np.sqrt(np.einsum("...n,...n->...", x, x)[..., None] / count)
    scale[scale == 0] = 1
    return x / scale, scale[..., 0]


def fit_cox(sets: RiskSets, x: Floats, start: Floats | None = None, gain: float = 0) -> CoxFit:
    """Maximise the likelihood of each model's (k, n) covariates by Newton's method.

    With `gain`, stop early, at the first step that changes the log likelihood by less, relatively.
    """
    x, scale = standardise(x, sets.included[:, None])
    models, k = scale.shape
    beta = np.zeros((models, k)) if start is None else start * scale
    step, se = np.zeros((models, k)), np.full((models, k), np.nan)
    best, converged = np.full(models, -np.inf), np.zeros(models, dtype=bool)
    todo = np.arange(models)
    for _ in range(_MAX_STEPS):
        trial = beta[todo] + step[todo]
        at = Likelihood(sets, np.einsum("mk,mkn->mn", trial, x))
        better = at.log >= best[todo] - 1e-9 * np.abs(best[todo])
        information = np.where(better[:, None, None], at.information(x), 0)
        variance = np.linalg.inv(information + 1e-12 * np.eye(k))
        newton = np.einsum("mjk,mk->mj", variance, np.einsum("mkn,mn->mk", x, at.residual))
        variance = np.abs(np.einsum("mkk->mk", variance))
        newton[np.abs(at.log - best[todo]) < gain * np.abs(at.log)] = 0
        moved = todo[better]
        beta[moved], best[moved], se[moved] = trial[better], at.log[better], variance[better] ** 0.5
        step[todo] = np.where(better[:, None], newton, step[todo] / 2)
        flat = better & (variance.max(axis=1, initial=0) > 1 / _FLAT)
        settled = better & ~flat & (np.abs(newton).max(axis=1, initial=0) < _SETTLED)
        converged[todo[settled]] = True
        going = ~(settled | flat)
        if not going.any():
            break
        if not going.all():
            todo, x, sets = todo[going], x[going], sets.select(going)
    return CoxFit((beta + step * converged[:, None]) / scale, se / scale, best, converged)
