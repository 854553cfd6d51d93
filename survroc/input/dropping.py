"""Leaving out incomplete rows, with one warning for all causes."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from survroc.arrays import Bools, Floats, Ints
from survroc.frames import TEXT_KINDS
from survroc.input.numbers import is_mostly_text
from survroc.input.spelling import MISSING, MISSING_NUMBER, folded
from survroc.messages import counted, listing, quoted, warn

Fault = tuple[str, Bools]  # what is wrong, to follow "3 with", and in which rows


def missing(name: Hashable) -> str:
    """Word the fault of lacking this column's value."""
    return f"a missing {quoted(name)}"


def lacks_number(values: Floats) -> Bools:
    """Return which patients lack a score, at any horizon if it has one for each."""
    return np.isnan(values if values.ndim == 1 else values.max(axis=0))


def lacks_value(column: pd.Series) -> Bools:
    """Return which rows of a column of any type are empty, or spell a missing value."""
    if column.dtype.kind not in TEXT_KINDS:
        return np.asarray(pd.isna(column.values))  # several times quicker than Series.isna
    codes, values = pd.factorize(column)
    spellings = MISSING if is_mostly_text(column) else MISSING_NUMBER
    return np.array([*(folded(value) in spellings for value in values), True])[codes]


def complete_rows(faults: list[Fault]) -> Ints | slice:
    """Return the rows without a fault, and warn of the others."""
    total = len(faults[0][1])
    if not total:
        raise ValueError("There are no rows to analyse: the table or the columns are empty.")
    found = [(cause, rows) for cause, rows in faults if rows.any()]
    if not found:
        return slice(None)
    kept = np.flatnonzero(~np.any([rows for _, rows in found], axis=0))
    causes = listing((f"{rows.sum():,} with {cause}" for cause, rows in found), 20)
    if not len(kept):
        raise ValueError(f"No complete row is left of {total:,}: {causes}. Check these columns.")
    warn(f"Dropped {total - len(kept):,} of {counted(total, 'row')}: {causes}.")
    return kept
