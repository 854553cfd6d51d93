"""Which columns keep a Cox model from having a finite, unique estimate."""

from typing import NamedTuple

import numpy as np

from survroc.arrays import Floats
from survroc.estimators.cox.likelihood import Likelihood, RiskSets, standardise
from survroc.estimators.cox.newton import fit_batch

_NO_INFORMATION = 1e-7  # about a standardised column, as in the fitter
_REDUNDANT = 1e-8  # the share of a column's information that the others leave unexplained
_INVOLVED = 1e-3  # a smaller weight than this, in a combination of unit columns, is rounding


class Faults(NamedTuple):
    """Columns by their positions. Each inner list is a set that has the fault only together."""

    constant: list[int]  # the same for everyone at risk at an event
    collinear: list[list[int]]  # the last of a set is a combination of the others
    separating: list[list[int]]  # the likelihood rises for ever along their coefficients


def find_faults(sets: RiskSets, x: Floats) -> Faults:
    """Find what is wrong with the (k, n) covariates of a model that did not converge."""
    x, _ = standardise(x, sets.included)
    information = Likelihood(sets, np.zeros((1, x.shape[1]))).information(x[None])[0]
    varies = information.diagonal() > _NO_INFORMATION
    independent, collinear = _split_collinear(information, np.flatnonzero(varies).tolist())
    return Faults(np.flatnonzero(~varies).tolist(), collinear, _separating(sets, x, independent))


def _split_collinear(information: Floats, columns: list[int]) -> tuple[list[int], list[list[int]]]:
    """Regress each column on the independent ones before it, within the risk sets."""
    size = np.sqrt(np.maximum(information.diagonal(), _NO_INFORMATION))
    correlation = information / np.outer(size, size)
    independent: list[int] = []
    collinear = []
    for column in columns:
        shared = correlation[independent, column]
        weights = np.linalg.solve(correlation[np.ix_(independent, independent)], shared)
        unexplained = 1 - weights @ shared
        if unexplained > max(_REDUNDANT, _NO_INFORMATION / information[column, column]):
            independent.append(column)
        else:
            partners = [independent[at] for at in np.flatnonzero(np.abs(weights) > _INVOLVED)]
            collinear.append([*partners, column])
    return independent, collinear


def _separating(sets: RiskSets, x: Floats, columns: list[int]) -> list[list[int]]:
    """Return the columns that separate alone, and one smallest set that does so together.

    Standard errors cannot tell: once one column orders the events perfectly, the likelihood is
    flat along every other too.
    """

    def diverges(chosen: list[int]) -> bool:
        return bool(chosen) and not fit_batch(sets, x[None, chosen]).converged[0]

    found = [[column] for column in columns if diverges([column])]
    together = [column for column in columns if [column] not in found]
    if not diverges(together):
        return found
    for column in together[::-1]:
        others = [other for other in together if other != column]
        if diverges(others):
            together = others
    return [*found, together]
