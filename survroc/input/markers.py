"""A matrix of markers, matched to the patients' outcomes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.arrays import Floats, Ints
from survroc.input.cohort import Cohort, read_cohort
from survroc.input.columns import (
    as_frame,
    find_column,
    refuse_transposed,
)
from survroc.input.matching import match_patients
from survroc.input.numbers import is_number, to_numbers
from survroc.input.scores import to_score
from survroc.input.spelling import folded
from survroc.messages import counted, listing, quoted, warn


@dataclass(frozen=True)
class Markers:
    """Markers of a cohort's subjects."""

    names: pd.Index
    matrix: Floats  # (markers, rows of the table), NaN where missing; often a view
    rows: Ints  # for each subject of the cohort, its row

    def values(self, markers: Ints | slice, subjects: Ints | slice = slice(None)) -> Floats:
        """Copy out some markers of some subjects."""
        return self.matrix[markers].take(self.rows[subjects], axis=1)


def read_markers(
    time: Any, event: Any, markers: Any, data: Any, **outcome: Any
) -> tuple[Cohort, Markers]:
    """Check the outcomes and the markers, and keep the patients who have both."""
    data = None if data is None else as_frame(data)
    cohort = read_cohort(time, event, data=data, **outcome)
    rows: Ints = np.arange(len(cohort.index))[cohort.rows]
    if isinstance(markers, pd.DataFrame | dict) or hasattr(markers, "get_columns"):
        table = as_frame(markers)
        labelled = data is not None or any(isinstance(one, pd.Series) for one in (time, event))
        rows = match_patients(cohort.index if labelled else None, len(cohort.index), table, data)[
            rows
        ]
        if (rows < 0).any():
            cohort, rows = cohort.take(np.flatnonzero(rows >= 0)), rows[rows >= 0]
    elif data is not None and np.ndim(markers) < 2:
        table = select_columns(data, [markers] if isinstance(markers, str) else markers)
    else:
        raise ValueError(
            "`markers` must be a DataFrame with one row for each patient, or a list of column "
            "names in `data`."
        )
    if not table.shape[1] or not len(rows):
        raise ValueError("`markers` is empty: no marker, or no patient with a known outcome.")
    if not table.columns.is_unique:
        repeated = listing(map(quoted, table.columns[table.columns.duplicated()].unique()))
        raise ValueError(f"Several markers are named {repeated}. Keep one of each, or rename them.")
    if outcomes := [name for name in cohort.outcome_names if name in table.columns]:
        raise ValueError(
            f"`markers` includes the outcome itself: {listing(map(quoted, outcomes))}. "
            "Leave it out."
        )
    return cohort, Markers(table.columns, marker_matrix(table), rows)


def select_columns(table: pd.DataFrame, names: Iterable[Hashable]) -> pd.DataFrame:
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
    return table.iloc[:, found]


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
        if wanted[at]
        and kind.kind == "O"
        and table.iloc[:, at].dropna().astype(str).map(is_number).mean() < 0.5
    ]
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
            column = table.iloc[:, at]
            advice = " If these are patient ids, make them the index, or name them with `id`."
            ordered = isinstance(column.dtype, pd.CategoricalDtype)
            matrix[at] = to_score(column)[0] if ordered else to_numbers(column, advice)
    for at in np.flatnonzero(np.isinf(matrix).any(axis=1))[:1]:
        to_numbers(table.iloc[:, at])
    return matrix
