"""The change in log survival over a block of cutoffs, as a short power series.

Within a block, a boundary's count rises from N to N + d, and where d is small beside N

    log(N + d) - log(N) = d / N - d**2 / (2 N**2) + ...

Boundaries that none of the block's subjects separate form a *cell*. They all gain the same d,
so their series add up to one, which needs only their *power sums*: sum(sign / N**p) for
p = 1, 2, ... A block of B subjects has about B cells, however many boundaries there are.
docs/algorithms.md has the derivation.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, comb, log
from typing import NamedTuple, Self

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.roc.km_runs import add_up_rows, signs

_TOLERANCE = 1e-10  # for the largest (d / N) ** degree; the error in log survival is far smaller
LONGEST_BLOCK = 200  # of those that are tabulated; longer ones are split again
_CACHED_COUNTS = 150_000
_TABLE_ENTRIES = 2**16  # so that 16 bits can number them


class _SingleBoundaries(NamedTuple):
    """Terms of the sum that are single boundaries."""

    counts: Floats

    def power_sums(self, counts: Floats, degree: int) -> Iterator[Floats]:
        """Yield each term's share of the power sums in turn, once it has these `counts`."""
        inverse = 1 / counts
        power = inverse * signs(len(self.counts))
        yield power
        for _ in range(degree - 1):
            power *= inverse
            yield power


class _LongCells(NamedTuple):
    """Terms of the sum that are the cells of a longer block."""

    counts: Floats  # the smallest in each cell
    sums: Floats  # (degree, cells)

    def power_sums(self, counts: Floats, degree: int) -> Iterator[Floats]:
        """Yield each term's share of the power sums in turn, once it has these `counts`."""
        # 1 / (N + g)**p is the sum, over q from p, of comb(q - 1, p - 1) (-g)**(q - p) / N**q.
        minus_gain, highest = self.counts - counts, len(self.sums)
        for p in range(1, min(degree, highest) + 1):
            total = np.zeros_like(counts)
            for q in range(highest, p - 1, -1):  # Horner's scheme
                total *= minus_gain
                total += comb(q - 1, p - 1) * self.sums[q - 1]
            yield total


_Terms = _SingleBoundaries | _LongCells


class _Cells(NamedTuple):
    """The cells of some blocks, in time order. All blocks have as many, so some are empty."""

    stop: Ints  # (blocks, cells): the first term after the cell
    width: Ints  # (blocks, cells): how many terms it has
    gain: Ints  # (blocks, cells): how many of the block's subjects reach them
    last: Ints  # (blocks, size): the last cell that each subject reaches, or a later number

    @classmethod
    def of(cls, blocks: Ints, limits: Ints) -> Self:
        """Cut the terms at each subject's reach and at each horizon."""
        count, size = blocks.shape
        cuts = np.empty((count, size + len(limits)), dtype=np.intp)
        cuts[:, :size], cuts[:, size:] = blocks, limits
        order = cuts.argsort() + np.arange(0, cuts.size, cuts.shape[1])[:, None]
        stop = cuts.take(order)
        cell_of_cut = np.empty_like(cuts)
        cell_of_cut.reshape(-1)[order] = np.arange(cuts.shape[1])

        # Those who reach every term leave only empty cells. `_look_up` needs a multiple of four.
        needed = int(stop.min(axis=0).searchsorted(limits[-1])) + 1
        stop = stop.take(np.arange(4 * ceil(needed / 4)), axis=1, mode="clip")
        width = stop.copy()
        width[:, 1:] -= stop[:, :-1]
        # Each earlier cell ends at a horizon, or at a subject who does not reach this one.
        gain = size - np.arange(stop.shape[1]) + limits.searchsorted(stop)
        return cls(stop, width, gain * (width > 0), cell_of_cut[:, :size])


def in_blocks(reach: Ints, terms: int) -> Ints:
    """Lay subjects out as (blocks, size), filled up with subjects who reach nothing."""
    # A block costs one pass over the terms, and each of its subjects one over its cells.
    size = 1.2 * terms**0.5 + 8
    if size > LONGEST_BLOCK:
        size = 1.5 * terms ** (2 / 3)  # where a subject costs only the square root of the cells
    count = ceil(len(reach) / size)
    blocks = np.zeros((count, ceil(len(reach) / count)), dtype=np.int32)
    blocks.reshape(-1)[: len(reach)] = reach
    return blocks


def log_change(blocks: Ints, counts: Ints, limits: Ints) -> Floats:
    """Return how far log survival has moved after each subject, as (horizons, subjects).

    `blocks` holds the subjects' reaches, and `counts` the numbers at risk before the first.
    No block may add more than a fraction to any count.
    """
    return _log_change(blocks, _SingleBoundaries(counts.astype(float)), limits)


