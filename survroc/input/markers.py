"""A matrix of markers, matched to the patients' outcomes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from survroc.arguments import Column, Columns, Table, Time, Values
from survroc.arrays import Floats, Ints
from survroc.frames import TEXT_KINDS
from survroc.input.cohort import Cohort, read_cohort
from survroc.input.columns import Frame, each_of, find_column, is_table, refuse_transposed
from survroc.input.matching import match_patients, warn_of_unmatched
from survroc.input.numbers import is_mostly_text, is_number, to_numbers
from survroc.input.pairing import UNMATCHED
from survroc.input.scores import Levels, needs_order, to_score
from survroc.input.spelling import folded
from survroc.messages import counted, listing, quoted, warn


@dataclass(frozen=True)
class Markers:
    """Markers of a cohort's subjects."""

    names: pd.Index
    matrix: Floats  # (markers, rows of the table), NaN where missing; often a view
    rows: Ints  # for each subject of the cohort, its row
    levels: dict[Hashable, Levels] = field(default_factory=dict)  # of the ordered categoricals

    @classmethod
    def of(cls, table: pd.DataFrame, rows: Ints) -> "Markers":
        """Convert a table, in which these rows are the subjects'."""
        matrix = marker_matrix(table)  # raises unless every categorical is ordered
        levels: dict[Hashable, Levels] = {
            table.columns[at]: Levels(tuple(dtype.categories.tolist()))
            for at, dtype in enumerate(table.dtypes.to_numpy())
            if type(dtype) is pd.CategoricalDtype  # quicker than isinstance, for 20,000 genes
        }
        return cls(table.columns, matrix, rows, levels)

    def values(self, markers: Ints | slice, subjects: Ints | slice = slice(None)) -> Floats:
        """Copy out some markers of some subjects."""
        return self.matrix[markers].take(self.rows[subjects], axis=1)


def read_markers(
    time: Time,
    event: Column,
    markers: Columns,
    data: Table | None,
    *,
    time_unit: str | None = None,
    entry: Column | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    covariates: Columns | None = None,
) -> tuple[Cohort, Markers]:
    """Check the outcomes and the markers, and keep the patients who have both."""
    frame = None if data is None else Frame.of(data)
    cohort = read_cohort(
        time,
        event,
        data=frame,
        time_unit=time_unit,
        entry=entry,
        event_value=event_value,
        competing=competing,
        covariates=covariates,
        check_ids=False,
    )
    table, rows = _paired_table(cohort, markers, frame)
    warn_of_unmatched(cohort.index, table.index, rows)
    rows = rows[cohort.rows]
    if (rows == UNMATCHED).any():
        found = np.flatnonzero(rows != UNMATCHED)
        cohort, rows = cohort.take(found), rows[found]
    if not len(rows):
        raise ValueError("No patient of `markers` has a known outcome. Check the ids of both.")
    # Outcomes without an index pair by position, so the markers' labels are theirs too.
    labels = cohort.index if cohort.order.labelled else table.index
    cohort.check_patients(labels, None if frame is None else frame.table)
    if outcomes := [name for name in cohort.outcome_names if name in table.columns]:
        raise ValueError(
            f"`markers` includes the outcome itself: {listing(map(quoted, outcomes))}. "
            "Leave it out."
        )
    return cohort, Markers.of(table, rows)


def markers_for(cohort: Cohort, markers: Columns, data: Table | None) -> Markers:
    """Return the markers of every subject of a cohort, which was read from `data`."""
    table, rows = _paired_table(cohort, markers, None if data is None else Frame.of(data))
    rows = rows[cohort.rows]
    if (rows == UNMATCHED).any():
        lacking = cohort.index[cohort.rows][rows == UNMATCHED]
        raise ValueError(
            f"`markers` lacks {counted(len(lacking), 'patient')}: "
            f"{listing(map(quoted, lacking), 3)}. Give a row for each patient."
        )
    return Markers.of(table, rows)


