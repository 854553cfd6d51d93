"""Checks of the options that analyses share."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from survroc.arguments import Seed
from survroc.messages import listing, quoted


def check_fraction(name: str, value: Any, example: float) -> float:
    """Return an option that must lie strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"`{name}={value!r}` must be between 0 and 1, such as {example}.")
    return float(value)


def check_count(name: str, value: Any, least: int) -> int:
    """Return an option that must be a whole number."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"`{name}={value!r}` must be a whole number, at least {least}.")
    return int(value)


def draw_seed(rng: Seed) -> int:
    """Return one integer that fixes all of a job's random numbers."""
    return int(np.random.default_rng(rng).integers(2**62))


def one_of(name: str, value: Any, choices: Sequence[Any]) -> Any:
    """Return the choice that was named, or the only one."""
    if value is None and len(choices) == 1:
        return choices[0]
    for choice in choices:
        if choice == value or (value is not None and str(choice) == str(value)):
            return choice
    if list(choices) == [None]:
        raise ValueError(f"`{name}={value!r}` does not apply: this result has no {name}s.")
    problem = f"Name the `{name}`" if value is None else f"`{name}={quoted(value)}` does not exist"
    raise ValueError(f"{problem}; choose from {listing(map(quoted, choices), 20)}.")


def for_each(name: str, given: Any, keys: Sequence[Hashable], defaults: list[Any]) -> list[Any]:
    """Return a colour or label for each key, from a list in their order or a dict."""
    if given is None:
        return defaults
    if isinstance(given, Mapping):
        chosen = {one_of(name, key, keys): value for key, value in given.items()}
        return [chosen.get(key, default) for key, default in zip(keys, defaults, strict=True)]
    given = [given] if isinstance(given, str) else list(given)
    if len(given) < len(keys):
        raise ValueError(f"`{name}` needs one for each of {listing(map(quoted, keys))}.")
    return given[: len(keys)]
