"""The Kaplan-Meier estimator of Heagerty, Lumley and Pepe (2000).

It needs the Kaplan-Meier survival of the k highest scores, for every k. Over a run of events
the product telescopes to (number at risk after the run) / (number at its start), so only the
counts at the runs' *boundaries* matter. docs/algorithms.md has the derivation.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, pick
from survroc.estimators.roc import km_influence
from survroc.estimators.roc.base import Estimator
from survroc.estimators.roc.curves import CurveWeights
from survroc.estimators.roc.km_runs import Boundaries
from survroc.estimators.roc.km_series import log_survival
from survroc.estimators.roc.windows import window_survival

# The direct product costs n x boundaries; beyond this many the series is faster.
MAX_DIRECT_BOUNDARIES = 1500
# With at most this many cutoffs (a stage, a grade), a fit at each is faster than either.
FEW_CUTOFFS = 20
_CACHED_COUNTS = 300_000


@dataclass(frozen=True)
class KaplanMeier(Estimator):
    """Bayes' rule on the Kaplan-Meier survival of those above each cutoff."""

    title = "Kaplan-Meier"
    accepts = ("entry",)

    def curves(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> CurveWeights:
        """Return every curve, shaped (batch, horizons, cutoffs)."""
        order, ends = ranking.sequence(counts)
        few = len(order) == 1 and ends.shape[1] <= FEW_CUTOFFS
        if few or follow_up.entry is not None:
            survival = window_survival(follow_up, order, np.zeros_like(ends), ends)
        else:
            survival = _prefix_survival(follow_up, order)
            if ranking.tied or counts is not None:
                survival = pick(survival, ends)
        positives = ends[:, None].astype(float)
        survival *= positives
        return CurveWeights(cases=positives - survival, controls=survival)

    def has_influence(self, follow_up: FollowUp) -> bool:
        """Whether the influence functions apply: delayed entry needs the bootstrap."""
        return follow_up.entry is None

    def auc_influence(
        self, follow_up: FollowUp, ranking: Ranking, curves: CurveWeights | None = None
    ) -> Floats:
        """Return each subject's influence on the AUC, as (horizons, n) in time order."""
        if curves is None:
            curves = self.curves(follow_up, ranking)[0]
        return km_influence.auc_influence(follow_up, ranking, curves)

    def rate_influence(self, follow_up: FollowUp, ranking: Ranking, point: int) -> Floats:
        """Return the influence on the rates at a cutoff, as (horizons, 4, n) in time order."""
        return km_influence.rate_influence(follow_up, ranking, point)


def _prefix_survival(follow_up: FollowUp, order: Ints) -> Floats:
    """Return the survival of the first k subjects of each row, as (batch, horizons, n + 1)."""
    reach, limits = Boundaries.of(follow_up)
    reach = reach[order]
    furthest = np.maximum.accumulate(reach, axis=1)
    # Counts must never fall below 1. So they start at 1, which stands for the subject who
    # reaches furthest, and each newcomer adds itself or the subject whom it displaces.
    reach[:, 1:] = np.minimum(reach[:, 1:], furthest[:, :-1])
    reach[:, 0] = 0
    if limits[-1] <= MAX_DIRECT_BOUNDARIES:
        survival = _direct_product(reach, limits)
    else:
        survival = np.stack([log_survival(row, limits) for row in reach])
        np.exp(survival, out=survival)
    # Survival is 0 exactly when the last subject at risk is a case, so inside a run.
    last_case = np.where(furthest & 1, furthest, limits[-1])
    survival[:, :, 1:] *= last_case[:, None] >= limits[:, None]
    return survival


def _direct_product(reach: Ints, limits: Ints) -> Floats:
    """Multiply the counts out, stepping through many blocks of cutoffs side by side."""
    (batch, n), boundaries = reach.shape, int(limits[-1])
    steps = min(n + 1, max(6, batch * n * max(boundaries, 30) // _CACHED_COUNTS))
    blocks = n // steps + 1
    newcomers: Ints = np.zeros((batch, blocks * steps), dtype=np.int16 if n < 2**15 else np.int32)
    newcomers[:, 1 : n + 1] = reach
    at_risk = _counts_before(newcomers.reshape(batch, blocks, steps), boundaries)

    # Stretches end at the horizons, and before a product of counts could overflow.
    longest = 2 * int(1000 / np.log2(n + 2))
    edges = sorted({*range(0, boundaries + 1, longest), *limits.tolist()})
    stretches = [at_risk[a:b].reshape(-1, 2, batch * blocks) for a, b in pairwise(edges)]
    products = np.ones((len(edges), 2, batch * blocks))
    survival = np.empty((len(edges), steps, batch * blocks))
    index = np.arange(boundaries).astype(newcomers.dtype)[:, None]
    for step, newcomer in enumerate(newcomers.reshape(-1, steps).T.copy()):
        at_risk += np.greater(newcomer, index)
        for stretch, product in zip(stretches, products[1:], strict=True):
            np.multiply.reduce(stretch, axis=0, dtype=float, out=product)
        np.divide(products[:, 1], products[:, 0], out=survival[:, step])
    for earlier, later in pairwise(survival):
        later *= earlier
    by_cutoff = [survival[edges.index(limit)].T.reshape(batch, -1)[:, : n + 1] for limit in limits]
    return np.stack(by_cutoff, axis=1)


def _counts_before(reach: Ints, boundaries: int) -> Ints:
    """Return the counts, from 1, at the start of each of the (batch, blocks, steps) blocks."""
    batch, blocks, _ = reach.shape
    # Each subject is tallied in the next block, with the boundaries running backwards.
    ends = np.arange(1, batch * blocks + 1).reshape(batch, blocks, 1) * (boundaries + 1) - 1
    bins = ends[:, 1:] - reach[:, :-1]
    counts = np.bincount(bins.ravel(), minlength=ends.size * (boundaries + 1))
    counts = counts.reshape(batch, blocks, -1)
    counts[:, 0, 0] = 1
    np.cumsum(np.cumsum(counts, axis=2, out=counts), axis=1, out=counts)
    return counts.reshape(batch * blocks, -1).astype(reach.dtype)[:, -2::-1].T.copy()
