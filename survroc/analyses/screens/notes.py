"""What a screen says about markers that are awkward in themselves."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import Floats, Ints

Notes: TypeAlias = NDArray[np.object_]
CONSTANT = "constant"


def marker_notes(values: Floats) -> tuple[Ints, Notes]:
    """Return how many subjects have each marker (a row), and its note."""
    count, n = values.shape
    # Counting by row is slow, and most matrices have no gap, or no zero, to count.
    sizes, zeros = np.full(count, n), np.zeros(count, dtype=int)
    if (is_missing := np.isnan(values)).any():
        sizes -= np.count_nonzero(is_missing, axis=1)
    if (is_zero := values == 0).any():
        zeros += np.count_nonzero(is_zero, axis=1)
    is_constant = np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1)
    is_mostly_zero = 2 * zeros > sizes

    notes = np.full(count, "", dtype=object)
    for marker in np.flatnonzero((sizes < n) | is_constant | is_mostly_zero):
        remarks = []
        if sizes[marker] < n:
            remarks.append(f"{n - sizes[marker]} missing")
        if is_constant[marker]:
            remarks.append(CONSTANT)
        elif is_mostly_zero[marker]:
            remarks.append(f"mostly zero ({zeros[marker]} of {sizes[marker]})")
        notes[marker] = "; ".join(remarks)
    return sizes, notes


def join_notes(first: Notes, second: Notes | str) -> Notes:
    """Join two notes for each row, either of which may be empty."""
    addition = np.asarray(second, dtype=object)
    has_addition = addition.astype(bool)
    if not has_addition.any():
        return first
    separator = np.where(first.astype(bool) & has_addition, "; ", "").astype(object)
    joined: Notes = first + separator + addition
    return joined
