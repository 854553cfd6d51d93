"""Rows that lack a time or an event, and when leaving them out would bias an analysis."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from survroc.arrays import CENSORED, COMPETING, EVENT, Bools, Ints
from survroc.input.columns import time_pair
from survroc.input.dropping import Fault, missing
from survroc.input.errors import InputError
from survroc.input.labels import ABSENT
from survroc.input.times import FollowUpTime
from survroc.messages import quoted

# An outcome's times are missing "far more often" when all three of these are reached.
_LEAST_ROWS, _LEAST_SHARE, _LEAST_RATIO = 5, 0.25, 5
_OUTCOMES = {EVENT: "with the event", CENSORED: "censored", COMPETING: "with a competing event"}


def outcome_faults(
    time: FollowUpTime, status: Ints, event_name: Hashable, data: pd.DataFrame | None
) -> list[Fault]:
    """Return the rows without a usable time or event; raise if dropping them would mislead."""
    lacks_time, is_negative, lacks_event = np.isnan(time.values), time.values < 0, status == ABSENT
    if not (time.values > 0).all():
        _check_times(time, status, data)
    if lacks_event.any():
        _check_blank_events(lacks_event & ~lacks_time, status, event_name)
    return [
        (f"a missing {time.name}", lacks_time),
        (f"a negative {time.name}", is_negative),
        (missing(event_name), lacks_event),
    ]


def _check_times(time: FollowUpTime, status: Ints, data: pd.DataFrame | None) -> None:
    """Raise if the patients of one outcome lack a time far more often than the others."""
    unusable = ~(time.values >= 0)
    problem = "missing or negative" if (time.values < 0).any() else "missing"
    is_censored = status == CENSORED
    if is_censored.any() and (time.values[is_censored] == 0).all():  # days_to_death.fillna(0)
        unusable, problem = ~(time.values > 0), f"0 or {problem}"
    for code, outcome in _OUTCOMES.items():
        these = unusable[status == code]
        others = unusable[(status != code) & (status != ABSENT)]
        if these.sum() < _LEAST_ROWS or not len(others):
            continue
        if these.mean() >= max(_LEAST_SHARE, _LEAST_RATIO * others.mean()):
            raise _use_both_columns(
                f"{time.name} is {problem} for {these.sum():,} of {len(these):,} patients "
                f"{outcome}, but for {others.sum():,} of the other {len(others):,}. Without them, "
                "every result would be biased.",
                data,
            )


def _use_both_columns(cause: str, data: pd.DataFrame | None) -> InputError:
    pair = [] if data is None else time_pair(data.columns)
    pair = pair or ["days_to_death", "days_to_last_follow_up"]
    flags = " ".join(f"`time={name!r}`" for name in pair)
    remedy = (
        "If their time is in another column, give both, and each patient's latest is used, as in"
    )
    otherwise = "If it is really unknown, remove those rows yourself."
    return InputError(
        cause, f"{remedy} `time={pair!r}`. {otherwise}", f"{remedy} {flags}. {otherwise}"
    )


def _check_blank_events(is_blank: Bools, status: Ints, event_name: Hashable) -> None:
    """Raise if only the events are written down, so that an empty cell may mean censored."""
    is_common = is_blank.sum() >= max(_LEAST_ROWS, _LEAST_SHARE * len(status))
    if is_common and (status == EVENT).any() and not (status == CENSORED).any():
        raise ValueError(
            f"{quoted(event_name)} is empty for {is_blank.sum():,} of {len(status):,} patients, "
            "and none of the others is censored. If an empty cell means no event, fill it in, as "
            "with 0. If the outcome is really unknown, remove those rows yourself."
        )
