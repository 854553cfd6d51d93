"""One sheet of a workbook as records."""

import io
import zipfile
from collections.abc import Sequence
from typing import TYPE_CHECKING

from survroc.input.files.records import Records, Row
from survroc.input.files.source import check_size
from survroc.messages import listing, quoted, warn
from survroc.output.exact import guard

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    """Whether the bytes are a spreadsheet file; the extension says little."""
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(content: bytes, sheet: str | int | None) -> Records:
    """Return the sheet with this name or number, or the first visible one that has cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(content)).filelist
            check_size(sum(part.file_size for part in parts))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        name = _default_sheet(book) if sheet is None else _named_sheet(book.sheet_names, sheet)
        cells, merged = _open(book, name)
        rows = [list(map(_as_typed, row)) for row in cells.to_python(skip_empty_area=False)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            "the workbook is truncated, damaged or locked by a password, or is a zip archive. "
            "Unpack it, or open it and save it again as .xlsx or CSV."
        ) from error
    for (top, column), (bottom, _) in merged:
        _fill_down(rows[top : bottom + 1], column)
    return Records.of_sheet(rows)


def _open(
    book: "CalamineWorkbook", name: str
) -> tuple["CalamineSheet", Sequence[tuple[tuple[int, int], tuple[int, int]]]]:
    """Return a sheet, and the corners of its merged cells."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _fill_down(rows: list[Row], column: int) -> None:
    """Give every row under a merged cell its value, which the file holds only in the first."""
    for row in rows[1:]:
        # A row with nothing of its own, as under a tall header, is no patient.
        if any(row) and column < len(row):
            row[column] = rows[0][column]


def _default_sheet(book: "CalamineWorkbook") -> str:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    filled = [name for name in names if book.get_sheet_by_name(name, load_merged_cells=False).start]
    if not filled:
        raise ValueError(
            "every visible sheet is empty. To read a hidden one, name it with `sheet`: the sheets "
            f"are {listing(map(quoted, book.sheet_names), 20)}."
        )
    if len(filled) > 1:
        warn(
            f"Read the sheet {quoted(filled[0])}. For another "
            f"({listing(map(quoted, filled[1:]))}), name it with `sheet`."
        )
    return filled[0]


def _named_sheet(names: list[str], sheet: str | int) -> str:
    if isinstance(sheet, str) and sheet in names:
        return sheet
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise ValueError(
        f"there is no sheet {quoted(sheet)}. Give a number from 1, or one of "
        f"{listing(map(quoted, names), 20)}."
    )


def _as_typed(cell: object) -> str:
    """Return text that will be read back as this cell."""
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0") if abs(cell) < 2**53 else repr(cell)
        # A stored 1.234 is a decimal for certain; the extra 0 keeps it so in text.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    text = str(cell)
    return guard(text) if text.startswith("'") else text
