"""Influence functions of the Kaplan-Meier ROC estimator, without delayed entry.

A subject's influence is n times the derivative of an estimate in that subject's weight. Above
cutoff k there is the weight P, which splits into the controls P S and the cases P (1 - S). Each
subject above the cutoff adds 1 to P, and to log S its *slope*:

    sum(sign / count at risk, over the boundaries that the subject reaches).

The rest is the chain rule. docs/algorithms.md has the derivation.
"""

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, running_total
from survroc.estimators.roc.curves import CurveWeights, ratio
from survroc.estimators.roc.km_runs import (
    Boundaries,
    add_up_rows,
    count_reaching,
    signs,
    telescoped_product,
)

# Slopes are computed at every cutoff if there are no more than this, or if that takes no more
# than so many counts for each subject. Otherwise they are computed at the nodes of a grid.
EXACT_CUTOFFS = 500
_COUNTS_PER_SUBJECT = 100
_NODES_PER_LENGTH = 150  # of the path in `_grid`, which is about 5 long for an ordinary score
_MAX_COUNTS = 10**8  # about a second's work, unless that leaves fewer than `EXACT_CUTOFFS` nodes
_CACHED_COUNTS = 100_000


def auc_influence(follow_up: FollowUp, ranking: Ranking, curves: CurveWeights) -> Floats:
    """Return each subject's influence on the unclipped AUC, as (horizons, n) in time order.

    `curves` are the score's own, as (horizons, cutoffs).
    """
    order, positives = ranking.order[0], ranking.ends[0]
    reach, limits = Boundaries.of(follow_up)

    # The AUC's derivatives, at each cutoff, in P and in log S (the latter divided by P).
    by_cases, by_controls = _auc_derivatives(curves)
    by_log_survival = (by_controls - by_cases) * curves.controls / np.maximum(positives, 1)
    by_positives = by_cases + by_log_survival
    # A subject counts at the cutoff just below its score, and at all later ones.
    first_cutoff = np.repeat(np.arange(1, len(positives)), np.diff(positives))
    derivative = _sum_onwards(by_positives).take(first_cutoff, axis=1)

    # P times a slope changes slowly, so each cutoff borrows it from the nearest node.
    nodes = _grid(positives, curves, int(limits[-1]))
    sizes = positives[nodes]
    midpoints = (sizes[:-1] + sizes[1:]) / 2
    first_borrower = np.append(1, positives.searchsorted(midpoints, "right"))
    from_cutoff = _sum_onwards(by_log_survival)
    from_node = from_cutoff[:, first_borrower]
    weights = -np.diff(from_node, append=0) * sizes
    first_node = np.repeat(np.arange(len(nodes)), np.diff(sizes, prepend=0))
    over_nodes, at_first_node = _slope_sums(reach[order], limits, sizes, first_node, weights)
    # The first node to include a subject stands in for all cutoffs from its own, and no earlier.
    remainder = from_cutoff.take(first_cutoff, axis=1) - from_node.take(first_node, axis=1)
    derivative += over_nodes + remainder * sizes[first_node] * at_first_node

    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    return len(order) * derivative.take(rank, axis=1)


def rate_influence(follow_up: FollowUp, ranking: Ranking, point: int) -> Floats:
    """Return the influence on the four `CurveWeights.rates` at cutoff number `point`.

    It is shaped (horizons, 4, n), in time order, and NaN where a rate is that of nobody.
    """
    n = len(follow_up)
    boundaries = Boundaries.of(follow_up)
    is_positive = np.zeros(n, dtype=bool)
    is_positive[ranking.order[0, : ranking.ends[0, point]]] = True

    # Pseudo-values add up to the weight of the controls, so each rate is a ratio of two sums.
    controls = _pseudo_values(boundaries, np.ones(n, dtype=bool))
    false_positives = _pseudo_values(boundaries, is_positive)
    true_positives = is_positive - false_positives
    true_negatives = controls - false_positives
    ratios = [
        (true_positives, 1 - controls),
        (true_negatives, controls),
        (true_positives, is_positive[None]),
        (true_negatives, ~is_positive[None]),
    ]
    influence = np.empty((len(boundaries.limits), len(ratios), n))
    for place, (part, whole) in enumerate(ratios):
        mean_whole = whole.mean(axis=1, keepdims=True)
        rate = ratio(part.mean(axis=1, keepdims=True), mean_whole)
        influence[:, place] = ratio(part - rate * whole, mean_whole)
    return influence


def _pseudo_values(boundaries: Boundaries, members: Bools) -> Floats:
    """Return the derivative of the members' P S in each subject's weight, as (horizons, n)."""
    reach, limits = boundaries
    counts = count_reaching(reach[members], int(limits[-1]))
    survival = telescoped_product(counts, limits)[:, None]
    slopes = _slopes(counts)[np.minimum(reach, limits[:, None])]
    return members * survival * (1 + np.count_nonzero(members) * slopes)


def _slopes(counts: Ints) -> Floats:
    """Return the derivative of log survival in the weight of a subject of each reach."""
    # Nobody reaches a boundary with a count of 0, so its term is never used.
    return running_total(signs(counts.shape[-1]) / np.maximum(counts, 1))


