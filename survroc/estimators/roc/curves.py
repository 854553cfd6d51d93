"""Weighted ROC curves: what every estimator returns, and the area under them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import Floats
from survroc.estimators.ranking import Ranking, running_total


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """Return ``part / whole``, where 0/0 is NaN: a rate of nobody is not estimable."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(part, whole)


def trapezoid(x: NDArray[Any], y: NDArray[Any]) -> Floats:
    """Return the signed trapezoid sum along the last axis, in the order given."""
    return np.einsum("...k,...k->...", x[..., 1:] - x[..., :-1], y[..., 1:] + y[..., :-1]) / 2


@dataclass(frozen=True)
class CurveWeights:
    """How much case and control weight is positive at each cutoff (the last axis).

    Survival estimators fill (batch, horizons, cutoffs). `others` is the weight that is neither
    case nor control, which predictive values need.
    """

    cases: NDArray[Any]
    controls: NDArray[Any]
    others: NDArray[Any] | None = None

    def __getitem__(self, index: Any) -> "CurveWeights":
        others = None if self.others is None else self.others[index]
        return CurveWeights(self.cases[index], self.controls[index], others)

    @property
    def tpr(self) -> Floats:
        """True positive rate, unclipped."""
        return ratio(self.cases, self.cases[..., -1:])

    @property
    def fpr(self) -> Floats:
        """False positive rate, unclipped."""
        return ratio(self.controls, self.controls[..., -1:])

    @property
    def auc(self) -> Floats:
        """Area under each curve, unclipped."""
        pairs = self.cases[..., -1] * self.controls[..., -1]
        return np.where(pairs > 0, ratio(trapezoid(self.controls, self.cases), pairs), np.nan)

    @property
    def overshoot(self) -> Floats:
        """How far each curve rises above 1, in either rate."""
        peaks = [ratio(mass.max(axis=-1), mass[..., -1]) for mass in (self.cases, self.controls)]
        return np.maximum(peaks[0], peaks[1]) - 1

    def rates(self) -> dict[str, Floats]:
        """Return sensitivity, specificity and the predictive values at each cutoff, unclipped."""
        positive = self.cases + self.controls + (0 if self.others is None else self.others)
        true_negative = self.controls[..., -1:] - self.controls
        return {
            "sensitivity": self.tpr,
            "specificity": ratio(true_negative, self.controls[..., -1:]),
            "ppv": ratio(self.cases, positive),
            "npv": ratio(true_negative, positive[..., -1:] - positive),
        }


def weighted_curves(ranking: Ranking, *weights: NDArray[Any]) -> CurveWeights:
    """Accumulate case and control (and other) weights, each (batch, ..., n) in ranked order."""
    return CurveWeights(*(ranking.at_cutoffs(running_total(weight)) for weight in weights))


def doubled_ranks(ranking: Ranking, weights: NDArray[Any]) -> NDArray[Any]:
    """For each subject in ranked order, twice the weight above its score plus the weight on it.

    Doubled, so that counts stay integers, whose running totals are exact and much faster.
    """
    above = running_total(weights)
    if not ranking.tied:
        return above[..., :-1] + above[..., 1:]
    above = ranking.at_cutoffs(above)
    sums = above[..., :-1] + above[..., 1:]
    sizes = np.diff(ranking.ends).reshape(len(ranking.ends), *[1] * (sums.ndim - 2), -1)
    return np.repeat(sums, np.broadcast_to(sizes, sums.shape).ravel()).reshape(weights.shape)


def weighted_auc(ranking: Ranking, cases: NDArray[Any], controls: NDArray[Any]) -> Floats:
    """Return the area under `weighted_curves`: the share of pairs in order, with ties as half."""
    pairs = 2 * cases.sum(axis=-1) * controls.sum(axis=-1)
    return 1 - ratio(np.einsum("...n,...n->...", cases, doubled_ranks(ranking, controls)), pairs)


def placements(ranking: Ranking, cases: NDArray[Any], controls: NDArray[Any]) -> list[Floats]:
    """For each subject in ranked order, the share of controls below it and of cases above it."""
    controls_above, cases_above = (
        doubled_ranks(ranking, weights) / (2 * weights.sum(axis=-1, keepdims=True))
        for weights in (controls, cases)
    )
    return [1 - controls_above, cases_above]
