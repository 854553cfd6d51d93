"""Files written whole or not at all."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from survroc.arguments import FilePath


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
    except OSError as error:  # name the user's file, not the draft
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)
