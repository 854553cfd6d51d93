"""Models of the censoring times, which give the weights of the IPCW estimator.

Events precede censorings in time order, so G(T-) is the chance of staying uncensored over all
earlier *positions*.
"""

from collections.abc import Callable

import numpy as np

from survroc.arrays import CENSORED, Floats, Ints
from survroc.estimators.cox.likelihood import Likelihood, RiskSets, fit_cox
from survroc.estimators.follow_up import FollowUp, time_order
from survroc.estimators.ranking import running_total


def kaplan_meier_weights(follow_up: FollowUp, counts: Ints | None = None) -> Floats:
    """Return 1/G before each position up to the last horizon's cut, as (resamples, cut + 1).

    Events have left the risk set of a tied censoring.
    """
    n, cut = len(follow_up), follow_up.cuts[-1]
    censored = follow_up.status[:cut] == CENSORED
    if counts is None:
        leaving, remaining = censored[None], np.arange(n - 1, n - 1 - cut, -1, dtype=float)[None]
    else:
        leaving, remaining = counts[:, :cut] * censored, n - counts[:, :cut].cumsum(axis=1)
    weights = np.zeros((len(leaving), cut + 1))
    np.divide(leaving, np.maximum(remaining, 1), out=weights[:, 1:])
    weights += 1
    return np.cumprod(weights, axis=1, out=weights)


def fit_censoring(model: str, follow_up: FollowUp, score: Floats) -> Callable[[Ints], Floats]:
    """Return -log G given each subject's score, as a function of the position that it is before.

    As in R's regression models, events are still in the risk set of a tied censoring.
    """
    censored = follow_up.status == CENSORED
    order = time_order(follow_up.time, censored.view(np.int8))
    steps, factors = MODELS[model](RiskSets.of(follow_up.time, censored[order]), score[order])
    factors[:, order] = factors.copy()
    totals, seen = running_total(steps), running_total(censored)
    return lambda before: np.maximum((totals[:, seen[before]] * factors).sum(axis=0), 0)


def _cox(sets: RiskSets, score: Floats) -> tuple[Floats, Floats]:
    """Return the baseline hazard's step at each censoring, and each subject's relative risk."""
    # R's packages stop this fit at rms::cph's tolerance. Going on would leave their AUCs by 1e-8.
    fit = fit_cox(sets, score[None, None], gain=1e-4)
    at = Likelihood(sets, fit.coefficients * score)
    return at.hazard, at.risk


def _aalen(sets: RiskSets, score: Floats) -> tuple[Floats, Floats]:
    """Return the least-squares line of each censoring on the score, and each subject's (1, x)."""
    x = score - score[-1]  # in every risk set, so that one of equal scores has no spread at all
    powers = np.stack([x**0, x, x**2])
    size, total, squares = running_total(powers[:, ::-1])[:, -1 - sets.start]
    mean = total / size
    spread = squares - total * mean
    slope = np.divide(x[sets.events] - mean, spread, out=np.zeros_like(mean), where=spread > 0)
    return np.stack([1 / size - slope * mean, slope]), powers[:2]


MODELS = {"cox": _cox, "aalen": _aalen}
