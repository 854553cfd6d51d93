"""The lasso path of a Cox model, with the penalty chosen by cross-validation.

The objective is glmnet's: -log partial likelihood / n + penalty * sum(|coefficient|), with each
marker standardised. The whole cohort and every fold go down the path side by side.
"""

from typing import NamedTuple

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.likelihood import Likelihood, RiskSets, standardise

_PENALTIES = 100
_PATIENCE = 10  # penalties to try after the deviance has risen clearly above its minimum
_TOLERANCE = 1e-7  # on the gradient, for each subject and standard deviation
_MAX_STEPS = 200


class LassoPath(NamedTuple):
    """Coefficients and cross-validated deviance per subject, from the largest penalty down."""

    penalties: Floats
    coefficients: Floats  # (penalties, markers)
    deviance: Floats
    deviance_se: Floats

    def choose(self, rule: str) -> int:
        """Return the index of least deviance ("min"), or the first within one SE of it ("1se")."""
        best = int(self.deviance.argmin())
        margin = self.deviance_se[best] if rule == "1se" else 0
        return int(np.argmax(self.deviance <= self.deviance[best] + margin))


def lasso_path(time: Floats, is_event: Bools, x: Floats, fold: Ints) -> LassoPath:
    """Fit (markers, n) covariates of subjects in time order, each held out in one `fold`."""
    included = fold != np.arange(-1, fold.max() + 1)[:, None]  # model 0 holds nobody out
    sets, everyone = RiskSets.of(time, is_event, included), RiskSets.of(time, is_event)
    x, scale = standardise(x, everyone.included)
    size = sets.included.sum(axis=1, keepdims=True)
    variance = sets.included @ (x**2).T / size - (sets.included @ x.T / size) ** 2
    # Each model penalises a marker by its own subjects' standard deviation.
    cost = size * np.sqrt(np.maximum(variance, 1e-12))
    held = (~included[1:]).sum(axis=1)

    beta = earlier = np.zeros(cost.shape)
    largest = np.abs(x @ Likelihood(everyone, beta[:1] @ x).residual[0]).max() / len(time)
    penalties = largest * np.geomspace(1, 1e-4 if len(time) >= len(x) else 1e-2, _PENALTIES)
    saturated = _saturated(everyone) - _saturated(sets)[1:]
    path: list[tuple[Floats, float, float]] = []
    worse = 0
    for penalty in penalties:
        guess = beta + (beta - earlier) * penalties[1] / penalties[0]
        guess[guess * beta <= 0] = 0
        earlier, (beta, at) = beta, _minimise(sets, x, guess, penalty * cost)
        if at is None:
            break
        # A fold's deviance is what its subjects add to that of the others, as in glmnet: a fold
        # alone has risk sets too small to judge by.
        added = Likelihood(everyone, beta[1:] @ x).log - at.log[1:]
        deviances = 2 * (saturated - added) / held
        mean = np.average(deviances, weights=held)
        spread = np.average((deviances - mean) ** 2, weights=held)
        if not np.isfinite(mean):
            break
        path.append((beta[0] / scale, mean, np.sqrt(spread / (len(deviances) - 1))))
        _, least, least_se = min(path, key=lambda point: point[1])
        worse = worse + 1 if mean > least + least_se else 0
        if worse == _PATIENCE or (beta[0].any() and np.abs(beta - earlier).max() < 1e-4):
            break
    if not path:
        raise ValueError("The lasso does not converge on so few events. Skip it with `lasso=None`.")
    return LassoPath(penalties[: len(path)], *map(np.array, zip(*path, strict=True)))


def _saturated(sets: RiskSets) -> Floats:
    """Return the highest log likelihood there can be: d tied events cost log(d!)."""
    counted = sets.included[:, sets.events]
    seen = counted.cumsum(axis=1)
    rank = seen - (seen - counted)[:, sets.events.searchsorted(sets.start)]
    return -(np.log(np.maximum(rank, 1)) * counted).sum(axis=1)


def _minimise(
    sets: RiskSets, x: Floats, beta: Floats, cost: Floats
) -> tuple[Floats, Likelihood | None]:
    """Take Newton steps in which no coefficient changes sign; None if they do not settle."""

    def evaluate(beta: Floats) -> tuple[Likelihood, Floats]:
        at = Likelihood(sets, beta @ x)
        return at, (cost * np.abs(beta)).sum(axis=1) - at.log

    at, objective = evaluate(beta)
    for _ in range(_MAX_STEPS):
        gradient = at.residual @ x.T
        sign = np.sign(np.where(beta != 0, beta, gradient))
        free = (beta != 0) | (np.abs(gradient) > cost * (1 + 1e-10))
        slope = (gradient - cost * sign) * free
        if not np.isfinite(slope).all():
            break
        if np.abs(slope).max() <= _TOLERANCE * x.shape[1]:
            return beta, at
        step = _newton_step(at, x, beta, slope, sign * free)
        for _ in range(40):
            trial = beta + step
            trial[trial * sign < 0] = 0
            at, reached = evaluate(trial)
            failed = ~(reached <= objective + 1e-12 * np.abs(objective))
            if not failed.any():
                break
            step[failed] /= 2
        beta, objective = trial, reached
    return beta, None


def _newton_step(at: Likelihood, x: Floats, beta: Floats, slope: Floats, sign: Floats) -> Floats:
    """Solve for the coefficients that have a `sign`, stopping at 0 those that would cross it."""
    k = int(np.count_nonzero(sign, axis=1).max())
    chosen = np.argsort(sign == 0, axis=1, kind="stable")[:, :k]
    step = np.zeros_like(beta)
    beta, slope, sign = (np.take_along_axis(a, chosen, axis=1) for a in (beta, slope, sign))
    information = at.information(x[chosen])
    information += 1e-9 * x.shape[1] * np.eye(k)  # duplicate markers would make it singular
    free, move = sign != 0, np.zeros_like(beta)
    while True:
        system = np.where(free[:, :, None] & free[:, None], information, np.eye(k))
        pull = (slope - np.einsum("mjk,mk->mj", information, move)) * free
        target = move + np.linalg.solve(system, pull[..., None])[..., 0]
        crossing = free & ((beta + target) * sign < 0)
        if not crossing.any():
            np.put_along_axis(step, chosen, target, axis=1)
            return step
        # Go as far as the first zero, which can only lower the objective, and hold that one.
        reach = np.divide(beta + move, move - target, out=np.ones_like(move), where=crossing)
        first = reach.min(axis=1, keepdims=True)
        held = crossing & (reach <= first)
        move = np.where(held, -beta, move + first * (target - move))
        free &= ~held
