"""Which subject of one finished curve is which subject of another."""

import numpy as np
import pandas as pd

from survroc.arrays import Ints
from survroc.input.cohort import Classes
from survroc.input.pairing import UNMATCHED, RowOrder, find_rows, has_row_numbers


def same_subjects(ours: Classes, theirs: Classes) -> Ints:
    """Return the place among `theirs` of each of our subjects, or raise if they are others."""
    in_step = np.arange(len(ours.is_positive))
    if len(theirs.is_positive) != len(in_step):
        raise _other_subjects()
    places: Ints
    are_labelled = ours.order.labelled and theirs.order.labelled
    if not are_labelled or ours.order.index.equals(theirs.order.index):
        # To pair by position, the two must also have lost the same rows to missing values.
        is_same_size = len(ours.order.index) == len(theirs.order.index)
        all_rows = np.arange(len(ours.order.index))
        if is_same_size and not np.array_equal(all_rows[ours.rows], all_rows[theirs.rows]):
            raise _other_subjects()
        places = in_step
    elif _agree(ours, theirs, in_step) or not has_row_numbers(ours.order.index):
        places = _by_label(ours, theirs)
    else:
        # The classes rule out pairing by position, so even bare row numbers leave no doubt.
        places = _by_label(ours, theirs, trust_numbers=True)
    if not _agree(ours, theirs, places):
        raise _other_subjects()
    return places


def _by_label(ours: Classes, theirs: Classes, trust_numbers: bool = False) -> Ints:
    our_index, their_index = ours.order.index, theirs.order.index
    if trust_numbers:  # a named index is taken for ids
        our_index, their_index = our_index.rename("row"), their_index.rename("row")
    places = np.full(len(their_index), UNMATCHED)
    places[theirs.rows] = np.arange(len(theirs.is_positive))
    order = RowOrder(our_index, labelled=True, by_position=False)
    rows = find_rows(order, pd.Series(places, their_index), "the other curve", None)
    if rows is not None:
        places = np.where(rows == UNMATCHED, UNMATCHED, places[rows])
    return places[ours.rows]


def _agree(ours: Classes, theirs: Classes, places: Ints) -> bool:
    is_found = (places != UNMATCHED).all()
    return bool(is_found) and np.array_equal(ours.is_positive, theirs.is_positive[places])


def _other_subjects() -> ValueError:
    return ValueError(
        "A paired test needs the same subjects, with the same labels, in both curves. "
        "survroc.binary_rocs keeps the rows that all scores share; for separate cohorts, pass "
        "`paired=False`."
    )
