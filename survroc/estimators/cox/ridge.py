"""The ridge path of a Cox model, with the penalty chosen by cross-validation.

The objective is -log partial likelihood / n + penalty * sum(coefficient ** 2) / 2, with each marker
standardised. The solution lies in the span of the subjects, so the model is fitted to the markers'
principal components, of which there are at most n however many markers there are (Hastie and
Tibshirani 2004).
"""

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.likelihood import Likelihood, RiskSets, standardise
from survroc.estimators.cox.penalised import FoldModels, PenaltyPath, penalty_factors

_PENALTIES = np.logspace(1, -8, 55)  # six to a decade, in units of the markers' total information
_PATIENCE = 4  # penalties to try after the one of least deviance
_TOLERANCE = 1e-10  # on the log likelihood that one more Newton step would gain, for each event
_MAX_STEPS = 50
_NO_VARIANCE = 1e-10  # a component this much smaller than the first is rounding error


def ridge_path(
    time: Floats, is_event: Bools, x: Floats, fold: Ints, n_free: int = 0
) -> PenaltyPath:
    """Fit (terms, n) values of subjects in time order; the first `n_free` have no penalty."""
    models = FoldModels(time, is_event, fold)
    x, scale = standardise(x, models.everyone.included)
    free, markers = x[:n_free], x[n_free:]
    # What the free terms explain of a marker can move into their own coefficients at no cost.
    # Taking it out leaves features that are uncorrelated, which is what makes the solver quick.
    overlap = markers @ np.linalg.pinv(free)
    if n_free:
        markers = markers - overlap @ free
    components = _principal_components(markers)
    features = np.vstack([free, components])
    unit_cost = models.sizes * penalty_factors(len(x), n_free)[: len(features)]

    penalties = _PENALTIES * is_event.mean() * len(markers)
    weights: Floats = np.zeros((len(models.sizes), len(features)))
    fitted, deviances = [], []
    for penalty in penalties:
        weights, likelihood = _minimise(models.sets, features, weights, penalty * unit_cost)
        if likelihood is None:
            break
        deviance, se = models.deviance(weights @ features, likelihood.log)
        if not np.isfinite(deviance):
            break
        fitted.append(weights[0])
        deviances.append((deviance, se))
        if len(deviances) - 1 - np.argmin(deviances, axis=0)[0] == _PATIENCE:
            break
    if not fitted:
        raise ValueError("The ridge model does not converge on so few events.")

    of_free, of_components = np.split(np.array(fitted), [n_free], axis=1)
    squares = np.einsum("kn,kn->k", components, components)
    of_markers = (of_components / squares) @ components @ markers.T
    coefficients = np.hstack([of_free - of_markers @ overlap, of_markers]) / scale
    return PenaltyPath(penalties[: len(fitted)], coefficients, *np.transpose(deviances))


def _principal_components(x: Floats) -> Floats:
    """Return the (components, n) scores of centred (markers, n) values, by the smaller product."""
    is_wide = len(x) > x.shape[1]
    squares, vectors = np.linalg.eigh(x.T @ x if is_wide else x @ x.T)
    real = squares > _NO_VARIANCE * max(squares[-1], 1)
    squares, vectors = squares[real], vectors[:, real]
    return (vectors * np.sqrt(squares)).T if is_wide else vectors.T @ x


def _minimise(
    sets: RiskSets, x: Floats, beta: Floats, cost: Floats
) -> tuple[Floats, Likelihood | None]:
    """Take Newton steps from each model's `beta`; the likelihood is None if they do not settle."""

    def evaluate(beta: Floats) -> tuple[Likelihood, Floats]:
        likelihood = Likelihood(sets, beta @ x)
        return likelihood, (cost * beta**2).sum(axis=1) / 2 - likelihood.log

    mean_square = np.einsum("kn,kn->k", x, x) / x.shape[1]
    n_events = len(sets.events)
    # The Hessian is about this diagonal, since the features are uncorrelated. A free term can be
    # constant, as a level that nobody in a fold has; its slope is 0, and any divisor will do.
    diagonal = n_events * mean_square + cost
    diagonal[diagonal == 0] = 1
    likelihood, objective = evaluate(beta)
    for _ in range(_MAX_STEPS):
        slope = likelihood.residual @ x.T - cost * beta
        gain = (slope**2 / diagonal).sum(axis=1).max()
        if not np.isfinite(gain):
            break
        if gain < _TOLERANCE * n_events:
            return beta, likelihood
        step = _conjugate_gradients(likelihood, x, cost, slope, diagonal)
        for _ in range(40):
            likelihood, reached = evaluate(beta + step)
            failed = ~(reached <= objective + 1e-12 * np.abs(objective))
            if not failed.any():
                break
            step[failed] /= 2
        beta, objective = beta + step, reached
    return beta, None


def _conjugate_gradients(
    likelihood: Likelihood, x: Floats, cost: Floats, slope: Floats, diagonal: Floats
) -> Floats:
    """Solve roughly for each model's Newton step, without ever forming its Hessian."""
    step = np.zeros_like(slope)
    remainder, direction = slope, slope / diagonal
    size = (remainder * direction).sum(axis=1, keepdims=True)
    enough = size.max() * 1e-4
    tiny = np.finfo(float).tiny  # a model that is solved already has 0 / 0
    for _ in range(len(x)):
        curved = _curvature(likelihood, direction @ x) @ x.T + cost * direction
        length = size / np.maximum((direction * curved).sum(axis=1, keepdims=True), tiny)
        step += length * direction
        remainder = remainder - length * curved
        earlier, size = size, (remainder**2 / diagonal).sum(axis=1, keepdims=True)
        if size.max() < enough:
            break
        direction = remainder / diagonal + size / np.maximum(earlier, tiny) * direction
    return step


def _curvature(likelihood: Likelihood, change: Floats) -> Floats:
    """Return how much the residuals fall for a (models, n) change in the linear predictor."""
    sets, risk = likelihood.sets, likelihood.risk
    means = sets.totals((risk * change)[:, None])[:, 0] * likelihood.hazard
    return likelihood.expected * change - risk * sets.accumulate(means * likelihood.hazard)
