"""One score in one cohort: its curves, and what is known of their error."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from survroc.analyses.common.estimable import EstimableHorizons
from survroc.arrays import Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import Estimator
from survroc.estimators.roc.curves import CurveWeights
from survroc.inference.bootstrap import Statistic, bootstrap
from survroc.inference.grid import on_grid
from survroc.inference.influence import auc_terms, has_influence, rate_terms
from survroc.inference.uncertainty import Influence, Resamples

CURVE_VALUES = 10_000_000  # more than this are computed in parts, and again when asked for
RATES = ("sensitivity", "specificity", "ppv", "npv")


@dataclass(frozen=True)
class Points:
    """A curve as estimated, which can leave [0, 1]."""

    fpr: Floats = field(repr=False)
    tpr: Floats = field(repr=False)
    auc: float


@dataclass(frozen=True)
class Curve:
    """One time-dependent ROC curve, from (0, 0) to (1, 1). High risk is ``score > cutoff``.

    `fpr`, `tpr` and `auc` are clipped to [0, 1]; `raw` has them as estimated.
    """

    cutoffs: Floats = field(repr=False)
    fpr: Floats = field(repr=False)
    tpr: Floats = field(repr=False)
    auc: float
    raw: Points


@dataclass(frozen=True)
class Resampling:
    """The options of a bootstrap."""

    n_resamples: int
    seed: int
    n_jobs: int | None = field(compare=False)


@dataclass(frozen=True, eq=False)
class ScoreROC:
    """Arrays have one value for each estimable horizon."""

    estimator: Estimator
    estimable: EstimableHorizons
    ranking: Ranking
    raw_auc: Floats
    overshoot: Floats
    kept: CurveWeights | None
    _resampled: dict[Resampling, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, estimator: Estimator, estimable: EstimableHorizons, score: Floats) -> "ScoreROC":
        """Estimate every horizon, for scores in the rows' own order."""
        ranking = Ranking.of(score.take(estimable.follow_up.rows)[None])
        values, parts, kept = (
            np.empty((2, len(estimable.asked))),
            estimable.parts(CURVE_VALUES),
            None,
        )
        for places, follow_up in parts:
            *values[:, places], kept = estimator.summary(follow_up, ranking)
            kept = kept if len(parts) == 1 else None
        return cls(estimator, estimable, ranking, values[0], values[1], kept)

    @property
    def auc(self) -> Floats:
        """The areas, clipped to [0, 1]."""
        return self.raw_auc.clip(0, 1)

    @property
    def is_constant(self) -> bool:
        """Whether everyone has the same score."""
        return bool(self.ranking.ends.shape[1] == 2)

    def slot(self, asked: int) -> int | None:
        """Return where the nth horizon asked is among the estimable ones, if it is."""
        slot = self.estimable.asked.index(asked) if asked in self.estimable.asked else None
        return None if slot is None or np.isnan(self.raw_auc[slot]) else slot

    def masses(self, slot: int) -> CurveWeights:
        """Return the weights of cases and controls above each cutoff, at one horizon."""
        if self.kept is not None:
            return self.kept[slot]
        follow_up = self.estimable.follow_up.at(slice(slot, slot + 1))
        return self.estimator.curves(follow_up, self.ranking)[0, 0]

    def curve(self, slot: int) -> Curve:
        """Return the curve of one horizon."""
        masses = self.masses(slot)
        raw = Points(masses.fpr, masses.tpr, float(self.raw_auc[slot]))
        return Curve(
            self.ranking.cutoffs, raw.fpr.clip(0, 1), raw.tpr.clip(0, 1), float(self.auc[slot]), raw
        )

    def cutoff_number(self, cutoff: float) -> int:
        """Return the point of the curve at which those above any given cutoff are positive."""
        return int(np.count_nonzero(self.ranking.cutoffs[:-1] > cutoff))

    def auc_error(self, resampling: Resampling) -> Influence | Resamples:
        """Describe the sampling error of each AUC."""
        follow_up = self.estimable.follow_up
        if has_influence(self.estimator):
            return Influence(self.auc, auc_terms(self.estimator, follow_up, self.ranking))
        if resampling not in self._resampled:
            statistic = partial(self.estimator.auc, follow_up, self.ranking)
            self._resampled[resampling] = self._bootstrap(statistic, follow_up, resampling)
        return Resamples(self.auc, self._resampled[resampling])

    def rate_error(
        self, point: int, rates: Floats, resampling: Resampling
    ) -> Influence | Resamples:
        """Describe the sampling error of the (horizons, 4) `rates` at a point, flattened."""
        follow_up = self.estimable.follow_up
        if has_influence(self.estimator):
            terms = rate_terms(self.estimator, follow_up, self.ranking, point)
            return Influence(rates.ravel(), terms)
        statistic = partial(_resampled_rates, self.estimator, follow_up, self.ranking, point)
        return Resamples(rates.ravel(), self._bootstrap(statistic, follow_up, resampling))

    def curve_error(self, slot: int, resampling: Resampling) -> Resamples:
        """Describe the sampling error of one curve's height at each point of the grid."""
        follow_up, curve = self.estimable.follow_up.at(slice(slot, slot + 1)), self.curve(slot)
        statistic = partial(_resampled_heights, self.estimator, follow_up, self.ranking)
        return Resamples(
            on_grid(curve.fpr, curve.tpr), self._bootstrap(statistic, follow_up, resampling)
        )

    @staticmethod
    def _bootstrap(statistic: Statistic, follow_up: FollowUp, how: Resampling) -> Floats:
        values = bootstrap(statistic, follow_up, how.n_resamples, how.seed, how.n_jobs)
        return values.reshape(how.n_resamples, -1).T.clip(0, 1)


def rates_at(masses: CurveWeights, point: int) -> Floats:
    """Return the `RATES` at one point of some curves, clipped, along a new last axis."""
    rates = masses[..., [point, -1]].rates()
    return np.stack([rates[name][..., 0] for name in RATES], axis=-1).clip(0, 1)


def _resampled_rates(
    estimator: Estimator, follow_up: FollowUp, ranking: Ranking, point: int, counts: Ints
) -> Floats:
    return rates_at(estimator.curves(follow_up, ranking, counts), point)


def _resampled_heights(
    estimator: Estimator, follow_up: FollowUp, ranking: Ranking, counts: Ints
) -> Floats:
    curves = estimator.curves(follow_up, ranking, counts)[:, 0]
    return np.array([[on_grid(*curve)] for curve in zip(curves.fpr, curves.tpr, strict=True)])
