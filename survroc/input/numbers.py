"""Columns as numbers, including numbers stored as text."""

import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from survroc.arrays import Floats
from survroc.frames import TEXT_KINDS
from survroc.input.columns import describe_cell
from survroc.input.spelling import MISSING_NUMBER, folded, tidy
from survroc.messages import quoted

_TYPED = {**{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}, 0x2212: ord("-")}
_SPACES = " \u00a0\u202f\u2009'"
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(([0-9]+|[1-9][0-9]{{0,2}}([{other}{_SPACES}][0-9]{{3}})+)([{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)(e[-+]?[0-9]+)?|[-+]?inf(inity)?",
        re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({mark: ".", **dict.fromkeys(other + _SPACES)})
    for mark, other in (".,", ",.")
}


def read_number(cell: object, decimal: str) -> float | None:
    """Return a cell's number, NaN if it spells a missing value, or else None."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else None
    text = cell.strip() if cell.isascii() else tidy(cell).translate(_TYPED)
    if _NUMBER[decimal].fullmatch(text):
        return float(text.translate(_PLAIN[decimal]))
    return np.nan if folded(text) in MISSING_NUMBER else None


def is_number(cell: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return any(pattern.fullmatch(cell.strip()) for pattern in _NUMBER.values())


def decimal_marks(cells: Iterable[object]) -> set[str]:
    """Return the marks that some cell can only be using as its decimal mark: 0,5 but not 1,234."""
    marks: set[str] = set()
    for text in (cell.strip() for cell in cells if isinstance(cell, str)):
        for mark, other in (".,", ",."):
            if mark in text and mark not in marks and _NUMBER[mark].fullmatch(text):
                marks.update([] if _NUMBER[other].fullmatch(text) else [mark])
    return marks


def parse_cells(cells: list[object], decimal: str | None) -> Floats | int:
    """Return the cells' numbers, or the index of the first that is none or is ambiguous.

    `decimal` settles cells such as 1,234 where the others do not.
    """
    marks = decimal_marks(cells)
    mark = min(marks, key=".,".index) if marks else decimal
    numbers = np.empty(len(cells))
    for index, cell in enumerate(cells):
        number = read_number(cell, mark or ".")
        if number is None or (mark is None and isinstance(cell, str) and "," in cell):
            return index
        numbers[index] = number
    return numbers


def is_mostly_text(column: pd.Series) -> bool:
    """Whether a column holds words, and not numbers with a stray word among them."""
    if column.dtype.kind not in TEXT_KINDS:
        return False
    counts = column.value_counts()
    words = numbers = 0
    for cell, count in counts.items():
        if is_number(str(cell)):
            numbers += count
        elif read_number(cell, ".") is None:
            words += count
    return words > numbers


def narrow_type(column: pd.Series) -> type[np.floating] | None:
    """Return float32 or float16 if the column holds its numbers with so few digits."""
    if column.dtype.kind != "f":
        return None
    by_size: dict[int, type[np.floating]] = {4: np.float32, 2: np.float16}
    return by_size.get(getattr(column.dtype, "itemsize", 8))


def to_numbers(column: pd.Series, advice: str = "") -> Floats:
    """Return a column as finite floats, NaN where missing; raise at the first other value."""
    kind = column.dtype.kind
    if kind in "mM":
        raise ValueError(
            f"{quoted(column.name)} holds dates or durations, not numbers. Give a length of time "
            "as a number, such as (end - start).dt.days."
        )
    if kind in "biuf":
        plain = isinstance(column.dtype, np.dtype)
        values = column.to_numpy(float) if plain else column.to_numpy(float, na_value=np.nan)
    else:
        values = _from_text(column, advice)
    if np.isinf(values).any():
        raise ValueError(
            f"{describe_cell(column, int(np.isinf(values).argmax()))}, which is infinite. Correct "
            "it or leave the cell empty; if it is the logarithm of 0, use log(x + 1)."
        )
    return values


def _from_text(column: pd.Series, advice: str) -> Floats:
    codes, cells = pd.factorize(column.astype(object))
    numbers = parse_cells(list(cells), None)
    if not isinstance(numbers, int):
        return np.append(numbers, np.nan)[codes]
    where = describe_cell(column, int(np.argmax(codes == numbers)))
    if is_number(str(cells[numbers])):
        raise ValueError(
            f"{where}, where the comma could mark decimals or thousands. Use one decimal mark "
            "throughout the column, and read the file with `decimal=','` or `decimal='.'`."
        )
    raise ValueError(f"{where}, which is not a number. Correct it or leave the cell empty.{advice}")
