"""The log-rank test of groups, and the log-rank statistic at every cutoff of a score.

Subjects are in time order. A competing event counts as a censoring, so both are cause-specific.
"""

from dataclasses import dataclass

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.ranking import running_total

SMALLEST_SHARE = 0.1  # of the subjects, on either side of a cutpoint


def logrank_statistic(time: Floats, is_event: Bools, group: Ints) -> tuple[float, int]:
    """Return the chi-square of groups numbered from 0, and its degrees of freedom.

    A group with nobody at risk at any event adds no degree of freedom.
    """
    event_times, n_events = _distinct(time[is_event])
    first_at_risk = time.searchsorted(event_times, "left")
    at_risk = len(time) - first_at_risk
    n_groups = int(group.max()) + 1
    shares = np.empty((n_groups, len(event_times)))  # of each risk set
    for number in range(n_groups):
        members_before = running_total(group == number)
        shares[number] = (members_before[-1] - members_before[first_at_risk]) / at_risk

    excess = np.bincount(group[is_event], minlength=n_groups) - shares @ n_events
    # Tied events are drawn from their risk set without replacement.
    spread = n_events * (at_risk - n_events) / np.maximum(at_risk - 1, 1)
    own_variance = shares @ spread
    covariance = np.diag(own_variance) - (shares * spread) @ shares.T
    # The excesses sum to 0, so one group says nothing that the others do not.
    free = np.flatnonzero(own_variance > 0)[1:]
    if not len(free):
        return np.nan, 0
    weighted = np.linalg.solve(covariance[np.ix_(free, free)], excess[free])
    return float(excess[free] @ weighted), len(free)


def logrank_scores(time: Floats, is_event: Bools) -> Floats:
    """Return each subject's events less those expected (Hothorn and Lausen 2003)."""
    _, n_tied = _distinct(time)
    stops = np.cumsum(n_tied)
    n_events = np.diff(running_total(is_event)[stops], prepend=0)
    n_later = len(time) - stops
    expected = np.cumsum(n_events / (n_later + 1))
    return is_event - np.repeat(expected, n_tied)


@dataclass(frozen=True)
class Splits:
    """The ways to split subjects into a low group, ``score <= cutoff``, and a high one."""

    residuals: Floats  # the `logrank_scores`, by rising score, with mean 0 and variance 1
    cutoffs: Floats  # rising
    n_low: Ints  # at each

    @classmethod
    def of(cls, time: Floats, is_event: Bools, score: Floats) -> "Splits":
        """Find the split at each distinct score but the highest."""
        order = np.argsort(score)
        residuals = logrank_scores(time, is_event)[order]
        residuals -= residuals.mean()
        sd = np.sqrt(residuals @ residuals / max(len(residuals) - 1, 1))
        if sd > 0:
            residuals /= sd
        values, n_tied = _distinct(score[order])
        return cls(residuals, values[:-1], np.cumsum(n_tied[:-1]))

    def central(self, also: int | None = None) -> "Splits":
        """Keep the splits with 10 to 90% in the low group; widen that to reach `also` subjects."""
        n = len(self.residuals)
        fewest = max(1, int(n * SMALLEST_SHARE))
        most = int(n * (1 - SMALLEST_SHARE))
        if also is not None:
            fewest, most = min(fewest, also, n - also), max(most, also, n - also)
        kept = slice(self.n_low.searchsorted(fewest), self.n_low.searchsorted(most, "right"))
        return Splits(self.residuals, self.cutoffs[kept], self.n_low[kept])

    def statistics(self, residuals: Floats | None = None) -> Floats:
        """Return |Z| at each split; or at each for every row of shuffled `residuals`."""
        residuals = self.residuals if residuals is None else residuals
        n = len(self.residuals)
        sums = np.cumsum(residuals, axis=-1).take(self.n_low - 1, axis=-1)
        return np.abs(sums) / np.sqrt(self.n_low * (1 - self.n_low / n))

    def best(self) -> float:
        """Return the lowest of the cutoffs with the largest statistic."""
        z = self.statistics()
        return float(self.cutoffs[np.argmax(z >= z.max() * (1 - 1e-12))])


def _distinct(rising: Floats) -> tuple[Floats, Ints]:
    """Return the distinct values of a sorted array, and how often each occurs."""
    is_boundary = np.ones(len(rising) + 1, dtype=bool)
    np.not_equal(rising[1:], rising[:-1], out=is_boundary[1:-1])
    boundaries = np.flatnonzero(is_boundary)
    return rising[boundaries[:-1]], np.diff(boundaries)
