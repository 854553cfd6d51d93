"""The lasso path of a Cox model, with the penalty chosen by cross-validation.

The objective is glmnet's: -log partial likelihood / n + penalty * sum(|coefficient|), with each
marker standardised. The whole cohort and every fold go down the path side by side.
"""

from collections.abc import Iterator

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.lasso_solver import LassoSolver
from survroc.estimators.cox.likelihood import RiskSets, standardise
from survroc.estimators.cox.penalised import FoldModels, PenaltyPath, penalty_factors

_PENALTIES = 100
_PATIENCE = 10  # penalties to try after the deviance has risen clearly above its minimum
_SETTLED = 1e-4  # the path ends when no standardised coefficient moves by more
_NEARLY_SETTLED = 2e-3  # the same, once the deviance has been rising for `_PATIENCE` penalties
_BISECTIONS = 20
_PROHIBITIVE = 1e6  # a penalty that no marker can pay


def lasso_path(
    time: Floats,
    is_event: Bools,
    x: Floats,
    fold: Ints | None,
    n_free: int = 0,
    *,
    last: float | None = None,
    most: int | None = None,
) -> PenaltyPath:
    """Fit (terms, n) values of subjects in time order, each held out in one `fold`.

    The first `n_free` terms have no penalty. The path goes down to the penalty `last`, if that is
    given, and ends before the model would hold more than `most` of the other terms. It also ends
    where a fit does not converge, so it can be empty.
    """
    models = FoldModels(time, is_event, fold)
    x, scale = standardise(x, models.everyone.included)
    factors = penalty_factors(len(x), n_free)
    unit_cost = _unit_cost(models, x) * factors

    solver = LassoSolver(models.sets, x)
    solver.minimise(_PROHIBITIVE * unit_cost)
    largest = np.abs(solver.gradient[0, n_free:]).max() / (len(time) * factors[-1])
    penalties = _penalties(largest, len(time) < len(x), last)

    reached, coefficients, deviances, errors = [], [], [], []
    earlier = solver.beta
    for penalty in _descend(solver, penalties, unit_cost, n_free, most):
        deviance, se = models.deviance(solver.predictor, solver.likelihood.log)
        if fold is not None and not np.isfinite(deviance):
            break
        reached.append(penalty)
        coefficients.append(solver.beta[0] / scale)
        deviances.append(deviance)
        errors.append(se)
        if fold is not None and _is_finished(
            deviances, errors, np.abs(solver.beta - earlier).max()
        ):
            break
        earlier = solver.beta
    return PenaltyPath(*map(np.array, (reached, coefficients, deviances, errors)))


def free_coefficients(time: Floats, is_event: Bools, x: Floats) -> Floats:
    """Return the top of the path: the fit of the (terms, n) values that have no penalty.

    Unlike a Cox model's own estimate, it exists where a term separates the events, as a rare
    level may in a fold. That coefficient is then merely large, and the score still ranks.
    """
    sets = RiskSets.of(time, is_event)
    x, scale = standardise(x, sets.included)
    solver = LassoSolver(sets, x)
    if not solver.minimise(np.zeros((1, len(x)))):
        raise ValueError("The model of the `unpenalized` covariates alone does not converge.")
    return solver.beta[0] / scale


def _descend(
    solver: LassoSolver, penalties: Floats, unit_cost: Floats, n_free: int, most: int | None
) -> Iterator[float]:
    """Bring the solver to each penalty in turn, while it converges and holds few enough markers."""

    def size() -> int:
        return int(np.count_nonzero(solver.beta[0, n_free:]))

    above, size_above = penalties[0], 0
    for penalty in penalties:
        if not solver.minimise(penalty * unit_cost):
            return
        if most is not None and size() > most:
            break
        above, size_above = penalty, size()
        yield penalty
    else:
        return
    if size_above == most:
        return
    # Several markers entered at once and passed the limit: look for it between the two penalties.
    below = penalty
    for _ in range(_BISECTIONS):
        middle = np.sqrt(above * below)
        if not solver.minimise(middle * unit_cost):
            return
        if size() == most:
            yield middle
            return
        above, below = (above, middle) if size() > most else (middle, below)


def _is_finished(deviances: list[float], errors: list[float], change: float) -> bool:
    """Whether smaller penalties have nothing to offer, after the coefficients' latest change."""
    if change < _SETTLED and len(deviances) > 1:
        return True
    best = deviances.index(min(deviances))
    if len(deviances) - best <= _PATIENCE:
        return False
    latest = deviances[-_PATIENCE:]
    is_clearly_worse = min(latest) > deviances[best] + errors[best]
    is_rising = latest == sorted(latest)
    return is_clearly_worse or (is_rising and change < _NEARLY_SETTLED)


def _unit_cost(models: FoldModels, x: Floats) -> Floats:
    """Return what a coefficient of 1 costs each model, at a penalty of 1."""
    included, sizes = models.sets.included, models.sizes
    variance = included @ (x**2).T / sizes - (included @ x.T / sizes) ** 2
    # Each model penalises a marker by its own subjects' standard deviation.
    return sizes * np.sqrt(np.maximum(variance, 1e-12))


def _penalties(largest: float, is_wide: bool, last: float | None) -> Floats:
    """Return glmnet's penalties, from the one at which the first marker enters."""
    penalties = largest * np.geomspace(1, 1e-2 if is_wide else 1e-4, _PENALTIES)
    if last is None:
        return penalties
    return np.append(penalties[penalties > last], last)
