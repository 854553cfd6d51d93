"""The lasso at one penalty, for many Cox models at once, by an active-set Newton method.

While no coefficient changes sign the objective is smooth, so Newton's method applies. Its costly
part, the information matrix, changes little from one penalty to the next, and is kept for as long
as its steps are good. That alters the route and not the answer, which only the gradient decides.
"""

import numpy as np

from survroc.arrays import Bools, Floats
from survroc.estimators.cox.likelihood import Likelihood, RiskSets

_TOLERANCE = 1e-7  # on the gradient, for each subject and standard deviation
_MAX_STEPS = 200
_MAX_HALVINGS = 40
_GOOD_STEP = 0.05  # one that leaves more than this share of the gradient asks for new information
_SPARE = 8  # markers about to enter, for which the information is computed ahead


class LassoSolver:
    """The (models, terms) coefficients `beta`, which each call of `minimise` moves on."""

    def __init__(self, sets: RiskSets, x: Floats) -> None:
        self._sets, self._x = sets, x
        self.beta: Floats = np.zeros((len(sets.included), len(x)))
        self.likelihood = Likelihood(sets, self.beta @ x)
        self.gradient: Floats = self.likelihood.residual @ x.T
        self._is_covered: Bools = np.zeros(self.beta.shape, dtype=bool)
        self._information: Floats = np.empty((len(self.beta), 0, 0))  # of the covered terms

    def minimise(self, cost: Floats) -> bool:
        """Minimise sum(cost * |beta|) - log likelihood in each model; return whether all settle."""
        objective = (cost * np.abs(self.beta)).sum(axis=1) - self.likelihood.log
        entry_price = cost * (1 + 1e-10)
        tolerance = _TOLERANCE * self._x.shape[1]
        earlier = np.inf
        for _ in range(_MAX_STEPS):
            # A coefficient at 0 leaves it only if the gradient outweighs its cost.
            entering = np.sign(self.gradient) * (np.abs(self.gradient) > entry_price)
            sign = np.where(self.beta == 0, entering, np.sign(self.beta))
            is_active = sign != 0
            slope = (self.gradient - cost * sign) * is_active
            steepness = np.abs(slope).max(axis=1)
            steepest = steepness.max()
            if not np.isfinite(steepest):
                return False
            if steepest <= tolerance:
                return True
            # A model that has settled stays put: a nudge could let in a marker at the threshold.
            slope[steepness <= tolerance] = 0
            if steepest > _GOOD_STEP * earlier or (is_active > self._is_covered).any():
                self._update_information(is_active, cost)
            objective = self._move(self._newton_step(slope, sign), cost, objective)
            earlier = steepest
        return False

    def _update_information(self, is_active: Bools, cost: Floats) -> None:
        """Compute the information about each model's active terms, and those nearest to it."""
        n_models, n_terms = self.beta.shape
        size = min(n_terms, int(is_active.sum(axis=1).max()) + _SPARE)
        shortfall = np.where(is_active, -np.inf, cost - np.abs(self.gradient))
        covered = np.sort(np.argsort(shortfall, axis=1)[:, :size], axis=1)
        self._is_covered[:] = False
        self._is_covered[np.arange(n_models)[:, None], covered] = True
        self._information = self.likelihood.information(self._x[covered])
        # Duplicate markers would make it singular.
        self._information += 1e-9 * self._x.shape[1] * np.eye(size)

    def _newton_step(self, slope: Floats, sign: Floats) -> Floats:
        """Solve for the coefficients that have a `sign`, stopping at 0 any that would cross it."""
        information, is_covered = self._information, self._is_covered
        shape = information.shape[:2]
        beta = self.beta[is_covered].reshape(shape)
        slope, sign = slope[is_covered].reshape(shape), sign[is_covered].reshape(shape)
        is_free, identity = sign != 0, np.eye(shape[1])
        move, target, pull = np.zeros(shape), np.zeros(shape), slope
        todo: slice | Bools = slice(None)
        while True:
            free = is_free[todo]
            system = np.where(free[:, :, None] & free[:, None], information[todo], identity)
            solution = np.linalg.solve(system, (pull[todo] * free)[..., None])[..., 0]
            target[todo] = move[todo] + solution
            crossing = is_free & ((beta + target) * sign < 0)
            todo = crossing.any(axis=1)
            if not todo.any():
                break
            # Go as far as the first zero, which can only lower the objective, and hold that one.
            reach = np.divide(beta + move, move - target, out=np.ones(shape), where=crossing)
            first = reach.min(axis=1, keepdims=True)
            held = crossing & (reach <= first)
            move = np.where(held, -beta, move + first * (target - move))
            is_free &= ~held
            pull = slope - (information @ move[..., None])[..., 0]
        step = np.zeros(self.beta.shape)
        step[is_covered] = target.ravel()
        return step

    def _move(self, step: Floats, cost: Floats, objective: Floats) -> Floats:
        """Take each model's step, halved until its objective falls; return the objectives."""
        ceiling = objective + 1e-12 * np.abs(objective)
        for _ in range(_MAX_HALVINGS):
            beta = self.beta + step
            likelihood = Likelihood(self._sets, beta @ self._x)
            reached = (cost * np.abs(beta)).sum(axis=1) - likelihood.log
            fell = reached <= ceiling
            if fell.all():
                break
            step[~fell] /= 2
        self.beta, self.likelihood = beta, likelihood
        self.gradient = likelihood.residual @ self._x.T
        return reached
