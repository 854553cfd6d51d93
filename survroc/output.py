"""Tables as text, and files written whole or not at all."""

import html
import json
import math
import os
import re
import secrets
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

FilePath = str | os.PathLike[str]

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


def check_destination(path: FilePath, inputs: Iterable[FilePath] = ()) -> Path:
    """Raise unless a file can be written at the path without harm; return where it would be."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {path}: its folder does not exist. Create it first.")
    if target.exists() and not target.is_file():
        raise ValueError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: permission denied. Choose another place.")
    if target.exists() and any(Path(one).exists() and target.samefile(one) for one in inputs):
        raise ValueError(f"Cannot write {path}: it is the input file. Choose another name.")
    return target


def write_whole(path: FilePath, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    target = check_destination(path)
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def save_table(table: pd.DataFrame, path: FilePath) -> None:
    """Write a result table as a CSV file that is safe to open in a spreadsheet.

    A name that starts with ``=``, ``+``, ``-`` or ``@`` gets a leading apostrophe, and the file
    starts with the mark by which Excel knows UTF-8. The index is written if it has a name.
    """
    table = pd.DataFrame(table)
    table = table.reset_index() if any(table.index.names) else table
    write_whole(path, as_csv(table.rename(columns=guard)).encode("utf-8-sig"))
