"""A score's column as numbers: measurements, or categories that count 1, 2, 3, ..."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from survroc.arrays import Floats
from survroc.input.columns import describe_cell
from survroc.input.errors import UnorderedError
from survroc.input.labels import ABSENT, to_groups
from survroc.input.numbers import is_mostly_text, is_number, narrow_type, read_number, to_numbers
from survroc.input.spelling import MISSING, folded
from survroc.messages import listing, quoted

_MOST_NUMBERED_LEVELS = 5  # as 0 to 4 beside "1a" and "2b"; a column with more is a measurement


@dataclass(frozen=True)
class Levels:
    """How a score's numbers relate to the values that the user sees and types."""

    names: tuple[Hashable, ...] = ()  # its categories, which count 1, 2, 3, ...; none if numeric
    stored_as: type[np.floating] | None = None  # float32, if the column had so few digits

    def label(self, cutoff: float) -> Hashable:
        """Return a cutoff as the user knows it."""
        if not np.isfinite(cutoff):
            return cutoff
        if self.names:
            return self.names[int(cutoff) - 1]
        if self.stored_as is not None and float(self.stored_as(cutoff)) == cutoff:
            return float(str(self.stored_as(cutoff)))  # 1.1, and not 1.100000023841858
        return cutoff

    def number(self, cutoff: object) -> float:
        """Return a user's cutoff on the numeric scale."""
        if self.names:
            return self._place(cutoff) + 1
        if not isinstance(cutoff, Real) or np.isnan(float(cutoff)):
            raise ValueError(f"The cutoff {quoted(cutoff)} is not a number.")
        if self.stored_as is None:
            return float(cutoff)
        # In float32, 1.1 is a little above the 1.1 that was typed, yet is meant to equal it.
        with np.errstate(over="ignore"):
            return float(self.stored_as(float(cutoff)))

    def _place(self, cutoff: object) -> int:
        for place, name in enumerate(self.names):
            if name == cutoff or str(name) == str(cutoff):
                return place
        allowed = listing(map(quoted, self.names))
        raise ValueError(f"The cutoff {quoted(cutoff)} is not one of {allowed}.")


def to_score(column: pd.Series) -> tuple[Floats, Levels]:
    """Return a score as numbers, with its levels if it is an ordered categorical."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if not column.dtype.ordered:
            raise needs_order(column)
        names = tuple(column.dtype.categories.tolist())
        numbers = [np.nan if folded(name) in MISSING else at for at, name in enumerate(names, 1)]
        return np.array([*numbers, np.nan])[column.cat.codes], Levels(names)
    try:
        return to_numbers(column), Levels(stored_as=narrow_type(column))
    except ValueError:
        n_numbers = sum(is_number(str(cell)) for cell in column.unique())
        if is_mostly_text(column) and n_numbers <= _MOST_NUMBERED_LEVELS:
            raise needs_order(column) from None
        raise


def to_categories(column: pd.Series) -> tuple[Floats, Levels]:
    """Return any column as categories: in their own order if they have one, or else sorted."""
    codes, names = to_groups(column)
    order = list(range(len(names)))
    if not isinstance(column.dtype, pd.CategoricalDtype):
        order.sort(key=lambda code: natural_order(names[code]))
    numbers = np.argsort(order) + 1.0
    return np.append(numbers, np.nan)[codes], Levels(tuple(names[code] for code in order))


def in_order(column: pd.Series, levels: Sequence[str]) -> pd.Series:
    """Return a column as ordered categories, from their names as typed, low risk first."""
    codes, names = to_groups(column)
    places = {plain_form(level): place for place, level in enumerate(levels)}
    if len(places) < max(len(levels), 2):
        raise ValueError(
            f"`levels` must name two or more categories, each once, not {listing(levels)}."
        )
    for code, name in enumerate(names):
        if plain_form(name) not in places:
            raise ValueError(
                f"{describe_cell(column, int(np.argmax(codes == code)))}, which is not among "
                f"`levels`. List all of {listing(map(quoted, names), 20)}, from low to high risk, "
                "or leave such cells empty."
            )
    new_codes = np.array([*(places[plain_form(name)] for name in names), ABSENT])[codes]
    ordered = pd.Categorical.from_codes(new_codes, pd.Index(levels), ordered=True)
    return pd.Series(ordered, column.index, name=column.name)


def needs_order(column: pd.Series, on_command_line: str = "") -> UnorderedError:
    """Return the error for categories that were given where numbers are needed."""
    present = [value for value in column.dropna().unique() if folded(value) not in MISSING]
    names = sorted(present, key=natural_order)
    if len(names) > 12:
        names = [*names[:3], "..."]
    name = quoted(column.name)
    return UnorderedError(
        f"{name} holds categories without an order: {listing(map(quoted, names), 12)}.",
        f"Number them, or list them from low to high risk, as in df[{name}] = pandas.Categorical("
        f"df[{name}], categories=[{listing(map(quoted, names), 12)}], ordered=True).",
        on_command_line
        or f"List them from low to high risk, as in `levels={','.join(map(str, names))!r}`.",
    )


def plain_form(name: Hashable) -> float | str:
    """Return the form in which "g1" is "G1", and "2" is 2.0."""
    number = read_number(name, ".")
    return folded(name) if number is None or np.isnan(number) else number


def natural_order(name: Hashable) -> tuple[float, list[str]]:
    """Sort numbers by size, and "T2" before "T10"."""
    spelling = plain_form(name)
    if not isinstance(spelling, str):
        return spelling, []
    return np.inf, [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", spelling)
    ]
