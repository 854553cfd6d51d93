"""Refusing rows that are visibly not one for each patient: repeats, and normal tissue."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from survroc.arrays import Floats, Ints
from survroc.frames import TEXT_KINDS
from survroc.input.barcodes import SAMPLE_TYPES, split_barcode
from survroc.input.errors import InputError
from survroc.input.pairing import has_row_numbers
from survroc.input.spelling import MISSING, folded
from survroc.messages import counted, listing, quoted

# "id", "PATIENT_ID", "case_submitter_id", "USUBJID", "bcr_patient_barcode"; not "project_id",
# nor "PT", which is a clotting time.
_ID_NAME = re.compile(
    r"(id|pid|(pat|pt)(id|no)|mrn|u?subjid|eid|barcode|unnamed0|患者id|编号|住院号"
    r"|(bcr)?(patient|subject|subj|participant|case|sample|donor|person|record|submitter)"
    r"(submitter)?(id|no|number|barcode|identifier|name|uuid)?)"
)
_COLUMNS_SEARCHED = 200  # ids come before the genes of a wide table
# Comparing a million ids would take as long as the analysis, so a part is tried first.
_ALL_SEARCHED, _PART_SEARCHED = 20_000, 4_000
# Of the ids that repeat, so many must have one outcome throughout. Fewer means that the column
# names something else, such as a hospital, or that two cohorts are each numbered from 1.
_SAME_OUTCOME = 0.9

_FEWEST_IDS = 5  # fewer distinct values, as in a column "case" or "sample", name kinds of row
# Published TCGA tables often keep the odd second tumour sample, which changes next to nothing.
_FEWEST_WITH_TWO_SAMPLES = 5

Ids = pd.Index | pd.Series


@dataclass(frozen=True)
class Outcomes:
    """The outcomes of the rows that an analysis keeps."""

    time: Floats | None  # None for a binary outcome
    status: Ints
    rows: Ints | slice  # which of the rows given those are
    groups: Mapping[Hashable, Ints | slice]  # a patient may be once in each cohort


def check_patients(index: pd.Index, data: pd.DataFrame | None, outcomes: Outcomes) -> None:
    """Raise if the index or a column of ids shows normal tissue, or patients who repeat."""
    id_columns = _id_columns(index, data)
    # Row names that R wrote come first, under any name.
    first = [_column(data, 0)] if data is not None and data.shape[1] else []
    for ids in [*id_columns, *first]:
        if ids.dtype.kind in TEXT_KINDS and split_barcode(ids.array[0]):
            _check_samples(ids, outcomes)
            break
    _check_repeats(id_columns, outcomes)


def check_repeats(index: pd.Index, data: pd.DataFrame | None, outcomes: Outcomes) -> None:
    """Raise if the index or a column of ids shows patients who repeat."""
    _check_repeats(_id_columns(index, data), outcomes)


def _id_columns(index: pd.Index, data: pd.DataFrame | None) -> list[Ids]:
    columns: list[Ids] = []
    if isinstance(index, pd.MultiIndex):
        columns += [
            index.get_level_values(at) for at, name in enumerate(index.names) if _is_id_name(name)
        ]
    elif not has_row_numbers(index):
        columns.append(index)
    if data is not None:
        columns += [_column(data, position) for position in id_positions(data)]
    return columns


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
    """Raise if TCGA's sample barcodes include normal tissue, or many patients twice."""
    kept = np.asarray(barcodes)[outcomes.rows]
    samples = [split_barcode(barcode) or (barcode, 0) for barcode in kept]
    normal = kept[[code in SAMPLE_TYPES["normal"] for _, code in samples]]
    if 0 < len(normal) < len(kept):  # normal tissue alone has been chosen on purpose
        raise _not_patients(
            f"{len(normal):,} of the {len(kept):,} rows are normal tissue, by their TCGA barcodes "
            f"({listing(map(quoted, normal), 2)}), and would count as patients."
        )
    patients = np.array([patient for patient, _ in samples], dtype=object)
    if len(set(patients)) == len(set(kept)):
        return
    repeated = _repeated(patients, outcomes)
    if len(repeated) >= _FEWEST_WITH_TWO_SAMPLES:
        raise _not_patients(
            f"By their TCGA barcodes, {len(repeated):,} patients would count more than once, with "
            f"a row for each sample ({listing(map(quoted, repeated), 2)})."
        )


