"""Tests and limits of Cox coefficients."""

import numpy as np

from survroc.arrays import Floats
from survroc.inference.uncertainty import Influence


def hazard_ratios(coefficient: Floats, se: Floats, level: float) -> dict[str, Floats]:
    """Return each coefficient's hazard ratio, Wald limits and two-sided p-value."""
    _, low, high, _ = Influence(coefficient, se[:, None]).interval(level)
    with np.errstate(over="ignore"):  # for one unit of a marker that never gets near 1
        ratio, low, high = np.exp([coefficient, low, high])
    z = Influence(coefficient / se, np.ones((len(se), 1)))
    return {"hazard_ratio": ratio, "low": low, "high": high, "p_value": z.p_value()}


def benjamini_hochberg(p_values: Floats) -> Floats:
    """Return the q-values of the p-values that are not NaN."""
    falling = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))][::-1]
    q_values = np.full(len(p_values), np.nan)
    scaled = p_values[falling] * len(falling) / np.arange(len(falling), 0, -1)
    q_values[falling] = np.minimum.accumulate(scaled)
    return q_values
