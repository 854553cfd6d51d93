"""Tables as text for other programs to read: CSV and JSON, with every digit."""

import csv
import json
import math
import re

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
    names = [_guard_cell(name) for name in table.columns]
    # Columns are numbered while they are changed, since names can repeat.
    safe = table.set_axis(range(len(names)), axis=1)
    words = "".join(map(str, names))
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biufmM":
            cells = [_guard_cell(cell) for cell in safe[position].tolist()]
            safe[position] = pd.Series(cells, safe.index, dtype=object)
            words += "".join(cell for cell in cells if isinstance(cell, str))
    # Quotes around all text tell `read_table` that a line break within quotes is meant.
    has_line_break = "\n" in words or "\r" in words
    return safe.to_csv(
        sep=sep,
        header=[str(name) for name in names],
        index=False,
        lineterminator="\n",
        na_rep=NO_VALUES if table.isna().all(axis=1).any() else "",
        quoting=csv.QUOTE_NONNUMERIC if has_line_break else csv.QUOTE_MINIMAL,
    )


def as_json(table: pd.DataFrame) -> str:
    """Return a list of rows with every digit, and null for what is not a finite number."""
    rows = [
        {name: _finite_or_none(cell) for name, cell in row.items()}
        for row in table.to_dict("records")
    ]
    lines = [json.dumps(row, ensure_ascii=False, default=str) for row in rows]
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _guard_cell(cell: object) -> object:
    return guard(cell) if isinstance(cell, str) else cell


def _finite_or_none(cell: object) -> object:
    if cell is pd.NaT or (isinstance(cell, float) and not math.isfinite(cell)):
        return None
    return cell
