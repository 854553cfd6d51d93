"""Pairing a table of markers with the outcomes, where either may have patients to spare."""

import numpy as np
import pandas as pd

from survroc.arrays import Ints
from survroc.frames import TEXT_KINDS
from survroc.input.barcodes import split_barcode
from survroc.input.columns import Frame
from survroc.input.errors import InputError
from survroc.input.pairing import UNMATCHED, RowOrder, check_same_length, find_rows, no_match
from survroc.input.repeats import id_positions
from survroc.messages import counted, listing, quoted, warn

_NAME = "`markers`"


def match_patients(order: RowOrder, markers: Frame, data: pd.DataFrame | None) -> Ints:
    """Return each patient's row of `markers`, or `UNMATCHED`."""
    table = markers.table
    try:
        rows = _rows(order, markers, data)
    except ValueError:
        _refuse_genes_in_rows(table, order.index, data)
        _refuse_samples_against_patients(table.index, order.index)
        raise
    if rows is not None:
        return rows
    if data is not None:
        _check_id_columns(data, table)
    return np.arange(len(table))


def warn_of_unmatched(patients: pd.Index, markers: pd.Index, rows: Ints) -> None:
    """Say who is left out, for being in one table only."""
    found = rows != UNMATCHED
    if found.all() and len(rows) == len(markers):
        return
    left_out = {"outcomes": patients[~found], "markers": markers.delete(rows[found])}
    counts = [
        f"{len(ids):,} with {what} only ({listing(map(quoted, ids), 3)})"
        for what, ids in left_out.items()
        if len(ids)
    ]
    matched = counted(int(found.sum()), "patient")
    warn(f"Matched {matched} by index. Left out: {'; '.join(counts)}.")


def _rows(order: RowOrder, markers: Frame, data: pd.DataFrame | None) -> Ints | None:
    if not markers.order.labelled:
        check_same_length(len(order.index), markers.table, _NAME)
        return None
    # A dict can mix Series with arrays, whose order is then in doubt too.
    by_position = order.by_position or markers.order.by_position
    order = RowOrder(order.index, order.labelled, by_position)
    rows = find_rows(order, markers.table, _NAME, data)
    if rows is not None and (rows == UNMATCHED).all():
        raise no_match(order.index, markers.table.index, _NAME)
    return rows


def _check_id_columns(data: pd.DataFrame, markers: pd.DataFrame) -> None:
    """Raise if both tables have a column of ids, which shows that their rows are out of step."""
    for position in id_positions(markers):
        ids = markers.iloc[:, position]
        if ids.name in data.columns and ids.tolist() != data[ids.name].to_numpy().tolist():
            raise ValueError(
                f"`markers` and `data` both have the column {quoted(ids.name)}, and it differs, so "
                "their rows are not the same patients. Make it the index of both, with `id`."
            )


def _refuse_samples_against_patients(markers: pd.Index, outcomes: pd.Index) -> None:
    """Raise if the reason that no patient matches is that TCGA's barcodes differ in length."""
    firsts = [*markers[:1], *outcomes[:1]]
    are_tcga = len(firsts) == 2 and all(str(first).startswith("TCGA") for first in firsts)
    if are_tcga and any(map(split_barcode, firsts)) and len(firsts[0]) != len(firsts[1]):
        raise InputError(
            f"The TCGA barcodes of `markers` ({quoted(firsts[0])}) and of the outcomes "
            f"({quoted(firsts[1])}) differ in length, so no patient can be matched.",
            "Make both name patients, with survroc.tcga_patients on each table.",
            "Make both name patients, with `tcga`.",
        ) from None


def _refuse_genes_in_rows(
    markers: pd.DataFrame, patients: pd.Index, data: pd.DataFrame | None
) -> None:
    """Raise if the reason that no patient matches is that they are named across the table."""
    ids = [patients]
    if data is not None:
        ids += [pd.Index(column) for _, column in data.items() if column.dtype.kind in TEXT_KINDS]
    named_across = markers.columns.dtype.kind in TEXT_KINDS and any(
        markers.columns.isin(each).any() for each in ids
    )
    if named_across or len(markers) != markers.shape[1] == len(patients):
        raise ValueError(
            "The patients are the columns of `markers`, and the genes its rows. Transpose it, so "
            "that each row is a patient: `transpose=True` in read_table, or markers.T."
        ) from None
