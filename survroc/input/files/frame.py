"""From records to a DataFrame: the names of its columns, its index, and which way up it is."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from survroc.input.columns import find_column
from survroc.input.files.cbioportal import with_gene_names
from survroc.input.files.cells import Cells, read_columns, with_type
from survroc.input.files.layout import Layout, find_layout
from survroc.input.files.options import ReadOptions
from survroc.input.files.records import Records, Row
from survroc.input.numbers import decimal_marks, is_number
from survroc.input.spelling import folded, tidy
from survroc.messages import counted, listing, quoted, warn
from survroc.output.exact import unguard


def to_frame(records: Records, options: ReadOptions) -> pd.DataFrame:
    """Return the table that the records hold. Its ids, if `options` names any, may repeat."""
    layout = find_layout(records, options.header)
    names = _tidy_names(layout.names)
    if layout.width > len(names):
        names = ["", *names] if _has_row_names(records, layout, options) else [*names, ""]
    labels = _label_column(names, layout, options)
    keep = {find_column(names, name, "text") for name in options.text_names}
    if options.text is True:
        keep = set(range(len(names)))
    is_labelled = options.id is not None or options.transpose
    if is_labelled:
        keep.add(labels)
    columns = read_columns(records, layout, options, keep)
    if layout.width > len(layout.names) and options.row_names is None:
        is_first = bool(names[-1])
        if not _extra_field_holds(columns, is_first):
            raise _extra_field_error(records, layout)

    used = [at for at, name in enumerate(names) if name or pd.notna(columns[at]).any()]
    index: pd.Index | None = None
    if is_labelled:
        index = pd.Index(columns[labels], name=names[labels] or options.id)
    elif labels in used and not names[labels] and options.row_names is not False:
        index = _row_names(columns[labels], required=bool(options.row_names))
    if index is not None and labels in used:
        used.remove(labels)
    frame = pd.DataFrame({at: columns[at] for at in used}, index=index)
    frame.columns = pd.Index([names[at] or f"column {at + 1}" for at in used])
    return transposed(frame, options) if options.transpose else frame


def transposed(matrix: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """Return a matrix that has a row for each gene as a table with a row for each patient."""
    matrix = _without_descriptions(with_gene_names(matrix))
    if not options.text and all(dtype.kind == "O" for dtype in matrix.dtypes):
        # In a clinical sheet on its side, it is the rows that each hold one type.
        rows = matrix.astype(str).where(matrix.notna()).to_numpy(object)
        typed = [with_type(cells, options.decimal, options.date_order) for cells in rows]
        table = pd.DataFrame(dict(enumerate(typed)), index=matrix.columns)
    else:
        table = matrix.T.infer_objects()
    genes = enumerate(matrix.index.tolist(), start=1)
    table.columns = pd.Index([f"row {row}" if pd.isna(gene) else gene for row, gene in genes])
    return table.rename_axis(index=options.id)


def _without_descriptions(matrix: pd.DataFrame) -> pd.DataFrame:
    """Leave out columns of words, such as gene types, that stand beside the patients' numbers."""
    is_text = np.array([dtype.kind == "O" for dtype in matrix.dtypes], dtype=bool)
    if is_text.sum() * 2 >= len(is_text):
        return matrix
    for position in np.flatnonzero(is_text).tolist():
        cells = matrix.iloc[:, position].dropna()
        # A single odd cell is more likely a slip in a patient's value.
        is_text[position] = len(cells) > 1 and not any(is_number(str(cell)) for cell in cells)
    if not is_text.any():
        return matrix
    warn(f"Left out, as text and so no patient: {listing(map(quoted, matrix.columns[is_text]))}.")
    return matrix.loc[:, ~is_text]


def _tidy_names(names: Row) -> Row:
    """Trim the names, except where padding is all that tells two apart."""
    trimmed = [tidy(unguard(name)) for name in names]
    counts = Counter(trimmed)
    pairs = zip(names, trimmed, strict=True)
    return [unguard(name) if short and counts[short] > 1 else short for name, short in pairs]


def _first_cells(layout: Layout, position: int) -> Row:
    """Return what the first rows hold in one column, if anything."""
    cells = (row[position].strip() for row in layout.sample if position < len(row))
    return [cell for cell in cells if cell]


def _has_row_names(records: Records, layout: Layout, options: ReadOptions) -> bool:
    """Whether the header is one field short because the rows start with R's row names."""
    if options.row_names is not None:
        return options.row_names
    n_names = len(layout.names)
    last_cells = _first_cells(layout, n_names)
    if layout.width != n_names + 1 or not last_cells:
        return False
    # Decimal commas in a comma-separated file add a field too, as does a note beside a few rows.
    # Either would shift every column. R itself puts its names in quotes.
    cells = (cell for row in layout.sample for cell in row)
    may_be_commas = records.sep == "," and not decimal_marks(cells)
    may_be_notes = len(last_cells) < len(layout.sample)
    if n_names < 2 or (not records.quoted_names and (may_be_commas or may_be_notes)):
        raise _extra_field_error(records, layout)
    return True


def _extra_field_holds(columns: list[Cells], is_first: bool) -> bool:
    """Whether all rows bear out what the first showed: row names, or an empty last field."""
    if not is_first:
        return bool(pd.isna(columns[-1]).all())
    labels = pd.Index(columns[0])
    return labels.is_unique and not labels.hasnans


def _extra_field_error(records: Records, layout: Layout) -> ValueError:
    n_names = len(layout.names)
    below = range(layout.start, len(records.lines))
    index = next(at for at in below if records.lines[at].count(records.sep) >= n_names)
    return ValueError(
        f"the header has {counted(n_names, 'name')} but line {records.line_number(index)} has "
        f"{n_names + 1} fields. If the first holds row names, pass `row_names=True`; if the last "
        "lacks its name, add one; if numbers have decimal commas, save the file with semicolons "
        "or tabs between the fields."
    )


def _label_column(names: Row, layout: Layout, options: ReadOptions) -> int:
    """Return the column that becomes the index, if any does."""
    first = next(at for at, name in enumerate(names) if name or _first_cells(layout, at))
    if options.id is None or options.transpose:
        return first
    # Row names can stand in for a column of ids, but row numbers would pair files by position.
    has_row_names = not names[first] and options.row_names is not False
    are_ids = has_row_names and not all(map(_is_row_number, _first_cells(layout, first)))
    if are_ids and folded(options.id) not in map(folded, names):
        return first
    return find_column(names, options.id, "id")


def _is_row_number(cell: str) -> bool:
    return is_number(cell) and not re.match("0[0-9]", cell)


def _row_names(cells: Cells, required: bool) -> pd.Index | None:
    labels = pd.Index(cells)
    if not required and not labels.is_unique:
        return None
    # Numbers without any name would pass for pandas' own row numbers, which label nobody.
    return labels.rename("") if labels.dtype.kind == "i" else labels
