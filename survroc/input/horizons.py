"""Horizons and the unit of time, which is never guessed."""

from dataclasses import dataclass

import numpy as np

from survroc.arguments import Times
from survroc.arrays import Floats
from survroc.input.columns import each_of
from survroc.messages import listing, quoted

PER_YEAR = {"days": 365, "months": 12, "years": 1}
DEFAULT_YEARS = (1, 2, 3, 4, 5)
_LIFETIME_YEARS = 150


@dataclass(frozen=True)
class Horizons:
    """Horizons in the order asked."""

    asked: tuple[float, ...]  # as the user gave them
    unit: str | None  # of `asked`
    times: Floats  # in the unit of the follow-up times

    def label(self, horizon: float) -> str:
        """Name a horizon, as "3-year" or "t = 400"."""
        return f"{horizon:.10g}-{self.unit[:-1]}" if self.unit else f"t = {horizon:.10g}"

    @property
    def axis_label(self) -> str:
        """The title of an axis of horizons."""
        return time_axis_label(self.unit)


def time_axis_label(unit: str | None) -> str:
    """Return the title of an axis of time."""
    return f"Time ({unit})" if unit else "Time"


def per_year(time_unit: object) -> int:
    """Return how many of this unit make a year; raise if there is no such unit."""
    if not isinstance(time_unit, str) or time_unit not in PER_YEAR:
        raise ValueError(
            f"`time_unit={time_unit!r}` does not exist; choose from {listing(PER_YEAR)}."
        )
    return PER_YEAR[time_unit]


def check_unit(time: Floats, time_unit: str | None) -> None:
    """Raise unless the unit, if there is one, exists and could be true of the times."""
    if time_unit is None:
        return
    if time.max() > _LIFETIME_YEARS * per_year(time_unit):
        raise ValueError(
            f"The times go up to {time.max():g}, so they are not {time_unit}: that would be over "
            f"{_LIFETIME_YEARS} years. Check the column and `time_unit`."
        )


def read_horizons(
    time: Floats, years: Times | None, time_unit: str | None, times: Times | None
) -> Horizons:
    """Check the three ways of asking against the follow-up `time`."""
    check_unit(time, time_unit)
    if times is not None and years is not None:
        raise ValueError("Give `years` (with `time_unit`) or `times`, not both.")
    if times is not None:
        asked = _positive_numbers("times", times)
        return Horizons(asked, time_unit, np.array(asked, dtype=float))
    if time_unit is None:
        raise ValueError(
            f"The unit of time is not known (the times run from {time.min():g} to "
            f"{time.max():g}). Either give it, with `time_unit='days'`, `time_unit='months'` or "
            "`time_unit='years'`, or give the horizons in the times' own unit, with `times`."
        )
    asked = _positive_numbers("years", DEFAULT_YEARS if years is None else years)
    return Horizons(asked, "years", np.array(asked, dtype=float) * PER_YEAR[time_unit])


def _positive_numbers(argument: str, given: Times) -> tuple[float, ...]:
    values = []
    for each in each_of(given):
        value = (
            each.item() if isinstance(each, np.generic | np.ndarray) and each.size == 1 else each
        )
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < np.inf:
            raise ValueError(f"`{argument}` has {quoted(value)}; horizons are numbers above 0.")
        values.append(value)
    if not values or len(set(values)) < len(values):
        raise ValueError(f"`{argument}` must list each horizon once, not [{listing(values)}].")
    return tuple(values)
