"""Counts of the pairs in which the earlier subject has the higher score, in O(n log n).

Earlier means a lower `level`: subjects of one level make no pair. Scores and weights are
(batch, n), and the rows of a batch share the subjects' levels.
"""

from typing import NamedTuple

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.ranking import running_total

# A set of this many ranks fits in the bits of one integer. Bits are counted at once, but weighed
# one by one, so that weights other than 0 and 1 are better off with smaller sets.
_COUNTED_SET, _WEIGHED_SET = 64, 32
_SETS_AT_ONCE = 8192  # so few that their bits, unpacked, stay in the processor's cache


class Partners(NamedTuple):
    """For each subject, as (batch, n): the count of its later partners; the weight of earlier."""

    later: Floats
    earlier: Floats


def all_partners(level: Ints, weights: Floats | Bools) -> Partners:
    """Pair each subject with everyone of another level, whatever their scores."""
    n_later = len(level) - np.bincount(level).cumsum(dtype=float)
    by_level = np.array([np.bincount(level, row) for row in weights])
    earlier = by_level.cumsum(axis=1) - by_level
    return Partners(n_later.take(level)[None], earlier.take(level, axis=1))


def concordant_partners(level: Ints, weights: Floats | Bools, scores: Floats) -> Partners:
    """Pair each subject with the later ones of lower score, and the earlier ones of higher.

    A partner of equal score counts half.
    """
    order = scores.argsort()
    levels, subjects = level.take(order).astype(np.int64, copy=False), _flat(order)
    tied, tie_numbers = _find_ties(scores.take(subjects))
    if len(tied):
        # Within a tie, earlier subjects get the lower ranks, so that no tied pair is an inversion.
        tie_keys = tie_numbers << 32 | levels.take(tied)
        rising = tie_keys.argsort()
        levels.put(tied, levels.take(tied[rising]))
        subjects.put(tied, subjects.take(tied[rising]))

    # One sort of two keys. Within a level the ranks rise, so no pair there is an inversion either.
    keys = levels << 32 | np.arange(len(level))
    keys.sort()
    ranks = keys.astype(np.int32)  # the lower half of each key
    by_rank = _inversions(ranks, weights.take(subjects))
    later, earlier = np.empty((2, weights.size))
    later[subjects], earlier[subjects] = by_rank

    if len(tied):
        members = subjects.take(tied)
        tie_start, tie_stop = _runs(tie_numbers)
        level_start, level_stop = _runs(tie_keys[rising])
        totals = running_total(weights.take(members))
        later[members] += (tie_stop - level_stop) / 2
        earlier[members] += (totals[level_start] - totals[tie_start]) / 2
    return Partners(later.reshape(weights.shape), earlier.reshape(weights.shape))


def _find_ties(ordered: Floats) -> tuple[Ints, Ints]:
    """Return the flat places of the sorted scores that equal a neighbour, and number their ties."""
    equals_previous = np.zeros(ordered.shape, dtype=bool)
    np.equal(ordered[:, 1:], ordered[:, :-1], out=equals_previous[:, 1:])
    is_tied = equals_previous.copy()
    is_tied[:, :-1] |= equals_previous[:, 1:]
    tied = is_tied.ravel().nonzero()[0]
    return tied, (~equals_previous.take(tied)).cumsum(dtype=np.int64)


def _runs(values: Ints) -> tuple[Ints, Ints]:
    """Return where each value's run of equal values starts, and where it stops."""
    edges = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
    lengths = np.diff(edges)
    return edges[:-1].repeat(lengths), edges[1:].repeat(lengths)


def _flat(places: Ints) -> Ints:
    """Turn places within the rows of an array into places in the flattened array."""
    if len(places) == 1:
        return places
    return places + np.arange(0, places.size, places.shape[1])[:, None]


