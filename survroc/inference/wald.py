"""Tests and limits of Cox coefficients."""

from statistics import NormalDist

import numpy as np

from survroc.arrays import Floats


def two_sided_p(z: Floats) -> Floats:
    """Return the chance that a standard normal value is further from 0 than each z."""
    from scipy.special import ndtr

    return 2 * ndtr(-np.abs(z))


def hazard_ratios(coefficient: Floats, se: Floats, level: float) -> dict[str, Floats]:
    """Return each coefficient's hazard ratio, Wald limits and two-sided p-value."""
    margin = NormalDist().inv_cdf((1 + level) / 2) * se
    with np.errstate(over="ignore"):  # for one unit of a marker that never gets near 1
        return {
            "hazard_ratio": np.exp(coefficient),
            "low": np.exp(coefficient - margin),
            "high": np.exp(coefficient + margin),
            "p_value": two_sided_p(coefficient / se),
        }


def benjamini_hochberg(p_values: Floats) -> Floats:
    """Return the q-values of the p-values that are not NaN.

    These are `scipy.stats.false_discovery_control`'s, but importing that module takes longer than
    a screen of thousands of genes.
    """
    tested = np.count_nonzero(~np.isnan(p_values))
    largest_first = np.argsort(p_values)[:tested][::-1]  # NaN sorts last
    ranks = np.arange(tested, 0, -1)
    q_values = np.full(len(p_values), np.nan)
    q_values[largest_first] = np.minimum.accumulate(p_values[largest_first] * tested / ranks)
    return q_values
