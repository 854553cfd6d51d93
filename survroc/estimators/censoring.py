"""Inverse probability of censoring weights, for any measure, and the error that they add.

Events precede censorings in time order, so G(T-) is the chance of staying uncensored over all
earlier *positions*.
"""

from collections.abc import Callable

import numpy as np

from survroc.arrays import CENSORED, Bools, Floats, Ints
from survroc.estimators.cox.likelihood import Likelihood, RiskSets
from survroc.estimators.cox.model import NoEstimateError, fit_model
from survroc.estimators.follow_up import FollowUp, time_order
from survroc.estimators.ranking import Ranking, running_total


def kaplan_meier_weights(follow_up: FollowUp, counts: Ints | None = None) -> Floats:
    """Return 1/G before each position up to the last horizon's cut, as (resamples, cut + 1).

    Events have left the risk set of a tied censoring.
    """
    n, cut = len(follow_up), follow_up.cuts[-1]
    is_censored = follow_up.status[:cut] == CENSORED
    if counts is None:
        leaving = is_censored[None]
        remaining = np.arange(n - 1, n - 1 - cut, -1, dtype=float)[None]
    else:
        leaving = counts[:, :cut] * is_censored
        remaining = n - counts[:, :cut].cumsum(axis=1)
    # Those who leave hand their weight to those who remain, who each grow by leaving / remaining.
    growth = np.zeros((len(leaving), cut + 1))
    np.divide(leaving, np.maximum(remaining, 1), out=growth[:, 1:])
    growth += 1
    return np.cumprod(growth, axis=1, out=growth)


def outcome_weights(follow_up: FollowUp, counts: Ints | None = None) -> Floats:
    """Return each subject's weight at each horizon, as (resamples, horizons, n).

    It is 1/G(T-) after an event of any cause, 1/G(t) for those still event-free, and 0 for those
    censored before. The weights of one horizon average 1.
    """
    inverse = kaplan_meier_weights(follow_up, counts)
    had_event = follow_up.status != CENSORED
    weights = np.empty((len(inverse), len(follow_up.cuts), len(follow_up)))
    for slot, cut in enumerate(follow_up.cuts):
        np.multiply(inverse[:, :cut], had_event[:cut], out=weights[:, slot, :cut])
        weights[:, slot, cut:] = inverse[:, cut, None]
    if counts is not None:
        weights *= counts[:, None]
    return weights


def weighted_mean(follow_up: FollowUp, values: Floats) -> tuple[Floats, Floats]:
    """Return the means of (horizons, n) values under `outcome_weights`, and their influence."""
    weights = outcome_weights(follow_up)[0]
    means = np.einsum("hn,hn->h", weights, values) / len(follow_up)
    influence = values - means[:, None]
    influence *= weights
    censoring = CensoringTerm(follow_up)
    for slot, direct in enumerate(influence):
        censoring.add_to(direct, slot)
    return means, influence


class CensoringTerm:
    """The part of an influence function that comes from estimating the Kaplan-Meier weights.

    A censored subject hands its weight to those who outlast it. So it gains their mean influence,
    and everyone who was at risk of that censoring gives up an equal share of it.
    """

    def __init__(self, follow_up: FollowUp) -> None:
        n = len(follow_up)
        is_censored = follow_up.status == CENSORED
        self._censored = np.flatnonzero(is_censored)
        # Tied censorings share one risk set, and do not outlast each other.
        times = follow_up.time[self._censored]
        is_first = np.ones(len(times) + 1, dtype=bool)
        np.not_equal(times[1:], times[:-1], out=is_first[1:-1])
        edges = np.flatnonzero(is_first)
        n_tied = np.diff(edges)
        first, after = edges[:-1].repeat(n_tied), edges[1:].repeat(n_tied)
        self._n_at_risk = n - self._censored[first]
        self._first_later = self._censored[after - 1] + 1
        self._n_later = n - self._first_later
        self._n_exposures = is_censored.cumsum()  # the censorings that each subject was at risk of
        self._n_exposures[self._censored] = after
        self._n_by_horizon = self._censored.searchsorted(follow_up.cuts)

    def add_to(self, direct: Floats, slot: int) -> None:
        """Complete, in place, an influence at horizon `slot` that took the weights as known.

        `direct` has a value for each subject in time order, and they sum to 0.
        """
        before = slice(self._n_by_horizon[slot])
        totals = running_total(direct)
        later_total = totals[-1] - totals[self._first_later[before]]
        later_mean = later_total / np.maximum(self._n_later[before], 1)
        given_up = running_total(later_mean / self._n_at_risk[before])
        direct -= given_up.take(self._n_exposures, mode="clip")
        direct[self._censored[before]] += later_mean


