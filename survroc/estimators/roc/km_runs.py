"""Runs of events, over which the Kaplan-Meier product telescopes.

In a run of events that no censoring interrupts, the factors cancel to (number at risk after the
run) / (number at its start). So only the counts at the runs' starts and ends, the *boundaries*,
matter. docs/algorithms.md has the derivation.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.follow_up import FollowUp

_LONG_ROW = 500


class Boundaries(NamedTuple):
    """The boundaries in time order: even ones start a run, and odd ones end it."""

    reach: Ints  # (n,): how many boundaries each position is at risk at
    limits: Ints  # (horizons,): how many boundaries each horizon includes

    @classmethod
    def of(cls, follow_up: FollowUp) -> "Boundaries":
        """Find the runs up to the last horizon. No run crosses a horizon."""
        reach = np.empty(len(follow_up), dtype=np.int32)
        limits = [0]
        for start, stop in pairwise([0, *follow_up.cuts]):
            is_event = np.concatenate([[False], follow_up.is_event[start:stop], [False]])
            crossed = np.cumsum(is_event[1:] != is_event[:-1]) + limits[-1]
            reach[start:stop] = crossed[:-1]
            limits.append(crossed[-1])
        reach[follow_up.cuts[-1] :] = limits[-1]
        return cls(reach, np.array(limits[1:], dtype=np.int32))


def signs(count: int) -> Floats:
    """Return the power of each boundary's count in the product: -1 at a start, +1 at an end."""
    sign = np.ones(count)
    sign[::2] = -1
    return sign


def count_reaching(reach: Ints, boundaries: int) -> Ints:
    """Count the subjects who reach each of so many boundaries."""
    with_each_reach = np.bincount(reach, minlength=boundaries + 1)
    return len(reach) - with_each_reach[:-1].cumsum()


def telescoped_product(counts: Ints, limits: Ints) -> Floats:
    """Return the survival at each horizon, from the numbers at risk at the boundaries."""
    starts, ends = counts[::2], counts[1::2]
    factors = np.ones(len(starts) + 1)
    np.divide(ends, starts, out=factors[1:], where=starts > 0)  # nobody at risk, nobody dies
    return factors.cumprod()[limits // 2]


def add_up_rows(table: Ints | Floats) -> None:
    """Replace a table by its cumulative sums along the first axis."""
    if table[0].size < _LONG_ROW:
        table.cumsum(axis=0, out=table)
    else:  # `cumsum` walks down one column at a time, which is ten times as slow
        for earlier, later in pairwise(table):
            later += earlier
