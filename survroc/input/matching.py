"""Which row of a table of markers is each patient's."""

import numpy as np
import pandas as pd

from survroc.arrays import Ints
from survroc.input.columns import check_unique, has_default_index
from survroc.messages import counted, listing, quoted, warn


def match_patients(
    patients: pd.Index | None, size: int, markers: pd.DataFrame, data: pd.DataFrame | None
) -> Ints:
    """Return each patient's row of `markers`, or -1: by label, or by position if neither has any.

    `patients` is None for outcomes in plain arrays, of which there are `size`.
    """
    if patients is None or (has_default_index(patients) and has_default_index(markers.index)):
        if len(markers) == size:
            return np.arange(size)
        _refuse_genes_in_rows(markers, size, 0, _text_columns(data))
        raise ValueError(
            f"`markers` has {counted(len(markers), 'row')} and the outcomes {size:,}, with no ids "
            "to match them by. Make the patient ids the index of both, with `id`."
        )
    shared = markers.index.isin(patients)
    if not markers.index.equals(patients):
        _refuse_genes_in_rows(markers, size, shared.sum(), [patients, *_text_columns(data)])
    check_unique(patients, "The index of the outcomes")
    check_unique(markers.index, "The index of `markers`")
    # Ids that are numbers would match row numbers by accident.
    sides = (patients, markers.index)
    mixed = any(map(has_default_index, sides)) and any(side.name is not None for side in sides)
    if not shared.any() or (mixed and not markers.index.equals(patients)):
        raise ValueError(
            f"The outcomes are labelled {listing(map(quoted, patients), 2)}, and `markers` "
            f"{listing(map(quoted, markers.index), 2)}, so no patient can be matched. Make the "
            "same patient ids the index of both, with `id`."
        )
    rows = markers.index.get_indexer(patients)
    unmatched = [
        f"{len(ids):,} with {what} only ({listing(map(quoted, ids), 3)})"
        for what, ids in [("outcomes", patients[rows < 0]), ("markers", markers.index[~shared])]
        if len(ids)
    ]
    if unmatched:
        matched = counted(shared.sum(), "patient")
        warn(f"Matched {matched} by index. Left out: {'; '.join(unmatched)}.")
    return rows


def _text_columns(data: pd.DataFrame | None) -> list[pd.Index]:
    if data is None:
        return []
    return [pd.Index(data.iloc[:, at]) for at, kind in enumerate(data.dtypes) if kind.kind == "O"]


def _refuse_genes_in_rows(markers: pd.DataFrame, size: int, down: int, ids: list[pd.Index]) -> None:
    """Raise if more patients are named across the table than the number named `down` it."""
    across = max((markers.columns.isin(each).sum() for each in ids), default=0)
    if across > down or (not down and markers.shape[1] == size):
        raise ValueError(
            "The patients are the columns of `markers`, and the genes its rows. Transpose it, so "
            "that each row is a patient: `transpose=True` in read_table, or markers.T."
        )
