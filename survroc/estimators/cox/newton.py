"""The one Cox fitter: Newton's method for a batch of models, with convergence checked."""

from typing import NamedTuple

import numpy as np

from survroc.arrays import Bools, Floats
from survroc.estimators.cox.likelihood import Likelihood, RiskSets, standardise

_MAX_STEPS = 100  # halved steps count too; a sound model needs about five
_SETTLED = 1e-7  # Newton's method doubles the digits, so the step after this one is nothing
_FLAT = 1e7  # a larger variance than this, of a standardised coefficient, is no information
_RIDGE = 1e-12  # keeps a singular information matrix from stopping the whole batch
_ROUNDING = 1e-9  # of a log likelihood, relatively


class CoxBatch(NamedTuple):
    """Fitted models. One that has no finite, unique estimate has NaN in place of it."""

    coefficients: Floats  # (models, k)
    covariance: Floats  # (models, k, k)
    log_likelihood: Floats  # (models,): the highest reached, which exists for every model
    converged: Bools  # (models,)

    @property
    def se(self) -> Floats:
        """The coefficients' standard errors."""
        return np.sqrt(self.covariance.diagonal(axis1=1, axis2=2))


def fit_batch(sets: RiskSets, x: Floats, start: Floats | None = None, gain: float = 0) -> CoxBatch:
    """Maximise the likelihood of each model's (k, n) covariates.

    `start` holds coefficients to begin from; it can change the time taken, but not the answer.
    With `gain`, the coefficients are those of the first step that raises the log likelihood by
    less than that share, as in some R packages. Convergence is still checked to the end.
    """
    x, scale = standardise(x, sets.included[:, None] > 0)
    zeros = np.zeros(scale.shape)
    fit = _maximise(sets, x, zeros if start is None else np.nan_to_num(start) * scale, gain)
    if start is not None and not fit.converged.all():
        # A start far out, where the likelihood is flat, looks like a model without a maximum.
        failed = ~fit.converged
        again = _maximise(sets.select(failed), x[failed], zeros[failed], gain)
        for whole, part in zip(fit, again, strict=True):
            whole[failed] = part
    fit.coefficients[~fit.converged] = np.nan
    covariance = fit.covariance / (scale[:, :, None] * scale[:, None])
    return CoxBatch(fit.coefficients / scale, covariance, fit.log_likelihood, fit.converged)


def _maximise(sets: RiskSets, x: Floats, beta: Floats, gain: float) -> CoxBatch:
    """Take Newton steps from `beta`, halving those that fail, for standardised covariates."""
    models, k = beta.shape
    fit = CoxBatch(
        np.full((models, k), np.nan),
        np.full((models, k, k), np.nan),
        np.empty(models),
        np.zeros(models, dtype=bool),
    )
    stopped = np.zeros(models, dtype=bool)  # by `gain`
    ridge = _RIDGE * np.eye(k)
    # These hold only the models that are still going.
    places, step, best = np.arange(models), np.zeros((models, k)), np.full(models, -np.inf)
    for count in range(_MAX_STEPS):
        trial = beta + step
        at = Likelihood(sets, trial * x[:, 0] if k == 1 else (trial[:, None] @ x)[:, 0])
        covariance = _invert(at.information(x) + ridge)
        gradient = x @ at.residual[:, :, None]
        newton = (covariance @ gradient)[:, :, 0]
        if gain:
            early = (np.abs(at.log - best) < gain * np.abs(at.log)) & ~stopped[places]
            fit.coefficients[places[early]], stopped[places[early]] = trial[early], True
        flat = np.maximum.reduce(np.abs(covariance), axis=(1, 2), initial=0) > _FLAT
        small = np.maximum.reduce(np.abs(newton), axis=1, initial=0) < _SETTLED
        accepted = at.log >= best * (1 + _ROUNDING)  # a log likelihood is negative
        if not np.count_nonzero(flat | small | ~accepted):  # the usual step
            beta, best, step = trial, at.log, newton
            continue

        if count and flat.any():
            # Level and flat, the likelihood has no maximum. Steep and flat, the step overshot it.
            promised = np.vecdot(newton, gradient[:, :, 0])
            accepted &= ~flat | (np.abs(promised) < 1)
        beta = np.where(accepted[:, None], trial, beta)
        best = np.where(accepted, at.log, best)
        step = np.where(accepted[:, None], newton, step / 2)
        fit.log_likelihood[places] = best

        settled = accepted & small & ~flat
        found = places[settled]
        fit.converged[found] = True
        final = settled & ~stopped[places]
        fit.coefficients[places[final]] = (beta + step)[final]
        fit.covariance[found] = covariance[settled]
        going = ~(accepted & (small | flat)) & np.isfinite(best)
        if not going.any():
            return fit
        if not going.all():
            places, beta, step, best = places[going], beta[going], step[going], best[going]
            x, sets = x[going], sets.select(going)
    fit.log_likelihood[places] = best
    return fit


def _invert(matrices: Floats) -> Floats:
    """Invert (models, k, k) matrices; a singular one gives a variance that counts as flat."""
    if matrices.shape[-1] == 1:
        return 1 / np.maximum(matrices, _RIDGE)
    try:
        return np.linalg.inv(matrices)
    except np.linalg.LinAlgError:  # in a large cohort the ridge is lost to rounding
        eigenvalues, vectors = np.linalg.eigh(np.nan_to_num(matrices))
        return (vectors / np.maximum(eigenvalues, _RIDGE)[:, None]) @ vectors.swapaxes(1, 2)
