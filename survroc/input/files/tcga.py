"""TCGA: barcodes that name samples and not patients, and the header of its clinical tables."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from survroc.arguments import Table
from survroc.input.barcodes import BARCODE, SAMPLE_TYPES, patient_of, split_barcode
from survroc.input.columns import as_frame, each_of
from survroc.input.patients import Conflicts, merge_rows
from survroc.messages import counted, listing, quoted, warn

# A time or an event is never a mean. Whole words only, since STAT3, TIMELESS and OS9 are genes.
_OUTCOME = re.compile(
    r"(?<![a-z0-9])(os|pfs|dfs|rfs|dss|pfi|dfi|futime|fustat|time|days|months|years|survival"
    r"|status|event|died|dead|death|censor|censored)(?![a-z0-9])",
    re.IGNORECASE,
)


def tcga_patients(
    table: Table, *, sample_types: str | int | Iterable[str | int] = "primary"
) -> pd.DataFrame:
    """Turn a table with a row for each TCGA sample into one with a row for each patient.

    Normal tissue and other kinds of sample are left out. Where a patient still has several
    samples, their numbers are averaged, except in columns named like a time or an event, such as
    OS.time. One warning says what was done.

    Parameters
    ----------
    table : DataFrame
        Barcodes such as ``TCGA-BH-A0AY-01A``, of any length and with dashes or dots, are its
        index or one of its columns. Barcodes that name only the patient are kept, and their
        numbers are never averaged.
    sample_types : str, int, or a list of them, default "primary"
        The samples to keep: "primary" (codes 01, 03 and 09), "recurrent" (02, 04), "metastatic"
        (06, 07), "tumor" (01 to 09), "normal" (10 to 19), or codes.

    Returns
    -------
    pandas.DataFrame
        Indexed by patient, as ``TCGA-BH-A0AY``. Any other value on which a patient's rows differ is
        missing.

    Examples
    --------
    >>> import pandas as pd, survroc as sr
    >>> samples = ["TCGA.ZZ.0001.01A", "TCGA.ZZ.0002.01A"]
    >>> sr.tcga_patients(pd.DataFrame({"MALAT1": [1.5, 2.5]}, index=samples)).index.tolist()
    ['TCGA-ZZ-0001', 'TCGA-ZZ-0002']
    """
    return merge_samples(as_frame(table), sample_types)[0]


def merge_samples(
    table: pd.DataFrame, sample_types: str | int | Iterable[str | int]
) -> tuple[pd.DataFrame, Conflicts]:
    """Do the work of `tcga_patients`, and also return where a patient's rows conflict."""
    wanted = _type_codes(sample_types)
    barcodes, frame = _take_barcodes(table)
    parts = [BARCODE.fullmatch(str(barcode)) for barcode in barcodes]
    matches = [match for match in parts if match]
    if len(matches) < len(parts):
        row = parts.index(None)
        found = quoted(barcodes[row]) if isinstance(barcodes[row], str) else "nothing"
        raise ValueError(
            f"Data row {row + 1} has {found} where the others have a TCGA barcode, so its patient "
            "and tissue are unknown. Correct it or remove the row."
        )
    patients = pd.Index(map(patient_of, matches), name="patient")
    codes = [int(match["type"]) if match["type"] else None for match in matches]
    kept = np.array([code is None or code in wanted for code in codes])
    left_out = _tally([code for code in codes if code is not None and code not in wanted])
    if not kept.any():
        raise ValueError(
            f"No sample is of `sample_types={sample_types!r}`: the table has {left_out}. "
            "Name the kind that you want."
        )
    samples = frame.set_axis(patients).loc[kept]
    # Rows that repeat a patient without naming a sample are visits or therapies, not replicates.
    result, conflicts = _merge_rows(samples, average=None not in codes)
    if changes := _describe(patients, samples.index, left_out, conflicts):
        outcome = f"Kept {counted(len(result), 'patient')} from {counted(len(frame), 'row')}."
        warn(" ".join([outcome, *changes]))
    return result, conflicts


def count_extra_header_rows(first_rows: list[list[str]]) -> int:
    """Count the rows under a header that are TCGA's other names and its CDE ids, not patients."""
    for count, row in enumerate(first_rows[:2], start=1):
        if any("CDE_ID:" in cell for cell in row):
            return count
    return 0


