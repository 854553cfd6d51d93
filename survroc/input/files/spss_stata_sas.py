"""The data files of SPSS, Stata and SAS, which hold types, value labels and missing codes."""

import io
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from survroc.input.columns import find_column
from survroc.input.files.cells import as_text, tidy_cells, with_type
from survroc.input.files.frame import transposed
from survroc.input.files.options import ReadOptions
from survroc.input.spelling import MISSING, folded, tidy

# How each kind of file starts, by the program and by pyreadstat's function for it.
_SIGNATURES = {
    ("SPSS", "read_sav"): rb"\$FL[23]",
    # Before Stata 13: the format's version, the byte order, and a 1.
    ("Stata", "read_dta"): rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    ("SAS", "read_sas7bdat"): rb"\x00{12}\xc2\xea\x81\x60",
    ("SAS", "read_xport"): rb"HEADER RECORD\*{7}LIB",
}
_ONLY_FOR_TEXT = ("sheet", "sep", "decimal", "header", "row_names")


def read_data_file(content: bytes, options: ReadOptions) -> pd.DataFrame | None:
    """Return the table in a file of one of these programs, or None for any other file."""
    kind = next((kind for kind, start in _SIGNATURES.items() if re.match(start, content)), None)
    if kind is None:
        return None
    import pyreadstat

    program, reader = kind
    for option in _ONLY_FOR_TEXT:
        if getattr(options, option) is not None:
            raise ValueError(f"`{option}` does not apply to a file of {program}. Leave it out.")
    try:
        # By default pyreadstat turns the codes that the user declared missing into NaN.
        raw, metadata = getattr(pyreadstat, reader)(
            io.BytesIO(content), encoding=options.encoding, dates_as_pandas_datetime=True
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise ValueError(
            f"the {program} file is truncated or damaged, or needs its `encoding` named "
            f"({error}). Copy it again, or export it as CSV."
        ) from error
    if raw.empty:
        raise ValueError(f"the {program} file has no rows.")
    for name, stored_as in metadata.readstat_variable_types.items():
        if stored_as == "float":
            raw[name] = _with_short_floats(raw[name])
    return _tidy_table(raw, metadata.variable_value_labels, options)


def _tidy_table(
    raw: pd.DataFrame, labels: Mapping[str, Mapping[object, str]], options: ReadOptions
) -> pd.DataFrame:
    names = list(raw.columns)
    keep = {names[find_column(names, name, "text")] for name in options.text_names}
    index = None
    if options.transpose:
        index = names[0]
    elif options.id is not None:
        index = names[find_column(names, options.id, "id")]
    columns = {}
    for name in names:
        if options.text is True or name in keep or name == index:
            columns[name] = pd.Series(as_text(raw[name]))
        else:
            columns[name] = _with_labels(_typed(raw[name], options), labels.get(name, {}))
    table = pd.DataFrame(columns)
    if index is not None:
        table = table.set_index(index)
    return transposed(table, options) if options.transpose else table


def _with_short_floats(column: pd.Series) -> pd.Series:
    """Return Stata's 7-digit numbers as typed: 1.100000023841858 would exceed a cutoff of 1.1."""
    if column.dtype.kind != "f" or not (column % 1 > 0).any():
        return column
    return pd.Series(column.to_numpy(np.float32).astype(str).astype(float))


def _typed(column: pd.Series, options: ReadOptions) -> pd.Series:
    """Return a column of text as it would be read from a text file; any other as it is."""
    if column.dtype.kind != "O":
        return column
    cells = tidy_cells(column.astype(str).where(column.notna(), "").to_numpy(object))
    return pd.Series(with_type(cells, None, options.date_order))


def _with_labels(column: pd.Series, labels: Mapping[object, str]) -> pd.Series:
    """Return the labels, in the order of their codes, if every value has one; else the codes."""
    if not labels:
        return column
    unknown = [code for code, label in labels.items() if label and folded(label) in MISSING]
    column = column.mask(column.isin(unknown))
    codes = sorted(column.dropna().unique())
    if not codes or not all(labels.get(code) for code in codes):
        return column
    names = {code: tidy(labels[code]) for code in codes}
    categories = pd.CategoricalDtype(list(dict.fromkeys(names.values())), ordered=True)
    return column.map(names).astype(categories)
