"""Which row of one column or table is which row of another. No other code decides this.

What has no index pairs by position, and what has one pairs by label. Where a call could mean
either, and the two differ, it raises. docs/columns.md states the rules for users.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.arrays import Ints
from survroc.frames import TEXT_KINDS
from survroc.messages import counted, listing, quoted

UNMATCHED = -1  # the row of a patient whom the other table lacks

Labelled = pd.Series | pd.DataFrame


@dataclass(frozen=True)
class RowOrder:
    """The rows to which everything else in a call is paired."""

    index: pd.Index
    labelled: bool  # whether the index is the caller's own, and not numbers that we gave
    by_position: bool  # whether something without an index already relies on this order


def has_default_index(index: pd.Index) -> bool:
    """Whether the labels are just 0, 1, 2, ..., and so identify nobody."""
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def has_row_numbers(index: pd.Index) -> bool:
    """Whether the labels are what sorting or filtering leaves of a default index."""
    return index.name is None and index.dtype.kind in "iu"


def check_unique(ids: pd.Index, where: str) -> None:
    """Raise if a patient has several rows."""
    if not ids.is_unique:
        repeated = ids[ids.duplicated()].unique()
        raise ValueError(
            f"{where} has {counted(len(ids), 'row')} for {counted(ids.nunique(), 'id')}. Repeated: "
            f"{listing(map(quoted, repeated), 5)}. Keep one row for each patient, or merge each "
            "patient's rows with survroc.one_per_patient."
        )


def find_rows(
    order: RowOrder, other: Labelled, name: str, data: pd.DataFrame | None
) -> Ints | None:
    """Return each patient's row of `other`, or `UNMATCHED`; None if they pair by position.

    `name` stands for `other` in messages. `data`, whose rows are those of `order`, can settle
    a doubt.
    """
    index, labels = order.index, other.index
    if labels.equals(index):
        return None
    if not order.labelled or (has_default_index(index) and has_default_index(labels)):
        _check_position(index, other, name, data)
        return None

    rows = _rows_by_label(index, labels, name)
    if len(rows) == len(labels) and np.array_equal(rows, np.arange(len(rows))):
        return None
    if has_row_numbers(index) or has_row_numbers(labels):
        _check_row_numbers(index, other, rows, name, data)
    if order.by_position:
        raise ValueError(
            f"The rows of {name} are not in the order of the other columns, so it is unclear "
            "which order the values without an index follow. Pass pandas Series for all, or put "
            "the columns in one DataFrame."
        )
    return rows


def check_same_length(size: int, other: Labelled, name: str) -> None:
    """Raise unless `other` can pair by position with so many rows."""
    if len(other) != size:
        raise ValueError(
            f"{name} has {counted(len(other), 'row')} and the outcomes {size:,}, with no ids to "
            "match them by. Make the patient ids the index of both, with `id`."
        )


def _check_position(index: pd.Index, other: Labelled, name: str, data: pd.DataFrame | None) -> None:
    """Raise if the rows cannot pair by position, or if their labels tell another story."""
    check_same_length(len(index), other, name)
    if data is None or _is_copied_from(data, other):
        return
    labels = other.index
    if has_row_numbers(labels):
        # `data` has no index, but it may be a conversion of the table that `other` came from.
        if labels.is_unique and labels.isin(index).all():
            raise _could_be_either(index, labels, name)
        return
    for column_name, column in data.items():
        holds_labels = column.dtype.kind in ("i", *TEXT_KINDS) and labels.isin(column).mean() > 0.9
        if holds_labels and labels.tolist() != column.tolist():
            raise ValueError(
                f"{name} is labelled with the ids in {quoted(column_name)}, but in another order, "
                "and `data` has no index to match them by. Give `data` as a pandas DataFrame with "
                "these ids as its index, or put both in the same order."
            )


def _check_row_numbers(
    index: pd.Index, other: Labelled, rows: Ints, name: str, data: pd.DataFrame | None
) -> None:
    """Raise unless the labels can be trusted, though on one side at least they are row numbers."""
    labels = other.index
    found = rows != UNMATCHED
    either_way = [(index, labels), (labels, index)]
    if not (has_row_numbers(index) and has_row_numbers(labels)):
        # Ids that are numbers match row numbers by accident, but hardly ever all of them.
        all_match = found.all() and len(index) == len(labels)
        if not all_match or has_default_index(index) or has_default_index(labels):
            raise no_match(index, labels, name)
        return
    if not any(_may_be_new(side, rest) for side, rest in either_way):
        return
    if any(_is_filtered(side, rest) for side, rest in either_way):
        return
    if data is not None and found.any() and _is_copied_from(data[found], other.iloc[rows[found]]):
        return
    raise _could_be_either(index, labels, name)


def _may_be_new(numbers: pd.Index, others: pd.Index) -> bool:
    """Whether these row numbers could count positions among the others, and not name patients."""
    if has_default_index(numbers):
        return True
    return numbers.is_monotonic_increasing and numbers[-1] < len(others)  # as after dropna


def _is_filtered(part: pd.Index, whole: pd.Index) -> bool:
    """Whether `part` is what filtering, without sorting, leaves of a default index."""
    if not has_default_index(whole) or not part.is_monotonic_increasing:
        return False
    return len(part) < len(whole) and bool(part.isin(whole).all())


def _is_copied_from(data: pd.DataFrame, other: Labelled) -> bool:
    """Whether `other` only repeats columns of `data`, row for row."""
    table = other.to_frame() if isinstance(other, pd.Series) else other
    if not data.columns.is_unique or not table.columns.isin(data.columns).all():
        return False
    return data[table.columns].reset_index(drop=True).equals(table.reset_index(drop=True))


def _rows_by_label(index: pd.Index, labels: pd.Index, name: str) -> Ints:
    for side, whose in ((index, "the outcomes"), (labels, name)):
        if has_row_numbers(side) and not side.is_unique:
            raise ValueError(
                f"{_both(index, labels, name)}, and row numbers repeat in the index of {whose}, as "
                "after pd.concat. Make the patient ids the index of both. "
                f"{_by_position(index, labels)}".strip()
            )
    check_unique(index, "The index of the outcomes")
    check_unique(labels, f"The index of {name}")
    rows = labels.get_indexer(index)
    matched = np.count_nonzero(rows != UNMATCHED)
    has_text = index.dtype.kind in TEXT_KINDS or labels.dtype.kind in TEXT_KINDS
    if matched == min(len(index), len(labels)) or not has_text:
        return rows

    ours, theirs = _as_r_names(index), _as_r_names(labels)
    if np.count_nonzero(ours.isin(theirs)) == matched:
        return rows
    for given, rewritten in ((index, ours), (labels, theirs)):
        if not rewritten.is_unique:
            alike = listing(map(quoted, given[rewritten.duplicated(keep=False)]), 4)
            raise ValueError(
                f"The ids of {name} match the outcomes' only as R rewrites them, with dots, and "
                f"then {alike} cannot be told apart. Spell the ids the same in both tables."
            )
    return theirs.get_indexer(ours)


def _as_r_names(ids: pd.Index) -> pd.Index:
    """Return ids as R rewrites a header: "A-1" as "A.1", and "17" as "X17"."""
    dotted = (re.sub(r"[^\w.]", ".", str(one)) for one in ids)
    return pd.Index([f"X{one}" if one[:1].isdigit() else one for one in dotted])


def no_match(index: pd.Index, labels: pd.Index, name: str) -> ValueError:
    """Return the error for two indexes that hold different kinds of label."""
    return ValueError(
        f"{_both(index, labels, name)}, so no patient can be matched. Make the same patient ids "
        f"the named index of both, with `id`. {_by_position(index, labels)}".strip()
    )


def _could_be_either(index: pd.Index, labels: pd.Index, name: str) -> ValueError:
    return ValueError(
        f"{_both(index, labels, name)}. One of them may have been numbered anew, as by "
        "reset_index or pd.Series(array), so it is unclear which rows belong together. If equal "
        "labels are the same patient, put it in the outcomes' order with .loc[data.index]. "
        f"{_by_position(index, labels)}".strip()
    )


def _both(index: pd.Index, labels: pd.Index, name: str) -> str:
    ours, theirs = (listing(map(quoted, side[:3])) for side in (index, labels))
    return f"The outcomes are labelled {ours}, ..., and {name} {theirs}, ..."


def _by_position(index: pd.Index, labels: pd.Index) -> str:
    if len(index) != len(labels):
        return ""
    return (
        "If the rows are already in the same order, pair them by position: .to_numpy() for a "
        "column, .set_axis(data.index) for a table."
    )
