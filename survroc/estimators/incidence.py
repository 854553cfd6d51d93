"""The Kaplan-Meier and Aalen-Johansen estimators, with their standard error."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from survroc.arrays import CENSORED, EVENT, Floats, Ints

_ROUNDING = 1e-9  # of a product of many factors


@dataclass(frozen=True)
class RiskCurve:
    """The risk of the event of interest, at each time with an event of any cause.

    Without competing events, `risk` is 1 minus `survival`.
    """

    time: Floats
    at_risk: Floats  # those censored at a time are still at risk at it
    n_events: Floats  # of any cause
    n_cases: Floats  # of the event of interest
    survival: Floats  # Kaplan-Meier: free of any event
    risk: Floats  # Aalen-Johansen: the cumulative incidence
    end: float  # the last follow-up

    @classmethod
    def of(cls, time: Floats, status: Ints) -> "RiskCurve":
        """Estimate the curve of subjects in `time_order`, or of any subset in that order."""
        events = np.flatnonzero(status != CENSORED)
        event_times = time[events]
        is_first = np.ones(len(events), dtype=bool)
        np.not_equal(event_times[1:], event_times[:-1], out=is_first[1:])
        firsts = np.flatnonzero(is_first)
        # Events precede censorings at a shared time, so the first event starts the risk set.
        at_risk = float(len(time)) - events[firsts]
        n_events = np.add.reduceat(np.ones(len(events)), firsts)
        n_cases = np.add.reduceat(status[events] == EVENT, firsts, dtype=float)
        survival = np.cumprod(1 - n_events / at_risk)
        if n_cases.sum() == len(events):
            risk = 1 - survival
        else:
            risk = np.cumsum(_before(survival, 1.0) * n_cases / at_risk)
        return cls(event_times[firsts], at_risk, n_events, n_cases, survival, risk, float(time[-1]))

    @cached_property
    def se(self) -> Floats:
        """The standard error of `risk` by the delta method, which for one cause is Greenwood's."""
        remaining = self.at_risk - self.n_events
        # Once nobody remains the risk cannot rise further, so that step's term is never used.
        greenwood = self.n_events / (self.at_risk * np.maximum(remaining, 1))
        if np.array_equal(self.n_cases, self.n_events):
            return self.survival * np.sqrt(np.cumsum(greenwood))
        # The variance at t sums, over the times u up to t, with gap = risk(t) - risk(u):
        #     gap^2 * greenwood  -  2 * gap * shared  +  own.
        # Expanding the gap turns it into running totals.
        survival_before = _before(self.survival, 1.0)
        shared = survival_before * self.n_cases / self.at_risk**2
        own = shared * survival_before * (1 - self.n_cases / self.at_risk)
        variance = (
            self.risk**2 * np.cumsum(greenwood)
            - 2 * self.risk * np.cumsum(self.risk * greenwood + shared)
            + np.cumsum(self.risk**2 * greenwood + 2 * self.risk * shared + own)
        )
        return np.sqrt(np.maximum(variance, 0))

    def at(self, horizons: Floats) -> tuple[Floats, Floats]:
        """Return the risk by each horizon and its SE; NaN after follow-up ends in a censoring."""
        steps = self.time.searchsorted(horizons, "right")
        risk = np.concatenate([[0.0], self.risk])[steps]
        se = np.concatenate([[0.0], self.se])[steps]
        all_had_events = len(self.time) > 0 and self.survival[-1] == 0
        if not all_had_events:
            unknown = horizons > self.end
            risk[unknown] = se[unknown] = np.nan
        return risk, se


def log_limits(estimate: Floats, se: Floats, z: float) -> tuple[Floats, Floats]:
    """Return a probability's limits from the log scale, as R's survfit; NaN where it is 0."""
    relative = np.divide(se, estimate, out=np.full(np.shape(estimate), np.nan), where=estimate > 0)
    factor = np.exp(z * relative)
    return estimate / factor, np.minimum(estimate * factor, 1)


def log_log_limits(estimate: Floats, se: Floats, z: float) -> tuple[Floats, Floats]:
    """Return a probability's limits from the scale of log(-log); NaN where it is 0 or 1."""
    inside = np.where((estimate > 0) & (estimate < 1), estimate, np.nan)
    power = np.exp(z * se / (inside * -np.log(inside)))
    return inside**power, inside ** (1 / power)


def median_time(time: Floats, survival: Floats) -> float:
    """Return when a curve, or a limit of its band, first falls to a half; NaN if it never does.

    Where it stays at exactly a half until a later step, the median is midway, as in R's survfit.
    """
    reached = np.flatnonzero(survival <= 0.5 + _ROUNDING)
    passed = np.flatnonzero(survival < 0.5 - _ROUNDING)
    if not len(reached):
        return np.nan
    if not len(passed):
        return float(time[reached[0]])
    return float(time[reached[0]] + time[passed[0]]) / 2


def _before(values: Floats, first: float) -> Floats:
    """Return a step function's value just before each of its steps."""
    return np.concatenate([[first], values[:-1]])
