"""Refusing rows that are visibly not one for each patient: repeats, and normal tissue."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from survroc.arrays import Floats, Ints
from survroc.input.errors import InputError
from survroc.input.files.tcga import SAMPLE_TYPES, split_barcode
from survroc.input.pairing import has_row_numbers
from survroc.input.spelling import MISSING, folded
from survroc.messages import counted, listing, quoted

# "id", "PATIENT_ID", "case_submitter_id", "USUBJID", "bcr_patient_barcode"; not "project_id".
_ID_NAME = re.compile(
    r"(id|pid|mrn|u?subjid|eid|barcode|unnamed0|患者id|编号|住院号"
    r"|(bcr)?(patient|pat|pt|subject|subj|participant|case|sample|donor|person|record|submitter)"
    r"(submitter)?(id|no|number|barcode|identifier|name|uuid)?)"
)
_COLUMNS_SEARCHED = 200  # ids come before the genes of a wide table
_ROWS_SEARCHED = 20_000
# Of the ids that repeat, so many must have one outcome throughout. Fewer means that the column
# names something else, such as a hospital, or that two cohorts are each numbered from 1.
_SAME_OUTCOME = 0.9

Ids = pd.Index | pd.Series


@dataclass(frozen=True)
class Outcomes:
    """The outcomes of the rows that an analysis keeps."""

    time: Floats
    status: Ints
    rows: Ints | slice  # which those are
    groups: Ints | None  # the cohort of every row given


def check_patients(index: pd.Index, data: pd.DataFrame | None, outcomes: Outcomes) -> None:
    """Raise if the index or a column of ids shows normal tissue, or patients who repeat."""
    id_columns: list[Ids] = [] if has_row_numbers(index) else [index]
    if data is not None:
        id_columns += [_column(data, position) for position in id_positions(data)]
    for ids in id_columns:
        values = np.asarray(ids) if len(ids) <= _ROWS_SEARCHED else ids.array
        if split_barcode(values[0]) or split_barcode(values[-1]):
            _check_samples(ids, outcomes)
    for ids in id_columns:
        if _may_repeat(ids, outcomes):
            _check_repeats(ids, outcomes)


def id_positions(table: pd.DataFrame) -> list[int]:
    """Return the positions of the columns that are named like patient ids."""
    names = table.columns.to_numpy()[:_COLUMNS_SEARCHED]
    return [position for position, name in enumerate(names) if _is_id_name(name)]


@lru_cache(maxsize=2048)
def _is_id_name(name: Hashable) -> bool:
    return _ID_NAME.fullmatch(re.sub(r"[\W_]", "", folded(name))) is not None


def _column(table: pd.DataFrame, position: int) -> pd.Series:
    return table[table.columns[position]] if table.columns.is_unique else table.iloc[:, position]


def _check_samples(barcodes: Ids, outcomes: Outcomes) -> None:
    """Raise if TCGA's sample barcodes include normal tissue, or a patient twice."""
    kept = np.asarray(barcodes)[outcomes.rows]
    samples = [split_barcode(barcode) or (barcode, 0) for barcode in kept]
    normal = [
        barcode
        for barcode, (_, code) in zip(kept, samples, strict=True)
        if code in SAMPLE_TYPES["normal"]
    ]
    patients = [patient for patient, _ in samples]
    if 0 < len(normal) < len(kept):  # normal tissue alone has been chosen on purpose
        cause = (
            f"{len(normal):,} of the {len(kept):,} rows are normal tissue, by their TCGA barcodes "
            f"({listing(map(quoted, normal), 2)}), and would count as patients."
        )
    elif len(set(patients)) < len(set(kept)) and (
        repeated := _repeated(np.array(patients, dtype=object), outcomes)
    ):
        cause = (
            f"By their TCGA barcodes, {counted(len(repeated), 'patient')} would count more than "
            f"once, with a row for each sample ({listing(map(quoted, repeated), 2)})."
        )
    else:
        return
    raise InputError(
        cause,
        "Keep one primary tumour for each patient, with survroc.tcga_patients on each table.",
        "Keep one primary tumour for each patient, with `tcga`.",
    )


def _may_repeat(ids: Ids, outcomes: Outcomes) -> bool:
    """Look quickly for an id that occurs twice: in a large table, among the shortest times."""
    time = outcomes.time
    if len(time) <= _ROWS_SEARCHED:
        values = np.asarray(ids)[outcomes.rows]
    else:
        # A patient's rows share their time, so they are all in this part or all out of it.
        sample = time[:: len(time) // 1000]
        part: Ints = np.flatnonzero(time <= np.quantile(sample, 0.1 * _ROWS_SEARCHED / len(time)))
        if not isinstance(outcomes.rows, slice):
            part = outcomes.rows[part]
        values = np.asarray(ids.array.take(part))
    return len(set(values.tolist())) < len(values)


def _repeated(ids: np.ndarray, outcomes: Outcomes) -> list[Hashable]:
    """Return the ids that have several rows in one cohort, if they nearly all have one outcome."""
    codes, distinct = pd.factorize(ids)
    rows = pd.DataFrame({"id": codes, "time": outcomes.time, "status": outcomes.status})
    rows["group"] = 0 if outcomes.groups is None else outcomes.groups[outcomes.rows]
    rows = rows[codes >= 0]
    n_repeated = rows.loc[rows.duplicated(["id", "group"]), "id"].nunique()
    varied = rows.drop_duplicates()
    n_varied = varied.loc[varied.duplicated(["id", "group"]), "id"].nunique()
    if n_repeated - n_varied < _SAME_OUTCOME * n_repeated:
        return []
    repeated = distinct[rows.loc[rows.duplicated(), "id"].unique()]
    return [one for one in repeated if folded(one) not in MISSING]


def _check_repeats(ids: Ids, outcomes: Outcomes) -> None:
    kept = np.asarray(ids)[outcomes.rows]
    repeated = _repeated(kept, outcomes)
    # A column of two values, such as "case", is no list of patients even if it sets the outcome.
    if not repeated or len(pd.unique(kept)) <= 2:
        return
    name = ids.name or "id"
    if isinstance(ids, pd.Index):
        where, remove = "the index", "table.reset_index(drop=True)"
        merge = f"table, {name!r}" if ids.name else "table.rename_axis('id'), 'id'"
    else:
        where, remove, merge = quoted(name), f"table.drop(columns={name!r})", f"table, {name!r}"
    raise InputError(
        f"Patients repeat: in {where}, there are several rows with the same outcome for "
        f"{counted(len(repeated), 'id')} ({listing(map(quoted, repeated), 3)}). "
        "Counted as different patients, they make intervals too narrow and p-values too small.",
        f"Merge their rows with survroc.one_per_patient({merge}). If every row is meant to count, "
        f"as in a bootstrap sample, remove the ids: {remove}.",
        f"Merge their rows with `id={name!r}`. If every row is meant to count, add `keep_rows`.",
    )
