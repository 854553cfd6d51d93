"""Tables for people to read, rounded: in a terminal and in a notebook."""

import html
import math
import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

# Users type these back in, so they are never rounded.
_EXACT = ("horizon", "cutoff", "threshold")
# These can be of any size, so they get three significant digits.
_SIGNIFICANT = ("p_value", "q_value", "_p", "coefficient")
# For these, 0.000 would misstate a small value.
_NEVER_ZERO = ("hazard_ratio", "se", "low", "high")
# A result's main measure says NaN where it is missing; other columns are left blank.
_MEASURES = ("auc", "c_index", "brier")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


@dataclass(frozen=True)
class _Shown:
    """A column as it is printed."""

    cells: list[str]  # the name comes first
    is_text: bool


def as_text(table: pd.DataFrame) -> str:
    """Return aligned columns to read, rounded, without those that are empty."""
    columns = [_aligned(column) for column in _shown_columns(table)]
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def as_html(table: pd.DataFrame, caption: str) -> str:
    """Return what `as_text` shows, for a notebook, with users' text kept as text."""
    columns = []
    for column in _shown_columns(table):
        align = f'style="text-align:{"left" if column.is_text else "right"}"'
        name, *values = map(html.escape, column.cells)
        cells = [f"<td {align}>{value}</td>" for value in values]
        columns.append([f"<th {align}>{name}</th>", *cells])
    rows = [f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True)]
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(caption)}</p><table>'
        f"<thead>{''.join(rows[:1])}</thead><tbody>{''.join(rows[1:])}</tbody></table></div>"
    )


def format_cell(name: str, cell: object) -> str:
    """Return a cell of the column `name`, rounded as that column needs."""
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if not isinstance(cell, float):
        return _CONTROL.sub(" ", str(cell))
    if math.isnan(cell):
        return "NaN" if name.endswith(_MEASURES) else ""
    if name in _EXACT:
        return repr(float(cell)).removesuffix(".0")
    rounds_to_zero = name in _NEVER_ZERO and 0 < abs(cell) < 0.0005
    if name.endswith(_SIGNIFICANT) or rounds_to_zero or abs(cell) >= 1e6:
        return f"{cell:#.3g}"
    return f"{cell:.3f}"


def _shown_columns(table: pd.DataFrame) -> list[_Shown]:
    columns = []
    for name, column in table.items():
        cells = [format_cell(str(name), cell) for cell in column.tolist()]
        if any(cells):
            columns.append(_Shown([str(name), *cells], is_text=column.dtype.kind in "OU"))
    return columns


def _aligned(column: _Shown) -> list[str]:
    """Pad the cells to one width: text on the left, numbers on the right."""
    widths = [_width(cell) for cell in column.cells]
    widest = max(widths)
    padded = []
    for cell, width in zip(column.cells, widths, strict=True):
        gap = " " * (widest - width)
        padded.append(cell + gap if column.is_text else gap + cell)
    return padded


def _width(text: str) -> int:
    """Count a terminal's cells, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(char) in "WF" for char in text)
