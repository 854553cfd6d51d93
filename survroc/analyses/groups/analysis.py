"""Splitting patients into risk groups."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.groups.result import RiskGroups
from survroc.arrays import EVENT, Bools, Floats
from survroc.input.cohort import read_cohort
from survroc.input.horizons import check_unit
from survroc.messages import quoted, warn


def risk_groups(
    time: Any,
    event: Any,
    score: Any,
    *,
    data: Any = None,
    cutoff: Any = "median",
    time_unit: str | None = None,
    event_value: Any = None,
) -> RiskGroups:
    """Split patients into high risk (``score > cutoff``) and low, and compare their survival.

    Parameters
    ----------
    time, event, score, data, event_value
        As in `survival_roc`, for one score.
    cutoff : "median" or number
        For a validation cohort, give the training cohort's: `Signature.cutoff`.
    time_unit : {"days", "months", "years"}, optional
        With it, the figures show years.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.read_table("data/pbc.csv")
    >>> round(sr.risk_groups("days", "died", "mayo_score", data=df).c_index, 3)
    0.843
    """
    from lifelines.statistics import logrank_test
    from lifelines.utils import concordance_index

    cohort = read_cohort(time, event, score, data=data, event_value=event_value)
    if len(cohort.scores) != 1:
        raise ValueError("risk_groups takes one score; call it once for each.")
    cohort.warn_of_note()
    check_unit(cohort.time, time_unit)
    ((name, values),) = cohort.scores.items()
    levels = cohort.levels[name]
    number = (
        float(np.median(values))
        if isinstance(cutoff, str) and cutoff == "median"
        else levels.number(cutoff)
    )
    is_high, is_event = values > number, cohort.status == EVENT
    if is_high.all() or not is_high.any():
        raise ValueError(
            f"The cutoff {number:g} puts everyone in one group: {quoted(name)} runs from "
            f"{values.min():g} to {values.max():g}. Check its scale, or give another `cutoff`."
        )
    last = cohort.time == cohort.time.max()
    if (not is_event[~last].any() and np.ptp(cohort.status[last]) == 0) or not cohort.time.any():
        raise ValueError("Nobody is known to outlive an event, so there is nothing to compare.")
    groups = pd.Categorical.from_codes(is_high.astype(int), pd.Index(["low", "high"]), ordered=True)
    test = logrank_test(
        cohort.time[is_high], cohort.time[~is_high], is_event[is_high], is_event[~is_high]
    )
    return RiskGroups(
        levels.label(number),
        pd.Series(groups, cohort.index[cohort.rows], name="risk"),
        float(test.p_value),
        *_hazard_ratio(cohort.time, is_event, is_high),
        float(concordance_index(cohort.time, -values, is_event)),
        replace(
            cohort,
            time=cohort.time.copy(),
            status=cohort.status.copy(),
            scores={name: values.copy()},
        ),
        time_unit,
        data,
    )


def _hazard_ratio(time: Floats, is_event: Bools, is_high: Bools) -> tuple[float, float, float]:
    from lifelines import CoxPHFitter

    if not all(
        (is_event & side & (time <= time[~side].max())).any() for side in (is_high, ~is_high)
    ):
        warn("One group has no event while the other is at risk, so the hazard ratio is NaN.")
        return np.nan, np.nan, np.nan
    table = pd.DataFrame({"time": time, "event": is_event, "high": is_high.astype(float)})
    fit = CoxPHFitter().fit(
        table, "time", "event", fit_options={"precision": 1e-10, "r_precision": 1e-14}
    )
    low, high = np.exp(fit.confidence_intervals_.iloc[0])
    return float(fit.hazard_ratios_.iloc[0]), float(low), float(high)
