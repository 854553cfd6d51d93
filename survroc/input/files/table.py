"""Read a table as researchers save it."""

import os
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from survroc.input.columns import check_unique, find_column
from survroc.input.files.cells import retype
from survroc.input.files.layout import SEPARATORS, Layout, find_layout
from survroc.input.files.rows import has_row_names, read_grid
from survroc.input.files.source import Source, decode, is_workbook, read_bytes, sheet_text
from survroc.input.numbers import decimal_marks, is_number
from survroc.input.spelling import folded, tidy
from survroc.messages import listing, quoted


def read_table(
    source: Source,
    *,
    id: str | None = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    row_names: bool | None = None,
    fill: bool = False,
    text: Sequence[str] | bool = False,
    transpose: bool = False,
) -> pd.DataFrame:
    """Read a text table or a workbook, working out its format from its content.

    Parameters
    ----------
    source : path, "-" or open file
        The table, gzipped or not, of at most 2 GiB uncompressed. "-" is standard input.
    id : str, optional
        The column of patient ids. It becomes the index, as typed; a repeated id raises.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1. Default: the first that has cells.
    sep : str, optional
        One character, or "comma", "tab", "semicolon" or "space" (any run of blanks).
    decimal : {".", ","}, optional
    encoding : str, optional
        Default: whichever of UTF-8, UTF-16, GBK and cp1252 fits.
    header : int, optional
        The line that holds the column names, counted from 1.
    row_names : bool, optional
        Whether a first column that has no name holds row names, which become the index.
    fill : bool
        Whether rows may leave out empty cells at their end. By default a short row raises.
    text : list of str, or True
        Columns to keep as typed; True for all.
    transpose : bool
        Swap rows and columns, for a matrix with genes in rows and their names in its first column.

    Returns
    -------
    pandas.DataFrame
        A column with a cell such as ``>60`` stays text; an analysis that uses it names the cell.

    Examples
    --------
    >>> read_table("data/gbsg2.csv").shape
    (686, 11)
    """
    sep = _check_options(sep, decimal, header)
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "-"
    name = "the input" if name == "-" else name
    try:
        content = read_bytes(source)
        if is_workbook(content):
            content, sep = sheet_text(content, sheet), "\t"
        elif sheet is not None:
            raise ValueError(
                "this is text, not a workbook, so it has no sheets. Leave out `sheet`."
            )
        else:
            content = decode(content, encoding)
        if b"\r" in content:  # pandas loses a field or a row when it skips a line that ends so
            content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        layout = find_layout(content, sep, header)
        if header is None:
            _refuse_headless(layout)
        keep = [text] if isinstance(text, str) else text
        frame = _frame(content, layout, decimal, row_names, fill, keep, id, transpose)
        if id is not None:
            _check_ids(frame.index)
    except ValueError as error:
        raise ValueError(f"Cannot read {name}: {error}") from error.__cause__
    return frame


def _check_options(sep: str | None, decimal: str | None, header: int | None) -> str | None:
    sep = {**SEPARATORS, r"\t": "\t"}.get(sep or "", sep)
    if sep is not None and (len(sep.encode()) != 1 or sep in '"\r\n'):
        raise ValueError(f"`sep={sep!r}` is not one character, nor one of {listing(SEPARATORS)}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"`decimal={decimal!r}` is neither '.' nor ','.")
    if header is not None and (not isinstance(header, int) or header < 1):
        raise ValueError(f"`header={header!r}` is not a line number; the first line is 1.")
    return sep


def _refuse_headless(layout: Layout) -> None:
    numbers = [name for name in layout.names[:40] if is_number(name)]
    if decimal_marks(numbers) and len(numbers) * 2 > len(layout.names[:40]):
        raise ValueError(
            f"line {layout.header + 1} holds numbers ({listing(numbers, 3)}) where the column "
            "names should be. Add a line of names, or give its number with `header`."
        )


def _frame(
    content: bytes,
    layout: Layout,
    decimal: str | None,
    row_names: bool | None,
    fill: bool,
    text: Sequence[str] | bool,
    id: str | None,
    transpose: bool,
) -> pd.DataFrame:
    """Parse, type and name the columns, and set the index."""
    if decimal is None:
        marks = decimal_marks(cell for row in layout.sample for cell in row[:40])
        decimal = marks.pop() if len(marks) == 1 else None
    grid, frame = read_grid(content, layout, "." if layout.sep == "," else decimal or ".", fill)
    short = layout.width > len(layout.names)
    shifted = short and (has_row_names(grid, frame) if row_names is None else row_names)
    names = _tidy_names([""] * shifted + layout.names, grid.width)
    used = [at for at, name in enumerate(names) if name or frame[at].notna().any()]
    labels = used[0]  # the column that becomes the index, if any does
    unnamed = not names[labels] and row_names is not False
    # Row names can stand in for a column of ids, but row numbers would pair files by position.
    has_ids = unnamed and frame[labels].dtype.kind == "O" and folded(id) not in map(folded, names)
    if id is not None and not transpose and not has_ids:
        labels = find_column(names, id, "id")
    keep = used if text is True else [find_column(names, name, "text") for name in text or ()]
    retype(grid, frame, decimal, keep + [labels] * (id is not None or transpose))
    if frame[used[-1]].hasnans:
        frame = frame.dropna(how="all").reset_index(drop=True)
    if not len(frame):
        raise ValueError("there is a header line but no values under it.")
    if id is not None or transpose or (unnamed and (row_names or frame[labels].is_unique)):
        frame.index = pd.Index(frame[labels]).rename(names[labels] or id)
        used.remove(labels)
    for at in set(frame.columns) - set(used):
        del frame[at]
    frame.columns = pd.Index([names[at] or f"column {at + 1}" for at in used])
    return frame.T.infer_objects().rename_axis(index=id, columns=None) if transpose else frame


def _tidy_names(names: list[str], width: int) -> list[str]:
    """Trim the names, except where padding is all that tells two apart."""
    trimmed = [name.strip() if name.isascii() else tidy(name) for name in names]
    counts = Counter(trimmed)
    kept = [
        new if counts[new] == 1 or not new else old for old, new in zip(names, trimmed, strict=True)
    ]
    return kept + [""] * (width - len(kept))


def _check_ids(ids: pd.Index) -> None:
    if ids.hasnans:
        raise ValueError(
            f"{quoted(ids.name)} is empty in data row {ids.isna().argmax() + 1}. Give every "
            "patient an id, or remove the row."
        )
    check_unique(ids, quoted(ids.name))