def _log_change(blocks: Ints, terms: _Terms, limits: Ints) -> Floats:
    (count, size), counts = blocks.shape, terms.counts
    changes = np.empty((len(limits), count, size))  # at first, since the start of each block
    together = max(1, _CACHED_COUNTS // max(len(counts), 8 * size))
    for start in range(0, count, together):
        some = slice(start, start + together)
        cells = _Cells.of(blocks[some], limits)
        at_starts, counts = _counts_at_starts(cells, counts)
        smallest, sums = _add_up_cells(cells, terms, at_starts)
        if size <= LONGEST_BLOCK:
            _look_up(cells, sums, limits, out=changes[:, some])
            continue
        for row, is_filled in enumerate(cells.width > 0):
            long_cells = _LongCells(smallest[row, is_filled], sums[:, row, is_filled])
            stops = cells.stop[row, is_filled]
            changes[:, start + row] = _split_again(blocks[start + row], stops, long_cells, limits)
    # Each block starts where the one before it ended.
    changes[:, 1:] += changes[:, :-1, -1:].cumsum(axis=1)
    return changes.reshape(len(limits), -1)


def _counts_at_starts(cells: _Cells, counts: Floats) -> tuple[Floats, Floats]:
    """From the counts before some blocks, return those at the start of each, and after all."""
    # A row for each block's gains, after one that makes room for the counts so far.
    gains = np.append(0.0, cells.gain)
    table = np.repeat(gains, np.append(len(counts), cells.width)).reshape(-1, len(counts))
    table[0] = counts
    add_up_rows(table)
    return table[:-1], table[-1]


def _add_up_cells(cells: _Cells, terms: _Terms, counts: Floats) -> tuple[Floats, Floats]:
    """Return each cell's smallest count, and its power sums as (degree, blocks, cells).

    Those of an empty cell mean nothing.
    """
    stops = cells.width.cumsum()  # among the terms of all blocks, laid end to end
    smallest = counts.take(stops - 1).reshape(cells.width.shape)
    largest_ratio = max((cells.gain / smallest).max(), _TOLERANCE)
    degree = ceil(log(_TOLERANCE) / log(largest_ratio))

    starts = stops - cells.width.ravel()
    starts = starts[: starts.searchsorted(counts.size)]
    sums = np.zeros((degree, len(stops)))
    for power, shares in enumerate(terms.power_sums(counts, degree)):
        np.add.reduceat(shares.ravel(), starts, out=sums[power, : len(starts)])
    return smallest, sums.reshape(degree, *cells.width.shape)


def _split_again(reach: Ints, stops: Ints, cells: _LongCells, limits: Ints) -> Floats:
    """Return the changes within one long block, whose cells become the terms of short blocks."""
    # For each reach in the old terms, the reach in cells.
    in_cells = np.zeros(stops[-1] + 1, dtype=np.int32)
    in_cells[stops] = np.arange(1, len(stops) + 1)
    blocks = in_blocks(in_cells.take(reach), len(stops))
    return _log_change(blocks, cells, in_cells[limits])[:, : len(reach)]


def _look_up(cells: _Cells, sums: Floats, limits: Ints, out: Floats) -> None:
    """Tabulate each cell's series at every gain d, and add up the entries of each cutoff."""
    (count, size), cells_each = cells.last.shape, cells.stop.shape[1]
    is_included = (cells.stop[:, None] <= limits[:, None]) & (cells.width[:, None] > 0)
    in_horizon = is_included.astype(float)  # (blocks, horizons, cells)
    weights = _series_weights(len(sums), size)

    entries_each = cells_each * (size + 1)
    together = max(1, _TABLE_ENTRIES // entries_each)
    number = np.uint16 if entries_each <= _TABLE_ENTRIES else np.uint32
    row_starts: Ints = np.arange(0, together * entries_each, size + 1, dtype=number)
    row_starts = row_starts.reshape(together, cells_each)
    up_to: Ints = np.tri(cells_each, dtype=number)  # row j has a 1 for cells 0 to j
    for start in range(0, count, together):
        some = slice(start, start + together)
        table = sums[:, some].reshape(len(sums), -1).T @ weights  # a row for each cell
        # Each subject moves the cells that it reaches one entry along their rows.
        entries = up_to.take(cells.last[some], axis=0, mode="clip")  # (blocks, size, cells)
        entries[:, 0] += row_starts[: len(entries)]
        packed = entries.view(np.uint64)  # no sum overflows, so neighbours can be added as one
        packed.cumsum(axis=1, out=packed)
        values = table.take(entries, mode="wrap")  # which is the quickest mode; none wraps
        out[:, some] = (in_horizon[some] @ values.swapaxes(1, 2)).swapaxes(0, 1)


@lru_cache(maxsize=256)
def _series_weights(degree: int, size: int) -> Floats:
    """Return d, -d**2 / 2, d**3 / 3, ... for each gain d from 0 to `size`."""
    powers = np.arange(1, degree + 1)[:, None]
    return (-np.arange(size + 1.0)) ** powers / -powers
