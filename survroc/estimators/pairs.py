"""Weighted counts of the pairs in which the earlier subject has the higher score, in O(n log n).

A pair weighs its first subject's `first` times its second's `second`. Each function returns, for
every subject, the weight of its pairs as their first subject, and as their second.
"""

import numpy as np

from survroc.arrays import Floats, Ints

# Blocks are halved until comparing all the pairs within them takes about this many comparisons,
# which costs less than another halving would.
_DIRECT_COMPARISONS = 20_000
_SMALL_BLOCK = 8


def score_orders(score: Floats) -> list[Ints]:
    """Return the order of rising score, and if scores tie, again with each tie reversed.

    A tied pair is concordant in exactly one of the two, so in their mean it counts half.
    """
    order = np.argsort(score)
    ordered = score[order]
    rises = ordered[1:] != ordered[:-1]
    if rises.all():
        return [order]
    edges = np.flatnonzero(np.concatenate([[True], rises, [True]]))
    first_plus_last = np.repeat(edges[:-1] + edges[1:] - 1, np.diff(edges))
    return [order, order[first_plus_last - np.arange(len(score))]]


def all_pairs(level: Ints, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Weigh every pair whose first subject has the lower `level`."""
    first_by_level, second_by_level = np.bincount(level, first), np.bincount(level, second)
    earlier = first_by_level.cumsum() - first_by_level
    later = second_by_level[::-1].cumsum()[::-1] - second_by_level
    return first * later[level], second * earlier[level]


def concordant_pairs(
    level: Ints, first: Floats, second: Floats, orders: list[Ints]
) -> tuple[Floats, Floats]:
    """Weigh the pairs whose first subject has the lower `level` and the higher score."""
    n = len(level)
    later, earlier = np.zeros(n), np.zeros(n)
    for order in orders:
        # One sort of both keys. Within a level the ranks rise, so no pair there is an inversion.
        ranks = np.sort(level[order].astype(np.int64, copy=False) << 32 | np.arange(n))
        ranks &= 2**32 - 1
        later_lower, earlier_higher = _inversions(ranks, first[order], second[order])
        later[order] += later_lower
        earlier[order] += earlier_higher
    return first * later / len(orders), second * earlier / len(orders)


def _inversions(ranks: Ints, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """For each rank, sum `second` over the lower ranks after it, and `first` over higher before.

    `ranks` is a permutation, and the other arrays are indexed by rank. This is a merge sort run
    backwards: split each block of ranks into its low and high half, keeping their order; weigh
    the pairs that have a member in each half; then do the same within the halves.
    """
    n = len(ranks)
    block, n_blocks = n, 1
    while block > _SMALL_BLOCK and block * n > _DIRECT_COMPARISONS:
        block, n_blocks = (block + 1) // 2, n_blocks * 2
    # Weightless ranks at the end make every block the same size.
    size = block * n_blocks
    ranks = np.concatenate([ranks, np.arange(n, size)])
    first_of, second_of, later, earlier = np.zeros((4, size))
    first_of[:n], second_of[:n] = first, second

    half, counter = size // 2, np.arange(size // 2)
    totals = np.zeros(size // 2 + 1)
    while half >= block:
        is_high = (ranks // half & 1).astype(bool)
        high_places, low_places = is_high.nonzero()[0], (~is_high).nonzero()[0]
        high, low = ranks[high_places], ranks[low_places]
        # The kth low rank has k low ranks before it; the rest of those before it are high.
        low_places -= counter
        high_places -= counter
        # Totals run on through all the blocks, so each block's start or end is subtracted.
        first_of[high].cumsum(out=totals[1:])
        high_before = totals[low_places].reshape(-1, half) - totals[:-1:half, None]
        earlier[low] += high_before.ravel()
        second_of[low].cumsum(out=totals[1:])
        low_after = totals[half::half, None] - totals[high_places].reshape(-1, half)
        later[high] += low_after.ravel()
        ranks, half = np.concatenate([low, high]), half // 2

    blocks = ranks.reshape(n_blocks, block)
    within = (blocks % block).astype(np.int16)
    places = np.arange(block, dtype=np.int16)
    inverted = (within[:, :, None] > within[:, None, :]) & (places[:, None] < places)
    is_pair = inverted.astype(float)
    later[ranks] += (is_pair @ second_of[blocks][:, :, None]).ravel()
    earlier[ranks] += (first_of[blocks][:, None, :] @ is_pair).ravel()
    return later[:n], earlier[:n]
