"""The one place that decides where a record ends and what a quotation mark means.

Text becomes a list of lines, one for each record, without the quotes around cells. A line break
or a separator within a cell is swapped for a stand-in, so that all later steps can simply split.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import TypeAlias

Row: TypeAlias = list[str]

# Unicode sets these code points aside for a program's own use; they occur in no text.
_BREAK, _SEPARATOR, _SPACE = "\ufdd0", "\ufdd1", "\ufdd2"
_BLANKS = " \t\u00a0\u3000" + _BREAK + _SPACE
_QUOTED_TEXT = r'"((?:[^"]++|"")*+)"'


@dataclass(frozen=True)
class Records:
    """A file's records, in which every `sep` ends a cell."""

    lines: list[str]
    sep: str
    quoted_names: bool = False  # whether every cell of the first record was in quotes
    quoted_breaks: bool = False  # whether quotes have joined any lines of the file

    @classmethod
    def of_sheet(cls, rows: Iterable[Row]) -> "Records":
        """Return the records of cells that are already apart."""
        lines = []
        for row in rows:
            line = "\t".join(row)
            if line.count("\t") >= len(row):
                line = "\t".join(cell.replace("\t", _SEPARATOR) for cell in row)
            lines.append(unify_line_ends(line).replace("\n", _BREAK))
        return cls(lines, "\t")

    def cells(self, line: str) -> Row:
        """Return the cells of one of the lines."""
        cells = line.split(self.sep)
        return cells if line.isascii() else [self.restore(cell) for cell in cells]

    def restore(self, cell: str) -> str:
        """Return a cell with its own line breaks and separators back in place."""
        return cell.replace(_BREAK, "\n").replace(_SEPARATOR, self.sep).replace(_SPACE, " ")

    def is_blank(self, line: str) -> bool:
        """Whether a line holds nothing."""
        return not line.strip(self.sep + _BLANKS)

    def has_blank(self, lines: list[str]) -> bool:
        """Whether any of these lines holds nothing."""
        return not all(map(str.strip, lines, repeat(self.sep + _BLANKS)))

    def line_number(self, index: int) -> int:
        """Return the line of the file, from 1, on which a record starts."""
        if not self.quoted_breaks:
            return index + 1
        return index + 1 + sum(line.count(_BREAK) for line in self.lines[:index])

    def refuse_swallowed_rows(self, header: int, widths: set[int]) -> None:
        """Raise if what is quoted as one cell could as well be rows with two stray marks.

        `widths` are the numbers of fields that a row may have.
        """
        # A program that quotes every name also takes care of the marks within its cells.
        if not self.quoted_breaks or (self.quoted_names and header == 0):
            return
        for index, line in enumerate(self.lines):
            # Below the first line, joined rows can also have been taken for the header.
            if index < max(header, 1) or _BREAK not in line:
                continue
            parts = line.replace(_SEPARATOR, self.sep).split(_BREAK)
            full_rows = all(part.count(self.sep) + 1 in widths for part in (parts[0], parts[-1]))
            # Nobody types a tab within a cell.
            has_tabs = self.sep == "\t" and _SEPARATOR in line
            if full_rows or has_tabs:
                first = self.line_number(index)
                raise ValueError(
                    f'a quotation mark (") on line {first} is closed only on line '
                    f"{first + len(parts) - 1}, so these lines could be one row or several. "
                    "Remove the marks if they are stray, or else the line break within the cell."
                )


def unify_line_ends(text: str) -> str:
    """Return the text with the line ends of Windows and of old Macs as plain ones."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_records(text: str, sep: str) -> Records:
    """Split text with plain line ends. As the separator, a space stands for any run of blanks."""
    edges = " \t" if sep == " " else sep
    quoted_names = False
    if '"' in text:
        all_quoted = rf"{_QUOTED_TEXT}(?:[{re.escape(edges)}]{_QUOTED_TEXT})*+\n"
        quoted_names = re.match(all_quoted, text) is not None
        text = _without_quotes(text, edges, quoted_names)
    lines = text.split("\n")
    if sep == " ":
        lines = ["\t".join(filter(None, line.replace("\t", " ").split(" "))) for line in lines]
        sep = "\t"
    return Records(lines, sep, quoted_names, quoted_breaks=_BREAK in text)


def is_cut_within_quotes(text: str, records: Records) -> bool:
    """Whether the text stops in a cell whose opening quote is still open."""
    last_cell = records.lines[-1].rpartition(records.sep)[2]
    is_open = last_cell.startswith('"') and last_cell.count('"') == 1 and len(last_cell) > 1
    return is_open and text.endswith(last_cell)


def _without_quotes(text: str, edges: str, quoted_names: bool) -> str:
    """Take off the quotes that enclose a whole cell. Any other mark is an ordinary character."""
    edge = re.escape(edges) + r"\n"
    # Most quoted cells hold nothing special, and a long run of them is passed in one step.
    ordinary = re.compile(rf'(?:[^"]++|(?<![^{edge}])"[^"{edge}]++"(?![^{edge}]))*+')
    enclosed = re.compile(rf"{_QUOTED_TEXT}(?= *+(?:[{edge}]|\Z)|[{edge}])")
    by_blanks = " " in edges
    stand_ins = {" ": _SPACE, "\t": _SEPARATOR} if by_blanks else {edges: _SEPARATOR}
    hide = str.maketrans({"\n": _BREAK, **stand_ins})

    pieces, position = [], 0
    while run := ordinary.match(text, position):
        pieces.append(run[0].replace('"', ""))
        position = run.end()
        if position == len(text):
            break
        cell = enclosed.match(text, position) if _starts_cell(text, position, edges) else None
        if cell is None or (not quoted_names and _is_between_dittos(cell[1], edges)):
            pieces.append('"')
            position += 1
            continue
        content = cell[1].replace('""', '"').translate(hide)
        # Among blanks, an empty cell needs something to hold its place.
        pieces.append(_SPACE if by_blanks and not content else content)
        position = cell.end()
    return "".join(pieces)


def _starts_cell(text: str, position: int, edges: str) -> bool:
    """Whether only padding stands between the start of a cell and this position."""
    while position and text[position - 1] not in edges + "\n":
        if text[position - 1] != " ":
            return False
        position -= 1
    return True


def _is_between_dittos(content: str, edges: str) -> bool:
    """Whether the two marks around this text each stand alone in a cell."""
    # A cell can start and end with a comma, so such marks stay in doubt; nobody types a tab in one.
    if "\t" not in edges or not any(edge in content for edge in edges):
        return False
    if " " in edges and "\n" not in content:
        return False
    inner = content if " " in edges else content.strip(" ")
    return inner[0] in edges + "\n" and inner[-1] in edges + "\n"
