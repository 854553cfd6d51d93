"""What a column holds: whole numbers, decimals, truth values, dates or text."""

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survroc.arrays import Floats
from survroc.input.files.dates import DateOrder, looks_like_date, read_dates
from survroc.input.files.layout import SAMPLE_COLUMNS, Layout
from survroc.input.files.options import ReadOptions
from survroc.input.files.records import Records
from survroc.input.files.rows import Grid, Texts, in_blocks, read_grid
from survroc.input.numbers import decimal_marks, parse_cells, read_number
from survroc.input.spelling import MISSING_FORMS, tidy
from survroc.messages import quoted
from survroc.output.exact import unguard

Cells: TypeAlias = NDArray[np.generic]

_LEADING_ZERO = re.compile(r"\s*0[0-9]+\s*")
_TRUTH = {"true": True, "false": False}
_LARGEST_EXACT = 2**53  # a float holds every whole number up to it


def read_columns(
    records: Records, layout: Layout, options: ReadOptions, keep: set[int]
) -> list[Cells]:
    """Return the columns under a header, each with its type. Those in `keep` stay as typed."""
    first_cells = (cell for row in layout.sample for cell in row[:SAMPLE_COLUMNS])
    decimal = options.decimal or _only(decimal_marks(first_cells))
    grid = read_grid(records, layout, decimal, options.fill, keep)
    # Where commas do not separate fields, 1.234 could be a thousand and more.
    points_unclear = decimal is None and records.sep != ","

    columns = _settled_numbers(grid, layout, points_unclear)
    doubtful = [position for position in grid.numbers if position not in columns]
    texts = {
        position: tidy_cells(cells, records.restore, as_typed=position in keep)
        for position, cells in (grid.texts | grid.as_typed(doubtful)).items()
    }
    candidates = {at: _possible_numbers(cells) for at, cells in texts.items() if at not in keep}
    if decimal is None:
        decimal = _only({mark for cells in candidates.values() for mark in decimal_marks(cells)})
    for position, cells in texts.items():
        if position in keep:
            columns[position] = cells
            continue
        columns[position] = with_type(cells, decimal, options.date_order)
        if points_unclear and decimal is None and columns[position].dtype.kind == "f":
            name = layout.names[min(position, len(layout.names) - 1)]
            _refuse_thousands(candidates[position], name)
    return [columns[position] for position in sorted(columns)]


def tidy_cells(cells: Texts, restore: Callable[[str], str] = str, as_typed: bool = False) -> Texts:
    """Return text without padding, and with NaN for what is missing, or only empty if `as_typed`.

    The apostrophe that keeps a spreadsheet from running a cell is taken off.
    """
    missing = frozenset([""]) if as_typed else MISSING_FORMS
    texts = cells.tolist()
    # A million ids are passed in a few searches, if none of them needs anything.
    joined = "\n".join(texts)
    is_padded = " " in joined and ("\n " in f"\n{joined}" or " \n" in f"{joined}\n")
    is_plain = joined.isascii() and "\t" not in joined and "'" not in joined
    if is_plain and not is_padded and missing.isdisjoint(texts):
        return cells
    codes, distinct = pd.factorize(cells)
    tidied = [tidy(unguard(restore(cell).strip())) for cell in distinct]
    return np.array([np.nan if cell in missing else cell for cell in tidied], object)[codes]


def with_type(cells: Texts, decimal: str | None, date_order: DateOrder | None) -> Cells:
    """Return tidy text as numbers, truth values or dates if all of it is such, or else as it is."""
    first = next((cell for cell in cells if isinstance(cell, str)), None)
    if first is None:
        return np.full(len(cells), np.nan)
    if first.lower() in _TRUTH:
        return _as_truth(cells)
    numbers = _as_numbers(cells, decimal)
    if numbers is not None:
        return numbers
    if any(map(looks_like_date, [first, *cells[:20]])):
        dates = read_dates(pd.Series(cells, dtype=object), date_order)
        if dates is not None:
            return dates.to_numpy()
    return cells


