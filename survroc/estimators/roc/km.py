"""The Kaplan-Meier estimator of Heagerty, Lumley and Pepe (2000).

Above each cutoff there are P subjects, whose Kaplan-Meier survival is S. They count as P S
controls and P (1 - S) cases. The work lies in finding S for every cutoff at once:

    km_runs       reduces the product to the numbers at risk at a few boundaries;
    km_product    evaluates it for every cutoff, by km_direct and km_series;
    km_influence  differentiates it, for standard errors.

docs/algorithms.md has the derivations.
"""

from dataclasses import dataclass

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, pick
from survroc.estimators.roc import km_influence
from survroc.estimators.roc.base import Estimator, Summary
from survroc.estimators.roc.curves import CurveWeights, ratio
from survroc.estimators.roc.km_product import survival_of_first
from survroc.estimators.roc.windows import window_survival

# With at most this many cutoffs (a stage, a grade), a fit at each is the quickest way.
FEW_CUTOFFS = 20


@dataclass(frozen=True)
class KaplanMeier(Estimator):
    """Bayes' rule on the Kaplan-Meier survival of those above each cutoff."""

    title = "Kaplan-Meier"
    accepts = ("entry",)

    def curves(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> CurveWeights:
        """Return every curve, shaped (batch, horizons, cutoffs)."""
        return _curves(*_above_cutoffs(follow_up, ranking, counts))

    def auc(self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None) -> Floats:
        """Return every area, shaped (batch, horizons)."""
        return _auc(*_above_cutoffs(follow_up, ranking, counts))

    def summary(self, follow_up: FollowUp, ranking: Ranking) -> Summary:
        """Describe the curves of one score vector."""
        positives, survival = _above_cutoffs(follow_up, ranking, None)
        auc = _auc(positives, survival)[0]
        curves = _curves(positives, survival)[0]
        return Summary(auc, curves.overshoot, curves)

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


def _above_cutoffs(
    follow_up: FollowUp, ranking: Ranking, counts: Ints | None
) -> tuple[Floats, Floats]:
    """Return P as (batch or 1, cutoffs), and S as (batch, horizons, cutoffs)."""
    order, ends = ranking.sequence(counts)
    has_few_cutoffs = len(order) == 1 and ends.shape[1] <= FEW_CUTOFFS
    if has_few_cutoffs or follow_up.entry is not None:
        survival = window_survival(follow_up, order, np.zeros_like(ends), ends)
    else:
        survival = survival_of_first(follow_up, order)
        if ranking.tied or counts is not None:  # no cutoff falls between equal scores
            survival = pick(survival, ends)
    return ends.astype(float), survival


def _curves(positives: Floats, survival: Floats) -> CurveWeights:
    """Split the positives into cases and controls. The controls overwrite `survival`."""
    controls = np.multiply(survival, positives[:, None], out=survival)
    return CurveWeights(cases=positives[:, None] - controls, controls=controls)


def _auc(positives: Floats, survival: Floats) -> Floats:
    """Return the trapezoid area, without building the curves.

    As the cases are the positives less the controls, the sum of trapezoids is linear in the
    controls at every cutoff but the last.
    """
    weights = positives[:, 1:-1] * (positives[:, 2:] - positives[:, :-2])
    inner = (survival[:, :, 1:-1] @ weights[:, :, None])[:, :, 0]
    controls = positives[:, -1:] * survival[:, :, -1]
    cases = positives[:, -1:] - controls
    twice_area = controls * (cases + positives[:, -2:-1]) - inner
    pairs = cases * controls
    return np.where(pairs > 0, ratio(twice_area, 2 * pairs), np.nan)
