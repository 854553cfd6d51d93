"""What the lasso and ridge share: a path of penalties, and the folds that choose among them."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.likelihood import Likelihood, RiskSets

PenaltyRule: TypeAlias = Literal["min", "1se"]


class PenaltyPath(NamedTuple):
    """Coefficients and cross-validated deviance per subject, from the largest penalty down.

    The deviance is NaN where there were no folds.
    """

    penalties: Floats
    coefficients: Floats  # (penalties, terms), on the terms' own scale
    deviance: Floats
    deviance_se: Floats

    def choose(self, rule: PenaltyRule) -> int:
        """Return the index of least deviance ("min"), or the first within one SE of it ("1se")."""
        best = int(self.deviance.argmin())
        margin = self.deviance_se[best] if rule == "1se" else 0
        return int(np.argmax(self.deviance <= self.deviance[best] + margin))


class FoldModels:
    """Models that are fitted side by side: first that of everyone, then one without each fold."""

    def __init__(self, time: Floats, is_event: Bools, fold: Ints | None) -> None:
        included = np.ones((1, len(time)), dtype=bool)
        if fold is not None:
            included = np.vstack([included, fold != np.arange(fold.max() + 1)[:, None]])
        self.sets = RiskSets.of(time, is_event, included)
        self.everyone = RiskSets.of(time, is_event)
        self.sizes: Floats = included.sum(axis=1, keepdims=True).astype(float)
        self._held_out = len(time) - self.sizes[1:, 0]
        self._saturated = _saturated(self.everyone) - _saturated(self.sets)[1:]

    def deviance(self, predictor: Floats, log_likelihood: Floats) -> tuple[float, float]:
        """Return the held-out deviance per subject and its SE, from each model's own fit."""
        if not len(self._held_out):
            return np.nan, np.nan
        # A fold's deviance is what its subjects add to that of the others, as in glmnet: a fold
        # alone has risk sets too small to judge by.
        added = Likelihood(self.everyone, predictor[1:]).log - log_likelihood[1:]
        by_fold = 2 * (self._saturated - added) / self._held_out
        share = self._held_out / self._held_out.sum()
        mean = share @ by_fold
        variance = share @ (by_fold - mean) ** 2
        return float(mean), float(np.sqrt(variance / (len(by_fold) - 1)))


def penalty_factors(n_terms: int, n_free: int) -> Floats:
    """Return each term's share of the penalty: none if free, and 1 on average, as in glmnet."""
    return (np.arange(n_terms) >= n_free) * n_terms / (n_terms - n_free)


def _saturated(sets: RiskSets) -> Floats:
    """Return the highest log likelihood there can be: d tied events cost log(d!)."""
    counted = sets.included[:, sets.events]
    seen = counted.cumsum(axis=1)
    rank_among_tied = seen - (seen - counted)[:, sets.events.searchsorted(sets.start)]
    return -(np.log(np.maximum(rank_among_tied, 1)) * counted).sum(axis=1)
