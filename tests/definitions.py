"""The estimators as plain loops, sharing no code with the package, and cohorts to try them on."""

import warnings
from contextlib import contextmanager

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

import survroc as sr


@contextmanager
def quiet():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sr.SurvrocWarning)
        yield


def quiet_roc(*args, **kwargs):
    with quiet():
        return sr.survival_roc(*args, **kwargs)


def close(actual, expected, tolerance=1e-10):
    np.testing.assert_allclose(np.asarray(actual, dtype=float), expected, rtol=0, atol=tolerance)


def simulate(n, seed=0, digits=None):
    rng = np.random.default_rng(seed)
    score = rng.normal(size=n)
    death, censoring = rng.exponential(8 * np.exp(-score)), rng.uniform(0, 12, n)
    time = np.minimum(death, censoring)
    return (time if digits is None else time.round(digits)), (death <= censoring).astype(int), score


@st.composite
def cohorts(draw, causes=1):
    """Small cohorts full of ties, with an estimable horizon that may be an observed time."""
    row = st.tuples(st.integers(0, 8), st.integers(0, causes), st.integers(0, 30))
    time, status, score = np.array(draw(st.lists(row, min_size=5, max_size=45))).T
    horizon = draw(st.integers(2, 14)) / 2
    assume(((time <= horizon) & (status == 1)).any() and (time > horizon).any())
    assume((status == causes).any())
    return time, status, score // draw(st.sampled_from([1, 1, 8])), horizon


def kaplan_meier(time, event, members, horizon, entry=None):
    survival = 1.0
    for u in sorted(set(time[members & (event == 1) & (time <= horizon)])):
        at_risk = members & (time >= u) & (True if entry is None else entry < u)
        survival *= 1 - (at_risk & (time == u) & (event == 1)).sum() / at_risk.sum()
    return survival


def _curve(score, mass):
    cutoffs = [*sorted(set(score), reverse=True), -np.inf]
    cases, controls = np.array([mass(score > cutoff) for cutoff in cutoffs]).T
    return controls / controls[-1], cases / cases[-1]


def km_curve(time, event, score, horizon, entry=None):
    def mass(above):
        survival = kaplan_meier(time, event, above, horizon, entry)
        return above.mean() * (1 - survival), above.mean() * survival

    return _curve(score, mass)


def nne_curve(time, event, score, horizon, span):
    k = int(len(time) * span + 0.5)
    rank = np.array([(score < x).sum() + ((score == x).sum() + 1) / 2 for x in score])
    survival = np.array([kaplan_meier(time, event, abs(rank - own) <= k, horizon) for own in rank])
    return _curve(score, lambda above: ((1 - survival)[above].sum(), survival[above].sum()))


def ipcw_weights(time, status, horizon, weight=None):
    """Return the weights of cases, of the event-free and of competing events."""
    weight = np.ones(len(time)) if weight is None else weight

    def uncensored(times):
        chance = 1.0
        for u in set(time[times & (status == 0)]):
            leaving = weight[(time == u) & (status == 0)].sum()
            chance *= 1 - leaving / (leaving + weight[time > u].sum())
        return chance

    own = np.array(
        [weight[i] / uncensored(time < t) if t <= horizon else 0 for i, t in enumerate(time)]
    )
    event_free = weight * (time > horizon) / uncensored(time <= horizon)
    return own * (status == 1), event_free, own * (status == 2)


def aalen_weights(time, status, score, horizon):
    steps = {}
    for u in set(time[status == 0]):
        design = np.c_[np.ones(len(time)), score][time >= u]
        steps[u] = np.linalg.lstsq(design, ((time == u) & (status == 0))[time >= u] * 1.0)[0]

    def inverse(x, counts):
        return max(1, np.exp(sum(a + b * x for u, (a, b) in steps.items() if counts(u))))

    rows = list(zip(time, status, score, strict=True))
    cases = [inverse(x, lambda u, t=t: u < t) * (t <= horizon and s == 1) for t, s, x in rows]
    controls = [inverse(x, lambda u: u <= horizon) * (t > horizon) for t, _, x in rows]
    return np.array(cases), np.array(controls)


def pair_auc(score, cases, controls):
    in_order = (score[:, None] > score) + 0.5 * (score[:, None] == score)
    return cases @ in_order @ controls / cases.sum() / controls.sum()
