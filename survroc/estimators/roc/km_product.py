"""The Kaplan-Meier survival of the k highest scores, for every k.

The task is a rectangle: a range of cutoffs by a range of boundaries. A small one is multiplied
out. In a large one, the boundaries with many at risk go to the series, and what remains is a
smaller task of the same kind. docs/algorithms.md has the derivation.
"""

from typing import NamedTuple, Self

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.batches import reuse_memory
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import running_total
from survroc.estimators.roc.km_direct import direct_product
from survroc.estimators.roc.km_runs import Boundaries, count_reaching, telescoped_product
from survroc.estimators.roc.km_series import in_blocks, log_change

# The direct product is the quicker with so few boundaries, or so few counts in all.
FEW_BOUNDARIES = 400
FEW_COUNTS = 800_000
_FAR = 3  # the series needs counts that are at least this many times their gain in a block


def survival_of_first(follow_up: FollowUp, order: Ints) -> Floats:
    """Return the survival of the first k subjects of each row, as (batch, horizons, n + 1)."""
    reuse_memory()
    reach, limits = Boundaries.of(follow_up)
    reach = reach.take(order)
    furthest = np.maximum.accumulate(reach, axis=1)
    # A count of 0 would spoil the product. So all start at 1, which stands for the subject who
    # reaches furthest, and each newcomer adds itself or the subject whom it displaces.
    counts = np.ones(limits[-1], dtype=np.intp)
    reach[:, 1:] = np.minimum(reach[:, 1:], furthest[:, :-1])
    reach[:, 0] = 0

    batch, n = order.shape
    if _is_small(n, len(counts), len(limits), batch):
        survival = direct_product(reach, counts, limits)
    else:
        survival = np.ones((batch, len(limits), n + 1))
        for row in range(batch):
            _multiply(survival[row, :, 1:], _Task(reach[row], counts, limits))

    # Survival is 0 exactly when the subject who reaches furthest is a case: stops inside a run.
    # That is over once somebody has outlived the last horizon.
    early = furthest[:, : np.count_nonzero(furthest.min(axis=0) < limits[-1])]
    ends_in_a_case = (early % 2 == 1)[:, None] & (early[:, None] < limits[:, None])
    survival[:, :, 1 : early.shape[1] + 1][ends_in_a_case] = 0
    return survival


class _Task(NamedTuple):
    """Some subjects who join one by one, and some runs' boundaries."""

    reach: Ints  # (subjects,): how many of the boundaries each adds 1 to
    counts: Ints  # (boundaries,): the numbers at risk before any has joined
    limits: Ints  # (horizons,): how many of the boundaries each includes

    def final_counts(self) -> Ints:
        """Return the numbers at risk once all have joined."""
        return self.counts + count_reaching(self.reach, len(self.counts))

    def split_subjects(self, first: int) -> tuple["_Task", "_Task"]:
        """Return the tasks of the first so many subjects, and of the others."""
        earlier = _Task(self.reach[:first], self.counts, self.limits)
        return earlier, _Task(self.reach[first:], earlier.final_counts(), self.limits)

    def from_boundary(self, first: int) -> "_Task":
        """Return the task without the earlier boundaries."""
        reach, limits = np.maximum(self.reach - first, 0), np.maximum(self.limits - first, 0)
        return _Task(reach, self.counts[first:], limits)

    def cancelled(self) -> Self:
        """Drop the pairs of neighbouring boundaries whose counts are always equal."""
        # Counts that are equal in the end were so all along, since nobody stops between them.
        final = self.final_counts()
        is_edge = np.ones(len(final) + 1, dtype=bool)
        is_edge[1:-1] = final[1:] != final[:-1]
        is_edge[self.limits] = True
        edges = np.flatnonzero(is_edge)
        if len(edges) > len(final):
            return self
        # Starts and ends alternate, so one of each group is left if its size is odd.
        is_kept = np.zeros(len(final), dtype=bool)
        is_kept[edges[:-1]] = (edges[1:] - edges[:-1]) & 1
        renumbered = running_total(is_kept).astype(np.int32)
        return self._replace(
            reach=renumbered.take(self.reach),
            counts=self.counts.compress(is_kept),
            limits=renumbered[self.limits],
        )


def _is_small(subjects: int, boundaries: int, horizons: int, batch: int = 1) -> bool:
    """Whether the direct product is quicker than the series."""
    # Each horizon adds a cell to every block of the series, and a sum over all of its cells.
    if boundaries <= FEW_BOUNDARIES + horizons**2 // 5:
        return True
    # The direct product takes the rows of a batch together, and the series one by one.
    return subjects * boundaries <= FEW_COUNTS * min(batch, 3)


def _multiply(survival: Floats, task: _Task) -> None:
    """Multiply `survival` (horizons, subjects) by the task's product after each subject."""
    reach, counts, limits = task = task.cancelled()
    if not len(counts):
        return
    if _is_small(len(reach), len(counts), len(limits)):
        survival *= direct_product(reach[None], counts, limits)[0, :, 1:]
        return

    blocks = in_blocks(reach, len(counts))
    far = _count_far(blocks, counts)
    if 2 * far >= len(counts):
        far_limits = np.minimum(limits, far)
        change = log_change(np.minimum(blocks, far), counts[:far], far_limits)[:, : len(reach)]
        survival *= np.exp(change, out=change)
        survival *= telescoped_product(counts[:far], far_limits)[:, None]
        if far < len(counts):
            _multiply(survival, task.from_boundary(far))
    else:
        # Too few are at risk as yet. Among fewer subjects more boundaries cancel, and the
        # others then start from larger counts.
        first = max(1, len(reach) // 3)
        earlier, later = task.split_subjects(first)
        _multiply(survival[:, :first], earlier)
        _multiply(survival[:, first:], later)


def _count_far(blocks: Ints, counts: Ints) -> int:
    """Count the boundaries, of whole runs from the first, at which every block's series is good."""
    # No block gains more anywhere than one made of the furthest reach of each rank.
    largest_gains = count_reaching(np.sort(blocks).max(axis=0), len(counts))
    is_near = _FAR * largest_gains > counts
    far = int(is_near.argmax()) if is_near.any() else len(counts)
    return far - far % 2
