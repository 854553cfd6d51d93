"""How much better a Cox model looks on the patients it was fitted to (Harrell et al. 1996).

The model is fitted again to a resample. Its optimism is a measure on that resample, minus the
same measure on the original patients, who stand in for new ones. Each function takes the
(resamples, n) counts of a bootstrap, and gives NaN for a resample whose model has no estimate.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.calibration import Spline, calibration_curve
from survroc.estimators.concordance import c_index_batch
from survroc.estimators.cox.likelihood import Likelihood, RiskSets
from survroc.estimators.cox.model import weighted_sum
from survroc.estimators.cox.newton import fit_batch
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import Estimator

C_INDEX, SLOPE, FIRST_AUC = 0, 1, 2  # places among the measures; an AUC follows for each horizon


@dataclass(frozen=True)
class Optimism:
    """A fitted model, with its subjects in the order of `follow_up`."""

    follow_up: FollowUp  # it may have no horizons
    x: Floats  # (k, n)
    coefficients: Floats
    estimator: Estimator  # of the AUC

    def apparent(self) -> Floats:
        """Return the model's measures on its own subjects, where the slope is 1 by construction."""
        predictor = weighted_sum(self.coefficients[None], self.x)
        return np.concatenate(
            [c_index_batch(self._unlimited, predictor), [1], self._auc(predictor)[0]]
        )

    def of_measures(self, counts: Ints) -> Floats:
        """Return the optimism of each measure, as (resamples, measures)."""
        optimism = np.full((len(counts), FIRST_AUC + len(self.follow_up.horizons)), np.nan)
        fitted, _, predictors = self._refit(counts)
        if not len(fitted):
            return optimism
        everyone = RiskSets.of(self.follow_up.time, self.follow_up.is_event)
        slopes = fit_batch(everyone, predictors[:, None], np.ones((len(fitted), 1)))
        optimism[fitted, SLOPE] = 1 - slopes.coefficients[:, 0]
        counts, unlimited = counts[fitted], self._unlimited
        c_on_resample = c_index_batch(unlimited, predictors, counts)
        optimism[fitted, C_INDEX] = c_on_resample - c_index_batch(unlimited, predictors)
        optimism[fitted, FIRST_AUC:] = self._auc(predictors, counts) - self._auc(predictors)
        return optimism

    def apparent_calibration(self, risks: Floats, grid: Floats) -> Floats:
        """Return the observed risk at (horizons, points) values of (horizons, n) predictions."""
        observed = np.full(grid.shape, np.nan)
        for slot, risk in enumerate(risks):
            curve = calibration_curve(self.follow_up.at(slice(slot, slot + 1)), risk)
            if curve is not None:
                observed[slot] = curve.at(grid[slot])
        return observed

    def of_calibration(self, grid: Floats, counts: Ints) -> Floats:
        """Return the optimism of the observed risks, as (resamples, horizons, points)."""
        optimism = np.full((len(counts), *grid.shape), np.nan)
        fitted, sets, predictors = self._refit(counts)
        follow_up, counts = self.follow_up, counts[fitted]
        if not len(fitted):
            return optimism
        events = sets.events.searchsorted(follow_up.cuts)
        risks = Likelihood(sets, predictors).risk_after(events, predictors)
        for slot, estimable in enumerate(follow_up.estimable(counts).T):
            if estimable.any():
                outcome = (follow_up.time, follow_up.is_case[slot])
                risk = risks[estimable, slot]
                on_resample = _curves(*outcome, risk, counts[estimable], grid[slot])
                on_original = _curves(*outcome, risk, None, grid[slot])
                optimism[fitted[estimable], slot] = on_resample - on_original
        return optimism

    def _refit(self, counts: Ints) -> tuple[Ints, RiskSets, Floats]:
        """Return the resamples that can be fitted, their risk sets, and their predictors."""
        sets = RiskSets.of(self.follow_up.time, self.follow_up.is_event, counts)
        x = np.broadcast_to(self.x, (len(counts), *self.x.shape))
        fit = fit_batch(sets, x, np.tile(self.coefficients, (len(counts), 1)))
        fitted = np.flatnonzero(fit.converged)
        return fitted, sets.select(fitted), weighted_sum(fit.coefficients[fitted], self.x)

    @cached_property
    def _unlimited(self) -> FollowUp:
        return replace(self.follow_up, horizons=np.array([np.inf]))

    def _auc(self, predictors: Floats, counts: Ints | None = None) -> Floats:
        if not len(self.follow_up.horizons):
            return np.empty((len(predictors), 0))
        auc = self.estimator.auc(self.follow_up, Ranking.of(predictors), counts)
        return np.where(self.follow_up.estimable(counts), auc.clip(0, 1), np.nan)


def _curves(
    time: Floats, is_case: Bools, risks: Floats, counts: Ints | None, grid: Floats
) -> Floats:
    """Return `calibration_curve` at the grid for each row of risks, with all fitted at once."""
    n = len(time)
    sets = RiskSets.of(time, is_case, counts)
    bases = np.zeros((len(risks), 2, n + len(grid)))  # of the subjects, then of the grid
    for row, risk in enumerate(risks):
        spline = Spline.of(risk if counts is None else risk.repeat(counts[row]))
        basis = spline.basis(np.concatenate([risk, grid]))
        bases[row, : len(basis)] = basis

    calibrated = np.tile([1.0, 0.0], (len(risks), 1))
    coefficients = fit_batch(sets, bases[:, :, :n], calibrated).coefficients
    unfitted = np.isnan(coefficients[:, 0])
    if unfitted.any():  # then the curve is a straight line
        line = fit_batch(sets.select(unfitted), bases[unfitted, :1, :n])
        coefficients[unfitted] = np.pad(line.coefficients, [(0, 0), (0, 1)])
    predictors = (coefficients[:, None] @ bases)[:, 0]
    every_case = np.array([len(sets.events)])
    return Likelihood(sets, predictors[:, :n]).risk_after(every_case, predictors[:, n:])[:, 0]
