"""The lasso at one penalty, for many Cox models at once, by an active-set Newton method.

While no coefficient changes sign the objective is smooth, so Newton's method applies. Its costly
part, the information matrix, changes little from one penalty to the next, and is kept for as long
as its steps are good. That alters the route and not the answer, which only the gradient decides.
"""

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.likelihood import Likelihood, RiskSets

_TOLERANCE = 1e-7  # on the gradient, for each subject and standard deviation
_MAX_STEPS = 200
_MAX_HALVINGS = 40
_SPARE = 8  # markers about to enter, for which the information is computed ahead
# A step that leaves more than this share of the gradient asks for new information. The share is
# for each term that the information covers, since its cost grows with their number.
_POOR_STEP = 0.002
_POOREST_STEP = 0.2


class LassoSolver:
    """The (models, terms) coefficients `beta`, which each call of `minimise` moves on."""

    def __init__(self, sets: RiskSets, x: Floats) -> None:
        self._sets, self._x = sets, x
        self.beta: Floats = np.zeros((len(sets.included), len(x)))
        self.predictor: Floats = self.beta @ x
        self.likelihood = Likelihood(sets, self.predictor)
        self.gradient: Floats = self.likelihood.residual @ x.T
        # Each model's information covers some of the terms: these, as flat positions in `beta`.
        self._covered: Ints = np.empty((len(self.beta), 0), dtype=int)
        self._information: Floats = np.empty((len(self.beta), 0, 0))

    def minimise(self, cost: Floats) -> bool:
        """Minimise sum(cost * |beta|) - log likelihood in each model; return whether all settle."""
        objective = np.vecdot(cost, np.abs(self.beta)) - self.likelihood.log
        entry_price = cost * (1 + 1e-10)
        tolerance = _TOLERANCE * self._x.shape[1]
        # The terms that the last step moved, and the slope that it should have brought them under.
        moved, acceptable = np.zeros(cost.shape), np.inf
        for _ in range(_MAX_STEPS):
            # A coefficient at 0 leaves it only if the gradient outweighs its cost.
            entering = self.gradient * (np.abs(self.gradient) > entry_price)
            sign = np.sign(np.where(self.beta == 0, entering, self.beta))
            slope = (self.gradient - cost * sign) * np.abs(sign)
            steepness = np.abs(slope).max(axis=1)
            steepest = float(steepness.max())
            if not tolerance < steepest < np.inf:
                return steepest <= tolerance
            # A model that has settled stays put: a nudge could let in a marker at the threshold.
            slope[steepness <= tolerance] = 0

            is_covered = np.count_nonzero(sign.take(self._covered)) == np.count_nonzero(sign)
            if np.abs(slope * moved).max() > acceptable or not is_covered:
                self._update_information(sign != 0, cost)
            terms = self._covered
            step = np.zeros(self.beta.shape)
            solved = _newton_step(
                self._information, self.beta.take(terms), slope.take(terms), sign.take(terms)
            )
            step.put(terms, solved)
            objective = self._move(step, cost, objective)
            moved = np.sign(self.beta)
            acceptable = steepest * min(_POOR_STEP * terms.shape[1], _POOREST_STEP)
        return False

    def _update_information(self, is_active: Bools, cost: Floats) -> None:
        """Compute the information about each model's active terms, and those nearest to it."""
        n_models, n_terms = self.beta.shape
        size = int(is_active.sum(axis=1).max()) + _SPARE
        if size >= n_terms:
            terms, x = np.arange(n_terms), self._x[None]
        else:
            shortfall = np.where(is_active, -np.inf, cost - np.abs(self.gradient))
            terms = np.argpartition(shortfall, size, axis=1)[:, :size]
            x = self._x[terms]
        self._covered = terms + n_terms * np.arange(n_models)[:, None]
        self._information = self.likelihood.information(x)
        # Duplicate markers would make it singular.
        self._information += 1e-9 * x.shape[2] * np.eye(x.shape[1])

    def _move(self, step: Floats, cost: Floats, objective: Floats) -> Floats:
        """Take each model's step, halved until its objective falls; return the objectives."""
        ceiling = objective * (1 + 1e-12)  # an objective is positive; this allows for rounding
        for _ in range(_MAX_HALVINGS):
            beta = self.beta + step
            predictor = beta @ self._x
            likelihood = Likelihood(self._sets, predictor)
            reached = np.vecdot(cost, np.abs(beta)) - likelihood.log
            fell = reached <= ceiling
            if fell.all():
                break
            step[~fell] /= 2
        self.beta, self.predictor, self.likelihood = beta, predictor, likelihood
        self.gradient = likelihood.residual @ self._x.T
        return reached


def _newton_step(information: Floats, beta: Floats, slope: Floats, sign: Floats) -> Floats:
    """Solve for the coefficients that have a `sign`, stopping at 0 any that would cross it."""
    is_free = sign != 0
    target = _solve(information, slope, is_free)
    move: Floats = np.zeros(beta.shape)
    while (crossing := (beta + target) * sign < 0).any():
        # Go as far as the first zero, which can only lower the objective, and hold that one.
        reach = np.divide(beta + move, move - target, out=np.ones(beta.shape), where=crossing)
        first = reach.min(axis=1, keepdims=True)
        held = crossing & (reach <= first)
        move = np.where(held, -beta, move + first * (target - move))
        is_free &= ~held
        models = crossing.any(axis=1)
        own, moved = information[models], move[models]
        pull = slope[models] - (own @ moved[..., None])[..., 0]
        target[models] = moved + _solve(own, pull * is_free[models], is_free[models])
    return target


def _solve(information: Floats, pull: Floats, is_free: Bools) -> Floats:
    """Solve each model's equations for its free terms. The others have no pull, and get 0."""
    # Emptying a term's row, but for a 1 on the diagonal, fixes it at 0.
    system = np.where(is_free[:, :, None], information, np.eye(pull.shape[1]))
    return np.linalg.solve(system, pull[..., None])[..., 0] * is_free
