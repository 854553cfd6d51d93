"""A Cox model for each of many markers."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.options import check_fraction
from survroc.analyses.screens.notes import CONSTANT, join_notes, marker_notes
from survroc.arrays import EVENT, Bools, Floats, Ints
from survroc.batches import in_batches
from survroc.estimators.cox.likelihood import RiskSets
from survroc.estimators.cox.newton import fit_batch
from survroc.estimators.follow_up import time_order
from survroc.inference.wald import benjamini_hochberg, hazard_ratios
from survroc.input.markers import Markers, read_markers


def screen_cox(
    time: Any,
    event: Any,
    markers: Any,
    *,
    data: Any = None,
    event_value: Any = None,
    confidence_level: float = 0.95,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Fit a Cox model to each marker on its own, with Efron's rule for ties, as R's coxph does.

    The parameters are those of `screen_auc`.

    Returns
    -------
    pandas.DataFrame
        `marker, hazard_ratio, low, high, p_value, q_value, coefficient, se, n, note`. The hazard
        ratio is for one unit of the marker; tests and limits are Wald's; `q_value` is Benjamini
        and Hochberg's, over the markers that have a p-value.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.read_table("data/pbc.csv")
    >>> sr.screen_cox("days", "died", ["age"], data=df)["hazard_ratio"].round(3).tolist()
    [1.041]
    """
    level = check_fraction("confidence_level", confidence_level, 0.95)
    cohort, table = read_markers(time, event, markers, data, event_value=event_value)
    result = cox_table(cohort.time, cohort.status, table, level, n_jobs)
    result["note"] = join_notes(result["note"].to_numpy(dtype=object), cohort.note)
    return result


def cox_table(
    time: Floats, status: Ints, markers: Markers, level: float, n_jobs: int | None
) -> pd.DataFrame:
    """Return the table of `screen_cox` for checked input."""
    if not (status == EVENT).any():
        raise ValueError("None of the patients who can be used had the event. Check `event`.")
    rows = time_order(time, status)
    work = partial(_screen, time[rows], status[rows] == EVENT)
    coefficient, se, sizes, notes = in_batches(
        work, partial(markers.values, subjects=rows), len(markers.names), len(rows), n_jobs
    )
    columns = hazard_ratios(coefficient, se, level)
    extra = {"coefficient": coefficient, "se": se, "n": sizes, "note": notes}
    return pd.DataFrame(
        {
            "marker": markers.names,
            **columns,
            "q_value": benjamini_hochberg(columns["p_value"]),
            **extra,
        }
    )


def _screen(time: Floats, is_event: Bools, values: Floats) -> tuple[Any, ...]:
    sizes, notes = marker_notes(values)
    known = None if (sizes == len(time)).all() else ~np.isnan(values)
    fit = fit_batch(
        RiskSets.of(time, is_event, known),
        (values if known is None else np.nan_to_num(values))[:, None],
    )
    for at in np.flatnonzero(~fit.converged):
        if CONSTANT not in notes[at]:
            notes[at] = "; ".join(
                filter(None, [notes[at], "did not converge: no finite hazard ratio"])
            )
    coefficient, se = (
        np.where(fit.converged, each[:, 0], np.nan) for each in (fit.coefficients, fit.se)
    )
    return coefficient, se, sizes, notes
