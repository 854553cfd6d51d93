"""The score test of proportional hazards (Grambsch and Therneau 1994), as in R's cox.zph.

It asks whether a coefficient changes with g(t), the Kaplan-Meier risk just before t.
"""

import numpy as np

from survroc.arrays import Floats
from survroc.estimators.cox.likelihood import standardise
from survroc.estimators.cox.model import FittedCox
from survroc.estimators.incidence import RiskCurve

_NO_INFORMATION = 1e-10  # for each event, about a standardised column


def trend_statistics(fit: FittedCox, terms: list[slice]) -> Floats:
    """Return the chi-squared statistic of each set of columns; NaN where it cannot be tested."""
    sets, at = fit.sets, fit.likelihood
    x, _ = standardise(fit.x, sets.included)
    curve = RiskCurve.of(fit.time, sets.happened[0].astype(np.int8))
    risk_before = np.append(0, curve.risk)[curve.time.searchsorted(fit.time[sets.events])]
    g = risk_before - risk_before.mean()
    means = at.means(x[None])[0]

    def summed_covariance(weights: Floats) -> Floats:
        """Sum the covariance of x in each event's risk set, times the event's weight."""
        by_subject = at.risk[0] * sets.accumulate(at.hazard * weights)[0]
        return (x * by_subject) @ x.T - (means * weights) @ means.T

    score = (x[:, sets.events] - means) @ g
    shared = summed_covariance(g)
    # The score's variance, less what estimating the constant coefficients has taken of it.
    taken = shared @ np.linalg.solve(summed_covariance(np.ones_like(g)), shared)
    variance = summed_covariance(g**2) - taken

    statistics = np.full(len(terms), np.nan)
    for place, columns in enumerate(terms):
        own = variance[columns, columns]
        if np.linalg.eigvalsh(own)[0] > _NO_INFORMATION * len(g):
            statistics[place] = score[columns] @ np.linalg.solve(own, score[columns])
    return statistics
