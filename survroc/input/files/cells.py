"""Column types that pandas gets wrong: missing values, decimal commas, leading zeros."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survroc.arrays import Bools
from survroc.input.files.rows import Grid
from survroc.input.numbers import decimal_marks, parse_cells, read_number
from survroc.input.spelling import MISSING, tidy
from survroc.messages import quoted

_MISSING = sorted(
    {form for text in MISSING for form in (text, text.upper(), text.title(), text.capitalize())}
)
_LEADING_ZERO = re.compile(r"\s*0[0-9]+\s*")
_BLOCK = 2**17  # bytes searched at once

Bytes = NDArray[np.uint8]


def retype(grid: Grid, frame: pd.DataFrame, decimal: str | None, keep: list[int]) -> None:
    """Correct the columns of `frame` in place; those in `keep` stay as typed.

    `decimal` is None where the first rows did not show the decimal mark.
    """
    sep = grid.layout.sep
    kinds = np.array([dtype.kind for dtype in frame.dtypes])
    texts = [at for at in np.flatnonzero(kinds == "O").tolist() if at not in keep]
    doubtful = _with_leading_zeros(grid, frame, kinds)
    if decimal is None and sep != ",":  # 1.234 could be a thousand and more
        floats = np.flatnonzero(kinds == "f")
        doubtful += floats[(frame[floats] % 1 > 0).any().to_numpy()].tolist()
    if again := sorted({*doubtful, *keep}):
        for at, column in grid.as_typed(again).items():
            frame[at] = column.map(tidy, na_action="ignore") if at in keep else column
    texts = sorted({*texts, *doubtful} - {*keep})
    if decimal is None:
        marks = {mark for at in texts for mark in decimal_marks(_numeric_cells(frame[at]))}
        decimal = marks.pop() if len(marks) == 1 else None
    padded = bool(texts) and _is_padded(grid.text, sep)
    for at in texts:
        column = frame[at]
        retyped = _retype(
            column, decimal, padded, grid.layout.names[min(at, len(grid.layout.names) - 1)], sep
        )
        if retyped is not column:
            frame[at] = retyped


def _numeric_cells(column: pd.Series) -> list[object]:
    """Return the distinct cells, or none if the first already show that the column is text."""
    head = (cell for cell in column.to_numpy()[:20] if isinstance(cell, str))
    if any(read_number(cell, ".") is None and read_number(cell, ",") is None for cell in head):
        return []
    return list(column.dropna().unique())


def _retype(column: pd.Series, decimal: str | None, padded: bool, name: str, sep: str) -> pd.Series:
    cells = _numeric_cells(column)
    words = [cell for cell in cells if isinstance(cell, str)]
    if words and not any(map(_LEADING_ZERO.fullmatch, words)):
        numbers = parse_cells(cells, decimal)
        if not isinstance(numbers, int) and not np.isnan(numbers).all():
            if decimal is None and sep != ",":
                _refuse_thousands(words, name)
            return pd.to_numeric(column.map(pd.Series(numbers, cells)), downcast=None)
    if padded:
        distinct = column.dropna().unique()
        if changes := {
            cell: tidy(cell) for cell in distinct if isinstance(cell, str) and cell != tidy(cell)
        }:
            column = column.map(changes).where(column.isin(changes), column)
    missing = column.isin(_MISSING)
    return column.mask(missing) if missing.any() else column


def _refuse_thousands(cells: list[str], name: str) -> None:
    """Raise for a column such as 87, 640, 1.234, in a file that shows no decimal mark."""
    dotted = [cell for cell in cells if "." in cell]
    whole = any(re.fullmatch(r"[0-9]{2,3}", cell.strip()) for cell in cells)
    if dotted and whole and not decimal_marks(cells):
        raise ValueError(
            f"{quoted(name)} has {quoted(dotted[0])} among whole numbers, where the point could "
            "mark decimals or thousands. Pass `decimal='.'` or `decimal=','`."
        )


def _with_leading_zeros(grid: Grid, frame: pd.DataFrame, kinds: NDArray[np.str_]) -> list[int]:
    """Return the numeric columns that may be ids such as 007."""
    row = max(grid.layout.sample, key=len)
    whole = [
        at
        for at in np.flatnonzero(np.isin(kinds, ["i", "u", "f"])).tolist()
        if kinds[at] != "f" or at >= len(row) or "." not in row[at]
    ]
    sep = ord(grid.layout.sep)

    def leading_zero(before: Bytes, byte: Bytes, after: Bytes) -> Bools:
        return (byte == ord("0")) & (after - ord("0") < 10) & _is_edge(before, sep)

    if not whole or not _occurs(grid.text, leading_zero):
        return []
    typed = grid.as_typed(whole)
    return [at for at in whole if any(map(_LEADING_ZERO.fullmatch, typed[at].dropna().unique()))]


def _is_padded(text: bytes, sep: str) -> bool:
    def padding(before: Bytes, byte: Bytes, after: Bytes) -> Bools:
        return (byte == ord(" ")) & (_is_edge(after, ord(sep)) | (before == ord('"')))

    stray_tab = sep != "\t" and b"\t" in text
    return not text.isascii() or stray_tab or (b" " in text and _occurs(text + b"\n", padding))


def _is_edge(byte: Bytes, sep: int) -> Bools:
    """Whether a byte can border a cell: the separator, a line end, a space or a quote."""
    return (byte == sep) | (byte <= ord('"'))


def _occurs(text: bytes, test: Callable[[Bytes, Bytes, Bytes], Bools]) -> bool:
    """Search for three bytes in a row, many times faster than a regular expression would."""
    content = np.frombuffer(text, dtype=np.uint8)
    blocks = (content[start : start + _BLOCK + 2] for start in range(0, len(content) - 2, _BLOCK))
    return any(test(block[:-2], block[1:-1], block[2:]).any() for block in blocks)
