"""Where a table sits in its text: the separator, the header and the width."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from survroc.input.numbers import is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
_SAMPLE_ROWS = 30
_SAMPLE_COLUMNS = 40
_SAMPLE_CELLS = 4000  # of a wide table

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """A table's place in its text."""

    sep: str
    header: int  # the number of records before it
    names: Row
    sample: list[Row]  # the first records after it that hold anything

    @property
    def width(self) -> int:
        """The usual number of fields in a row."""
        return _usual_width(self.sample)


def records(text: bytes, sep: str) -> Iterator[Row]:
    """Split text into rows of fields as pandas will; a space stands for any run of blanks."""
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")
    if sep == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


def is_blank(row: Row) -> bool:
    """Whether a row holds nothing."""
    return not any(map(str.strip, row))


def is_comment(row: Row) -> bool:
    """Whether a row is a remark (#) or metadata of a GEO series matrix (!)."""
    return row[0].lstrip().startswith(("#", "!"))


def find_layout(text: bytes, sep: str | None, header: int | None) -> Layout:
    """Find whichever of the separator and the header's line number (from 1) is not given."""
    skip = 0 if header is None else header - 1
    sep = sep or _find_separator(text, skip)
    rows = _sample(text, sep, skip)
    if not rows:
        raise ValueError("the file is empty." if header is None else f"there is no line {header}.")
    at = min(rows) if header is not None else _find_header(rows)
    body = [row for index, row in rows.items() if index > at and not _is_remark(row, rows[at])]
    if not body:
        raise ValueError(
            "there is a header line but no rows under it. Check that the file is whole."
        )
    return Layout(sep, at, rows[at], body)


def _is_remark(row: Row, names: Row) -> bool:
    return is_comment(row) and len(row) < len(names)


def _sample(text: bytes, sep: str, skip: int) -> dict[int, Row]:
    """Return the first rows that hold anything, by record number."""
    rows, plain, size = {}, 0, 0
    try:
        for index, row in islice(enumerate(records(text, sep)), skip, None):
            if not is_blank(row):
                rows[index] = row
                plain, size = plain + (not is_comment(row)), size + len(row)
            if plain >= _SAMPLE_ROWS or (plain >= 8 and size > _SAMPLE_CELLS):
                break
    except csv.Error:  # a field of huge length: the wrong separator, or an unclosed quote
        pass
    return rows


def _usual_width(rows: list[Row]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] * (width > 1), width), default=0)


def _find_separator(text: bytes, skip: int) -> str:
    """The right separator gives rows of one width, with the most cells that are numbers."""
    if declared := re.match(rb'"?sep=([ -~\t])"?\s', text):  # Excel's own hint
        return declared[1].decode()
    merits: dict[str, tuple[bool, int, int]] = {}
    fits = False
    for sep in (sep for sep in SEPARATORS.values() if sep.encode() in text):
        if sep == " " and fits:  # blanks would also split the words in the other's cells
            break
        plain = [row for row in _sample(text, sep, skip).values() if not is_comment(row)]
        width = _usual_width(plain)
        even = [row[:_SAMPLE_COLUMNS] for row in plain if len(row) == width]
        merits[sep] = width > 1, sum(is_number(cell) for row in even for cell in row), len(even)
        fits |= width > 1 and len(even) >= (2 if sep == "\t" else len(plain))
    return max(merits, key=lambda sep: merits[sep], default=",")


def _filled(row: Row) -> int:
    """Count the cells that hold anything; a header may leave only its first empty."""
    count = sum(map(bool, map(str.strip, row)))
    return count + (count == len(row) - 1 and not row[0].strip())


def _find_header(rows: dict[int, Row]) -> int:
    """Return the fullest row above the first row of numbers, or else the first full row."""
    plain = [index for index, row in rows.items() if not is_comment(row)] or list(rows)
    width = _usual_width([rows[index] for index in plain])
    filled = {index: _filled(row) for index, row in rows.items()}
    numbers = {index: sum(map(is_number, row[:_SAMPLE_COLUMNS])) for index, row in rows.items()}
    most = min(width, max(filled[index] for index in plain))
    full = [index for index in rows if filled[index] * 2 > most]
    data = [
        index for index in plain if index in full and numbers[index] and len(rows[index]) == width
    ]
    above = [index for index in full if data and index < data[0]]
    if names := [index for index in above if index in plain]:
        return max(
            names, key=lambda index: (not numbers[index], -abs(width - filled[index]), -index)
        )
    # A header can start with #, and names can be numbers (Entrez ids).
    wordy = above and not numbers[above[-1]] and len(rows[above[-1]]) == width
    if wordy and numbers[data[0]] >= max(numbers[index] for index in data[:5]):
        return above[-1]
    return next(index for index in plain if index in full)
