"""The package's warning class, and the wording that messages share.

Messages write an argument in backticks, as `name` or `name=value`, so that the command line
can respell it as an option.
"""

import inspect
import warnings
from collections.abc import Iterable


class SurvrocWarning(UserWarning):
    """A result needs care: rows were dropped, or a number rests on too little."""


def warn(message: str) -> None:
    """Warn, pointing at the line of the user's own code."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("survroc."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SurvrocWarning, stacklevel=level)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items with commas, cutting a long list short."""
    texts = [str(item) for item in items]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def quoted(value: object) -> str:
    """Show a user's value or name as they would type it, on one line of bounded length."""
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        return f"{value:.15g}"
    return repr(value if not isinstance(value, str) or len(value) <= 60 else value[:57] + "...")


def counted(number: int, noun: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
