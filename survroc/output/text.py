"""Tables as text: to read, for a notebook, and as CSV and JSON."""

import html
import json
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd

# A spreadsheet runs a cell that starts so; an apostrophe before it keeps it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_EXACT = ("horizon", "cutoff", "threshold")  # typed back in, so never rounded
_SIGNIFICANT = ("p_value", "q_value", "logrank_p", "coefficient")


def guard(cell: Any) -> Any:
    """Return text that a spreadsheet will not take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """Undo `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_csv(table: pd.DataFrame) -> str:
    """Return the table with every digit."""
    safe = {
        name: column.map(guard) if column.dtype.kind == "O" else column
        for name, column in table.items()
    }
    return pd.DataFrame(safe).to_csv(index=False, lineterminator="\n")


def as_json(table: pd.DataFrame) -> str:
    """Return a list of rows with every digit, and null for what is not a finite number."""
    rows = [
        {
            name: None if isinstance(cell, float) and not math.isfinite(cell) else cell
            for name, cell in row.items()
        }
        for row in table.to_dict("records")
    ]
    return (
        "[\n"
        + ",\n".join(json.dumps(row, ensure_ascii=False, default=str) for row in rows)
        + "\n]\n"
    )


def as_text(table: pd.DataFrame) -> str:
    """Return aligned columns to read, rounded, without those that are empty."""
    columns = []
    for cells, is_text in _readable(table):
        widths = [_width(cell) for cell in cells]
        gaps = [" " * (widest - width) for widest in [max(widths)] for width in widths]
        columns.append(
            [cell + gap if is_text else gap + cell for cell, gap in zip(cells, gaps, strict=True)]
        )
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def as_html(table: pd.DataFrame, caption: str) -> str:
    """Return what `as_text` shows, for a notebook, with users' text kept as text."""
    columns = []
    for cells, is_text in _readable(table):
        align = f'style="text-align:{"left" if is_text else "right"}"'
        name, *values = map(html.escape, cells)
        columns.append([f"<th {align}>{name}</th>", *(f"<td {align}>{v}</td>" for v in values)])
    head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(caption)}</p><table>'
        f"<thead>{head}</thead><tbody>{''.join(body)}</tbody></table></div>"
    )


def _readable(table: pd.DataFrame) -> Iterable[tuple[list[str], bool]]:
    for name, column in table.items():
        cells = [_format(str(name), cell) for cell in column.tolist()]
        if any(cells):
            yield [str(name), *cells], column.dtype.kind == "O"


def _format(name: str, cell: Any) -> str:
    if not isinstance(cell, float):
        return "" if cell is None else re.sub(r"[\x00-\x1f\x7f]", " ", str(cell))
    if math.isnan(cell):
        return "NaN" if name.endswith("auc") else ""
    if name in _EXACT:
        return repr(cell).removesuffix(".0")
    return f"{cell:#.3g}" if name in _SIGNIFICANT or abs(cell) >= 1e6 else f"{cell:.3f}"


def _width(text: str) -> int:
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide
