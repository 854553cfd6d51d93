"""The rows under a header, checked for their width and cut into columns."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import Floats
from survroc.input.files.layout import SAMPLE_COLUMNS, Layout, is_remark
from survroc.input.files.records import Records
from survroc.input.spelling import MISSING_FORMS
from survroc.messages import counted

Texts: TypeAlias = NDArray[np.object_]

# The cells of a column, one to a line, if each is a number without a leading zero.
_PLAIN_NUMBERS = re.compile(
    r"(?: *+[-+]?+(?!0[0-9])(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+ *+\n)*+"
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_BLOCK = 2**17  # characters
# Asked for integers, an older NumPy can cut 1.5 to 1 in place of refusing it.
_REFUSES_FRACTIONS = np.lib.NumpyVersion(np.__version__) >= "2.4.0"


@dataclass(frozen=True)
class Grid:
    """A table's cells. Columns are numbered from 0, and each is in `numbers` or in `texts`."""

    lines: list[str]  # one for each row, and perhaps empty ones
    sep: str
    numbers: dict[int, Floats]  # infinite where a cell needs a closer look
    texts: dict[int, Texts]

    def as_typed(self, columns: list[int]) -> dict[int, Texts]:
        """Return any of the columns as text."""
        if not columns:
            return {}
        cells = np.loadtxt(
            self.lines, object, comments=None, delimiter=self.sep, usecols=columns, ndmin=2
        )
        return dict(zip(columns, cells.T, strict=True))


def read_grid(
    records: Records, layout: Layout, decimal: str | None, fill: bool, keep: set[int]
) -> Grid:
    """Cut the rows into columns of numbers and of text. Those in `keep` are text."""
    # R leaves out the name above its row names, so rows can have one field more than the header.
    width = max(len(layout.names), min(layout.width, len(layout.names) + 1))
    decimal_comma = decimal == "," and records.sep not in ",."
    types = _column_types(layout, width, decimal_comma, keep)

    lines = records.lines[layout.start :]
    while records.is_blank(lines[-1]) or is_remark(records.cells(lines[-1]), len(layout.names)):
        lines.pop()
    # Three attempts, each slower and more forgiving than the last. If the first can read every
    # number, each line is a full row, or is empty and passed over.
    with suppress(ValueError):
        if set(types) != {object}:
            return _Parser(records.sep, types, decimal_comma).parse(lines, lines)
    parser = _Parser(
        records.sep, [float if one is np.int64 else one for one in types], decimal_comma
    )
    is_evened = _fewest_fields(layout, width) < width or records.has_blank(lines)
    if is_evened:
        lines = _even_rows(records, layout, width, fill)
    gaps = {"", "NA"}.union(*map(MISSING_FORMS.intersection, layout.sample))
    with suppress(ValueError):  # NumPy refuses a row of another width, too
        with_nan = (_with_nan(block, records.sep, gaps) for block in in_blocks(lines))
        grid = parser.parse(lines, chain.from_iterable(with_nan))
        grid.texts.update(grid.as_typed(sorted(keep)))
        return grid
    if not is_evened:
        lines = _even_rows(records, layout, width, fill)
    return parser.parse(lines, lines, _number_or_infinity)


def in_blocks(lines: list[str]) -> Iterator[list[str]]:
    """Yield a few lines at a time: enough to search at full speed, too few to fill the memory."""
    step = _BLOCK // (len(lines[0]) + 1) + 1
    return (lines[start : start + step] for start in range(0, len(lines), step))


def _column_types(layout: Layout, width: int, decimal_comma: bool, keep: set[int]) -> list[type]:
    """Return, for each column, a type of number if its first rows hold only numbers and gaps."""
    # Integers are quicker to read, but a matrix is quickest as a single block of floats.
    tries_integers = _REFUSES_FRACTIONS and width <= SAMPLE_COLUMNS
    padded = [row[:width] + [""] * (width - len(row)) for row in layout.sample]
    types: list[type] = []
    for position, cells in enumerate(zip(*padded, strict=True)):
        present = [cell for cell in cells if cell not in MISSING_FORMS]
        column = "\n".join([*present, ""])
        if decimal_comma:
            column = column.translate(_SWAP_MARKS)
        if position in keep or not _PLAIN_NUMBERS.fullmatch(column):
            types.append(object)
        else:
            types.append(np.int64 if tries_integers and all(map(str.isdecimal, cells)) else float)
    return types


