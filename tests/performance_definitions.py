"""The measures of predicted risks as plain loops, which share no code with the package."""

import numpy as np
from hypothesis import strategies as st

from survroc.estimators.follow_up import FollowUp

# Unsorted, with tied scores, a death and a censoring at time 2, and a death on the horizon 4.
# G is 4/5 from time 2, and 8/15 from time 4.
BY_HAND = {
    "time": [4, 2, 1, 6, 2, 3, 4],
    "status": [1, 0, 1, 0, 1, 1, 0],
    "risk": [0.5, 0.2, 0.8, 0.2, 0.5, 0.1, 0.5],
}


@st.composite
def cohorts(draw, causes=2):
    """Draw times, statuses and risks with many ties, and a case and a control at time 4."""
    rows = st.tuples(st.integers(1, 7), st.integers(0, causes), st.integers(1, 9))
    time, status, tenths = np.array([(2, 1, 6), (8, 0, 4), *draw(st.lists(rows, max_size=30))]).T
    return time.astype(float), status, tenths / 10


def in_time_order(time, status, score, horizons):
    """Return the arguments of an estimator."""
    follow_up = FollowUp.sort(
        np.asarray(time, dtype=float), np.asarray(status), np.asarray(horizons, dtype=float)
    )
    return follow_up, np.asarray(score, dtype=float)[..., follow_up.rows]


def uncensored(time, status, until, strictly, mass=None):
    """G(until), or G(until-) if `strictly`."""
    mass = np.ones(len(time)) if mass is None else mass
    chance = 1.0
    for u in sorted(set(time[status == 0])):
        if u < until or (u == until and not strictly):
            censored = mass[(time == u) & (status == 0)].sum()
            chance *= 1 - censored / (mass[time > u].sum() + censored)
    return chance


def weights(time, status, horizon, mass=None):
    return np.array(
        [
            1 / uncensored(time, status, horizon, False, mass)
            if own > horizon
            else (cause > 0) / uncensored(time, status, own, True, mass)
            for own, cause in zip(time, status, strict=True)
        ]
    )


def brier(time, status, risk, horizon, mass=None):
    is_case = (time <= horizon) & (status == 1)
    return np.average(weights(time, status, horizon, mass) * (is_case - risk) ** 2, weights=mass)


def pairs(time, status, score, horizon, method):
    """Yield the case, the other, the pair's weight and its concordance."""
    inverse = [1 / uncensored(time, status, own, True) if method == "uno" else 1 for own in time]
    for i in np.flatnonzero((status == 1) & (time <= horizon)):
        for j in range(len(time)):
            agrees = (score[i] > score[j]) + (score[i] == score[j]) / 2
            if time[j] > time[i] or (time[j] == time[i] and status[j] == 0):
                yield i, j, inverse[i] ** 2, agrees
            elif status[j] == 2:
                yield i, j, inverse[i] * inverse[j], agrees


def concordance(time, status, score, horizon, method):
    """Return C and each subject's term in its error."""
    found = list(pairs(time, status, score, horizon, method))
    total = sum(weight for _, _, weight, _ in found)
    c = sum(weight * agrees for _, _, weight, agrees in found) / total
    terms = np.zeros(len(time))
    for i, j, weight, agrees in found:
        terms[[i, j]] += weight * (agrees - c) / total
    return c, terms


def observed_risk(time, status, horizon):
    """Aalen-Johansen's risk; NaN if follow-up ends, censored, before the horizon."""
    survival, risk = 1.0, 0.0
    for u in sorted(set(time[time <= horizon])):
        at_risk = np.sum(time >= u)
        risk += survival * np.sum((time == u) & (status == 1)) / at_risk
        survival *= 1 - np.sum((time == u) & (status > 0)) / at_risk
    return risk if time.max() >= horizon or survival == 0 else np.nan


def net_benefit(time, status, risk, horizon, threshold):
    positive = risk >= threshold
    if not positive.any():
        return 0.0
    observed = observed_risk(time[positive], status[positive], horizon)
    return positive.mean() * (observed - threshold) / (1 - threshold)


def risk_given_to_r(score, horizon):
    """The risks of reference/performance.R."""
    return 1 - np.exp(-horizon / 50 * np.exp(0.7 * score))
