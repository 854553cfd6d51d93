"""The telescoped Kaplan-Meier product of a large cohort, in O(n log n).

log survival is a signed sum of log(count) over the boundaries. The cutoffs are halved again
and again, and each halving gives the sum at its midpoint from the sum at its start. Within a
block of cutoffs, boundaries that none of its subjects separate gain the same number d, so they
form one *cell*; and their logs, where d is small beside the count, add up to one short power
series in d. A block of B subjects has about B cells. docs/algorithms.md has the derivation.
"""

from typing import NamedTuple

import numpy as np

from survroc.arrays import Floats, Ints

_FAR = 16  # log(count + d) becomes a series once d <= count / _FAR,
_DEGREE = 10  # whose first omitted term is then below 6e-15
_NEGLIGIBLE = 1e-15
_CACHED_SUBJECTS = 2**13


class _Logs(NamedTuple):
    """Terms sign * log(base + d) that are not yet part of their cell's series."""

    cell: Ints
    base: Ints
    sign: Ints


class _Blocks(NamedTuple):
    """Equally long blocks of cutoffs, with their cells laid end to end in time order."""

    start: Ints  # (blocks,): the number of subjects before each block
    last_cell: Ints  # (blocks, size): the last cell that each subject is at risk at
    block: Ints  # (cells,)
    period: Ints  # (cells,): the first horizon that includes the cell
    series: Floats  # (degree, cells): the coefficients of d, d**2, ...
    logs: _Logs


def log_survival(reach: Ints, limits: Ints) -> Floats:
    """Return the sum after each number of subjects, as (horizons, n + 1).

    Subject k adds 1 to the first `reach[k]` counts, which start at 1 and whose signs alternate
    from minus. Horizon h sums the first `limits[h]`.
    """
    n, boundaries = len(reach), int(limits[-1])
    last_cell = np.zeros((1, 1 << n.bit_length()), dtype=np.intp)
    last_cell[0, :n] = reach
    cell = np.arange(boundaries + 1)  # cell 0 has no term: it holds those who add to no count
    logs = _Logs(cell[1:], np.ones_like(cell[1:]), 1 - 2 * (cell[1:] % 2))
    block, period = np.zeros_like(cell), limits.searchsorted(cell)
    sums = np.zeros((last_cell.size, len(limits)))
    todo = [_Blocks(block[:1], last_cell, block, period, np.zeros((1, len(cell))), logs)]
    while todo:
        blocks = todo.pop()
        if blocks.start[0] < n:
            halves = _halve(_expand(*_merge(blocks)), sums)
            if blocks.last_cell.shape[1] > 2:
                todo += halves if blocks.last_cell.size > _CACHED_SUBJECTS else [_join(*halves)]
    return sums[: n + 1].cumsum(axis=1).T


def _gain(last_cell: Ints, block: Ints) -> Ints:
    """Count, for each cell, how many of its own block's given subjects are at risk there."""
    ending = np.bincount(last_cell.ravel(), minlength=len(block))
    return (block + 1) * last_cell.shape[1] - ending.cumsum() + ending


def _merge(blocks: _Blocks) -> tuple[_Blocks, Ints]:
    """Unite the cells that no subject separates and drop those that none reaches.

    Also returns what each remaining cell gains over its whole block.
    """
    start, last_cell, block, period, series, logs = blocks
    gain = _gain(last_cell, block)
    opens = gain > 0
    opens[1:] &= (gain[1:] != gain[:-1]) | (period[1:] != period[:-1]) | (block[1:] != block[:-1])
    first = np.flatnonzero(opens)
    renamed = np.where(gain > 0, opens.cumsum() - 1, len(first))
    series = np.array([np.bincount(renamed, row, len(first) + 1)[:-1] for row in series])
    if len(logs.cell):  # within a cell, terms with equal counts add up, mostly to nothing
        cell, count = renamed[logs.cell], logs.base
        ends = np.flatnonzero(np.append((cell[1:] != cell[:-1]) | (count[1:] != count[:-1]), True))
        sign = np.diff(logs.sign.cumsum()[ends], prepend=0)
        kept = np.flatnonzero((sign != 0) & (cell[ends] < len(first)))
        logs = _Logs(cell[ends[kept]], count[ends[kept]], sign[kept])
    return _Blocks(start, renamed[last_cell], block[first], period[first], series, logs), gain[
        first
    ]


def _expand(blocks: _Blocks, gain: Ints) -> _Blocks:
    """Move the logs that allow it into the series, and drop powers that no longer matter."""
    series, logs = blocks.series, blocks.logs
    is_far = gain[logs.cell] * _FAR <= logs.base
    # A few logs are cheaper to carry than the long series that they would give every cell.
    if np.count_nonzero(is_far) * 4 > len(gain):
        cell, count, sign = (column[is_far] for column in logs)
        logs = _Logs(*(column[~is_far] for column in logs))
        series = np.vstack([series, np.zeros((_DEGREE - len(series), len(gain)))])
        term, factor = -sign.astype(float), -1 / count
        for power, row in enumerate(series, start=1):
            term *= factor
            row += np.bincount(cell, term, len(gain)) / power
    most = gain.astype(float)
    while len(series) > 1:
        left_out = np.bincount(blocks.block, np.abs(series[-1]) * most ** len(series))
        if left_out.max() > _NEGLIGIBLE:
            break
        series = series[:-1]
    return blocks._replace(series=series, logs=logs)


def _halve(blocks: _Blocks, sums: Floats) -> list[_Blocks]:
    """Fill in `sums` at each block's midpoint; return the later and the earlier halves."""
    start, last_cell, block, period, series, logs = blocks
    half, periods = last_cell.shape[1] // 2, sums.shape[1]
    gain = _gain(last_cell[:, :half], block)
    d, log_gain = gain.astype(float), gain[logs.cell]
    # Horner's scheme, repeated, re-expands each series about d; row 0 becomes its value there.
    shifted = np.vstack([np.zeros(len(d)), series])
    for lowest in range(len(series) if half > 1 else 1):
        for power in range(len(series), lowest, -1):
            shifted[power - 1] += d * shifted[power]
    shifted[0] += np.bincount(logs.cell, logs.sign * np.log1p(log_gain / logs.base), len(d))
    change = np.bincount(block * periods + period, shifted[0], len(start) * periods)
    sums[start + half] = sums[start] + change.reshape(-1, periods)
    later_logs = logs._replace(base=logs.base + log_gain)
    later = _Blocks(start + half, last_cell[:, half:], block, period, shifted[1:], later_logs)
    return [later, blocks._replace(last_cell=last_cell[:, :half])]


def _join(later: _Blocks, earlier: _Blocks) -> _Blocks:
    """Lay two sets of blocks end to end, so that small blocks share each array operation."""
    cells = len(earlier.block)
    later_logs = later.logs._replace(cell=later.logs.cell + cells)
    return _Blocks(
        np.concatenate([earlier.start, later.start]),
        np.concatenate([earlier.last_cell, later.last_cell + cells]),
        np.concatenate([earlier.block, later.block + len(earlier.start)]),
        np.concatenate([earlier.period, later.period]),
        np.concatenate([earlier.series, later.series], axis=1),
        _Logs(*map(np.concatenate, zip(earlier.logs, later_logs, strict=True))),
    )
