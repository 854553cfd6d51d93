"""Influence functions of the IPCW estimator with Kaplan-Meier censoring, and DeLong's terms."""

from collections.abc import Callable, Iterator

import numpy as np

from survroc.arrays import CENSORED, Bools, Floats
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, running_total
from survroc.estimators.roc.base import Estimator
from survroc.estimators.roc.curves import placements, ratio
from survroc.estimators.roc.ipcw import InverseWeighting

# From the weights of cases, controls and others, the influence of each subject (in ranked
# order) on some estimates, were those weights known.
_Direct = Callable[..., list[Floats]]


def has_influence(estimator: Estimator) -> bool:
    """Whether the estimator's variance has the closed form given here."""
    return isinstance(estimator, InverseWeighting) and estimator.censoring == "km"


def auc_terms(estimator: Estimator, follow_up: FollowUp, ranking: Ranking) -> Floats:
    """Return each subject's term in the error of each horizon's AUC, in time order."""

    def direct(cases: Floats, controls: Floats, others: Floats | None = None) -> list[Floats]:
        below, above = placements(ranking, cases, controls)
        return [_of_ratio(cases * below, cases) + _of_ratio(controls * above, controls)]

    return _terms(estimator, follow_up, ranking, direct, 1)


def rate_terms(estimator: Estimator, follow_up: FollowUp, ranking: Ranking, at: int) -> Floats:
    """Return the terms of the four `CurveWeights.rates` at cutoff number `at`, by horizon."""
    positive = np.arange(len(follow_up)) < ranking.ends[0, at]

    def direct(cases: Floats, controls: Floats, others: Floats | float = 0.0) -> list[Floats]:
        everyone = cases + controls + others
        return [
            _of_ratio(cases * positive, cases),
            _of_ratio(controls * ~positive, controls),
            _of_ratio(cases * positive, everyone * positive),
            _of_ratio(controls * ~positive, everyone * ~positive),
        ]

    return _terms(estimator, follow_up, ranking, direct, 4)


def delong_terms(ranking: Ranking, is_positive: Bools) -> Floats:
    """Return each subject's term in the error of a binary AUC (DeLong et al. 1988), by row."""
    ranked = is_positive[ranking.order]
    terms = np.empty((1, len(is_positive)))
    for members, shares in zip(
        (ranked, ~ranked), placements(ranking, ranked, ~ranked), strict=True
    ):
        shares = shares[members]
        size = np.float64(len(shares))
        terms[0, ranking.order[members]] = ratio(shares - shares.mean(), np.sqrt(size * (size - 1)))
    return terms


def _of_ratio(a: Floats, b: Floats) -> Floats:
    """Return the influence of each subject on sum(a) / sum(b)."""
    return ratio(a - ratio(a.sum(), b.sum()) * b, b.mean())


def _terms(
    estimator: Estimator, follow_up: FollowUp, ranking: Ranking, direct: _Direct, each: int
) -> Floats:
    """Add the effect of estimating the weights, and scale so that squares sum to the variance."""
    assert isinstance(estimator, InverseWeighting)
    n = len(follow_up)
    terms = np.empty((len(follow_up.horizons), each, n))
    stages = zip(terms, estimator.weights(follow_up, ranking), _through(follow_up), strict=True)
    for rows, weights, through_weights in stages:
        for row, influence in zip(rows, direct(*estimator.roles(weights)), strict=True):
            row[ranking.order[0]] = influence[0]
            row += through_weights(row)
    terms /= np.sqrt(n * (n - 1.0))
    return terms.reshape(-1, n)


def _through(follow_up: FollowUp) -> Iterator[Callable[[Floats], Floats]]:
    """For each horizon, yield the map from direct influence to that through the weights."""
    n, is_censored = len(follow_up), follow_up.status == CENSORED
    censored = np.flatnonzero(is_censored)
    times = follow_up.time[censored]
    first, after = times.searchsorted(times, "left"), times.searchsorted(times, "right")
    at_risk, later = n - censored[first], censored[after - 1] + 1
    exposed = is_censored.cumsum()  # how many censorings each subject was at risk of
    exposed[censored] = after
    for count in censored.searchsorted(follow_up.cuts):

        def through(direct: Floats, count: int = count) -> Floats:
            totals = running_total(direct)
            mean_later = (totals[-1] - totals[later[:count]]) / (n - later[:count])
            effect = -running_total(mean_later / at_risk[:count]).take(exposed, mode="clip")
            effect[censored[:count]] += mean_later
            return effect

        yield through