def _not_patients(cause: str) -> InputError:
    remedy = "Keep one primary tumour for each patient, with"
    return InputError(cause, f"{remedy} survroc.tcga_patients on each table.", f"{remedy} `tcga`.")


def _check_repeats(id_columns: list[Ids], outcomes: Outcomes) -> None:
    for ids in id_columns:
        if not _may_repeat(ids, outcomes):
            continue
        if repeated := _repeated(np.asarray(ids)[outcomes.rows], outcomes):
            raise _patients_repeat(ids, repeated, id_columns)


def _may_repeat(ids: Ids, outcomes: Outcomes) -> bool:
    """Look quickly for an id that occurs twice: in a large table, among a part of the rows."""
    size = len(outcomes.status)
    if size <= _ALL_SEARCHED:
        values = np.asarray(ids)[outcomes.rows].tolist()
        return len(set(values)) < size
    if outcomes.time is None:
        # A block of rows holds a patient's neighbouring rows, and a random draw the distant ones.
        drawn = np.random.default_rng(0).integers(size, size=_PART_SEARCHED)
        part = np.union1d(np.arange(_PART_SEARCHED), drawn)
    else:
        # A patient's rows share their time, so they are all among the shortest or none is.
        short = np.quantile(outcomes.time[:: size // 1000], _PART_SEARCHED / size)
        part = np.flatnonzero(outcomes.time <= short)
    rows = part if isinstance(outcomes.rows, slice) else outcomes.rows[part]
    return len(set(np.asarray(ids.array.take(rows)).tolist())) < len(rows)


def _repeated(ids: np.ndarray, outcomes: Outcomes) -> list[Hashable]:
    """Return the ids that have several rows in one cohort, if they nearly all have one outcome."""
    codes, distinct = pd.factorize(ids)
    if len(distinct) < _FEWEST_IDS:
        return []
    group = np.empty(len(ids), dtype=int)
    for number, members in enumerate(outcomes.groups.values()):
        group[members] = number
    rows = pd.DataFrame({"id": codes, "group": group, "status": outcomes.status})
    if outcomes.time is not None:
        rows["time"] = outcomes.time
    rows = rows[codes >= 0]

    def several_rows(table: pd.DataFrame) -> set[int]:
        return set(table.loc[table.duplicated(["id", "group"]), "id"].tolist())

    repeated = several_rows(rows)
    with_one_outcome = repeated - several_rows(rows.drop_duplicates())
    if len(with_one_outcome) < _SAME_OUTCOME * len(repeated):
        return []
    return [one for one in distinct[sorted(with_one_outcome)] if folded(one) not in MISSING]


def _patients_repeat(ids: Ids, repeated: list[Hashable], id_columns: list[Ids]) -> InputError:
    name = ids.name or "id"
    table = "table" if ids.name else "table.rename_axis('id')"
    without = "table"
    if any(isinstance(each, pd.Index) for each in id_columns):
        without += ".reset_index(drop=True)"
    if names := [each.name for each in id_columns if isinstance(each, pd.Series)]:
        without += f".drop(columns={names!r})"
    where = "the index" if isinstance(ids, pd.Index) else quoted(name)
    return InputError(
        f"Patients repeat: in {where}, there are several rows with the same outcome for "
        f"{counted(len(repeated), 'id')} ({listing(map(quoted, repeated), 3)}). Counted as "
        "different patients, they make intervals too narrow and p-values too small.",
        f"Merge their rows with survroc.one_per_patient({table}, {name!r}). If every row is meant "
        f"to count, as in a bootstrap sample, remove the ids: {without}.",
        f"Merge their rows with `id={name!r}`. If every row is meant to count, add `keep_rows`.",
    )