def as_text(column: pd.Series) -> Texts:
    """Return a column as a text file would have it, so that ids match across files."""
    cells = ["" if pd.isna(cell) else str(cell) for cell in column]
    if column.dtype.kind == "f":
        cells = [cell.removesuffix(".0") for cell in cells]
    return tidy_cells(np.array(cells, dtype=object), as_typed=True)


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _settled_numbers(grid: Grid, layout: Layout, points_unclear: bool) -> dict[int, Cells]:
    """Return the columns of numbers whose text need not be looked at again."""
    settled: dict[int, Cells] = {}
    rows = [row for row in layout.sample if len(row) == layout.width]
    starts = ["".join(cells) for cells in zip(*rows, strict=True)]
    whole = []
    for position, values in grid.numbers.items():
        if np.isinf(values).any() or (points_unclear and (values % 1 > 0).any()):
            continue
        start = starts[position] if position < len(starts) else ""
        if re.search("[.,]|[0-9][eE]", start):
            settled[position] = values
        elif not (np.abs(values) >= _LARGEST_EXACT).any():
            settled[position] = _whole_if_possible(values)
            whole.append(position)
    # The first rows had no id such as 007, but a later one may.
    if whole and _has_leading_zero(grid):
        for position, cells in grid.as_typed(whole).items():
            if any(map(_LEADING_ZERO.fullmatch, set(cells))):
                del settled[position]
    return settled


def _whole_if_possible(values: Floats) -> Cells:
    if values.dtype.kind == "i":
        return values
    is_whole = (values == np.trunc(values)) & (np.abs(values) < _LARGEST_EXACT)
    return values.astype(np.int64) if is_whole.all() else values


def _has_leading_zero(grid: Grid) -> bool:
    """Whether a cell starts with 0 and a digit. This is many times faster than a pattern."""
    for block in in_blocks(grid.lines):
        characters = np.frombuffer(b"\n" + "\n".join(block).encode(), np.uint8)
        before, first, second = characters[:-2], characters[1:-1], characters[2:]
        starts_cell = (before == grid.sep.encode()[-1]) | (before <= ord(" "))
        if (starts_cell & (first == ord("0")) & (second - ord("0") < 10)).any():
            return True
    return False


def _possible_numbers(cells: Texts) -> list[str]:
    """Return the distinct cells, or none if the first already show that the column is text."""
    for cell in cells[:20]:
        if read_number(cell, ".") is None and read_number(cell, ",") is None:
            return []
    return [cell for cell in pd.unique(cells) if isinstance(cell, str)]


def _as_numbers(cells: Texts, decimal: str | None) -> Cells | None:
    distinct = _possible_numbers(cells)
    if not distinct or any(map(_LEADING_ZERO.fullmatch, distinct)):
        return None
    numbers = parse_cells(list(distinct), decimal)
    if isinstance(numbers, int) or np.isnan(numbers).all():
        return None
    if (np.abs(numbers) >= _LARGEST_EXACT).any() and all(
        cell.removeprefix("-").isdecimal() for cell in distinct
    ):
        try:
            return cells.astype(np.int64)
        except (OverflowError, ValueError):  # as floats, long ids would lose their last digits
            return None
    codes = pd.Index(distinct, dtype=object).get_indexer(pd.Index(cells, dtype=object))
    values = np.append(numbers, np.nan)[codes]
    has_decimals = any((decimal or ".") in cell for cell in distinct)
    return values if has_decimals else _whole_if_possible(values)


def _as_truth(cells: Texts) -> Cells:
    codes, distinct = pd.factorize(cells)
    if not all(cell.lower() in _TRUTH for cell in distinct):
        return cells
    truths = np.array([*(_TRUTH[cell.lower()] for cell in distinct), np.nan], object)[codes]
    return truths if (codes < 0).any() else truths.astype(bool)


def _refuse_thousands(cells: list[str], name: str) -> None:
    """Raise for a column such as 87, 640, 1.234, in a file that shows no decimal mark."""
    dotted = [cell for cell in cells if "." in cell and cell != "."]
    has_whole = any(re.fullmatch(r"[0-9]{2,3}", cell) for cell in cells)
    if dotted and has_whole and not decimal_marks(cells):
        raise ValueError(
            f"{quoted(name)} has {quoted(dotted[0])} among whole numbers, where the point could "
            "mark decimals or thousands. Pass `decimal='.'` or `decimal=','`."
        )
