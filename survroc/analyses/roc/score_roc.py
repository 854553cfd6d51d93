"""One score in one cohort: its curves, and what is known of their error."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from survroc.analyses.common.estimable import EstimableHorizons
from survroc.analyses.common.public import Sealed
from survroc.arrays import CENSORED, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import Estimator
from survroc.estimators.roc.curves import CurveWeights
from survroc.inference.bootstrap import Resampling
from survroc.inference.grid import on_grid
from survroc.inference.uncertainty import Influence, Resamples, SamplingError

CURVE_VALUES = 10_000_000  # more than this are computed in parts, and again when asked for
_RESAMPLED_HORIZONS = 32  # at a time: each has a curve for every resample of a batch
RATES = ("sensitivity", "specificity", "ppv", "npv")


@dataclass(frozen=True)
class Points(Sealed):
    """A curve as estimated, which can leave [0, 1]."""

    fpr: Floats = field(repr=False)
    tpr: Floats = field(repr=False)
    auc: float


@dataclass(frozen=True)
class Curve(Sealed):
    """One time-dependent ROC curve, from (0, 0) to (1, 1). High risk is ``score > cutoff``.

    Attributes
    ----------
    cutoffs : numpy.ndarray
        Each distinct score, falling, and then minus infinity.
    fpr, tpr : numpy.ndarray
        The false and the true positive rate at each cutoff, clipped to [0, 1].
    auc : float
        The area under the curve as estimated, clipped to [0, 1].
    raw : Points
        `fpr`, `tpr` and `auc` as estimated, before any clipping.
    """

    cutoffs: Floats = field(repr=False)
    fpr: Floats = field(repr=False)
    tpr: Floats = field(repr=False)
    auc: float
    raw: Points


class Part(NamedTuple):
    """Neighbouring horizons that an estimator is given in one call."""

    slots: Ints
    follow_up: FollowUp
    ranking: Ranking


@dataclass(frozen=True, eq=False)
class ScoreROC:
    """Arrays and lists have one value for each slot: each estimable horizon, rising."""

    estimator: Estimator
    estimable: EstimableHorizons
    rankings: list[Ranking]  # all the same one, unless the score differs by horizon
    raw_auc: Floats
    overshoot: Floats
    kept: CurveWeights | None  # the curves, if they came with the areas and are not too large
    _resampled: dict[Resampling, Resamples] = field(default_factory=dict)

    @classmethod
    def of(cls, estimator: Estimator, estimable: EstimableHorizons, score: Floats) -> Self:
        """Estimate every horizon of a score in the rows' own order: (n,) or (horizons asked, n)."""
        in_time_order = score.take(estimable.follow_up.rows, axis=-1)
        if score.ndim == 1:
            rankings = [Ranking.of(in_time_order[None])] * len(estimable.asked)
        else:
            rankings = [Ranking.of(in_time_order[[place]]) for place in estimable.asked]

        raw_auc, overshoot = np.empty((2, len(rankings)))
        parts, kept = _parts(estimable, rankings, CURVE_VALUES), None
        for part in parts:
            summary = estimator.summary(part.follow_up, part.ranking)
            raw_auc[part.slots], overshoot[part.slots] = summary.auc, summary.overshoot
            if len(parts) == 1:
                kept = summary.curves

        if (lost := np.isnan(raw_auc)).any():
            remaining = estimable.without(np.flatnonzero(lost), estimable.reason_for_nan)
            return cls.of(estimator, remaining, score)
        return cls(estimator, estimable, rankings, raw_auc, overshoot, kept)

    @property
    def auc(self) -> Floats:
        """The areas, clipped to [0, 1]."""
        return self.raw_auc.clip(0, 1)

    @property
    def trials(self) -> Ints:
        """The most pairs of a case and a control that share nobody, and so are independent."""
        return self.estimable.smaller_class

    @property
    def has_influence(self) -> bool:
        """Whether the errors are known without a bootstrap."""
        return self.estimator.has_influence(self.estimable.follow_up)

    def is_constant(self, slot: int) -> bool:
        """Whether everyone has the same score."""
        return bool(self.rankings[slot].ends.shape[1] == 2)

    def slot(self, place: int) -> int | None:
        """Return the slot of the nth horizon asked, if it is estimable."""
        return self.estimable.slot(place)

    def masses(self, slot: int) -> CurveWeights:
        """Return the weights of cases and controls above each cutoff, at one horizon."""
        if self.kept is not None:
            return self.kept[slot]
        return self.estimator.curves(self._at(slot), self.rankings[slot])[0, 0]

    def curve(self, slot: int) -> Curve:
        """Return the curve of one horizon."""
        masses = self.masses(slot)
        fpr, tpr = masses.fpr, masses.tpr
        return Curve(
            cutoffs=self.rankings[slot].cutoffs,
            fpr=fpr.clip(0, 1),
            tpr=tpr.clip(0, 1),
            auc=float(self.auc[slot]),
            raw=Points(fpr, tpr, float(self.raw_auc[slot])),
        )

    def point_of(self, slot: int, cutoff: float) -> int:
        """Return the point of a curve at which those above any given cutoff are positive."""
        return int(np.count_nonzero(self.rankings[slot].cutoffs[:-1] > cutoff))

    def error(self, resampling: Resampling | None) -> SamplingError:
        """Describe the sampling error of each AUC: by its influence function, if given None."""
        if resampling is None:
            influence = [
                self.estimator.auc_influence(part.follow_up, part.ranking, self.kept)
                for part in _parts(self.estimable, self.rankings, CURVE_VALUES)
            ]
            return Influence.of(self.auc, np.concatenate(influence))
        if resampling not in self._resampled:  # a table and its figure share one bootstrap
            statistic = partial(_resampled_aucs, self.estimator, self._parts_of_a_batch())
            errors = resampling.errors(self.auc, statistic, self.estimable.follow_up)
            self._resampled[resampling] = errors
        return self._resampled[resampling]

    def rate_error(
        self, points: list[int], rates: Floats, resampling: Resampling | None
    ) -> SamplingError:
        """Describe the error of the (slots, 4) `rates` at one point of each curve, flattened."""
        if resampling is None:
            influence = [
                self.estimator.rate_influence(self._at(slot), self.rankings[slot], point)[0]
                for slot, point in enumerate(points)
            ]
            return Influence.of(rates.ravel(), np.concatenate(influence))
        statistic = partial(_resampled_rates, self.estimator, self._parts_of_a_batch(), points)
        return resampling.errors(rates, statistic, self.estimable.follow_up)

    def rate_trials(self, slot: int, point: int) -> list[int]:
        """Count the subjects of known outcome in the denominator of each of the `RATES`."""
        follow_up, ranking = self.estimable.follow_up, self.rankings[slot]
        is_known = follow_up.status != CENSORED
        is_known[follow_up.cuts[slot] :] = True
        n_positive = int(is_known[ranking.order[0, : ranking.ends[0, point]]].sum())
        n_negative = int(is_known.sum()) - n_positive
        place = self.estimable.asked[slot]
        n_cases, n_controls = self.estimable.n_cases[place], self.estimable.n_controls[place]
        return [n_cases, n_controls, n_positive, n_negative]

    def curve_error(self, slot: int, resampling: Resampling) -> Resamples:
        """Describe the sampling error of one curve's height at each point of the grid."""
        curve = self.curve(slot)
        statistic = partial(_resampled_heights, self.estimator, self._at(slot), self.rankings[slot])
        return resampling.errors(on_grid(curve.fpr, curve.tpr), statistic, self._at(slot))

    def _at(self, slot: int) -> FollowUp:
        return self.estimable.follow_up.at(slice(slot, slot + 1))

    def _parts_of_a_batch(self) -> list[Part]:
        """Split the horizons so that the curves of a batch of resamples fit in memory."""
        values = min(CURVE_VALUES, _RESAMPLED_HORIZONS * len(self.estimable.follow_up))
        return _parts(self.estimable, self.rankings, values)


