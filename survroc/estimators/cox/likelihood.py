"""Cox's partial likelihood with Efron's rule for ties, for many models at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.ranking import running_total

_UNDERFLOW = 1e-290


@dataclass(frozen=True)
class RiskSets:
    """Who is at risk at each event, for subjects in time order with tied events adjacent.

    A batch of models shares the subjects, and each model may leave some out (a missing
    marker, a held-out fold) or hold some several times (a resample). Arrays have one row for
    each model, or one for all.

    Efron's rule makes the risk set of a tied event a blend of two tails of the subjects: the one
    that holds all the tied events, and, with the weight `share`, the one that follows them.
    """

    events: Ints  # positions; in resamples, repeated as often as any model holds the subject
    start: Ints  # for each event, the position of the first event tied with it
    stop: Ints  # and the position after the last
    included: Floats  # (models, n): how often each subject is held
    counted: Floats  # (models, events): 1 or 0
    share: Floats  # (models, events)
    has_ties: bool
    is_complete: bool  # every model holds everyone once

    @classmethod
    def of(cls, time: Floats, is_event: Bools, included: Bools | Ints | None = None) -> "RiskSets":
        """Find the risk sets, among the `included` subjects of each model."""
        events = is_event.nonzero()[0]
        weights = np.ones((1, len(time))) if included is None else included.astype(float)
        counted = weights.take(events, axis=1)
        if included is not None and included.dtype != bool:
            # The copies of an event are tied with each other, so each needs a term of its own.
            copies = included.take(events, axis=1).max(axis=0)
            copy_number = np.arange(copies.sum()) - (copies.cumsum() - copies).repeat(copies)
            events = events.repeat(copies)
            counted = (weights.take(events, axis=1) > copy_number).astype(float)
        event_time = time[events]
        is_edge = np.ones(len(events) + 1, dtype=bool)
        np.not_equal(event_time[1:], event_time[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        has_ties = len(edges) <= len(events)
        start, stop, share = events, events + 1, np.zeros(counted.shape)
        if has_ties:
            sizes = edges[1:] - edges[:-1]
            first, after = edges[:-1].repeat(sizes), edges[1:].repeat(sizes)
            start, stop = events[first], events[after - 1] + 1
            seen = running_total(counted)
            earlier = seen.take(first, axis=1)
            tied = np.maximum(seen.take(after, axis=1) - earlier, 1)
            share = (seen[:, :-1] - earlier) / tied * counted
        return cls(events, start, stop, weights, counted, share, has_ties, included is None)

    def select(self, models: Ints | Bools) -> "RiskSets":
        """Return the risk sets of some of the models."""
        if len(self.included) == 1:
            return self
        included, counted = self.included[models], self.counted[models]
        return replace(self, included=included, counted=counted, share=self.share[models])

    def totals(self, values: Floats) -> Floats:
        """Sum (models, k, n) values over each event's risk set."""
        # Summed from the end, small late risk sets keep their digits.
        tails = np.add.accumulate(values[..., ::-1], axis=-1)
        whole, after, whole_weight, after_weight = self._tails
        totals = tails.take(whole, axis=-1)
        if self.has_ties:
            totals *= whole_weight
            totals += tails.take(after, axis=-1) * after_weight
        return totals

    def accumulate(self, values: Floats) -> Floats:
        """Sum (models, events) values, for each subject, over the risk sets that hold it."""
        running = np.zeros((len(values), len(self.events) + 1))
        np.add.accumulate(values, axis=1, out=running[:, 1:])
        sums = running.take(self._started, axis=1)
        if self.has_ties:
            # A tied event is only partly in the risk sets of its own time.
            np.add.accumulate(values * self.share, axis=1, out=running[:, 1:])
            sums -= running.take(self._started, axis=1) - running.take(self._stopped, axis=1)
        return sums

    @cached_property
    def happened(self) -> Floats:
        """For each model and subject, the number of its events."""
        is_event = np.zeros(self.included.shape[1])
        is_event[self.events] = 1
        return self.included * is_event

    @cached_property
    def _tails(self) -> tuple[Ints, Ints, Floats, Floats]:
        """Where each event's two tails end, counting from the last subject, and their weights."""
        last = self.included.shape[1] - 1
        share = self.share[:, None]
        return last - self.start, last - self.stop, 1 - share, share * (self.stop <= last)

    @cached_property
    def _started(self) -> Ints:
        """For each subject, how many events' risk sets hold it."""
        return np.bincount(self.start, minlength=self.included.shape[1]).cumsum()

    @cached_property
    def _stopped(self) -> Ints:
        """For each subject, how many of those events are not tied with its own."""
        return np.bincount(self.stop, minlength=self.included.shape[1] + 1)[:-1].cumsum()


