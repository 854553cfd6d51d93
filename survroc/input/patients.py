"""From a table with several rows for a patient to one with a row for each."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.arguments import Table
from survroc.arrays import Bools, Ints
from survroc.frames import TEXT_KINDS
from survroc.input.columns import as_frame, describe_cell, find_column, one_column
from survroc.input.dropping import lacks_value
from survroc.input.repeats import id_positions
from survroc.input.spelling import folded, tidy
from survroc.messages import counted, listing, quoted, warn


@dataclass(frozen=True)
class Conflicts:
    """The columns in which some patient's rows disagree."""

    patients: dict[Hashable, pd.Index]  # for each such column, who they are
    averaged: pd.DataFrame | None = None  # (patients, columns): True where a mean stands in

    def refuse_averaged(self, names: Iterable[Hashable]) -> None:
        """Raise if one of these columns was averaged, as a time or an event must never be."""
        if self.averaged is None:
            return
        in_use = set(map(folded, names))
        differs = self.averaged.loc[:, [folded(name) in in_use for name in self.averaged]]
        Conflicts({name: differs.index[rows] for name, rows in differs.items()}).refuse(in_use)

    def refuse(self, names: Iterable[Hashable]) -> None:
        """Raise if one of these columns is among them."""
        in_use = set(map(folded, names))
        for name, ids in self.patients.items():
            if folded(name) in in_use:
                raise ValueError(
                    f"{quoted(name)} differs between the rows of {counted(len(ids), 'patient')} "
                    f"({listing(map(quoted, ids), 3)}), so they cannot be merged. Keep the one "
                    "row for each patient that the analysis should use."
                )


def one_per_patient(table: Table, id: Hashable) -> pd.DataFrame:
    """Merge each patient's rows into one.

    Each column keeps the one value that the patient's rows have; an empty cell is no value.
    Where the rows conflict it is missing, and one warning names those columns.

    Parameters
    ----------
    table : DataFrame
        With one or more rows for each patient, such as a row for each therapy.
    id : str
        The column of patient ids, or the name of the index.

    Returns
    -------
    pandas.DataFrame
        Indexed by the ids, in their order of appearance.

    Examples
    --------
    >>> import pandas as pd, survroc as sr
    >>> df = sr.load_example("pbc").reset_index()
    >>> len(sr.one_per_patient(pd.concat([df, df]), "id"))
    312
    """
    frame = as_frame(table)
    merged, conflicts = merge_patients(frame, id)
    if conflicts.patients:
        columns = (
            f"{quoted(name)} ({counted(len(ids), 'patient')})"
            for name, ids in conflicts.patients.items()
        )
        warn(
            f"Merged {counted(len(frame), 'row')} into {counted(len(merged), 'patient')}. Values "
            f"are now missing where a patient's rows conflict: {listing(columns, 20)}."
        )
    return merged


def merge_patients(table: pd.DataFrame, id: Hashable) -> tuple[pd.DataFrame, Conflicts]:
    """Do the work of `one_per_patient`, and return the conflicts in place of a warning."""
    ids, values = _take_ids(table, id)
    return merge_rows(values, ids)


def merge_rows(values: pd.DataFrame, ids: pd.Series | pd.Index) -> tuple[pd.DataFrame, Conflicts]:
    """Merge the rows that share an id."""
    codes, distinct = pd.factorize(ids)
    patients = pd.Index(distinct, name=ids.name)
    if len(patients) == len(ids):
        return values.set_axis(patients), Conflicts({})

    columns, conflicts = {}, {}
    for position, (name, column) in enumerate(values.items()):
        rows, differs = _agreed_rows(column, codes, len(patients))
        merged = column.iloc[rows].set_axis(patients)
        if differs.any():
            merged, conflicts[name] = merged.mask(differs), patients[differs]
        columns[position] = merged
    # By position, because names can repeat.
    merged_table = pd.DataFrame(columns, patients).set_axis(values.columns, axis=1)
    return merged_table, Conflicts(conflicts)


def without_ids(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with nothing that names patients, so that each row counts as one."""
    others = np.delete(np.arange(table.shape[1]), id_positions(table))
    return table.iloc[:, others].reset_index(drop=True)


def _take_ids(table: pd.DataFrame, id: Hashable) -> tuple[pd.Series, pd.DataFrame]:
    """Return the ids, and the other columns."""
    if not isinstance(id, str | int):
        raise ValueError(f"`id` must be the name of one column, not a {type(id).__name__}.")
    ids = one_column(table, id, "id")
    if ids.name in table.columns:
        position = find_column(table.columns, ids.name, "id")
        table = table.iloc[:, np.arange(table.shape[1]) != position]
    if (lacking := lacks_value(ids)).any():
        raise ValueError(
            f"{describe_cell(ids, int(lacking.argmax()))}, so that row's patient is unknown. "
            "Fill in the id, or remove the row."
        )
    if ids.dtype.kind in TEXT_KINDS:
        ids = ids.map(lambda one: tidy(one) if isinstance(one, str) else one)
    return ids, table


def _agreed_rows(column: pd.Series, patient: Ints, n_patients: int) -> tuple[Ints, Bools]:
    """Return a row that has each patient's value, if any has, and whether their rows conflict."""
    rows = np.empty(n_patients, dtype=np.intp)
    rows[patient] = np.arange(len(patient))
    filled = np.flatnonzero(~lacks_value(column))
    rows[patient[filled]] = filled
    value = pd.factorize(column)[0]
    disagrees = value[filled] != value[rows[patient[filled]]]
    return rows, np.bincount(patient[filled[disagrees]], minlength=n_patients) > 0
