"""Counts of the pairs in which the earlier subject has the higher score, in O(n log n).

Earlier means a lower `level`: subjects of one level make no pair. Scores and weights are
(batch, n), and the rows of a batch share the subjects' levels.
"""

from typing import NamedTuple

import numpy as np

from survroc.arrays import Bools, Floats, Ints

_WORD = 64  # a set of this many ranks fits in the bits of one integer


class Partners(NamedTuple):
    """For each subject, as (batch, n): the count of its later partners; the weight of earlier."""

    later: Floats
    earlier: Floats


def score_orders(scores: Floats) -> list[Ints]:
    """Return each row's order of rising score, and if scores tie, again with each tie reversed.

    A tied pair is concordant in exactly one of the two, so in their mean it counts half.
    """
    order = scores.argsort()
    ordered = scores.take(_flat(order))
    starts_tie = np.ones(scores.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=starts_tie[:, 1:])
    if starts_tie.all():
        return [order]
    edges = np.append(np.flatnonzero(starts_tie), scores.size)
    first_plus_last = np.repeat(edges[:-1] + edges[1:] - 1, np.diff(edges))
    return [order, order.take(first_plus_last - np.arange(scores.size)).reshape(scores.shape)]


def all_partners(level: Ints, weights: Floats | Bools) -> Partners:
    """Pair each subject with everyone of another level, whatever their scores."""
    n_later = len(level) - np.bincount(level).cumsum(dtype=float)
    by_level = np.array([np.bincount(level, row) for row in weights])
    earlier = by_level.cumsum(axis=1) - by_level
    return Partners(n_later.take(level)[None], earlier.take(level, axis=1))


def concordant_partners(level: Ints, weights: Floats | Bools, orders: list[Ints]) -> Partners:
    """Pair each subject with the later ones of lower score, and the earlier ones of higher."""
    sums = np.zeros((2, weights.size))
    for order in orders:
        # One sort of two keys. Within a level the ranks rise, so no pair there is an inversion.
        keys = level.take(order).astype(np.int64, copy=False) << 32
        keys |= np.arange(len(level))
        keys.sort()
        ranks = keys.astype(np.int32)  # the lower half of each key
        subjects = _flat(order)
        for total, by_rank in zip(sums, _inversions(ranks, weights.take(subjects)), strict=True):
            np.add.at(total, subjects.ravel(), by_rank.ravel())
    sums /= len(orders)
    return Partners(*sums.reshape(2, *weights.shape))


def _flat(places: Ints) -> Ints:
    """Turn places within the rows of an array into places in the flattened array."""
    if len(places) == 1:
        return places
    return places + np.arange(0, places.size, places.shape[1])[:, None]


def _inversions(ranks: Ints, weights: Floats | Bools) -> Floats:
    """For each rank, count the lower ranks after it, and weigh the higher ranks before it.

    Each row of `ranks` is a permutation; `weights` and the (2, batch, n) answer are by rank.
    This is a merge sort run backwards. Split each block of ranks into its low and its high half,
    keeping their order; count the pairs with a member in each half; go on within the halves.
    """
    batch, n = ranks.shape
    n_splits = ((n - 1) // _WORD).bit_length()
    last_block = -(-n // 2**n_splits)
    # Weightless ranks at the end make every block the same size.
    block = size = last_block << n_splits
    padded = np.empty((batch, size), dtype=np.int32)
    padded[:, :n], padded[:, n:] = ranks, np.arange(n, size)
    by_rank = np.zeros((batch, size), dtype=weights.dtype)
    by_rank[:, :n] = weights

    # These four move together, block after block. A rank counts from the start of its block.
    ranks, weights = padded.ravel(), by_rank.take(_flat(padded)).ravel()
    later, earlier = np.zeros(batch * size, dtype=np.int32), np.zeros(batch * size)
    block_starts = np.arange(0, batch * size, size)
    middle = batch * size // 2
    counter, totals = np.arange(middle), np.zeros(middle + 1)
    for _ in range(n_splits):
        block //= 2
        is_high = ranks >= block
        order = np.concatenate([(~is_high).nonzero()[0], is_high.nonzero()[0]])
        ranks, weights = ranks.take(order), weights.take(order)
        later, earlier = later.take(order), earlier.take(order)
        ranks[middle:] -= block
        block_starts = np.concatenate([block_starts, block_starts + block])

        # Before the kth low rank there were k low ones, so the rest were high; and the reverse.
        n_high_before, n_low_before = (order.reshape(2, -1) - counter).reshape(2, -1, block)
        # These counts and totals run on through the blocks, so each block's own are differences.
        weights[middle:].cumsum(out=totals[1:])
        earlier[:middle] += (totals.take(n_high_before) - totals[:-1:block, None]).ravel()
        later[middle:] += (counter[::block, None] + block - n_low_before).ravel()

    blocks = ranks.reshape(-1, block)
    block_weights = by_rank.reshape(-1, block)[block_starts // block]
    later_within, earlier_within = _inversions_within_words(blocks, block_weights)
    places = (blocks + block_starts[:, None]).ravel()
    sums = np.empty((2, batch * size))
    sums[0][places] = later + later_within.ravel()
    sums[1][places] = earlier + earlier_within.ravel()
    return sums.reshape(2, batch, size)[..., :n]


def _inversions_within_words(ranks: Ints, weights: Floats | Bools) -> tuple[Ints, Floats | Ints]:
    """Do as `_inversions` for rows of at most 64 ranks, but answer in the order of `ranks`."""
    places = np.arange(ranks.shape[1])
    bit_of_rank = np.uint64(1) << places.astype(np.uint64)
    own_bit = bit_of_rank.take(ranks)
    # The set of ranks seen so far, without a rank's own bit and those below it.
    higher_before = own_bit.cumsum(axis=1) & -(own_bit << np.uint64(1))
    n_lower_before = places - np.bitwise_count(higher_before)
    if weights.dtype == bool:
        weighty = weights @ bit_of_rank
        return ranks - n_lower_before, np.bitwise_count(higher_before & weighty[:, None])
    bits = np.unpackbits(higher_before.astype("<u8", copy=False).view(np.uint8), bitorder="little")
    is_member = bits.reshape(*ranks.shape, _WORD)[..., : len(places)]
    return ranks - n_lower_before, np.einsum("brk,bk->br", is_member, weights)