class Likelihood:
    """The partial likelihood, and its derivatives, at (models, n) linear predictors."""

    def __init__(self, sets: RiskSets, predictor: Floats) -> None:
        self.sets = sets
        self.shift = np.maximum.reduce(predictor, axis=1)  # taken off, so that exp cannot overflow
        predictor = predictor - self.shift[:, None]
        self.risk = np.exp(predictor)
        if not sets.is_complete:
            self.risk *= sets.included
        totals = sets.totals(self.risk[:, None])[:, 0]
        if not sets.is_complete:
            totals += 1 - sets.counted  # an event that is left out may have nobody at risk
        # A wild trial step can underflow a risk set; its likelihood is then NaN, and rejected.
        totals[totals < _UNDERFLOW] = np.nan
        self.hazard = sets.counted / totals  # the baseline's step at each event
        terms = predictor.take(sets.events, axis=1) - np.log(totals)
        self.log: Floats = np.vecdot(terms, sets.counted)
        self._expected: Floats | None = None

    @property
    def expected(self) -> Floats:
        """Each subject's expected number of events."""
        if self._expected is None:
            self._expected = self.risk * self.sets.accumulate(self.hazard)
        return self._expected

    @property
    def residual(self) -> Floats:
        """Each subject's martingale residual: `x @ residual` is the gradient."""
        return self.sets.happened - self.expected

    def means(self, x: Floats) -> Floats:
        """Return the mean of (models, k, n) covariates in each event's risk set, by risk."""
        means = self.sets.totals(x * self.risk[:, None])
        means *= self.hazard[:, None]
        return means

    def information(self, x: Floats) -> Floats:
        """Return minus the Hessian for (models, k, n) covariates."""
        means = self.means(x)
        return (x * self.expected[:, None]) @ x.mT - means @ means.mT

    def risk_after(self, events: Ints, predictor: Floats) -> Floats:
        """Return the risk of (models, m) predictors after so many events, as (models, t, m)."""
        with np.errstate(divide="ignore", over="ignore"):  # these end in a risk of 0 and of 1
            log_baseline = np.log(running_total(self.hazard)[:, events]) - self.shift[:, None]
            return -np.expm1(-np.exp(log_baseline[:, :, None] + predictor[:, None]))


def standardise(x: Floats, included: Floats | Bools) -> tuple[Floats, Floats]:
    """Centre and scale (..., n) covariates over the included subjects; also return the scales.

    Subjects left out, and constant covariates, become 0.
    """
    # Subtracting a member first makes a constant exactly 0, which its rounded mean would not.
    count: Floats | int
    if included.all():
        count = x.shape[-1]
        x = x - x[..., :1]
        x -= x.sum(axis=-1, keepdims=True) / count
    else:
        count = np.maximum(included.sum(axis=-1, keepdims=True), 1)
        member = np.broadcast_to(included.argmax(axis=-1)[..., None], (*x.shape[:-1], 1))
        x = (x - np.take_along_axis(x, member, axis=-1)) * included
        x -= x.sum(axis=-1, keepdims=True) / count * included
    scale = np.sqrt(np.vecdot(x, x)[..., None] / count)
    scale[scale == 0] = 1
    x /= scale
    return x, scale[..., 0]
