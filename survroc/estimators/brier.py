"""The Brier score: the mean squared gap between predicted risk and outcome (Graf et al. 1999).

`risk` is (horizons, n), in time order. A competing event is a known outcome: no event.
"""

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.censoring import outcome_weights, weighted_mean
from survroc.estimators.follow_up import FollowUp


def brier(follow_up: FollowUp, risk: Floats) -> tuple[Floats, Floats]:
    """Return the Brier score at each horizon, and its influence function."""
    return weighted_mean(follow_up, _squared_errors(follow_up, risk))


def null_brier(observed: Floats) -> Floats:
    """Return the Brier score of giving everyone the `observed` risk."""
    return observed * (1 - observed)


def scaled_brier(follow_up: FollowUp, risk: Floats) -> tuple[Floats, Floats]:
    """Return 1 - Brier / null Brier at each horizon, and its influence function."""
    score, score_influence = brier(follow_up, risk)
    observed, observed_influence = weighted_mean(follow_up, follow_up.is_case.astype(float))
    null = null_brier(observed)
    null_influence = (1 - 2 * observed)[:, None] * observed_influence
    ratio = score / null
    return 1 - ratio, (ratio[:, None] * null_influence - score_influence) / null[:, None]


def resampled_brier(follow_up: FollowUp, risk: Floats, counts: Ints) -> Floats:
    """Return the score in each of (resamples, n) `counts`, as (resamples, horizons)."""
    weights = outcome_weights(follow_up, counts)
    return np.einsum("rhn,hn->rh", weights, _squared_errors(follow_up, risk)) / len(follow_up)


def trapezoid_weights(horizons: Floats) -> Floats:
    """Return the weights of the trapezoid rule's mean over rising horizons."""
    if len(horizons) == 1:
        return np.ones(1)
    return np.trapezoid(np.eye(len(horizons)), horizons) / (horizons[-1] - horizons[0])


def _squared_errors(follow_up: FollowUp, risk: Floats) -> Floats:
    errors = risk - follow_up.is_case
    return np.square(errors, out=errors)
