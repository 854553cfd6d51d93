"""Follow-up time: from numbers, from durations, or the latest of several columns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.arrays import Floats
from survroc.frames import TEXT_KINDS
from survroc.input.columns import is_table, line_up, split_table
from survroc.input.errors import InputError
from survroc.input.files.dates import looks_like_date, to_dates
from survroc.input.horizons import PER_YEAR, per_year
from survroc.input.numbers import narrow_type, to_numbers
from survroc.messages import listing, quoted


@dataclass(frozen=True)
class FollowUpTime:
    """Each row's time, NaN where it is missing."""

    values: Floats
    unit: str | None
    name: str  # as messages show it
    stored_as: type[np.floating] | None  # float32, if the times had so few digits

    @property
    def last(self) -> float:
        """The longest time."""
        return float(np.nanmax(self.values, initial=0))


def split_times(time: object) -> list[object]:
    """Return the one or several names or columns that a `time` argument stands for."""
    if is_table(time):
        return [column for _, column in split_table(time)] or [time]
    if isinstance(time, list | tuple) and len(time):
        are_series = isinstance(time[0], pd.Series)
        # A list of texts is of names, unless it is long enough to be the times themselves.
        are_names = len(time) <= 5 and all(isinstance(name, str) for name in time)
        if are_series or are_names:
            return list(time)
    return [time]


def to_time(columns: list[pd.Series], time_unit: str | None) -> FollowUpTime:
    """Return each row's latest time. Durations are counted in `time_unit`, or else in days."""
    name = " or ".join(quoted(column.name) for column in columns)
    if time_unit is None and any(map(_is_duration, columns)):
        if not all(map(_is_duration, columns)):
            raise ValueError(
                f"Of {listing(quoted(column.name) for column in columns)}, some are durations and "
                "some are numbers. Give the numbers' unit, with `time_unit`."
            )
        time_unit = "days"
    latest = in_unit(columns[0], time_unit)
    for column in columns[1:]:
        latest = np.fmax(latest, in_unit(column, time_unit))
    return FollowUpTime(latest, time_unit, name, narrow_type(columns[0]))


def in_unit(column: pd.Series, time_unit: str | None) -> Floats:
    """Return a column of numbers as it is, and one of durations in this unit."""
    if _is_date(column):
        raise InputError(
            f"{quoted(column.name)} holds dates, and not lengths of time.",
            "Subtract the date at which follow-up starts, as in df['last_seen'] - df['surgery'].",
            "Name the column of the dates at which follow-up starts, with `start`.",
        )
    if not _is_duration(column):
        return to_numbers(column)
    if time_unit is None:
        raise ValueError(
            f"{quoted(column.name)} holds durations, but the unit of `time` is not known. Give it, "
            "with `time_unit`."
        )
    days = (pd.to_timedelta(column) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    if time_unit == "days":
        return days
    # Multiplied first, so that 1,095 days are exactly 36 months.
    return days * per_year(time_unit) / PER_YEAR["days"]


def elapsed(table: pd.DataFrame, ends: Sequence[str], start: str) -> pd.Series:
    """Return the time from `start` to the latest of `ends`: all dates, or all numbers."""
    wanted: dict[Hashable, tuple[str, object]] = {at: ("time", end) for at, end in enumerate(ends)}
    *end_columns, start_column = line_up(table, wanted | {"start": ("start", start)}).values()
    columns = [*end_columns, start_column]
    filled = [column for column in columns if column.notna().any()]
    if start_column.isna().all() or len(filled) < 2:
        raise ValueError(f"{quoted(start)} or the time is empty, so no time can be counted.")
    if all(column.dtype.kind in "iuf" for column in filled):
        points = [pd.Series(to_numbers(column), column.index) for column in filled]
    else:
        points = [to_dates(column) for column in filled]
    lengths = pd.concat([end - points[-1] for end in points[:-1]], axis=1).max(axis=1)
    end_names = " or ".join(str(column.name) for column in end_columns)
    return lengths.rename(f"{end_names} - {start_column.name}")


def _is_duration(column: pd.Series) -> bool:
    if column.dtype.kind not in TEXT_KINDS:
        return column.dtype.kind == "m"
    return pd.api.types.infer_dtype(column.dropna()) in ("timedelta", "timedelta64")


def _is_date(column: pd.Series) -> bool:
    if column.dtype.kind not in TEXT_KINDS:
        return column.dtype.kind == "M"
    first = column.head(20).dropna()
    return sum(map(looks_like_date, first)) > len(first) / 2