def _paired_table(
    cohort: Cohort, markers: Columns, data: Frame | None
) -> tuple[pd.DataFrame, Ints]:
    """Return the markers' table, and its row for each row that the cohort was given."""
    if isinstance(markers, pd.Series) and markers.dtype.kind not in TEXT_KINDS:
        markers = markers.to_frame()  # one marker, and not names
    if is_table(markers):
        given = Frame.of(markers)
        table = given.table
        rows = match_patients(cohort.order, given, None if data is None else data.table)
    elif data is not None and _are_names(each_of(markers), data.table):
        table = select_columns(data.table, each_of(markers))
        rows = np.arange(len(table))
    else:
        raise ValueError(
            "`markers` must be a DataFrame with one row for each patient, or a list of column "
            "names in `data`."
        )
    if not table.shape[1]:
        raise ValueError("`markers` is empty: name at least one.")
    if not table.columns.is_unique:
        repeated = listing(map(quoted, table.columns[table.columns.duplicated()].unique()))
        raise ValueError(f"Several markers are named {repeated}. Keep one of each, or rename them.")
    return table, rows


def _are_names(given: list[object], table: pd.DataFrame) -> bool:
    """Tell a list of column names from values, by its first."""
    first = given[0] if given else ""
    return isinstance(first, str) or (
        isinstance(first, int | np.integer | tuple) and first in table
    )


def select_columns(table: pd.DataFrame, names: Iterable[object]) -> pd.DataFrame:
    """Return the named columns; raise with all of those that are absent."""
    names = list(names)
    unique = table.columns.is_unique
    found = table.columns.get_indexer(pd.Index(names)) if unique else np.full(len(names), -1)
    if (found < 0).any():
        spellings = set(map(folded, table.columns))
        absent = [
            names[at] for at in np.flatnonzero(found < 0) if folded(names[at]) not in spellings
        ]
        if absent:
            refuse_transposed(table, absent)
        if len(absent) > 1:
            raise ValueError(
                f"The table lacks {counted(len(absent), 'marker')}: "
                f"{listing(map(quoted, absent), 20)}. Check that both use the same kind of name."
            )
        for at in np.flatnonzero(found < 0):
            found[at] = find_column(table.columns, names[at], "markers")
    return table.take(found, axis=1)


def marker_columns(
    table: pd.DataFrame, outcomes: list[str], exclude: Iterable[str]
) -> pd.DataFrame:
    """Return the columns that can be markers: those of numbers that are not named here."""
    named = set(map(folded, [*outcomes, *select_columns(table, exclude)]))
    wanted = np.array([folded(name) not in named for name in table.columns])
    # A column of numbers with a stray word stays in, so that the word is reported.
    words = [
        at
        for at, kind in enumerate(table.dtypes)
        if wanted[at] and kind.kind in TEXT_KINDS and is_mostly_text(table.iloc[:, at])
    ]
    if words and len(words) == wanted.sum():
        # The column with the most numbers is the likeliest to be meant as a marker.
        closest = max(words, key=lambda at: table.iloc[:, at].astype(str).map(is_number).sum())
        advice = " No other column holds only numbers, so there is no marker to screen."
        to_numbers(table.iloc[:, closest], advice)  # raises, with the cell and its row
    if words:
        warn(f"Left out, as text: {listing(map(quoted, table.columns[words]))}.")
    wanted[words] = False
    return table.iloc[:, wanted]


def marker_matrix(table: pd.DataFrame) -> Floats:
    """Return a table's columns as the rows of a float matrix."""
    dtypes = table.dtypes.to_numpy()
    plain = {kind for kind in set(dtypes) if isinstance(kind, np.dtype) and kind.kind in "biuf"}
    is_plain = np.array([kind in plain for kind in dtypes])
    if is_plain.all():
        matrix = table.to_numpy(dtype=float).T
    else:
        matrix = np.empty(table.shape[::-1])
        matrix[is_plain] = table.iloc[:, is_plain].to_numpy(dtype=float).T
        for at in map(int, np.flatnonzero(~is_plain)):
            matrix[at] = _to_marker(table.iloc[:, at])
    has_infinity = np.isinf(matrix).any(axis=1)
    if has_infinity.any():
        to_numbers(table.iloc[:, int(has_infinity.argmax())])  # raises, with the value and its row
    return matrix


def _to_marker(column: pd.Series) -> Floats:
    """Return a column that is not of a plain numeric type as numbers."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        return to_score(column)[0]
    if is_mostly_text(column) and column.nunique() > column.count() / 2:
        advice = " If these are patient ids, make them the index, or name them with `id`."
        return to_numbers(column, advice)
    if is_mostly_text(column) or isinstance(column.dtype, pd.CategoricalDtype):
        raise needs_order(column, "Leave it out, with `exclude`, or number its categories.")
    return to_numbers(column)
