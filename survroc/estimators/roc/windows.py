"""Kaplan-Meier survival within any stretch of the score order, delayed entry included."""

from itertools import pairwise

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.follow_up import FollowUp

_CHUNK = 256  # windows evaluated together


def window_survival(follow_up: FollowUp, order: Ints, first: Ints, stop: Ints) -> Floats:
    """Return the survival of ``order[b, first[b, k]:stop[b, k]]``, as (batch, horizons, k)."""
    first, stop = (np.broadcast_to(edge, (len(order), edge.shape[1])) for edge in (first, stop))
    survival = np.empty((len(order), len(follow_up.horizons), first.shape[1]))
    for row, positions in enumerate(order):
        for start in range(0, first.shape[1], _CHUNK):
            chunk = slice(start, start + _CHUNK)
            low, high = first[row, chunk], stop[row, chunk]
            base = low.min()
            members = positions[base : high.max()]
            survival[row, :, chunk] = _product(follow_up, members, low - base, high - base)
    return survival


def _product(follow_up: FollowUp, members: Ints, first: Ints, stop: Ints) -> Floats:
    """Multiply 1 - deaths / at risk over the runs of events among `members`, for each window."""
    cuts, enters = follow_up.cuts, follow_up.enters
    dies = follow_up.is_event[members] & (members < cuts[-1])
    deaths = np.unique(members[dies])
    # A run of deaths is broken by a censoring, an entry or a horizon.
    breaks = [members[~dies], cuts] + ([] if enters is None else [enters[members]])
    broken = np.zeros(len(deaths) + 1, dtype=bool)
    broken[0] = broken[deaths.searchsorted(np.concatenate(breaks))] = True
    runs = deaths[broken[:-1]]

    # Subjects between two neighbouring window edges always count together.
    edges, where = np.unique(np.concatenate([[0], first, stop]), return_inverse=True)
    piece = np.repeat(np.arange(1, len(edges)), np.diff(edges)) * (len(runs) + 1)
    low, high = where[1 : len(first) + 1], where[len(first) + 1 :]

    def in_windows(bins: Ints) -> Ints:
        table = np.bincount(bins, minlength=len(edges) * (len(runs) + 1)).reshape(len(edges), -1)
        np.cumsum(table, axis=0, out=table)
        return table[high] - table[low]

    leaves = piece + runs.searchsorted(members, "right")
    if enters is None:
        at_risk = (stop - first)[:, None] - in_windows(leaves).cumsum(axis=1)
    else:
        joins = piece + runs.searchsorted(enters[members])
        at_risk = (in_windows(joins) - in_windows(leaves)).cumsum(axis=1)
    factors = 1 - in_windows(leaves[dies])[:, 1:] / np.maximum(at_risk[:, :-1], 1)
    periods = [factors[:, a:b].prod(axis=1) for a, b in pairwise([0, *runs.searchsorted(cuts)])]
    return np.cumprod(periods, axis=0)
