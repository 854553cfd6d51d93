"""What a screen says about markers that are awkward in themselves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import Floats, Ints

Notes = NDArray[np.object_]
CONSTANT = "constant"


def marker_notes(values: Floats) -> tuple[Ints, Notes]:
    """Return how many subjects have each marker (a row), and its note."""
    n = values.shape[1]
    sizes = (
        n - np.count_nonzero(np.isnan(values), axis=1)
        if np.isnan(values).any()
        else np.full(len(values), n)
    )
    zeros = np.count_nonzero(values == 0, axis=1) if not values.all() else np.zeros(len(values))
    constant = np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1)
    notes = np.full(len(values), "", dtype=object)
    for at in np.flatnonzero((sizes < n) | constant | (2 * zeros > sizes)):
        parts = [f"{n - sizes[at]} missing"] * int(sizes[at] < n)
        if constant[at] or 2 * zeros[at] > sizes[at]:
            parts.append(CONSTANT if constant[at] else f"mostly zero ({zeros[at]} of {sizes[at]})")
        notes[at] = "; ".join(parts)
    return sizes, notes


def join_notes(first: Notes, second: Any) -> Notes:
    """Join two notes for each row, either of which may be empty."""
    second = np.asarray(second, dtype=object)
    if not second.astype(bool).any():
        return first
    return (
        first + np.where(first.astype(bool) & second.astype(bool), "; ", "").astype(object) + second
    )
