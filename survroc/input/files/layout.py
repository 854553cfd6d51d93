"""Where a table sits in its text: the separator, the header and the width."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from survroc.input.files.options import SEPARATORS
from survroc.input.files.records import Records, Row, split_records
from survroc.input.files.tcga import count_extra_header_rows
from survroc.input.numbers import decimal_marks, is_number
from survroc.messages import listing

SAMPLE_COLUMNS = 40
_SAMPLE_ROWS = 30
# Of a wide table, fewer rows are looked at.
_FEWEST_SAMPLE_ROWS = 8
_SAMPLE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Layout:
    """A table's place among the records."""

    header: int  # the index of the record of names
    start: int  # that of the first record below the header
    names: Row
    sample: list[Row]  # the first rows of values

    @cached_property
    def width(self) -> int:
        """The usual number of fields in a row."""
        return _usual_width(self.sample)


def is_comment(line: str) -> bool:
    """Whether a line starts as a remark (#) or as metadata (!) does."""
    return line.lstrip(' "').startswith(("#", "!"))


def is_remark(row: Row, width: int) -> bool:
    """Whether a line below the header is a remark, and not the row of a patient such as #12."""
    return len(row) < width and is_comment(row[0]) and not any(map(is_number, row[1:]))


def find_separator(text: str, header: int | None) -> str:
    """Return the separator that gives rows of one width, with the most cells that are numbers."""
    if declared := re.match(r'"?sep=([ -~\t])"?\s', text):  # Excel's own hint
        return declared[1]
    lines = list(_first_lines(_lines(text), header).values())
    head = "\n".join([line for line in lines if not is_comment(line)] or lines)
    unquoted = re.sub(r'"[^"]*"', "", head)
    candidates = [sep for sep in SEPARATORS.values() if sep in unquoted]
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    first_line = head.partition("\n")[0]
    merits = {}
    has_fit = False
    for sep in candidates:
        if sep == " " and has_fit:  # blanks would also split the words in the other's cells
            break
        records = split_records(head, sep)
        rows = [records.cells(line) for line in records.lines if not records.is_blank(line)]
        width = _usual_width(rows)
        even = [row for row in rows if len(row) == width]
        merits[sep] = (width > 1, sum(map(_count_numbers, even)), len(even))
        # Tabs are never there by chance, so two even rows are enough.
        if width > 1 and len(even) >= (2 if sep == "\t" else len(rows)):
            has_fit = True
        # Nor are blanks the separator if only this one splits the first line.
        if sep in first_line and " " not in first_line:
            has_fit = True
    return max(merits, key=lambda sep: merits[sep])


def find_layout(records: Records, header: int | None) -> Layout:
    """Find the header, unless its line number (from 1) is given, and the first rows below it."""
    lines = ("" if records.is_blank(line) else line for line in records.lines)
    rows = {index: records.cells(line) for index, line in _first_lines(lines, header).items()}
    if not rows:
        raise ValueError("the file is empty." if header is None else f"there is no line {header}.")
    names_at = _find_header(rows) if header is None else min(rows)
    names = rows[names_at]
    if header is None:
        _refuse_numbers_as_names(names, records.line_number(names_at))
    below = [index for index in rows if index > names_at and not is_remark(rows[index], len(names))]
    below = below[count_extra_header_rows([rows[index] for index in below[:2]]) :]
    sample = [rows[index] for index in below]
    above = [row for index, row in rows.items() if index < names_at]
    widths = {len(names), *(_usual_width(part) for part in (above, sample) if part)}
    records.refuse_swallowed_rows(names_at, widths - {1} or widths)
    if not below and records.quoted_breaks:
        raise ValueError(
            f"there are no rows under the header, on line {records.line_number(names_at)}. "
            'Check that no stray quotation mark (") joins the lines.'
        )
    if not below:
        raise ValueError(
            "there is a header line but no rows under it. Check that the file is whole."
        )
    return Layout(names_at, below[0], names, sample)


def _lines(text: str) -> Iterator[str]:
    return (line[0].removesuffix("\n") for line in re.finditer(r".*\n?", text))


def _first_lines(lines: Iterator[str], header: int | None) -> dict[int, str]:
    """Return the first lines that hold anything, from the header if it is given, by index."""
    first, n_plain, size = {}, 0, 0
    for index, line in islice(enumerate(lines), (header or 1) - 1, None):
        if not line.strip():
            continue
        first[index] = line
        if not is_comment(line):
            n_plain += 1
            size += len(line)
        is_wide = size > _SAMPLE_CHARACTERS
        if n_plain >= (_FEWEST_SAMPLE_ROWS if is_wide else _SAMPLE_ROWS):
            break
    return first


def _usual_width(rows: list[Row]) -> int:
    """Return the commonest number of fields. A line of one field is more likely a title."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _count_numbers(row: Row) -> int:
    return sum(cell == "NA" or is_number(cell) for cell in row[:SAMPLE_COLUMNS])


def _count_filled(row: Row) -> int:
    """Count the cells that hold anything; a header may leave only its first empty."""
    count = sum(map(bool, map(str.strip, row)))
    only_first_empty = count == len(row) - 1 and not row[0].strip()
    return len(row) if only_first_empty else count


def _find_header(rows: dict[int, Row]) -> int:
    """Return the fullest row above the first row of numbers, or else the first full row."""
    plain = [index for index, row in rows.items() if not is_comment(row[0])] or list(rows)
    width = _usual_width([rows[index] for index in plain])
    filled = {index: _count_filled(row) for index, row in rows.items()}
    most = min(width, max(filled[index] for index in plain))
    full = [index for index in plain if filled[index] * 2 > most]
    even = (index for index in full if len(rows[index]) == width)
    first_data = next((index for index in even if _count_numbers(rows[index])), None)

    # A header can itself start with #. Several such lines are a preamble, as cBioPortal's is.
    marked = [index for index in rows if index < plain[0] and len(rows[index]) == width]
    marked = [index for index in marked if filled[index] == width]
    if len(marked) > 1 or (marked and _count_numbers(rows[marked[0]])):
        marked = []
    if first_data is None:
        return marked[0] if marked and width > 1 else full[0]

    def merit(index: int) -> tuple[bool, int, bool, int]:
        is_words = not _count_numbers(rows[index])
        return is_words, -abs(width - filled[index]), index in plain, -index

    above = marked + [index for index in full if index < first_data]
    return max(above, key=merit, default=first_data)  # names can be numbers, such as Entrez ids


def _refuse_numbers_as_names(names: Row, line_number: int) -> None:
    numbers = [name for name in names[:SAMPLE_COLUMNS] if is_number(name)]
    if decimal_marks(numbers) and len(numbers) * 2 > len(names[:SAMPLE_COLUMNS]):
        raise ValueError(
            f"line {line_number} holds numbers ({listing(numbers, 3)}) where the column "
            "names should be. Add a line of names, or give its number with `header`."
        )
