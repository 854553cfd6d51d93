"""Tables as text for other programs to read: CSV and JSON, with every digit."""

import json
import math
import re
from collections.abc import Callable
from numbers import Number

import numpy as np
import pandas as pd

# A spreadsheet runs a cell that starts so; an apostrophe before it keeps it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# Written in a row that has no values at all, which would otherwise pass for an empty line.
NO_VALUES = "NA"


def guard(text: str) -> str:
    """Return text that a spreadsheet will not take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undo `guard`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def as_csv(table: pd.DataFrame, sep: str = ",") -> str:
    """Return the table, without its index, as text that is safe to open in a spreadsheet."""
    # Whatever could pass for a separator is quoted: in a single column, that includes a space.
    special = re.compile(r'[",;\t\r\n]' if table.shape[1] > 1 else r'[",;\s]')

    def as_text(text: str) -> str:
        return _in_quotes(guard(text)) if special.search(text) else guard(text)

    names = [as_text(str(name)) for name in table.columns]
    columns = [_written(column, as_text) for _, column in table.items()]
    no_values = sep * (len(names) - 1)
    rows = [
        NO_VALUES + row if row == no_values else row
        for row in map(sep.join, zip(*columns, strict=True))
    ]
    body = "".join(f"{row}\n" for row in rows)
    # Quotes around every name tell `read_table` that a line break within quotes is meant.
    if body.count("\n") > len(rows) or "\r" in body:
        names = [_in_quotes(guard(str(name))) for name in table.columns]
    return f"{sep.join(names)}\n{body}"


def as_json(table: pd.DataFrame) -> str:
    """Return a list of rows with every digit, and null for what is not a finite number."""
    rows = [
        {name: _finite_or_none(cell) for name, cell in row.items()}
        for row in table.to_dict("records")
    ]
    lines = [json.dumps(row, ensure_ascii=False, default=str) for row in rows]
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _written(column: pd.Series, as_text: Callable[[str], str]) -> list[str]:
    """Return a column's cells as they stand in the file."""
    if column.dtype in (np.float64, np.int64):
        cells = list(map(repr, column.tolist()))
    elif column.dtype.kind in "biufM":  # pandas knows a float32's digits, and a date without a time
        cells = column.astype(str).tolist()
    else:
        cells = [
            str(cell) if isinstance(cell, Number) else as_text(str(cell))
            for cell in column.tolist()
        ]
    for row in np.flatnonzero(column.isna()).tolist():
        cells[row] = ""
    return cells


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _finite_or_none(cell: object) -> object:
    if cell is pd.NaT or (isinstance(cell, float) and not math.isfinite(cell)):
        return None
    return cell
