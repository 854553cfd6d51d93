"""From a path or a stream to bytes, and from bytes to text."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeAlias

from survroc.arguments import FilePath

Source: TypeAlias = FilePath | IO[str] | IO[bytes]

MAX_BYTES = 2**31
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
# By how a compressed file starts. R's own files can be any of the three.
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put the file's name before the message of any ValueError."""
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else "-"
    try:
        yield
    except ValueError as error:
        name = "the input" if path == "-" else path
        raise ValueError(f"Cannot read {name}: {error}") from error.__cause__


def read_bytes(source: Source) -> bytes:
    """Return the content of a file, of standard input ("-") or of a stream, unpacked."""
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise ValueError(f"give the name of a file, not a {type(source).__name__}.")
        return _unpacked(_bounded(source))
    if source == "-":
        return _unpacked(_bounded(sys.stdin.buffer))
    path = os.path.expanduser(source)
    if os.path.isdir(path):
        raise ValueError("this is a folder. Name a file in it.")
    size = os.path.getsize(path)
    check_size(size)
    with open(path, "rb") as file:
        return _unpacked(file.read() if size else _bounded(file))  # a pipe has no size


def decode(content: bytes, encoding: str | None) -> str:
    """Return the text, in the given encoding or else in whichever of the usual ones fits."""
    try:
        text = content.decode(encoding) if encoding else _best_fit(content)
    except LookupError:
        raise ValueError(
            f"`encoding={encoding!r}` is not an encoding. Usual ones are utf-8, gbk and cp1252."
        ) from None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise ValueError(
            f"this is not text in {encoding or 'UTF-8, UTF-16, GBK or cp1252'}, nor a workbook. "
            "Save the table as CSV or .xlsx, or name its `encoding`."
        )
    return text.removeprefix("\ufeff")


def check_size(size: int, otherwise: str = "") -> None:
    """Raise if a table of so many bytes is too large to read."""
    if size > MAX_BYTES:
        raise ValueError(
            f"the table is over the limit of {MAX_BYTES / 2**30:g} GiB, uncompressed. "
            f"Split it, or keep only the columns that you need.{otherwise}"
        )


def _best_fit(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    fits = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # A table has too few words for the ranking to be sure, and little else is valid UTF-8.
    best = min(fits, key=lambda fit: fit.encoding != "utf_8", default=None)
    return None if best is None else str(best)


def _unpacked(content: bytes) -> bytes:
    unpack = next((one for start, one in _UNPACKERS.items() if re.match(start, content)), None)
    if unpack is None:
        return content
    if unpack is gzip.open:
        # The last bytes give the size, modulo 4 GiB, unless the file is cut short. Deflate packs
        # at most 1032 to 1.
        stated_size = int.from_bytes(content[-4:], "little")
        if stated_size <= 1032 * len(content):
            check_size(stated_size, " If it should be smaller, the gzip file is truncated.")
    try:
        with unpack(io.BytesIO(content)) as stream:
            return _bounded(stream)
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise ValueError("the compressed file is truncated or damaged. Copy it again.") from error


def _bounded(stream: IO[str] | IO[bytes] | io.BufferedIOBase) -> bytes:
    """Read to the end, or to the limit."""
    pieces, size = [], 0
    while piece := stream.read(2**24):
        size += len(piece)
        check_size(size)
        pieces.append(piece.encode() if isinstance(piece, str) else piece)
    return b"".join(pieces)
