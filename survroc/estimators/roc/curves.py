"""Weighted ROC curves: what every estimator returns, and the area under them."""

from dataclasses import dataclass
from types import EllipsisType
from typing import Self, TypeAlias, cast

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.ranking import Ranking, running_total

# Weights stay whole numbers where they can: their running totals are exact, and much faster.
Numbers: TypeAlias = Floats | Ints | Bools
_Index: TypeAlias = int | slice | list[int] | Ints | EllipsisType


def ratio(part: Numbers | float, whole: Numbers | float) -> Floats:
    """Return ``part / whole``, where 0/0 is NaN: a rate of nobody is not estimable."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient: Floats = np.divide(part, whole)
    return quotient


def trapezoid(x: Floats | Ints, y: Floats | Ints) -> Floats:
    """Return the signed trapezoid sum along the last axis, in the order given."""
    # As `np.trapezoid(y, x)`, which takes up to three times as long on a large curve.
    widths, heights = x[..., 1:] - x[..., :-1], y[..., 1:] + y[..., :-1]
    return _sum_of_products(widths, heights) / 2


@dataclass(frozen=True)
class CurveWeights:
    """How much case and control weight is positive at each cutoff (the last axis).

    At the last cutoff everyone is positive. Survival estimators fill (batch, horizons, cutoffs).
    `others` is the weight that is neither case nor control, which predictive values need.
    """

    cases: Floats | Ints
    controls: Floats | Ints
    others: Floats | Ints | None = None

    def __getitem__(self, index: _Index | tuple[_Index, ...]) -> Self:
        others = None if self.others is None else self.others[index]
        return type(self)(self.cases[index], self.controls[index], others)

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
        highest_tpr = ratio(self.cases.max(axis=-1), self.cases[..., -1])
        highest_fpr = ratio(self.controls.max(axis=-1), self.controls[..., -1])
        return np.maximum(highest_tpr, highest_fpr) - 1

    def rates(self) -> dict[str, Floats]:
        """Return sensitivity, specificity and the predictive values at each cutoff, unclipped."""
        positives = self.cases + self.controls
        if self.others is not None:
            positives = positives + self.others
        negatives = positives[..., -1:] - positives
        all_controls = self.controls[..., -1:]
        true_negatives = all_controls - self.controls
        return {
            "sensitivity": self.tpr,
            "specificity": ratio(true_negatives, all_controls),
            "ppv": ratio(self.cases, positives),
            "npv": ratio(true_negatives, negatives),
        }


def weighted_curves(ranking: Ranking, *weights: Numbers) -> CurveWeights:
    """Accumulate case and control (and other) weights, each (batch, ..., n) in ranked order."""
    return CurveWeights(*(_above_cutoffs(ranking, weight) for weight in weights))


def doubled_ranks(ranking: Ranking, weights: Numbers) -> Floats | Ints:
    """For each subject in ranked order, twice the weight above its score plus the weight on it.

    This is a weighted mid-rank, doubled so that whole numbers stay whole.
    """
    above = _above_cutoffs(ranking, weights)
    of_each_score = above[..., :-1] + above[..., 1:]
    if not ranking.tied:
        return of_each_score
    # Hand each distinct score's value to all the subjects who have that score.
    middle_axes = tuple(range(1, weights.ndim - 1))
    n_subjects = np.expand_dims(np.diff(ranking.ends), middle_axes)
    repeats = np.broadcast_to(n_subjects, of_each_score.shape).ravel()
    return of_each_score.repeat(repeats).reshape(weights.shape)


def weighted_auc(ranking: Ranking, cases: Numbers, controls: Numbers) -> Floats:
    """Return the area under `weighted_curves`: the share of pairs in order, with ties as half."""
    pairs = cases.sum(axis=-1) * controls.sum(axis=-1)
    twice_out_of_order = _sum_of_products(cases, doubled_ranks(ranking, controls))
    return 1 - ratio(twice_out_of_order, 2 * pairs)


def placements(ranking: Ranking, cases: Numbers, controls: Numbers) -> list[Floats]:
    """For each subject in ranked order, the share of controls below it and of cases above it."""

    def share_above(weights: Numbers) -> Floats:
        total: Floats = weights.sum(axis=-1, keepdims=True)
        return doubled_ranks(ranking, weights) / (2 * total)

    return [1 - share_above(controls), share_above(cases)]


def _above_cutoffs(ranking: Ranking, weights: Numbers) -> Floats | Ints:
    return cast("Floats | Ints", ranking.at_cutoffs(running_total(weights)))


def _sum_of_products(first: Numbers, second: Numbers) -> Floats:
    total: Floats = np.einsum("...k,...k->...", first, second)
    return total