def _auc_derivatives(curves: CurveWeights) -> tuple[Floats, Floats]:
    """Return the AUC's derivatives in the cases and in the controls above each cutoff."""
    cases, controls = curves.cases, curves.controls
    all_cases, all_controls = cases[:, -1], controls[:, -1]
    twice_pairs = 2 * all_cases * all_controls
    # A point of the curve is a corner of the trapezoid on either side of it.
    by_cases, by_controls = np.zeros_like(cases), np.zeros_like(controls)
    by_cases[:, 1:-1] = controls[:, 2:] - controls[:, :-2]
    by_controls[:, 1:-1] = cases[:, :-2] - cases[:, 2:]
    # The last point has one trapezoid, and also scales the whole curve.
    auc = curves.auc
    by_cases[:, -1] = all_controls - controls[:, -2] - 2 * auc * all_controls
    by_controls[:, -1] = all_cases + cases[:, -2] - 2 * auc * all_cases
    return ratio(by_cases, twice_pairs[:, None]), ratio(by_controls, twice_pairs[:, None])


def _sum_onwards(values: Floats) -> Floats:
    """Return the sum of each value and all later ones, along the last axis."""
    return np.cumsum(values[..., ::-1], axis=-1)[..., ::-1]


def _grid(positives: Ints, curves: CurveWeights, boundaries: int) -> Ints:
    """Choose the cutoffs at which slopes are computed. The last is always among them."""
    cutoffs = np.arange(len(positives))
    if cutoffs[-1] <= max(EXACT_CUTOFFS, _COUNTS_PER_SUBJECT * int(positives[-1]) // boundaries):
        return cutoffs[1:]
    # Slopes jump where the curves do, as when one of only a few at risk joins. So the nodes are
    # spread evenly along a path that grows with the subjects and with the curves' lengths.
    steps = np.abs(np.diff(curves.fpr)) + np.abs(np.diff(curves.tpr))
    path = 2 * positives / positives[-1] + running_total(np.fmax.reduce(steps))
    # A nearly perfect score has a long path, since its survival keeps dropping to 0.
    count = min(int(path[-1] * _NODES_PER_LENGTH), max(EXACT_CUTOFFS, _MAX_COUNTS // boundaries))
    nearest = np.interp(np.linspace(0, path[-1], count), path, cutoffs).round().astype(int)
    return np.unique(nearest[nearest > 0])


def _slope_sums(
    reach: Ints, limits: Ints, sizes: Ints, first_node: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    """Pass over the nodes in reverse, a few at a time, taking subjects out of the counts.

    Node g has the first `sizes[g]` subjects. Returns, as (horizons, n), each subject's slopes
    summed with `weights` over the nodes that include it, and its slope at the first of these.
    """
    reaches = int(limits[-1]) + 1
    sums, firsts = np.empty((2, len(limits), len(reach)))
    over_later_nodes = np.zeros((len(limits), reaches))  # the sum so far, for each reach
    horizon_rows = np.arange(len(limits))[:, None] * reaches
    counts = count_reaching(reach, reaches - 1)
    together = int(np.clip(_CACHED_COUNTS // reaches, 1, 100))
    for start in reversed(range(0, len(sizes), together)):
        weight = weights[:, start : start + together]
        n_nodes = weight.shape[1]
        joining = slice(sizes[start - 1] if start else 0, sizes[start + n_nodes - 1])
        node, own_reach = first_node[joining] - start, reach[joining]

        gained = _gains_by_node(node, own_reach, reaches)
        counts = counts - gained[-1]
        slopes = _slopes(gained + counts)  # (nodes, reaches)

        # Those who outlive a horizon reach all of its boundaries and no others.
        reach_by_horizon = np.minimum(own_reach, limits[:, None])
        is_included = np.arange(n_nodes)[:, None] >= node
        if_within = weight @ (slopes.take(own_reach, axis=1) * is_included)
        if_outliving = _sum_onwards(weight * slopes[:, limits].T).take(node, axis=1)
        over_these_nodes = np.where(own_reach < limits[:, None], if_within, if_outliving)
        sums[:, joining] = over_these_nodes + over_later_nodes.take(horizon_rows + reach_by_horizon)
        firsts[:, joining] = slopes.take(node * reaches + reach_by_horizon)
        over_later_nodes += weight @ slopes
    return sums, firsts


def _gains_by_node(node: Ints, reach: Ints, reaches: int) -> Ints:
    """Count the subjects up to each node who reach each boundary, as (nodes, boundaries)."""
    joined = np.bincount(node).cumsum()
    # Reading the table row by row, count the subjects whose own entry has been passed. Those who
    # have joined, and whose entry is still to come, are at risk.
    entries = np.concatenate([[0], np.sort(node * reaches + reach), [len(joined) * reaches]])
    passed = np.arange(len(reach) + 1).repeat(entries[1:] - entries[:-1]).reshape(-1, reaches)
    gained = joined[:, None] - passed[:, :-1]
    add_up_rows(gained)
    return gained
