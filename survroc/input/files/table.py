"""Read a table as researchers save it."""

from collections.abc import Sequence

import pandas as pd

from survroc.input.columns import find_column
from survroc.input.files.cells import as_text
from survroc.input.files.dates import DateOrder
from survroc.input.files.formats import open_file
from survroc.input.files.frame import to_frame
from survroc.input.files.geo import is_series_matrix, read_series_matrix, with_characteristics
from survroc.input.files.options import ReadOptions
from survroc.input.files.records import Records
from survroc.input.files.source import Source, naming
from survroc.input.pairing import check_unique
from survroc.input.spelling import folded
from survroc.messages import quoted, warn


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
    date_order: DateOrder | None = None,
) -> pd.DataFrame:
    """Read a table, working out its format from its content.

    Parameters
    ----------
    source : path, "-" or open file
        Text, a workbook, or a data file of SPSS, Stata or SAS; compressed or not, and of at most
        2 GiB uncompressed. "-" is standard input.
    id : str, optional
        The column of patient ids. It becomes the index, as typed; a repeated id raises.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1. Default: the first visible one that has
        cells.
    sep : str, optional
        One character, or "comma", "tab", "semicolon" or "space" (any run of blanks).
    decimal : {".", ","}, optional
        The decimal mark. Default: the one that cells such as 0,5 show.
    encoding : str, optional
        Default: whichever of UTF-8, UTF-16, GBK and cp1252 fits.
    header : int, optional
        The line that holds the column names, counted from 1.
    row_names : bool, optional
        Whether a first column that has no name holds row names, which become the index.
    fill : bool, default False
        Whether rows may leave out empty cells at their end. By default a short row raises.
    text : list of str, or True
        Columns to keep as typed; True for all.
    transpose : bool, default False
        Swap rows and columns, for a matrix with genes in rows and their names in its first column.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read dates such as 03/08/2019. Without it, a column that does not show the order of
        day and month stays text.

    Returns
    -------
    pandas.DataFrame
        A column with a cell such as ``>60`` stays text; an analysis that uses it names the cell.

    See Also
    --------
    read_geo : Read a GEO series matrix with what it says about each sample.

    Examples
    --------
    >>> import io, survroc as sr
    >>> file = io.StringIO("Table S1\\nid;days;risk\\n007;1535;0,5\\n010;508;NA\\n")
    >>> sr.read_table(file).to_dict("list")
    {'id': ['007', '010'], 'days': [1535, 508], 'risk': [0.5, nan]}
    """
    options = ReadOptions(
        id, sheet, sep, decimal, encoding, header, row_names, fill, text, transpose, date_order
    )
    with naming(source):
        content = open_file(source, options)
        if isinstance(content, Records) and not transpose and is_series_matrix(content):
            warn(
                "This is a GEO series matrix, of which read_table gives only the probes. "
                "read_geo gives a row for each sample, with its characteristics."
            )
        table = _as_table(content, options)
        if id is not None:
            check_unique(table.index, quoted(table.index.name))
    return table


def read_any(source: Source, **given: object) -> pd.DataFrame:
    """Read a file for a command, with the options of `read_table`.

    A series matrix comes back as `read_geo` gives it. Ids may repeat, for the command to merge.
    """
    options = ReadOptions(**given)  # type: ignore[arg-type]
    with naming(source):
        content = open_file(source, options)
        if not (isinstance(content, Records) and is_series_matrix(content)):
            return _as_table(content, options)
        table = read_series_matrix(content, options)
        if options.id is None:
            return table
        if folded(options.id) not in map(folded, table.columns):
            return table.rename_axis(index=options.id)
        ids = table.pop(table.columns[find_column(table.columns, options.id, "id")])
        table.index = pd.Index(as_text(ids), name=ids.name)
        _refuse_empty_ids(table.index)
        return table


def _as_table(content: Records | pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    table = to_frame(content, options) if isinstance(content, Records) else content
    if options.id is not None:
        _refuse_empty_ids(table.index)
    return with_characteristics(table, options)


def _refuse_empty_ids(ids: pd.Index) -> None:
    if ids.hasnans:
        raise ValueError(
            f"{quoted(ids.name)} is empty in data row {ids.isna().argmax() + 1}. Give every "
            "patient an id, or remove the row."
        )
