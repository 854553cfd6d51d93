"""Subjects in order of falling score, and the cutoffs along that order."""

from dataclasses import dataclass
from typing import Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import Bools, Floats, Ints

Scalar = TypeVar("Scalar", bound=np.generic)


@overload
def running_total(values: Ints | Bools) -> Ints: ...
@overload
def running_total(values: Floats) -> Floats: ...
def running_total(values: Floats | Ints | Bools) -> Floats | Ints:
    """Return the cumulative sum along the last axis, with a leading 0."""
    dtype = np.float64 if values.dtype.kind == "f" else np.int64
    total = np.empty((*values.shape[:-1], values.shape[-1] + 1), dtype=dtype)
    total[..., 0] = 0
    total[..., 1:] = values
    return total.cumsum(axis=-1, out=total)


def pick(values: NDArray[Scalar], index: Ints) -> NDArray[Scalar]:
    """Return ``values[b, ..., index[b]]`` for each b; either may have one row for all.

    This is `np.take_along_axis`, several times as fast.
    """
    if len(index) == 1:
        return values.take(index[0], axis=-1)
    if len(values) == 1:
        return np.moveaxis(values[0].take(index, axis=-1), -2, 0)
    row_starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    middle_axes = tuple(range(1, values.ndim - 1))
    return values.take(row_starts + np.expand_dims(index, middle_axes))


@dataclass(frozen=True)
class Ranking:
    """A batch of score vectors, each sorted from high to low.

    `ends[b, k]` subjects are positive at cutoff k, from none to all. One vector has a cutoff
    for each distinct score. Several have n + 1 each, and tied scores repeat a cutoff, which
    adds no area.
    """

    order: Ints  # (batch, n): positions
    score: Floats  # (batch, n): in that order
    ends: Ints  # (batch or 1, cutoffs)
    tied: bool

    @classmethod
    def of(cls, scores: Floats) -> Self:
        """Rank each row of `scores`."""
        batch, n = scores.shape
        order = np.argsort(-scores, axis=1)
        score = pick(scores, order)
        # A cutoff can follow the first k subjects unless the next one has the same score.
        is_end = np.ones((batch, n + 1), dtype=bool)
        np.not_equal(score[:, 1:], score[:, :-1], out=is_end[:, 1:-1])
        if is_end.all():
            return cls(order, score, np.arange(n + 1)[None], tied=False)
        if batch == 1:
            return cls(order, score, np.flatnonzero(is_end)[None], tied=True)
        # The rows must stay equally long, so each k that is no end moves on to the next that is.
        own_end = np.where(is_end, np.arange(n + 1), n)
        next_end = np.minimum.accumulate(own_end[:, ::-1], axis=1)[:, ::-1]
        return cls(order, score, next_end, tied=True)

    @property
    def cutoffs(self) -> Floats:
        """The first vector's cutoffs, falling to -inf; positive means strictly above."""
        return np.append(self.score[0], -np.inf)[self.ends[0]]

    def at_cutoffs(self, values: NDArray[Scalar]) -> NDArray[Scalar]:
        """Reduce (batch, ..., n + 1) values, one for each number of positives, to the cutoffs."""
        return pick(values, self.ends) if self.tied else values

    def sequence(self, counts: Ints | None) -> tuple[Ints, Ints]:
        """Return `order` and `ends`, for each resample if there are `counts` (resamples, n).

        A resample is the ranked subjects, each repeated as often as it was drawn.
        """
        if counts is None:
            return self.order, self.ends
        ranked_counts = pick(counts, self.order)
        drawn = np.repeat(np.broadcast_to(self.order, counts.shape), ranked_counts.ravel())
        return drawn.reshape(counts.shape), self.at_cutoffs(running_total(ranked_counts))
