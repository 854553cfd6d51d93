"""From a path, a stream or a workbook to the UTF-8 text of a table."""

import csv
import gzip
import io
import os
import sys
import zipfile
import zlib
from datetime import datetime
from typing import IO, Any

from survroc.messages import listing, quoted, warn

Source = str | os.PathLike[str] | IO[Any]

MAX_BYTES = 2**31
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_bytes(source: Source) -> bytes:
    """Return the content of a file, of standard input ("-") or of a stream, unzipped."""
    if isinstance(source, str | os.PathLike) and source != "-":
        path = os.path.expanduser(source)
        if os.path.isdir(path):
            raise ValueError("this is a folder. Name a file in it.")
        _check_size(size := os.path.getsize(path))
        with open(path, "rb") as file:
            content = file.read() if size else _bounded(file)  # a pipe has no size
    else:
        content = _bounded(sys.stdin.buffer if isinstance(source, str | os.PathLike) else source)
    if not content.startswith(b"\x1f\x8b"):
        return content
    # The last bytes give the size, modulo 4 GiB, unless the file is cut short. Deflate packs at
    # most 1032 to 1.
    if MAX_BYTES < int.from_bytes(content[-4:], "little") <= 1032 * len(content):
        _check_size(MAX_BYTES + 1, " If it should be smaller, the gzip file is truncated.")
    try:
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(content)))
    except (EOFError, OSError, zlib.error) as error:
        raise ValueError("the gzip file is truncated or damaged. Copy it again.") from error


def is_workbook(content: bytes) -> bool:
    """Whether the bytes are a spreadsheet file; the extension says little."""
    return content.startswith(_WORKBOOKS)


def decode(content: bytes, encoding: str | None) -> bytes:
    """Return text in one of the usual encodings, or in the given one, as UTF-8."""
    from charset_normalizer import from_bytes

    allowed = [encoding] if encoding else _ENCODINGS
    fits = from_bytes(content, cp_isolation=allowed, threshold=10, preemptive_behaviour=False)
    # A table has too few words for the ranking to be sure, and little else is valid UTF-8.
    match = min(fits, key=lambda fit: fit.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise ValueError(
            f"this is not text in {encoding or 'UTF-8, UTF-16, GBK or cp1252'}, nor a workbook. "
            "Save the table as CSV or .xlsx, or name its `encoding`."
        )
    return str(match).encode()


def sheet_text(content: bytes, sheet: str | int | None) -> bytes:
    """Return one sheet of a workbook as tab-separated text."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _check_size(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        name = _choose_sheet(book, sheet)
        rows = _open(book, name).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            "the workbook is truncated, damaged or locked by a password, or is a zip archive. "
            "Unpack it, or open it and save it again as .xlsx or CSV."
        ) from error
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(map(_as_typed, row) for row in rows)
    return text.getvalue().encode()


def _open(book: Any, name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _choose_sheet(book: Any, sheet: str | int | None) -> str:
    names: list[str] = book.sheet_names
    if sheet is None:
        filled = [name for name in names if len(names) == 1 or _open(book, name).start]
        if len(filled) > 1:
            warn(
                f"Read the sheet {quoted(filled[0])}. For another "
                f"({listing(map(quoted, filled[1:]))}), name it with `sheet`."
            )
        return (filled or names)[0]
    if str(sheet) in names and not isinstance(sheet, int):
        return str(sheet)
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise ValueError(
        f"there is no sheet {quoted(sheet)}. Give a number from 1, or one of "
        f"{listing(map(quoted, names), 20)}."
    )


def _as_typed(cell: object) -> object:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored 1.234 is a decimal for certain; the extra 0 keeps it so in text.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return cell.isoformat(" ") if isinstance(cell, datetime) else cell


def _bounded(stream: Any) -> bytes:
    """Read to the end, or to the limit."""
    pieces, size = [], 0
    while content := stream.read(2**24):
        _check_size(size := size + len(content))
        pieces.append(content.encode() if isinstance(content, str) else content)
    return b"".join(pieces)


def _check_size(size: int, otherwise: str = "") -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"the table is over the limit of {MAX_BYTES / 2**30:g} GiB, uncompressed. "
            f"Split it, or keep only the columns that you need.{otherwise}"
        )