def _parts(estimable: EstimableHorizons, rankings: list[Ranking], values: int) -> list[Part]:
    """Split the horizons into parts that share a ranking, and whose curves hold so many values."""
    if rankings and rankings[0] is not rankings[-1]:
        values = 0  # which leaves each horizon on its own
    return [Part(slots, part, rankings[slots[0]]) for slots, part in estimable.parts(values)]


def rates_at(masses: CurveWeights, point: int) -> Floats:
    """Return the `RATES` at one point of some curves, clipped, along a new last axis."""
    rates = masses[..., [point, -1]].rates()  # the last point holds the totals
    return np.stack([rates[name][..., 0] for name in RATES], axis=-1).clip(0, 1)


def _resampled_aucs(estimator: Estimator, parts: list[Part], counts: Ints) -> Floats:
    areas = [estimator.auc(part.follow_up, part.ranking, counts) for part in parts]
    return np.hstack(areas).clip(0, 1)


def _resampled_rates(
    estimator: Estimator, parts: list[Part], points: list[int], counts: Ints
) -> Floats:
    rates = []
    for part in parts:
        curves = estimator.curves(part.follow_up, part.ranking, counts)
        for within, slot in enumerate(part.slots):
            rates.append(rates_at(curves[:, within], points[slot]))
    return np.stack(rates, axis=1)


def _resampled_heights(
    estimator: Estimator, follow_up: FollowUp, ranking: Ranking, counts: Ints
) -> Floats:
    curves = estimator.curves(follow_up, ranking, counts)[:, 0]
    heights = [on_grid(fpr, tpr) for fpr, tpr in zip(curves.fpr, curves.tpr, strict=True)]
    return np.array(heights)[:, None]