def dependence_z(status: Ints, ranking: Ranking) -> float:
    """Test whether censoring depends on a score: the log-rank test for trend on its ranks.

    `status` is that of the first subjects in time order; the others count as never censored.
    A positive z means that higher scores are censored sooner.
    """
    n, n_ended = ranking.order.shape[1], len(status)
    is_censored = status == CENSORED
    n_censored = np.count_nonzero(is_censored)
    if not n_censored:
        return 0.0
    # Each subject's censorings, observed minus expected by Nelson and Aalen. They sum to 0.
    expected = (is_censored / np.arange(n, n - n_ended, -1.0)).cumsum()
    excess = np.empty(n)
    np.subtract(is_censored, expected, out=excess[:n_ended])
    excess[n_ended:] = -expected[-1]
    excess = excess.take(ranking.order[0])

    ends = ranking.ends[0]
    if ranking.tied:
        ranks = (ends[:-1] + ends[1:]) / 2
        excess = np.add.reduceat(excess, ends[:-1])
        variance = np.diff(ends) @ (ranks - n / 2) ** 2 / n
    else:
        ranks, variance = ends[1:], n * n / 12
    # The variance of all the ranks stands in for that of each risk set, which is rarely larger.
    return -float(excess @ ranks) / (n_censored * variance) ** 0.5 if variance else 0.0


def fit_censoring(model: str, follow_up: FollowUp, score: Floats) -> Callable[[Ints], Floats]:
    """Return -log G given each subject's score, as a function of the position that it is before.

    As in R's regression models, events are still in the risk set of a tied censoring. If the
    model has no estimate, the values are NaN from the first censoring on.
    """
    is_censored = follow_up.status == CENSORED
    order = time_order(follow_up.time, is_censored.view(np.int8))  # with censoring as the event
    steps, ordered_factors = MODELS[model](follow_up.time, is_censored[order], score[order])
    factors = np.empty_like(ordered_factors)
    factors[:, order] = ordered_factors
    totals, n_before = running_total(steps), running_total(is_censored)

    def cumulative_hazard(before: Ints) -> Floats:
        hazard = (totals[:, n_before[before]] * factors).sum(axis=0)
        return np.maximum(hazard, 0)  # an additive model can go below it

    return cumulative_hazard


def _cox(time: Floats, is_censored: Bools, score: Floats) -> tuple[Floats, Floats]:
    """Return the baseline hazard's step at each censoring, and each subject's relative risk."""
    try:
        # R's packages stop at rms::cph's tolerance. Going on would leave their AUCs by 1e-8.
        likelihood = fit_model(time, is_censored, score[None], gain=1e-4).likelihood
    except NoEstimateError:
        likelihood = Likelihood(RiskSets.of(time, is_censored), np.zeros((1, len(time))))
        # Where all who are at risk have the same score, any coefficient gives these weights.
        if np.ptp(score[is_censored.argmax() :]) > 0:
            return likelihood.hazard * np.nan, likelihood.risk
    return likelihood.hazard, likelihood.risk


def _aalen(time: Floats, is_censored: Bools, score: Floats) -> tuple[Floats, Floats]:
    """Return the least-squares line of each censoring on the score, and each subject's (1, x)."""
    sets = RiskSets.of(time, is_censored)
    x = score - score[-1]  # in every risk set, so that one of equal scores has no spread at all
    powers = np.stack([np.ones_like(x), x, x**2])
    from_the_end = running_total(powers[:, ::-1])
    size, total, squares = from_the_end[:, len(x) - sets.start]
    mean = total / size
    spread = squares - total * mean
    slope = np.divide(x[sets.events] - mean, spread, out=np.zeros_like(mean), where=spread > 0)
    intercept = 1 / size - slope * mean
    return np.stack([intercept, slope]), powers[:2]


MODELS = {"cox": _cox, "aalen": _aalen}
