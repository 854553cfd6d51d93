"""The package's warning class, and the wording that messages share.

Messages write an argument in backticks, as `name` or `name=value`, so that the command line
can respell it as an option.
"""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_held_back: ContextVar[list[str] | None] = ContextVar("held_back", default=None)
_LONGEST_QUOTE = 60  # characters


class SurvrocWarning(UserWarning):
    """A result needs care: rows were dropped, or a number rests on too little."""


def warn(message: str) -> None:
    """Warn, pointing at the line of the user's own code."""
    held_back = _held_back.get()
    if held_back is not None:
        held_back.append(message)
        return
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("survroc."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SurvrocWarning, stacklevel=level)


@contextmanager
def quietly() -> Iterator[list[str]]:
    """Collect this thread's warnings in a list, in place of giving them.

    Python's own warning filters belong to the whole process, so they are left alone.
    """
    messages: list[str] = []
    token = _held_back.set(messages)
    try:
        yield messages
    finally:
        _held_back.reset(token)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items with commas, cutting a long list short."""
    texts = [str(item) for item in items]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def quoted(value: object) -> str:
    """Show a user's value or name as they would type it, on one line of bounded length."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays, as Python's
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, str) and len(value) > _LONGEST_QUOTE:
        value = value[: _LONGEST_QUOTE - 3] + "..."
    return repr(value)


def counted(number: int, noun: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
