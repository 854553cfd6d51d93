"""Save a table in the format that its file name calls for."""

from contextlib import suppress
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
import pandas as pd

from survroc.arguments import FilePath, Table
from survroc.frames import from_polars_column, from_polars_frame, is_polars_column, is_polars_frame
from survroc.output.exact import as_csv
from survroc.output.files import write_whole
from survroc.output.workbook import as_workbook

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": ",", "": ","}


@runtime_checkable
class Result(Protocol):
    """What an analysis returns."""

    def summary(self) -> pd.DataFrame:
        """Return the result as a table."""


def save_table(table: Table | pd.Series | Result, path: FilePath) -> None:
    """Write a table with every digit, as a file that is safe to open in a spreadsheet.

    Parameters
    ----------
    table : DataFrame, Series, dict of columns, or a result
        A pandas or polars table. Of a result, its ``summary()`` is written. The index comes
        first, unless it is only row numbers without a name.
    path : str or path
        Its extension gives the format: .csv (also .txt), .tsv or .xlsx. If saving fails, an
        existing file stays as it was.

    Notes
    -----
    In a text file, a cell that starts with ``=``, ``+``, ``-`` or ``@`` and is no number gets a
    leading apostrophe, so that a spreadsheet does not run it; `read_table` takes it off again.
    The file starts with the mark by which Excel knows UTF-8.

    Examples
    --------
    >>> import survroc as sr, tempfile
    >>> pbc = sr.load_example("pbc")
    >>> roc = sr.survival_roc("days", "died", "mayo_score", data=pbc, time_unit="days")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sr.save_table(roc, f"{folder}/auc.xlsx")
    ...     sr.read_table(f"{folder}/auc.xlsx")["horizon"].tolist()
    [1, 2, 3, 4, 5]
    """
    if isinstance(table, str | Path):
        raise ValueError("The table comes first, then the file's name: save_table(table, path).")
    extension = table_format(path)
    frame = _with_index(_as_pandas(table))
    if extension == ".xlsx":
        content = as_workbook({"Sheet1": frame})
    else:
        content = as_csv(frame, _SEPARATORS[extension]).encode("utf-8-sig")
    write_whole(path, content)


def table_format(path: FilePath) -> str:
    """Return the extension of a table's file, or raise if that format cannot be written."""
    extension = Path(path).suffix.lower()
    if extension != ".xlsx" and extension not in _SEPARATORS:
        raise ValueError(
            f"Cannot write {path}: a table cannot be saved as {extension}. "
            "End the name in .csv, .tsv or .xlsx."
        )
    return extension


def _as_pandas(table: object) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if is_polars_column(table):
        table = from_polars_column(table)
    if isinstance(table, pd.Series):
        return table.to_frame("value" if table.name is None else table.name)
    if isinstance(table, Result):
        return table.summary()
    if is_polars_frame(table):
        return from_polars_frame(table)
    if isinstance(table, dict | list | np.ndarray):
        with suppress(TypeError, ValueError):
            return pd.DataFrame(table)
    raise ValueError(
        "save_table writes a table (a pandas or polars DataFrame, or a dict of columns of one "
        f"length) or a result's summary, which this {type(table).__name__} is not. To save a "
        "figure, use save_figure."
    )


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with one row of names, and with an index that labels rows as columns."""
    if isinstance(table.columns, pd.MultiIndex):
        names = [" ".join(map(str, parts)).strip() for parts in table.columns]
        table = table.set_axis(names, axis=1)
    index = table.index
    # Sorting or filtering leaves row numbers in any order.
    if index.names == [None] and index.dtype.kind in "iu":
        return table
    labels = index.to_frame(index=False)
    labels.columns = pd.Index(["" if name is None else name for name in index.names])
    return pd.concat([labels, table.reset_index(drop=True)], axis=1)
