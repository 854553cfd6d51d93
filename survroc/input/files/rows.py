"""The rows and columns under a header, parsed by pandas and checked for ragged rows."""

import csv
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from survroc.input.files.layout import Layout, is_blank, is_comment, records
from survroc.input.numbers import decimal_marks
from survroc.messages import counted

# The commonest spellings only: pandas pays for each in every column. `cells` finds the others.
_MISSING = ["", "NA", "NaN"]
_WIDE = 2000  # columns


@dataclass(frozen=True)
class Grid:
    """A table's cells, with columns numbered from 0."""

    text: bytes
    layout: Layout
    width: int
    skipped: tuple[int, ...] = ()  # records below the header that are not rows

    def parse(self, **options: Any) -> pd.DataFrame:
        """Return the cells as pandas types them."""
        sep, first = self.layout.sep, self.layout.header + 1
        read: Callable[..., Any] = partial(
            pd.read_csv,
            sep=r"\s+" if sep == " " else sep,
            skiprows=[*range(first), *self.skipped] if self.skipped else first,
            names=range(self.width),
            index_col=False,
            skipinitialspace=True,
            **{"na_values": _MISSING, "keep_default_na": False, **options},
        )
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            warnings.simplefilter("error", pd.errors.DtypeWarning)
            try:  # in pieces is faster for a long table, unless the pieces differ in type
                return read(io.BytesIO(self.text), low_memory=self.width < _WIDE)
            except pd.errors.DtypeWarning:
                return read(io.BytesIO(self.text), low_memory=False)

    def as_typed(self, columns: list[int]) -> pd.DataFrame:
        """Return some columns as text."""
        even = len(self.layout.sample[0]) == self.width  # or pandas refuses to pick columns
        return self.parse(usecols=columns if even else None, dtype=object, na_values=[""])[columns]


def read_grid(text: bytes, layout: Layout, decimal: str, fill: bool) -> tuple[Grid, pd.DataFrame]:
    """Parse the rows; look at each one's width only if there is a sign of trouble."""
    grid = Grid(text, layout, max(layout.width, len(layout.names)))
    if all(len(row) == grid.width for row in layout.sample):
        try:
            frame = grid.parse(decimal=decimal)
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            pass
        else:
            # pandas pads a short row silently, which leaves a gap in the last column.
            if not frame[grid.width - 1].hasnans or _all_full(grid, len(frame)):
                return grid, frame
    try:
        grid = _check_rows(grid, fill)
        return grid, grid.parse(decimal=decimal)
    except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise ValueError(
            'a quotation mark (") is opened and never closed. The file may be truncated; '
            "otherwise remove the mark."
        ) from error


def has_row_names(grid: Grid, frame: pd.DataFrame) -> bool:
    """Whether the header is one field short, because the rows start with R's row names."""
    names, layout = len(grid.layout.names), grid.layout
    if layout.width != names + 1 or frame[names].isna().all():
        return False
    # Decimal commas in a comma-separated file add a field too, and would shift every column.
    cells = (cell for row in layout.sample for cell in row)
    doubtful = layout.sep == "," and not grid.text.startswith(b'"') and not decimal_marks(cells)
    if names < 2 or doubtful or frame[0].hasnans or not frame[0].is_unique:
        raise ValueError(
            f"the header has {counted(names, 'name')} but the rows have {names + 1} fields. If "
            "the first holds row names, pass `row_names=True`; if numbers have decimal commas, "
            "save the file with semicolons or tabs between the fields."
        )
    return True


def _all_full(grid: Grid, rows: int) -> bool:
    """Whether the separators add up; only without quotes is each one a field's end."""
    if grid.layout.sep == " " or b'"' in grid.text:
        return False
    above = zip(range(grid.layout.header + 1), records(grid.text, grid.layout.sep), strict=False)
    expected = rows * (grid.width - 1) + sum(max(len(row) - 1, 0) for _, row in above)
    return grid.text.count(grid.layout.sep.encode()) == expected


def _check_rows(grid: Grid, fill: bool) -> Grid:
    """Find the blank rows and remarks, and raise at the first row of another width."""
    names = grid.layout.names
    named = max(at for at, name in enumerate(names, 1) if name.strip())
    least = max(named, min(grid.layout.width, len(names) + 1))
    if not any(row[-1].strip() for row in grid.layout.sample if len(row) == least > named):
        least = named  # a trailing separator is optional
    skipped, widest = [], grid.width
    rows = records(grid.text, grid.layout.sep)
    for index, row in enumerate(rows):
        if index <= grid.layout.header or least <= len(row) <= len(names):
            continue
        if is_blank(row) or (len(row) < least and is_comment(row)):
            skipped.append(index)
        elif not is_blank(row[max(least, len(names)) :]) or (len(row) < least and not fill):
            remedy = (
                "The file may be truncated, or the line may be a note: complete or remove it. "
                "If empty cells at the end of a row are just left out, pass `fill=True`."
                if len(row) < least
                else "Put quotes around cells that hold the separator, or check `sep` or `header`."
            )
            raise ValueError(
                f"line {rows.line_num} has {counted(len(row), 'field')}, "  # type: ignore[attr-defined]
                f"but the header (line {grid.layout.header + 1}) calls for {least}. {remedy}"
            )
        else:
            widest = max(widest, len(row))
    return replace(grid, width=widest, skipped=tuple(skipped))
