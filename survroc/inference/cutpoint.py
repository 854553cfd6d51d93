"""The p-value of a split that was chosen, from many, for its outcomes."""

import numpy as np

from survroc.arrays import Ints
from survroc.estimators.logrank import Splits

_BATCH = 100_000  # values shuffled at once: few enough to stay in the processor's cache


def permutation_p(splits: Splits, z: float, n_permutations: int, rng: np.random.Generator) -> float:
    """Return how often shuffled outcomes give a statistic of `z` or more at any of the splits."""
    n = len(splits.residuals)
    shuffled = np.tile(splits.residuals, (max(1, _BATCH // n), 1))
    n_reached = 0
    for done in range(0, n_permutations, len(shuffled)):
        batch = shuffled[: n_permutations - done]
        rng.permuted(batch, axis=1, out=batch)
        largest = splits.statistics(batch).max(axis=1)
        # An equal statistic counts, though its sum was taken in another order.
        n_reached += int(np.count_nonzero(largest >= z * (1 - 1e-9)))
    # The order observed is one of the permutations, so p is never 0.
    return (n_reached + 1) / (n_permutations + 1)


def large_sample_p(splits: Splits, z: float) -> float:
    """Return the limit of `permutation_p` in large cohorts, erring a little upwards.

    The first formula is close where there are many splits, and the second where there are few.
    """
    n = len(splits.residuals)
    return min(_every_split_p(splits.n_low, n, z), _neighbours_p(splits.n_low, n, z), 1.0)


def _every_split_p(n_low: Ints, n: int, z: float) -> float:
    """Treat the score as continuous (Miller and Siegmund 1982; Lausen and Schumacher 1992)."""
    if z <= 1:  # the expansion is for large z, and falls again below this
        return 1.0
    first_odds, last_odds = n_low[[0, -1]] / (n - n_low[[0, -1]])
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return float(density * ((z - 1 / z) * np.log(last_odds / first_odds) + 4 / z))


def _neighbours_p(n_low: Ints, n: int, z: float) -> float:
    """Add the chances of passing `z` at the first split, and between each two (Worsley 1982)."""
    from scipy.special import ndtr, owens_t

    odds = n_low / (n - n_low)
    correlation = np.sqrt(odds[:-1] / odds[1:])
    crossings = 4 * owens_t(z, np.sqrt((1 - correlation) / (1 + correlation)))
    return float(2 * ndtr(-z) + crossings.sum())