@dataclass(frozen=True)
class _Parser:
    """Converts cells with NumPy, whose numbers, unlike pandas', are right to the last digit."""

    sep: str
    types: list[type]  # for each column; `object` is text
    decimal_comma: bool

    def parse(
        self, lines: list[str], readable: Iterable[str], read: Callable[[str], float] | None = None
    ) -> Grid:
        """Return the cells of `lines`, given in a form in which `read` can read their numbers."""
        if self.decimal_comma:
            readable = (line.translate(_SWAP_MARKS) for line in readable)
        # Neighbouring columns of one kind make one field, so a matrix is read as a single block.
        positions = range(len(self.types))
        runs = [(kind, list(run)) for kind, run in groupby(positions, self.types.__getitem__)]
        fields = [(str(run[0]), kind, (len(run),)) for kind, run in runs]
        converters: dict[int | str, Callable[[str], float]] | None = None
        if read is not None:
            converters = {at: read for at in positions if self.types[at] is float}
        cells = np.loadtxt(
            readable, fields, comments=None, delimiter=self.sep, converters=converters, ndmin=1
        )
        grid = Grid(lines, self.sep, numbers={}, texts={})
        for kind, run in runs:
            columns = zip(run, _by_column(cells[str(run[0])]), strict=True)
            (grid.texts if kind is object else grid.numbers).update(columns)
        if self.decimal_comma:  # the swap has changed the text too
            grid.texts.update(grid.as_typed(list(grid.texts)))
        return grid


def _by_column(block: NDArray[np.generic]) -> NDArray[np.generic]:
    """Return a row for each column. Numbers are copied, since they will be passed over often."""
    return block.T if block.dtype == object else np.ascontiguousarray(block.T)


def _with_nan(lines: list[str], sep: str, gaps: set[str]) -> list[str]:
    """Return the lines with these spellings of a gap as nan."""
    line_end = f"{sep}\n{sep}"  # so that every cell has a separator on both sides
    text = sep + line_end.join(lines) + sep
    for gap in gaps:
        cell, nan = f"{sep}{gap}{sep}", f"{sep}nan{sep}"
        if gap[:1] in text:  # one character is found many times faster than several
            # Twice, since neighbouring gaps share a separator.
            text = text.replace(cell, nan).replace(cell, nan)
    return text[1:-1].split(line_end)


def _number_or_infinity(cell: str) -> float:
    if cell in MISSING_FORMS:
        return np.nan
    try:
        return np.inf if "_" in cell else float(cell)  # Python would read 1_2 as 12
    except ValueError:
        return np.inf


def _even_rows(records: Records, layout: Layout, width: int, fill: bool) -> list[str]:
    """Return the rows at one width, without blank ones and remarks; raise at a ragged one."""
    least = _fewest_fields(layout, width)
    most = max(least, len(layout.names))
    sep = records.sep
    rows = []
    for index, line in enumerate(records.lines[layout.start :], layout.start):
        if records.is_blank(line):
            continue
        n_fields = line.count(sep) + 1
        if n_fields == width == most:
            rows.append(line)
            continue
        cells = line.split(sep)
        if is_remark(cells, least):
            continue
        if n_fields < least and not fill:
            remedy = (
                "The file may be truncated, or the line may be a note: complete or remove it. "
                "If empty cells at the end of a row are just left out, pass `fill=True`."
            )
        elif not records.is_blank("".join(cells[most:])):
            remedy = "Put quotes around cells that hold the separator, or check `sep` or `header`."
        else:
            rows.append(sep.join(cells[:width] + [""] * (width - n_fields)))
            continue
        raise ValueError(
            f"line {records.line_number(index)} has {counted(n_fields, 'field')}, but the header "
            f"(line {records.line_number(layout.header)}) calls for {least}. {remedy}"
        )
    return rows


def _fewest_fields(layout: Layout, width: int) -> int:
    """Return the number of fields that a row needs: a separator at its end is optional."""
    n_named = max(count for count, name in enumerate(layout.names, start=1) if name.strip())
    usual = min(layout.width, width)
    last_is_used = any(row[-1].strip() for row in layout.sample if len(row) == usual)
    return usual if usual > n_named and last_is_used else n_named
