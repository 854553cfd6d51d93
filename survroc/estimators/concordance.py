"""Harrell's and Uno's C-index, and the incident/dynamic AUC.

A case is compared with everyone who outlives it, who is censored at its time, or who has had a
competing event (Wolbers et al. 2014). Tied scores count half. Arrays are in time order.
"""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from survroc.arrays import COMPETING, Floats, Ints
from survroc.estimators.censoring import kaplan_meier_weights
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.pairs import all_pairs, concordant_pairs, score_orders

Weighting: TypeAlias = Literal["harrell", "uno"]


class PairWeights(NamedTuple):
    """For each subject, the weight of its pairs as the case (row 0) and as the other (row 1)."""

    concordant: Floats
    comparable: Floats


class IncidentAUC(NamedTuple):
    """At each time with a case that can be compared: the AUC, and its mean nearby."""

    time: Floats
    n_events: Ints
    pairs: Floats
    auc: Floats
    smoothed: Floats
    se: Floats  # of `smoothed`
    n_near: Ints  # the events behind it


def c_index(follow_up: FollowUp, score: Floats, method: Weighting = "harrell") -> Floats:
    """Return the C-index up to each horizon; NaN where no pair can be compared."""
    return c_index_terms(follow_up, score, method)[0]


def c_index_terms(
    follow_up: FollowUp, score: Floats, method: Weighting = "harrell"
) -> tuple[Floats, Floats]:
    """Return the C-index up to each horizon, and terms whose squares sum to its variance.

    `score` is (n,) or has a row for each horizon. As in R, Uno's weights count as known.
    """
    estimate = np.full(len(follow_up.cuts), np.nan)
    terms = np.full((len(estimate), len(follow_up)), np.nan)
    scores, inverse = np.atleast_2d(score), _inverse_censoring(follow_up, method)
    for slot, cut in enumerate(follow_up.cuts):
        if slot < len(scores):  # a score that the horizons share is sorted once
            orders = score_orders(scores[slot])
        concordant, comparable = _pair_weights(follow_up, cut, inverse, orders)
        total = comparable[0].sum()
        if total > 0:
            # Rounding in the weights must not carry a perfect score past 1.
            estimate[slot] = min(concordant[0].sum() / total, 1)
            excess = concordant - estimate[slot] * comparable
            terms[slot] = (excess[0] + excess[1]) / total
    return estimate, terms


def resampled_c_index(
    follow_up: FollowUp, score: Floats, method: Weighting, counts: Ints
) -> Floats:
    """Return the C-index in each of (resamples, n) `counts`, as (resamples, horizons)."""
    draws = (np.arange(len(follow_up)).repeat(count) for count in counts)
    return np.array([c_index(follow_up.take(drawn), score[..., drawn], method) for drawn in draws])


def incident_auc(
    follow_up: FollowUp, score: Floats, method: Weighting, span: float | None = None
) -> IncidentAUC:
    """Return the incident/dynamic AUC up to the last horizon (Saha-Chaudhuri and Heagerty 2013).

    Weighted by `pairs`, it averages to the C-index. It is smoothed over a window that holds the
    share `span` of the events, by default events ** -0.2, and is cut short at either end.
    """
    inverse = _inverse_censoring(follow_up, method)
    weights = _pair_weights(follow_up, follow_up.cuts[-1], inverse, score_orders(score))
    cases = np.flatnonzero(weights.comparable[0] > 0)
    concordant, pairs = weights.concordant[0, cases], weights.comparable[0, cases]
    time, firsts, n_events = np.unique(follow_up.time[cases], return_index=True, return_counts=True)

    # Windows hold whole event times, so that the order of tied rows cannot matter.
    middle = firsts + n_events / 2
    reach = (len(cases) ** 0.8 if span is None else span * len(cases)) / 2
    starts, stops = (
        middle.searchsorted(middle - reach),
        middle.searchsorted(middle + reach, "right"),
    )
    by_time = np.add.reduceat(
        [concordant, pairs, concordant**2, concordant * pairs, pairs**2], firsts, axis=1
    )
    totals = np.pad(by_time.cumsum(axis=1), [(0, 0), (1, 0)])
    near_concordant, near_pairs, squares, products, pair_squares = (
        totals[:, stops] - totals[:, starts]
    )
    smoothed = np.clip(near_concordant / near_pairs, 0, 1)
    # The ranks of successive cases within their risk sets are all but independent.
    spread = squares - 2 * smoothed * products + smoothed**2 * pair_squares
    se = np.sqrt(np.maximum(spread, 0)) / near_pairs
    n_near = (firsts + n_events)[stops - 1] - firsts[starts]
    return IncidentAUC(time, n_events, by_time[1], by_time[0] / by_time[1], smoothed, se, n_near)


def _inverse_censoring(follow_up: FollowUp, method: Weighting) -> Floats:
    """Return each subject's factor in a pair's weight: 1 for Harrell, and 1/G(T-) for Uno."""
    inverse = np.ones(len(follow_up))
    if method == "uno" and len(follow_up.cuts):
        cut = follow_up.cuts[-1]
        inverse[:cut] = kaplan_meier_weights(follow_up)[0, :cut]
    return inverse


def _pair_weights(
    follow_up: FollowUp, cut: int, inverse: Floats, orders: list[Ints]
) -> PairWeights:
    """Weigh the pairs whose case lies before the position `cut`."""
    n = len(follow_up)
    is_case = follow_up.is_event.copy()
    is_case[cut:] = False
    level = _levels(follow_up, is_case.nonzero()[0])
    case_weight = is_case * inverse

    outliving = (level, case_weight * inverse, np.ones(n))
    concordant = np.array(concordant_pairs(*outliving, orders))
    comparable = np.array(all_pairs(*outliving))
    if follow_up.has_competing:
        # The remaining pairs, whose competing event came first: the same count, back in time.
        is_competing = follow_up.status == COMPETING
        backwards = (2 * (level.max() - level) + is_competing, case_weight, is_competing * inverse)
        concordant += concordant_pairs(*backwards, orders)
        comparable += all_pairs(*backwards)
    return PairWeights(concordant, comparable)


def _levels(follow_up: FollowUp, cases: Ints) -> Ints:
    """Count the case times that each subject outlives. A case does not outlive its own."""
    case_times = follow_up.time[cases]
    is_new = np.ones(len(cases), dtype=bool)
    np.not_equal(case_times[1:], case_times[:-1], out=is_new[1:])
    firsts = cases[is_new]
    if follow_up.has_competing:  # which may lie before the cases that share its time
        firsts = follow_up.time.searchsorted(case_times[is_new])
    level = np.zeros(len(follow_up), dtype=np.int64)
    level[firsts] = 1
    level.cumsum(out=level)
    level[cases] -= 1
    return level