def _inversions(ranks: Ints, weights: Floats | Bools) -> Floats:
    """For each rank, count the lower ranks after it, and weigh the higher ranks before it.

    Each row of `ranks` is a permutation; `weights` and the (2, batch, n) answer are by rank.
    This is a merge sort run backwards: halve the range of ranks until a block is small enough
    to be a set of bits, counting on the way the pairs that each cut separates.
    """
    batch, n = ranks.shape
    largest_set = _COUNTED_SET if weights.dtype == bool else _WEIGHED_SET
    n_halvings = ((n - 1) // largest_set).bit_length()
    block = -(-n // 2**n_halvings)
    # Weightless ranks at the end make every block the same size.
    size = block << n_halvings
    padded = np.empty((batch, size), dtype=np.int32)
    padded[:, :n], padded[:, n:] = ranks, np.arange(n, size)
    by_rank = np.zeros((batch, size), dtype=weights.dtype)
    by_rank[:, :n] = weights

    blocks, starts, later, earlier = _halve(padded, by_rank.take(_flat(padded)), n_halvings)
    block_weights = by_rank.reshape(-1, block)[starts // block]
    step = _SETS_AT_ONCE // block
    for first in range(0, len(blocks), step):
        part = slice(first, first + step)
        _add_within_sets(blocks[part], block_weights[part], later[part], earlier[part])
    places = blocks + starts[:, None]
    sums = np.empty((2, batch * size))
    sums[0][places], sums[1][places] = later, earlier
    return sums.reshape(2, batch, size)[..., :n]


def _halve(ranks: Ints, weights: Floats | Bools, times: int) -> tuple[Ints, Ints, Ints, Floats]:
    """Split each row into its low and its high ranks, keeping their order, so many times over.

    Return the blocks, whose ranks count from each block's start; those starts, in the flattened
    batch; and each rank's count and weight from the pairs that ended up in different blocks.
    """
    block, middle = ranks.shape[1], ranks.size // 2
    starts = np.arange(0, ranks.size, block)
    ranks, weights = ranks.ravel(), weights.ravel()
    later = np.zeros(len(ranks), dtype=np.int32)
    earlier = np.zeros(len(ranks), dtype=np.int32 if weights.dtype == bool else float)
    counter, totals = np.arange(middle), np.zeros(middle + 1, dtype=earlier.dtype)
    for _ in range(times):
        # All the low halves go first, and then all the high ones.
        block //= 2
        is_high = ranks >= block
        order = np.concatenate([(~is_high).nonzero()[0], is_high.nonzero()[0]])
        ranks, weights = ranks.take(order), weights.take(order)
        later, earlier = later.take(order), earlier.take(order)
        ranks[middle:] -= block
        starts = np.concatenate([starts, starts + block])

        # Before the kth low rank there were k low ones, so the rest were high; and the reverse.
        others_before = order.reshape(2, -1)
        others_before -= counter
        n_high_before, n_low_before = others_before.reshape(2, -1, block)
        # These counts and totals run on through the blocks, so each block's own are differences.
        weights[middle:].cumsum(out=totals[1:], dtype=totals.dtype)
        earlier[:middle] += (totals.take(n_high_before) - totals[:-1:block, None]).ravel()
        later[middle:] += (counter[::block, None] + block - n_low_before).astype(np.int32).ravel()
    return ranks.reshape(-1, block), starts, later.reshape(-1, block), earlier.reshape(-1, block)


def _add_within_sets(ranks: Ints, weights: Floats | Bools, later: Ints, earlier: Floats) -> None:
    """Add the inversions within each row of `ranks`, whose `weights` are by rank."""
    places = np.arange(ranks.shape[1], dtype=np.int32)
    bit_of_rank = np.uint64(1) << places.astype(np.uint64)
    own_bit = bit_of_rank.take(ranks)
    # The set of ranks seen so far, without a rank's own bit and those below it.
    higher_before = own_bit.cumsum(axis=1) & -(own_bit << np.uint64(1))
    n_lower_before = places - np.bitwise_count(higher_before)
    later += ranks - n_lower_before
    if weights.dtype == bool:
        earlier += np.bitwise_count(higher_before & (weights @ bit_of_rank)[:, None])
    else:
        bits = np.unpackbits(higher_before.astype("<u4").view(np.uint8), bitorder="little")
        is_member = bits.reshape(*ranks.shape, _WEIGHED_SET)[..., : len(places)]
        earlier += np.einsum("brk,bk->br", is_member, weights)
