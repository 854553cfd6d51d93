"""Kaplan-Meier survival within any stretch of the score order, delayed entry included.

Each *window* gets a product of its own, from a table of its deaths and its numbers at risk.
Neighbouring windows overlap, so their tables are differences of one cumulative table.
"""

from itertools import pairwise

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.roc.km_runs import add_up_rows

_WINDOWS_TOGETHER = 256


def window_survival(follow_up: FollowUp, order: Ints, first: Ints, stop: Ints) -> Floats:
    """Return the survival of ``order[b, first[b, k]:stop[b, k]]``, as (batch, horizons, k)."""
    batch, windows = len(order), first.shape[1]
    first, stop = np.broadcast_to(first, (batch, windows)), np.broadcast_to(stop, (batch, windows))
    survival = np.empty((batch, len(follow_up.horizons), windows))
    for row, positions in enumerate(order):
        for start in range(0, windows, _WINDOWS_TOGETHER):
            some = slice(start, start + _WINDOWS_TOGETHER)
            firsts, stops = first[row, some], stop[row, some]
            # Only those in one of these windows matter, and fewer subjects make fewer runs.
            offset = firsts.min()
            members = positions[offset : stops.max()]
            survival[row, :, some] = _product(follow_up, members, firsts - offset, stops - offset)
    return survival


def _product(follow_up: FollowUp, members: Ints, first: Ints, stop: Ints) -> Floats:
    """Multiply 1 - deaths / at risk over the runs of events among `members`, for each window."""
    dies = follow_up.is_event[members] & (members < follow_up.cuts[-1])
    runs = _run_starts(follow_up, members, dies)
    columns = len(runs) + 1

    # Subjects between two neighbouring window edges always count together: they share a row.
    edges, row_of_edge = np.unique(np.concatenate([[0], first, stop]), return_inverse=True)
    row_start = np.repeat(np.arange(1, len(edges)), np.diff(edges)) * columns
    first_row, stop_row = row_of_edge[1:].reshape(2, -1)

    def tally(entries: Ints) -> Ints:
        """Count subjects by their entries of the table, as (windows, columns)."""
        table = np.bincount(entries, minlength=len(edges) * columns).reshape(-1, columns)
        add_up_rows(table)
        in_windows: Ints = table[stop_row] - table[first_row]
        return in_windows

    # A subject's column is the first run that it is no longer at risk in.
    leaves = row_start + runs.searchsorted(members, "right")
    if follow_up.enters is None:
        at_risk = (stop - first)[:, None] - tally(leaves).cumsum(axis=1)
    else:
        joins = row_start + runs.searchsorted(follow_up.enters[members])
        at_risk = (tally(joins) - tally(leaves)).cumsum(axis=1)
    deaths = tally(leaves[dies])[:, 1:]
    factors = 1 - deaths / np.maximum(at_risk[:, :-1], 1)

    limits = [0, *runs.searchsorted(follow_up.cuts)]
    between_horizons = [factors[:, a:b].prod(axis=1) for a, b in pairwise(limits)]
    return np.cumprod(between_horizons, axis=0)


def _run_starts(follow_up: FollowUp, members: Ints, dies: Bools) -> Ints:
    """Return the positions that start a run: deaths with no censoring, entry or horizon between."""
    deaths = np.sort(members[dies])
    breaks = [members[~dies], follow_up.cuts]
    if follow_up.enters is not None:
        breaks.append(follow_up.enters[members])
    follows_a_break = np.zeros(len(deaths) + 1, dtype=bool)
    follows_a_break[0] = True
    follows_a_break[deaths.searchsorted(np.concatenate(breaks))] = True
    return deaths[follows_a_break[:-1]]
