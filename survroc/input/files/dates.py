"""Columns of dates, however they are written. The order of day and month is never guessed."""

import re
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

import pandas as pd

from survroc.input.columns import describe_cell
from survroc.input.spelling import MISSING_NUMBER, folded
from survroc.messages import quoted

DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

# Three parts, one of which may name the month, and perhaps a time of day; in `folded` form.
_DATE = re.compile(
    r"(?P<first>[0-9]{1,4}|[a-z]{3,9})(?:[-/., 年]+|(?=[a-z]))"
    r"(?P<second>[0-9]{1,2}|[a-z]{3,9})(?:[-/., 月]+|(?<=[a-z]))"
    r"(?P<third>[0-9]{1,4})日?"
    r"(?:[ t](?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<seconds>[0-9]{2}(?:\.[0-9]+)?))?"
    r" ?(?P<half>[ap]m)?(?:z|[-+][0-9]{2}:?[0-9]{2})?)?"
)
_MONTHS = [
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
]
# Other years are placeholders (9999), slips, or parts of a code that only looks like a date.
_YEARS = range(1800, 2200)


def to_dates(column: pd.Series) -> pd.Series:
    """Return a column as dates, or raise with the cell at fault or the question to settle."""
    if column.dtype.kind == "M":
        return column
    dates = read_dates(column, None)
    if dates is not None:
        return dates
    cells = _distinct_cells(column)
    if not cells:
        raise ValueError(f"{quoted(column.name)} is empty. Name a column of dates.")
    readable = {order: [_read(cell, order, True) for cell in cells] for order in DATE_ORDERS}
    if orders := [order for order in DATE_ORDERS if all(readable[order])]:
        choices = " or ".join(f"`date_order={order!r}`" for order in orders)
        raise ValueError(
            f"{quoted(column.name)} has dates such as {quoted(cells[0])}, and none of them shows "
            f"which part is the day, the month and the year. Read the file with {choices}."
        )
    usual = min(readable.values(), key=lambda dates: dates.count(None))
    row = int((column == cells[usual.index(None)]).argmax())
    problem = "is not a date written like the others" if any(usual) else "is not a date"
    raise ValueError(
        f"{describe_cell(column, row)}, which {problem}. Write every date in one form, such as "
        "2019-03-08, or leave the cell empty."
    )


def looks_like_date(cell: object) -> bool:
    """Whether a cell has the shape of a date."""
    return _DATE.fullmatch(folded(cell)) is not None


def read_dates(column: pd.Series, order: DateOrder | None) -> pd.Series | None:
    """Return the column as dates if its cells allow just one reading, or allow `order`."""
    cells = _distinct_cells(column)
    if not cells:
        return None
    dates = _read_all(cells, order, short_years=True) if order else None
    if dates is None:
        readings = [_read_all(cells, each, short_years=False) for each in DATE_ORDERS]
        possible = [reading for reading in readings if reading is not None]
        if not possible or any(reading != possible[0] for reading in possible):
            return None
        dates = possible[0]
    by_cell = pd.Series(dates, index=pd.Index(cells, dtype=object), dtype="datetime64[ns]")
    return pd.Series(by_cell.reindex(column.astype(object)).array, column.index, name=column.name)


def _distinct_cells(column: pd.Series) -> list[object]:
    return [cell for cell in column.dropna().unique() if folded(cell) not in MISSING_NUMBER]


def _read_all(cells: list[object], order: DateOrder, short_years: bool) -> list[datetime] | None:
    dates = []
    for cell in cells:
        date = _read(cell, order, short_years)
        if date is None:
            return None
        dates.append(date)
    return dates


def _read(cell: object, order: DateOrder, short_years: bool) -> datetime | None:
    """Return the date with its parts in this order, if there is one. A time zone is ignored."""
    match = _DATE.fullmatch(folded(cell))
    if match is None:
        return None
    parts = dict(zip(order, match.group("first", "second", "third"), strict=True))
    hour = int(match["hour"] or 0)
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    try:
        year = int(parts["y"])
        if short_years and len(parts["y"]) == 2:  # the latest such year that is not in the future
            year += 2000 if year <= datetime.now().year % 100 else 1900
        start = datetime(year, _month(parts["m"]), int(parts["d"]), hour, int(match["minute"] or 0))
    except ValueError:
        return None
    return start + timedelta(seconds=float(match["seconds"] or 0)) if year in _YEARS else None


def _month(part: str) -> int:
    for number, name in enumerate(_MONTHS, start=1):
        if name.startswith(part):
            return number
    return int(part)
