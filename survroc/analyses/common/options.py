"""Checks of the options that analyses share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import TypeVar, cast

import numpy as np

from survroc.arguments import Seed
from survroc.messages import listing, quoted

Item = TypeVar("Item")


def check_fraction(name: str, value: object, example: float) -> float:
    """Return an option that must lie strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"`{name}={value!r}` must be between 0 and 1, such as {example}.")
    return float(value)


def check_count(name: str, value: object, least: int) -> int:
    """Return an option that must be a whole number."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"`{name}={value!r}` must be a whole number, at least {least}.")
    return int(value)


def draw_seed(rng: Seed) -> int:
    """Return one integer that fixes all of a job's random numbers."""
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"`rng={rng!r}` must be a whole number, at least 0, or a numpy Generator."
        ) from None
    return int(generator.integers(2**62))


def one_of(name: str, value: object, choices: Sequence[Item]) -> Item:
    """Return the choice that was named, or the only one. The command line names them as text."""
    if value is None and len(choices) == 1:
        return choices[0]
    if isinstance(value, Hashable):
        for choice in choices:
            if choice == value or (value is not None and str(choice) == str(value)):
                return choice
    if list(choices) == [None]:
        raise ValueError(f"`{name}={value!r}` does not apply: this result has no {name}s.")
    if value is None:
        problem = f"Name the `{name}`"
    elif isinstance(value, Hashable):
        problem = f"`{name}={quoted(value)}` does not exist"
    else:
        problem = f"`{name}` takes one value"
    raise ValueError(f"{problem}; choose from {listing(map(quoted, choices), 20)}.")


def for_each(
    name: str, given: object, keys: Sequence[Hashable], defaults: Sequence[Item]
) -> list[Item]:
    """Return a colour or label for each key, from a list in their order or a dict."""
    if given is None:
        return list(defaults)
    if isinstance(given, Mapping):
        chosen = {one_of(name, key, keys): value for key, value in given.items()}
        return [chosen.get(key, default) for key, default in zip(keys, defaults, strict=True)]
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if name == "colors" and all(isinstance(item, Real) for item in items):
        items = [given]  # one colour, as its red, green and blue
    if len(items) < len(keys):
        raise ValueError(f"`{name}` needs one for each of {listing(map(quoted, keys))}.")
    return cast(list[Item], items[: len(keys)])
