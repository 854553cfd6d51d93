"""Intervals of a share: a measure that lies between 0 and 1, such as an AUC or a sensitivity.

docs/methods.md states these rules.
"""

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.inference.uncertainty import ROUNDING, Interval

# The standard error of the logit of 1 out of 2. No other count of subjects gives a larger one.
_LARGEST_LOGIT_SE = 2.0


def share_interval(
    estimate: Floats, plain: Interval, trials: Floats | Ints, level: float, *, logit: bool
) -> Interval:
    """Turn Wald or percentile intervals into ones that lie in [0, 1] and have a width.

    With `logit`, Wald intervals are moved to the logit scale. `trials` is the number of
    independent observations behind each estimate.
    """
    estimate = estimate.clip(0, 1)
    low, high = plain.low.clip(0, 1), plain.high.clip(0, 1)
    at_limit = is_at_limit(estimate, plain.se if logit else 0.0)
    if logit:
        inside = ~at_limit
        half_width = (plain.high - plain.low) / 2
        low[inside], high[inside] = _logit_limits(estimate[inside], half_width[inside])
    if at_limit.any():
        # If the true share is p, then m independent trials all succeed with a chance of p ** m.
        # Clopper and Pearson's limit is the p at which that chance equals one tail.
        exact = ((1 - level) / 2) ** (1 / np.maximum(trials, 1))
        top, bottom = at_limit & (estimate >= 0.5), at_limit & (estimate < 0.5)
        low = np.where(top, np.minimum(low, estimate * exact), low)
        high = np.where(bottom, np.maximum(high, 1 - (1 - estimate) * exact), high)
        low[bottom], high[top] = 0, 1
    return Interval(plain.se, low, high, plain.n_failed)


def is_at_limit(estimate: Floats, se: Floats | float = 0.0) -> Bools:
    """Whether each estimate is 0 or 1, or so near, for its `se`, that its logit says nothing.

    The second can happen to a Kaplan-Meier AUC, whose error does not shrink as it nears 1.
    """
    spread = estimate * (1 - estimate)  # the logit's standard error is se / spread
    too_near = se > _LARGEST_LOGIT_SE * spread
    return (spread < ROUNDING) | too_near


def _logit_limits(estimate: Floats, half_width: Floats) -> tuple[Floats, Floats]:
    """Return expit(logit(estimate) ± half_width / (estimate (1 - estimate))): the delta method."""
    odds = estimate / (1 - estimate)
    factor = np.exp(half_width / (estimate * (1 - estimate)))
    return odds / (odds + factor), odds / (odds + 1 / factor)
