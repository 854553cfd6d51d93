"""Files written whole or not at all."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from survroc.arguments import FilePath
from survroc.output.text import as_csv, guard


def check_destination(path: FilePath, inputs: Iterable[FilePath] = ()) -> Path:
    """Raise unless a file can be written at the path without harm; return where it would be."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {path}: its folder does not exist. Create it first.")
    if target.exists() and not target.is_file():
        raise ValueError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: permission denied. Choose another place.")
    if target.exists() and any(Path(one).exists() and target.samefile(one) for one in inputs):
        raise ValueError(f"Cannot write {path}: it is the input file. Choose another name.")
    return target


def write_whole(path: FilePath, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    target = check_destination(path)
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def save_table(table: pd.DataFrame, path: FilePath) -> None:
    """Write a result table as a CSV file that is safe to open in a spreadsheet.

    A name that starts with ``=``, ``+``, ``-`` or ``@`` gets a leading apostrophe, and the file
    starts with the mark by which Excel knows UTF-8. The index is written if it has a name.
    """
    table = pd.DataFrame(table)
    table = table.reset_index() if any(table.index.names) else table
    write_whole(path, as_csv(table.rename(columns=guard)).encode("utf-8-sig"))
