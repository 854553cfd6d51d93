"""A paper's table of patients."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from survroc.analyses.common.public import public
from survroc.arguments import Column, Columns, Table, Time, TimeUnit, Values
from survroc.arrays import CENSORED, COMPETING, EVENT, Floats, Ints
from survroc.estimators.follow_up import time_order
from survroc.estimators.incidence import RiskCurve, median_time
from survroc.input.cohort import Cohort, Rows, read_cohort
from survroc.input.covariates import read_covariate
from survroc.input.horizons import PER_YEAR
from survroc.messages import quoted

_FEW_VALUES = 5  # numbers with no more distinct values, such as a stage, are levels
_EVERYONE = "All"

Row = list[str]  # a characteristic, its level or statistic, and a cell for each cohort


@public
def describe_patients(
    time: Time,
    event: Column,
    covariates: Columns | None = None,
    *,
    data: Table | None = None,
    by: Column | None = None,
    time_unit: TimeUnit | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
) -> pd.DataFrame:
    """Return the table of patients with which a paper's results begin.

    Parameters
    ----------
    time, event : column name or array-like
        As in `survival_roc`.
    covariates : column names or a table, optional
        Numbers get their median and quartiles. Text, categories and numbers with up to five
        values get the count of each level, with its share of the patients whose value is known.
        A patient who lacks one stays in the table, and is counted as missing.
    data : table, optional
        The table that holds the named columns.
    by : column name or array-like, optional
        Gives each cohort a column, before that of all patients.
    time_unit : {"days", "months", "years"}, optional
        With it, follow-up is in years.
    event_value, competing : value or list, optional
        What in `event` means the event, and a competing event, as in `survival_roc`.

    Returns
    -------
    pandas.DataFrame
        Text, ready to print: `characteristic, level`, then a column for each cohort and `All`.
        The median follow-up is that of the reverse Kaplan-Meier estimator.

    References
    ----------
    Schemper and Smith (1996), Controlled Clinical Trials 17, 343-346.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> table = sr.describe_patients("days", "died", ["age", "stage"], data=df, by="sex")
    >>> table.loc[1].tolist()
    ['Events', 'n (%)', '103 (37.3%)', '22 (61.1%)', '125 (40.1%)']
    """
    cohort = read_cohort(
        time,
        event,
        data=data,
        time_unit=time_unit,
        by=by,
        event_value=event_value,
        competing=competing,
        covariates=covariates,
        keep_incomplete=True,
    )
    cohort.warn_of_note()
    names = [str(label) for label in cohort.groups if label is not None]
    parts = [rows for label, rows in cohort.groups.items() if label is not None]
    names.append("All patients" if _EVERYONE in names else _EVERYONE)
    parts.append(slice(None))

    rows = _outcome_rows(cohort, parts)
    if cohort.covariates is not None:
        for name, column in cohort.covariates.items():
            rows += _covariate_rows(name, column, parts)
    return pd.DataFrame(rows, columns=["characteristic", "level", *names])


def _outcome_rows(cohort: Cohort, parts: list[Rows]) -> list[Row]:
    statuses = [cohort.status[rows] for rows in parts]
    table = [
        ["Patients", "n", *(str(len(status)) for status in statuses)],
        ["Events", "n (%)", *(_count(status, EVENT) for status in statuses)],
    ]
    if (cohort.status == COMPETING).any():
        table.append(["Competing events", "n (%)", *(_count(one, COMPETING) for one in statuses)])
    time, name = cohort.time, "Follow-up"
    if cohort.time_unit is not None:
        time, name = time / PER_YEAR[cohort.time_unit], "Follow-up, years"
    medians = [_median_follow_up(time[rows], cohort.status[rows]) for rows in parts]
    table.append([name, "median (reverse Kaplan-Meier)", *medians])
    return table


def _median_follow_up(time: Floats, status: Ints) -> str:
    # In time order, whoever has an event has left before a censoring at the same time.
    order = time_order(time, status)
    curve = RiskCurve.of(time[order], np.where(status[order] == CENSORED, EVENT, CENSORED))
    median = median_time(curve.time, curve.survival)
    return "not reached" if np.isnan(median) else _number(median, _decimals(median))


def _covariate_rows(name: Hashable, column: pd.Series, parts: list[Rows]) -> list[Row]:
    term, values = read_covariate(column)
    is_missing = np.isnan(values)
    known = [values[rows][~is_missing[rows]] for rows in parts]
    levels: dict[float, str] = dict(enumerate(term.levels))
    distinct = np.unique(values[~is_missing])
    is_repetitive = 2 * len(distinct) <= np.count_nonzero(~is_missing)
    if not levels and len(distinct) <= _FEW_VALUES and is_repetitive:
        levels = {value: quoted(value) for value in distinct.tolist()}

    table = [
        [str(name), level, *(_count(part, value) for part in known)]
        for value, level in levels.items()
    ]
    if not levels and len(distinct):
        decimals = _decimals(np.abs(np.quantile(values[~is_missing], [0.25, 0.75])).max())
        table.append([str(name), "median (quartiles)", *(_spread(one, decimals) for one in known)])
    if is_missing.any():
        table.append([str(name), "missing", *(str(is_missing[rows].sum()) for rows in parts)])
    return table


def _count(values: Floats | Ints, value: float) -> str:
    count = np.count_nonzero(values == value)
    return f"{count} ({count / len(values):.1%})" if len(values) else "0"


def _spread(values: Floats, decimals: int) -> str:
    if not len(values):
        return ""
    first, median, third = (
        _number(one, decimals) for one in np.quantile(values, [0.25, 0.5, 0.75])
    )
    between = " to " if first.startswith("-") else "\N{EN DASH}"  # a dash would read as a minus
    return f"{median} ({first}{between}{third})"


def _decimals(size: float) -> int:
    """Return the decimals that give a number of this size three significant digits."""
    return max(0, 2 - int(np.floor(np.log10(size)))) if size > 0 else 2


def _number(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}"
