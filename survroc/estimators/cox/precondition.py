"""A few markers that reproduce a dense model's score (Paul, Bair, Hastie and Tibshirani 2008).

The score is a far less noisy target than the survival times, so a lasso regression on it chooses
markers better than a lasso on the outcome does.
"""

import numpy as np

from survroc.arrays import Floats
from survroc.estimators.cox.likelihood import standardise

_NEGLIGIBLE = 1e-9


def precondition(x: Floats, score: Floats, most: int, n_free: int = 0) -> Floats:
    """Return the coefficients of (terms, n) values, with at most so many beyond the `n_free`."""
    x, scale = standardise(x, np.ones((1, len(score))))
    free, markers = x[:n_free], x[n_free:]
    score = score - score.mean()
    onto_free = np.linalg.pinv(free)
    remaining = markers - markers @ onto_free @ free if n_free else markers
    of_markers = _least_angle(remaining, score, most)
    # The lasso shrinks the markers and not the free terms. One common factor, by least squares,
    # restores their balance and the scale of the score, and leaves the markers' ratios alone.
    fitted = of_markers @ remaining
    of_markers *= (fitted @ score) / (fitted @ fitted)
    of_free = (score - of_markers @ markers) @ onto_free
    return np.concatenate([of_free, of_markers]) / scale


def _least_angle(x: Floats, target: Floats, most: int) -> Floats:
    """Follow the exact lasso path (Efron et al. 2004) until one marker too many would enter."""
    beta = np.zeros(len(x))
    correlation = x @ target
    level = start = np.abs(correlation).max()  # that of every active marker
    active = [int(np.abs(correlation).argmax())]
    while level > _NEGLIGIBLE * start:
        chosen = x[active]
        direction = np.linalg.solve(chosen @ chosen.T, np.sign(correlation[active]))
        fall = x @ (direction @ chosen)  # of each correlation, as the level falls by 1

        # How far the level falls before a marker catches up with it, on either side, or an
        # active coefficient reaches 0. A copy of an active marker keeps pace and never enters.
        to_enter = np.minimum(
            _time_to_close(level - correlation, 1 - fall),
            _time_to_close(level + correlation, 1 + fall),
        )
        to_enter[active] = np.inf
        to_leave = _time_to_close(np.abs(beta[active]), -np.sign(beta[active]) * direction)
        distance = min(to_enter.min(), to_leave.min(), level)

        beta[active] += distance * direction
        correlation -= distance * fall
        level -= distance
        if distance == to_leave.min():
            beta[active.pop(int(to_leave.argmin()))] = 0
        elif len(active) < most:
            active.append(int(to_enter.argmin()))
        else:
            break
    return beta


def _time_to_close(gap: Floats, speed: Floats) -> Floats:
    """Return gap / speed, or infinity where the gap is not closing."""
    never = np.full(len(gap), np.inf)
    return np.divide(np.maximum(gap, 0), speed, out=never, where=speed > _NEGLIGIBLE)
