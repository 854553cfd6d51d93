"""Harrell's and Uno's C-index, and the incident/dynamic AUC.

A case is compared with everyone who outlives it, who is censored at its time, or who has had a
competing event (Wolbers et al. 2014). Tied scores count half. Arrays are in time order.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from survroc.arrays import COMPETING, Bools, Floats, Ints
from survroc.estimators.censoring import kaplan_meier_weights
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.pairs import Partners, all_partners, concordant_partners

Weighting: TypeAlias = Literal["harrell", "uno"]


class PairWeights(NamedTuple):
    """For each subject, as (batch, n): the weight of its pairs as the case, and as the other."""

    as_case: Floats
    as_other: Floats


class IncidentAUC(NamedTuple):
    """At each time with a case that can be compared: the AUC, and its mean nearby."""

    time: Floats
    n_events: Ints
    pairs: Floats
    auc: Floats
    smoothed: Floats
    se: Floats  # of `smoothed`
    n_near: Ints  # the events behind it


def c_index_terms(
    follow_up: FollowUp, score: Floats, method: Weighting = "harrell"
) -> tuple[Floats, Floats]:
    """Return the C-index up to each horizon, and terms whose squares sum to its variance.

    `score` is (n,) or has a row for each horizon. As in R, Uno's weights count as known.
    Both are NaN where no pair can be compared.
    """
    estimate = np.full(len(follow_up.cuts), np.nan)
    terms = np.full((len(estimate), len(follow_up)), np.nan)
    for slot, row in enumerate(np.broadcast_to(score, terms.shape)):
        pairs = _Pairs.of(follow_up, slot, method)
        concordant, comparable = pairs.weigh(row[None]), pairs.weigh()
        total = comparable.as_case.sum()
        if total > 0:
            # Rounding in the weights must not carry a perfect score past 1.
            estimate[slot] = min(concordant.as_case.sum() / total, 1)
            at_the_mean = estimate[slot] * (comparable.as_case + comparable.as_other)
            terms[slot] = (concordant.as_case + concordant.as_other - at_the_mean) / total
    return estimate, terms


def c_index_batch(
    follow_up: FollowUp,
    scores: Floats,
    counts: Ints | None = None,
    method: Weighting = "harrell",
    slot: int = -1,
) -> Floats:
    """Return the C-index up to one horizon for (batch, n) scores, resamples, or both in pairs."""
    if counts is not None:
        scores = np.broadcast_to(scores, counts.shape)
    pairs = _Pairs.of(follow_up, slot, method, len(scores), counts)
    total = pairs.weigh().as_other.sum(axis=1)
    share = pairs.weigh(scores).as_other.sum(axis=1) / np.where(total > 0, total, np.nan)
    return np.minimum(share, 1)


def resampled_c_index(
    follow_up: FollowUp, scores: Floats, method: Weighting, counts: Ints
) -> Floats:
    """Return (resamples, horizons) C-indexes; `scores` has one row, or one for each horizon."""
    rows = np.broadcast_to(scores, (len(follow_up.cuts), len(follow_up)))
    by_horizon = [
        c_index_batch(follow_up, row[None], counts, method, slot) for slot, row in enumerate(rows)
    ]
    return np.stack(by_horizon, axis=1)


def incident_auc(
    follow_up: FollowUp, score: Floats, method: Weighting, span: float | None = None
) -> IncidentAUC:
    """Return the incident/dynamic AUC up to the last horizon (Saha-Chaudhuri and Heagerty 2013).

    Weighted by `pairs`, it averages to the C-index. It is smoothed over a window that holds the
    share `span` of the events, by default events ** -0.2, and is cut short at either end.
    """
    comparable = _Pairs.of(follow_up, -1, method)
    (concordant,) = comparable.weigh(score[None]).as_case
    (pairs,) = comparable.weigh().as_case
    cases = np.flatnonzero(pairs > 0)
    concordant, pairs = concordant[cases], pairs[cases]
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


@dataclass(frozen=True)
class _Pairs:
    """The comparable pairs up to one horizon. Arrays are (batch, n).

    A pair weighs the case's factor times the other's. In Harrell's C both are 1. In Uno's, a
    factor is 1/G(T-) at the subject's own event, or at the case's for one still followed then.
    """

    level: Ints
    is_case: Bools
    is_rival: Bools | None  # whether each subject had a competing event
    factor: Floats | Bools  # at each subject's own time
    counts: Ints | None

    @classmethod
    def of(
        cls,
        follow_up: FollowUp,
        slot: int,
        method: Weighting,
        batch: int = 1,
        counts: Ints | None = None,
    ) -> Self:
        cut, shape = follow_up.cuts[slot], (batch, len(follow_up))
        is_case = follow_up.is_event.copy()
        is_case[cut:] = False
        is_rival = follow_up.status == COMPETING if follow_up.has_competing else None
        factor: Floats | Bools = np.ones(shape, dtype=bool)
        if method == "uno":
            factor = np.zeros(shape)
            factor[:, :cut] = kaplan_meier_weights(follow_up, counts)[:, :cut]
        return cls(_levels(follow_up, is_case.nonzero()[0]), is_case, is_rival, factor, counts)

    def weigh(self, scores: Floats | None = None) -> PairWeights:
        """Weigh all the pairs or, given scores, the concordant ones."""
        drawn = self.factor
        if self.counts is not None:
            drawn = np.multiply(self.factor, self.counts, dtype=float)
        case_factor = drawn * self.is_case
        pair_weight = case_factor * self.factor
        n_outliving, as_other = _partners(self.level, pair_weight, scores)
        as_case = pair_weight * n_outliving
        if self.counts is not None:  # `as_case` does not count resamples, and is not used with them
            as_other *= self.counts
        if self.is_rival is None:
            return PairWeights(as_case, as_other)

        # The pairs whose competing event came first. A case looks back for lower scores, which
        # is the usual count with the scores reversed; its rival looks ahead, with time reversed.
        rival_factor = drawn * self.is_rival
        onwards = 2 * self.level + self.is_case
        reversed_scores = None if scores is None else -scores
        as_case += case_factor * _partners(onwards, rival_factor, reversed_scores).earlier
        as_other += rival_factor * _partners(onwards.max() - onwards, case_factor, scores).earlier
        return PairWeights(as_case, as_other)


def _partners(level: Ints, weights: Floats | Bools, scores: Floats | None) -> Partners:
    if scores is None:
        return all_partners(level, weights)
    return concordant_partners(level, weights, scores)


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
