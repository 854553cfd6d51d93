"""The telescoped Kaplan-Meier product, multiplied out at every cutoff.

This costs subjects x boundaries, but each step is tiny: the cutoffs of all score vectors are cut
into short blocks, which advance side by side, one subject at a time.
"""

from itertools import pairwise
from math import ceil, isqrt

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.roc.km_runs import add_up_rows

_SIDE_BY_SIDE = 4000  # blocks at most, so that their counts stay in the cache
_COUNTS_PER_CALL = 25_000  # balances the table of starting counts against the calls of each step


def direct_product(reach: Ints, counts: Ints, limits: Ints) -> Floats:
    """Return the product after each number of subjects, as (batch, horizons, n + 1).

    Subject k of each row adds 1 to the first `reach[row, k]` of the `counts`, which are
    positive. Horizon h multiplies the first `limits[h]`, dividing by every other one.
    """
    (batch, n), boundaries = reach.shape, len(counts)
    largest = n + int(counts.max(initial=1))
    whole_number: type[np.integer] = np.int16 if max(largest, boundaries) < 2**15 else np.int32
    size = max(batch * n // _SIDE_BY_SIDE, isqrt(batch * n * boundaries // _COUNTS_PER_CALL))
    size = min(max(size, 2), n + 1)
    # In front goes a subject who reaches nothing, for the cutoff that nobody is above.
    blocks: Ints = np.zeros((batch, n // size + 1, size), dtype=whole_number)
    blocks.reshape(batch, -1)[:, 1 : n + 1] = reach
    at_risk = _counts_at_starts(blocks, counts)
    side_by_side = at_risk.shape[1]

    # Multiply in stretches that end at the horizons, and before a product could overflow.
    longest = 2 * int(1000 / np.log2(largest + 1))
    edges = sorted({*range(0, boundaries + 1, longest), *limits.tolist()})
    stretches = [at_risk[a:b].reshape(-1, 2, side_by_side) for a, b in pairwise(edges)]
    products = np.ones((len(edges), 2, side_by_side))  # of the runs' starts, and of their ends
    survival = np.empty((size, len(edges), side_by_side))
    boundary = np.arange(boundaries, dtype=whole_number)[:, None]
    for step, newcomers in enumerate(blocks.reshape(-1, size).T.copy()):
        at_risk += newcomers > boundary
        for stretch, product in zip(stretches, products[1:], strict=True):
            np.multiply.reduce(stretch, axis=0, dtype=float, out=product)
        np.divide(products[:, 1], products[:, 0], out=survival[step])
    for edge in range(2, len(edges)):
        survival[:, edge] *= survival[:, edge - 1]

    by_cutoff = np.empty((len(limits), side_by_side, size))
    for horizon, limit in enumerate(limits):
        by_cutoff[horizon] = survival[:, edges.index(limit)].T
    return by_cutoff.reshape(len(limits), batch, -1)[:, :, : n + 1].swapaxes(0, 1)


def _counts_at_starts(blocks: Ints, counts: Ints) -> Ints:
    """Return the counts before each of the (batch, count, size) blocks, as (boundaries, blocks)."""
    batch, count, size = blocks.shape
    boundaries = len(counts)
    width = 4 * ceil(boundaries / 4)
    # A block's gain steps down from `size` to 0, once at the reach of each of its subjects.
    steps_down = np.zeros((count, batch, size + 2), dtype=np.int32)
    steps_down[1:, :, 1:-1] = blocks[:, :-1].swapaxes(0, 1)
    steps_down[:, :, -1] = width
    steps_down.sort()
    levels = np.tile(np.arange(size, -1, -1, dtype=blocks.dtype), count * batch)
    table = levels.repeat(np.diff(steps_down).ravel()).reshape(count, batch, width)
    table[0, :, :boundaries] = counts
    add_up_rows(table.view(np.int64))  # no sum overflows, so neighbours can be added as one
    return np.ascontiguousarray(table.T[:boundaries]).reshape(boundaries, batch * count)
