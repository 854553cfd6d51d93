"""A Cox model for each of many markers."""

from functools import partial

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import FEW
from survroc.analyses.common.options import check_fraction
from survroc.analyses.common.public import public
from survroc.analyses.screens.notes import Notes, join_notes, marker_notes
from survroc.arguments import Column, Columns, Table, Time, Values
from survroc.arrays import EVENT, Bools, Floats, Ints
from survroc.batches import in_batches
from survroc.estimators.cox.likelihood import RiskSets
from survroc.estimators.cox.newton import fit_batch
from survroc.estimators.follow_up import time_order
from survroc.inference.wald import benjamini_hochberg, hazard_ratios
from survroc.input.markers import Markers, read_markers
from survroc.messages import counted


@public
def screen_cox(
    time: Time,
    event: Column,
    markers: Columns,
    *,
    data: Table | None = None,
    event_value: Values | None = None,
    confidence_level: float = 0.95,
    per_sd: bool = False,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Fit a Cox model to each marker on its own, with Efron's rule for ties, as R's coxph does.

    Parameters
    ----------
    time : column name or array-like
        The time to the event or to the last follow-up.
    event : column name or array-like
        Whether follow-up ended with the event.
    markers : list of column names in `data`, or table
        A table has one row for each patient, and is matched by its index. A marker with missing
        values uses the patients who have it; if that leaves fewer than 5 events, it has no
        estimate, and so sorts last.
    data : pandas or polars DataFrame, optional
        The table that holds the named columns.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.
    confidence_level : float, default 0.95
        The level of the Wald limits.
    per_sd : bool, default False
        Give hazard ratios and coefficients for one standard deviation of each marker, in place of
        one unit, so that markers on different scales can be compared. The p-values do not change.
    n_jobs : int, optional
        The number of processes; -1 is all.

    Returns
    -------
    pandas.DataFrame
        `marker, hazard_ratio, low, high, p_value, q_value, coefficient, se, n, note`, and with
        `per_sd` also `sd`. `q_value` is Benjamini and Hochberg's, over the markers that have a
        p-value. Where there is no estimate, `note` says why.

    References
    ----------
    Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical Society B
    34, 187-220.

    Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate. Journal of the Royal
    Statistical Society B 57, 289-300.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> sr.screen_cox("days", "died", ["age"], data=df)["hazard_ratio"].round(3).tolist()
    [1.041]
    """
    level = check_fraction("confidence_level", confidence_level, 0.95)
    cohort, table = read_markers(time, event, markers, data, event_value=event_value)
    result = cox_table(cohort.time, cohort.status, table, level, n_jobs, per_sd)
    result["note"] = join_notes(result["note"].to_numpy(dtype=object), cohort.note)
    return result


def cox_table(
    time: Floats,
    status: Ints,
    markers: Markers,
    level: float,
    n_jobs: int | None,
    per_sd: bool = False,
) -> pd.DataFrame:
    """Return the table of `screen_cox` for checked input."""
    if not (status == EVENT).any():
        raise ValueError("None of the patients who can be used had the event. Check `event`.")
    rows = time_order(time, status)
    work = partial(_screen, time[rows], status[rows] == EVENT, per_sd)
    coefficient, se, sizes, units, notes = in_batches(
        work, partial(markers.values, subjects=rows), len(markers.names), len(rows), n_jobs
    )
    columns = {"marker": markers.names, **hazard_ratios(coefficient, se, level)}
    columns["q_value"] = benjamini_hochberg(np.asarray(columns["p_value"]))
    columns |= {"coefficient": coefficient, "se": se, "n": sizes}
    if per_sd:
        columns["sd"] = units
    return pd.DataFrame({**columns, "note": notes})


def _screen(
    time: Floats, is_event: Bools, per_sd: bool, values: Floats
) -> tuple[Floats, Floats, Ints, Floats, Notes]:
    """Fit a batch of (markers, n) values; also return each one's patients, unit and note."""
    sizes, notes = marker_notes(values)
    known = None if (sizes == len(time)).all() else ~np.isnan(values)
    sets = RiskSets.of(time, is_event, known)
    fit = fit_batch(sets, (values if known is None else np.nan_to_num(values))[:, None])

    events = np.broadcast_to(sets.counted.sum(axis=1).astype(int), len(values))
    # Measured in a handful of patients, a marker can reach any hazard ratio by chance.
    too_few = (events < FEW) & (sizes < len(time))
    lost = too_few | ~fit.converged
    reasons = np.full(len(values), "", dtype=object)
    for at in np.flatnonzero(lost):
        if too_few[at]:
            reasons[at] = f"too few to judge: {counted(events[at], 'event')}"
        elif np.nanmin(values[at]) < np.nanmax(values[at]):  # a constant has its own note
            reasons[at] = "did not converge: no finite hazard ratio"

    units = np.ones(len(values))
    if per_sd:
        units[~lost], units[lost] = np.nanstd(values[~lost], axis=1, ddof=1), np.nan
    factor = np.where(lost, np.nan, units)
    coefficient, se = fit.coefficients[:, 0] * factor, fit.se[:, 0] * factor
    return coefficient, se, sizes, units, join_notes(notes, reasons)
