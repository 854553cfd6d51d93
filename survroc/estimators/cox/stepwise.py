"""Stepwise selection of a Cox model by Akaike's information criterion."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from survroc.arrays import Bools, Floats
from survroc.estimators.cox.likelihood import RiskSets
from survroc.estimators.cox.newton import fit_batch

_BATCH = 2_000_000  # covariate values fitted at once
_ROUNDING = 1e-7  # a smaller fall in the AIC is none


class _Candidate(NamedTuple):
    aic: float
    is_kept: Bools  # for each term
    coefficients: Floats  # for each term, 0 if it is left out


def stepwise_aic(sets: RiskSets, x: Floats, beta: Floats, n_free: int = 0) -> Bools:
    """From the fit of all (terms, n) values, drop or restore one term while the AIC falls.

    Return whether each is kept. The first `n_free` always are.
    """
    current = _best(sets, x, np.ones((1, len(x)), dtype=bool), beta)
    while True:
        candidates = [
            _best(sets, x, models, current.coefficients)
            for models in _neighbours(current.is_kept, n_free, x.shape[1])
        ]
        best = min(candidates, key=lambda candidate: candidate.aic)
        if not best.aic < current.aic - _ROUNDING:
            return current.is_kept
        current = best


def _neighbours(is_kept: Bools, n_free: int, n: int) -> Iterator[Bools]:
    """Yield the models that differ in one term, as masks, in batches of models of one size."""
    neighbours = (is_kept ^ np.eye(len(is_kept), dtype=bool))[n_free:]
    drops_one = is_kept[n_free:]
    for models in (neighbours[drops_one], neighbours[~drops_one]):
        if len(models):
            n_batches = 1 + int(models.sum()) * n // _BATCH
            yield from np.array_split(models, min(len(models), n_batches))


def _best(sets: RiskSets, x: Floats, models: Bools, start: Floats) -> _Candidate:
    """Fit models of one size, and return that of the lowest AIC."""
    size = int(models[0].sum())
    terms = np.nonzero(models)[1].reshape(len(models), size)
    fits = fit_batch(sets, x[terms], start[terms])
    best = fits.log_likelihood.argmax()
    coefficients = np.zeros(len(x))
    if fits.converged[best]:
        coefficients[terms[best]] = fits.coefficients[best]
    return _Candidate(2 * (size - fits.log_likelihood[best]), models[best], coefficients)
