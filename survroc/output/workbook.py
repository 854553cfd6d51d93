"""Tables as the sheets of an Excel workbook."""

import datetime
import io
import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, SupportsFloat, TypeGuard

import numpy as np
import pandas as pd

from survroc.messages import quoted
from survroc.output.exact import NO_VALUES

if TYPE_CHECKING:
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

# Excel's own limits, beyond which XlsxWriter leaves things out without a word.
_MOST_ROWS = 2**20 - 1
_MOST_COLUMNS = 2**14
_LONGEST_TEXT = 2**15 - 1
_LONGEST_SHEET_NAME = 31


class _AllDigits(float):
    """A number that XlsxWriter cannot round: it asks for 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).removesuffix(".0").upper()


def as_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Return an .xlsx file with a sheet for each table, without its index.

    Text stays text, even if it looks like a formula or a link. Sheet names are cut to what
    Excel allows.
    """
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True, "remove_timezone": True}) as book:
        bold = book.add_format({"bold": True})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        for name, table in zip(_sheet_names(list(sheets)), sheets.values(), strict=True):
            _write_table(book.add_worksheet(name), table, bold, day)
    return content.getvalue()


def _sheet_names(wanted: list[str]) -> list[str]:
    """Return names that Excel accepts: short, without certain signs, and all different."""
    names: list[str] = []
    for number, name in enumerate(wanted, start=1):
        name = re.sub(r"[][:*?/\\]", " ", name)[:_LONGEST_SHEET_NAME].strip("' ")
        if not name or name.lower() in map(str.lower, names):
            name = f"{name[: _LONGEST_SHEET_NAME - 6]} ({number})".strip()
        names.append(name)
    return names


def _write_table(sheet: "Worksheet", table: pd.DataFrame, bold: "Format", day: "Format") -> None:
    n_rows, n_columns = table.shape
    if n_rows > _MOST_ROWS or n_columns > _MOST_COLUMNS:
        raise ValueError(
            f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns, but the table has "
            f"{n_rows:,} and {n_columns:,}. Save it as .csv."
        )
    present = table.notna().to_numpy()
    for position, (name, column) in enumerate(table.items()):
        sheet.write_string(0, position, str(name), bold)
        sheet.set_column(position, position, max(len(str(name)) + 2, 11))
        cells = _python_values(column)
        for row in np.flatnonzero(present[:, position]).tolist():
            _write_cell(sheet, row + 1, position, cells[row], day)
    for row in np.flatnonzero(~present.any(axis=1)).tolist():
        sheet.write_string(row + 1, 0, NO_VALUES)
    sheet.freeze_panes(1, 0)


def _python_values(column: pd.Series) -> list[object]:
    if column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) == 4:
        # By way of text, so that a float32's 1.1 does not become 1.100000023841858.
        return column.to_numpy(np.float32, na_value=np.nan).astype(str).astype(float).tolist()
    return column.tolist()


def _fits_a_float(cell: object) -> TypeGuard[SupportsFloat]:
    """Whether Excel can hold this as a number. Infinity and very long ids go in as text."""
    if isinstance(cell, int | np.integer):
        return abs(int(cell)) < 2**53
    return isinstance(cell, float | np.floating) and math.isfinite(cell)


def _write_cell(sheet: "Worksheet", row: int, column: int, cell: object, day: "Format") -> None:
    if isinstance(cell, bool | np.bool_):
        sheet.write_boolean(row, column, bool(cell))
    elif _fits_a_float(cell):
        sheet.write_number(row, column, _AllDigits(cell))
    elif isinstance(cell, datetime.date) and cell.year > 1900:  # Excel's calendar starts there
        sheet.write_datetime(row, column, cell, day)
    elif len(str(cell)) <= _LONGEST_TEXT:
        sheet.write_string(row, column, str(cell))
    else:
        raise ValueError(
            f"A cell of a sheet holds {_LONGEST_TEXT:,} characters, and {quoted(str(cell))} has "
            "more. Save the table as .csv."
        )
