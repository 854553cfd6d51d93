"""Stepwise selection of a Cox model by Akaike's information criterion."""

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.likelihood import RiskSets, fit_cox

_BATCH = 2_000_000  # covariate values fitted at once


def stepwise_aic(sets: RiskSets, x: Floats, beta: Floats) -> Ints:
    """From the fit of all (markers, n) covariates, drop or restore one while the AIC falls."""
    aic, beta, kept = _best(sets, x, np.ones((1, len(x)), dtype=bool), beta)
    while True:
        neighbours = kept ^ np.eye(len(x), dtype=bool)
        trials = [
            _best(sets, x, models, beta)
            for same_size in (neighbours[kept], neighbours[~kept])
            if len(same_size)
            for models in np.array_split(same_size, min(len(same_size), _parts(same_size, x)))
        ]
        best = min(trials, key=lambda trial: trial[0])
        if not best[0] < aic - 1e-7:
            return np.flatnonzero(kept)
        aic, beta, kept = best


def _parts(models: Bools, x: Floats) -> int:
    return 1 + int(models.sum()) * x.shape[1] // _BATCH


def _best(sets: RiskSets, x: Floats, models: Bools, start: Floats) -> tuple[float, Floats, Bools]:
    """Fit models of one size, each a mask of markers; return the best's AIC, estimates and mask."""
    markers = np.nonzero(models)[1].reshape(len(models), int(models[0].sum()))
    fit = fit_cox(sets, x[markers], start[markers])
    best = fit.log_likelihood.argmax()
    beta = np.zeros(len(x))
    beta[markers[best]] = fit.coefficients[best] if fit.converged[best] else 0
    return 2 * (markers.shape[1] - fit.log_likelihood[best]), beta, models[best]