def _type_codes(sample_types: str | int | Iterable[str | int]) -> set[int]:
    codes: set[int] = set()
    for kind in each_of(sample_types):
        name = str(kind).strip().lower().replace("tumour", "tumor")
        if name.isdecimal():
            codes.add(int(name))
        elif name in SAMPLE_TYPES:
            codes.update(SAMPLE_TYPES[name])
        else:
            raise ValueError(
                f"`sample_types={kind!r}` is not a kind of sample. Give a code such as 6, or "
                f"one of {listing(map(quoted, SAMPLE_TYPES))}."
            )
    return codes


def _take_barcodes(frame: pd.DataFrame) -> tuple[list[Hashable], pd.DataFrame]:
    """Return the barcodes, and the table without them. Those of samples come before patients'."""
    texts = [position for position, dtype in enumerate(frame.dtypes) if dtype.kind in "OU"]
    for is_wanted in (split_barcode, _is_barcode):
        if any(map(is_wanted, frame.index)):
            return frame.index.tolist(), frame
        for position in texts:
            labels = frame.iloc[:, position].tolist()
            if any(map(is_wanted, labels)):
                return labels, frame.iloc[:, np.arange(frame.shape[1]) != position]
    if any(map(_is_barcode, frame.columns)):
        raise ValueError(
            "The TCGA barcodes name the table's columns. Read it with `transpose=True`, so that "
            "each row is a sample."
        )
    raise ValueError(
        "The table has no TCGA barcodes, such as TCGA-BH-A0AY-01A, in its index or in a column."
    )


def _is_barcode(label: object) -> bool:
    return isinstance(label, str) and BARCODE.fullmatch(label) is not None


def _merge_rows(rows: pd.DataFrame, average: bool) -> tuple[pd.DataFrame, Conflicts]:
    """Return a row for each patient, in order of appearance, and the columns that conflict."""
    is_repeated = rows.index.duplicated(keep=False)
    if not is_repeated.any():
        return rows, Conflicts({})
    numbered = rows.set_axis(range(rows.shape[1]), axis=1)  # gene symbols can repeat
    repeated = numbered[is_repeated]
    is_number = np.array([dtype.kind in "iuf" for dtype in rows.dtypes], dtype=bool)
    is_outcome = np.array([bool(_OUTCOME.search(str(name))) for name in rows.columns], dtype=bool)
    is_averaged = is_number & ~is_outcome & average
    agreed, conflicts = merge_rows(rows.loc[is_repeated, ~is_averaged], repeated.index)
    agreed.columns = repeated.columns[~is_averaged]
    means, differs = _averaged(repeated.loc[:, is_averaged])
    conflicts = replace(conflicts, averaged=differs.set_axis(rows.columns[differs.columns], axis=1))
    merged = pd.concat([means, agreed], axis=1)
    parts = [part for part in (numbered[~is_repeated], merged[numbered.columns]) if len(part)]
    result = pd.concat(parts).loc[rows.index.unique()]
    return result.set_axis(rows.columns, axis=1), conflicts


def _averaged(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each patient's means, and whether their rows differ in the columns where any do."""
    by_patient = rows.groupby(level=0, sort=False)
    # The mean of three equal times can be off in its last digit, which would break a tie.
    lowest = by_patient.min()
    differs = by_patient.max() > lowest
    varying = differs.columns[differs.any()]
    means = by_patient.mean()[varying].where(differs[varying], lowest[varying])
    return pd.concat([lowest.drop(columns=varying), means], axis=1), differs[varying]


def _tally(codes: list[int]) -> str:
    """Count samples by their kind, as "10 normal (11), 1 metastatic (06)"."""
    counts = []
    for code in sorted(set(codes)):
        kind = next((name for name, known in SAMPLE_TYPES.items() if code in known), "other")
        counts.append(f"{codes.count(code):,} {kind} ({code:02})")
    return listing(counts)


def _describe(given: pd.Index, kept: pd.Index, left_out: str, conflicts: Conflicts) -> list[str]:
    """Return a sentence for each thing that was done. `given` and `kept` hold rows' patients."""
    changes = []
    if left_out:
        changes.append(f"Left out by `sample_types`: {left_out}.")
    if n_lost := given.nunique() - kept.nunique():
        changes.append(f"That left {counted(n_lost, 'patient')} without a sample.")
    if n_merged := kept[kept.duplicated()].nunique():
        changes.append(f"Merged the replicates of {counted(n_merged, 'patient')}.")
    if conflicts.averaged is not None and len(conflicts.averaged.columns):
        changes.append(f"Averaged: {listing(map(quoted, conflicts.averaged.columns), 5)}.")
    if conflicts.patients:
        names = listing(map(quoted, conflicts.patients))
        changes.append(f"Now missing where those conflict: {names}.")
    return changes
