"""The net benefit of treating those whose risk reaches a threshold (Vickers et al. 2008).

`follow_up` has one horizon, `risk` is in time order, and `thresholds` rise.
"""

from typing import NamedTuple

import numpy as np

from survroc.arrays import CENSORED, EVENT, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve


class Treated(NamedTuple):
    """At each threshold: the share of subjects who reach it, and their observed risk."""

    share: Floats
    observed: Floats  # 0 if there are none; NaN if their follow-up ends before the horizon


def net_benefit(share: Floats | float, observed: Floats | float, thresholds: Floats) -> Floats:
    """Return true positives minus false positives weighed by the threshold's odds, per subject."""
    return share * (observed - thresholds) / (1 - thresholds) + 0.0  # which turns -0.0 into 0.0


def treated(follow_up: FollowUp, risk: Floats, thresholds: Floats) -> Treated:
    """Find the Kaplan-Meier or Aalen-Johansen risk of those who reach each threshold.

    Each group lies within the one before, and only the order of its subjects matters. So this
    keeps one shrinking list of them, where a `RiskCurve` for each would cost ten times as much.
    """
    reached = thresholds.searchsorted(risk, "right").astype(np.min_scalar_type(len(thresholds)))
    sizes = np.bincount(reached, minlength=len(thresholds) + 1)[::-1].cumsum()[-2::-1]
    cut = follow_up.cuts[0]
    # A group with someone who is followed up to the horizon has a known risk whatever happens.
    on_horizon = follow_up.time.searchsorted(follow_up.horizons[0])
    n_followed = reached[on_horizon:].max(initial=0)
    reached, status = reached[:cut], follow_up.status[:cut]

    observed = np.zeros(len(thresholds))
    for at, size in enumerate(sizes):
        if size == 0:
            break
        if at > 0 and size == sizes[at - 1]:
            observed[at] = observed[at - 1]
            continue
        members = (reached > at).nonzero()[0]
        reached, status = reached.take(members), status.take(members)
        if at >= n_followed and status[-1] == CENSORED:
            observed[at] = np.nan
        else:
            observed[at] = _final_risk(status, size, follow_up.has_competing)
    return Treated(sizes / len(follow_up), observed)


def net_benefit_se(follow_up: FollowUp, risk: Floats, thresholds: Floats) -> Floats:
    """Return the standard error at each threshold, by the delta method.

    The error of the treated's risk is independent of the binomial error of their share.
    """
    n = len(follow_up)
    variance = np.zeros(len(thresholds))
    members = np.arange(n)
    for at, threshold in enumerate(thresholds):
        members = members[risk[members] >= threshold]
        if not len(members):
            break
        share = len(members) / n
        curve = RiskCurve.of(follow_up.time[members], follow_up.status[members])
        (observed,), (se,) = curve.at(follow_up.horizons)
        variance[at] = (share * se) ** 2 + (observed - threshold) ** 2 * share * (1 - share) / n
    return np.sqrt(variance) / (1 - thresholds)


def _final_risk(status: Ints, size: int, has_competing: bool) -> float:
    """Return the risk of `size` subjects, after the first of them have left with these statuses."""
    # Tied events are taken one at a time, which leaves the product as it is.
    events = (status != CENSORED).nonzero()[0]
    hazard = 1 / (float(size) - events)
    if not has_competing:
        return 1 - float((1 - hazard).prod())
    steps = hazard * (status.take(events) == EVENT)
    steps[1:] *= (1 - hazard[:-1]).cumprod()
    return float(steps.sum())
