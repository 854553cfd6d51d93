"""Time-dependent ROC analysis: the public function."""

from typing import Any

from survroc.analyses.roc.method import OptionValue, choose_method, with_estimator_options
from survroc.analyses.roc.result import SurvivalROC
from survroc.analyses.roc.roc_set import ROCSet
from survroc.input.cohort import read_cohort
from survroc.input.horizons import read_horizons


@with_estimator_options()
def survival_roc(
    time: Any,
    event: Any,
    score: Any,
    *,
    data: Any = None,
    years: Any = None,
    time_unit: str | None = None,
    times: Any = None,
    method: str = "km",
    by: Any = None,
    event_value: Any = None,
    entry: Any = None,
    competing: Any = None,
    **options: OptionValue,
) -> SurvivalROC:
    """Estimate how well a score tells who has an event by each horizon from who does not.

    A case has the event at or before the horizon, and a control is free of it then. High risk
    is ``score > cutoff``; tied scores count half in the AUC. A subject censored at the time of
    an event is still at risk of it.

    Parameters
    ----------
    time, event, score : array-like, or column name in `data`
        A higher score means higher risk, and is never flipped. For several scores, give a list
        of names (or a dict of arrays); all use the same rows. Incomplete rows are dropped with a
        warning.
    data : pandas or polars DataFrame, optional
    years : number or list, default 1 to 5
        The horizons in years. Needs `time_unit`.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`. A year is 365 days. It is never guessed.
    times : number or list, optional
        In place of `years`: the horizons in the unit of `time`.
    method : {"km", "ipcw", "nne"}
        "km" is R's ``survivalROC(method="KM")`` (Heagerty, Lumley and Pepe 2000). It and the
        default "ipcw" (Uno et al. 2007) assume that censoring does not depend on the score;
        "nne", and "ipcw" with a `censoring` model, do not.
    by : array-like or column name, optional
        Splits the rows into cohorts, such as training and validation.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.
    entry : array-like or column name, optional
        "km" and "nne": the time at which each subject came under observation.
    competing : value or list, optional
        "ipcw": the values of `event` that are competing events.

    Returns
    -------
    SurvivalROC

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.read_table("data/pbc.csv")
    >>> roc = sr.survival_roc("days", "died", "mayo_score", data=df, time_unit="days")
    >>> print(round(roc.auc[5], 3))
    0.918
    """
    chosen = choose_method(method, entry=entry, competing=competing, **options)
    if score is None:
        raise ValueError("`score` is missing: give a column name or one value for each subject.")
    cohort = read_cohort(
        time,
        event,
        score,
        data=data,
        by=by,
        entry=entry,
        event_value=event_value,
        competing=competing,
    )
    return SurvivalROC(
        ROCSet.of(cohort, read_horizons(cohort.time, years, time_unit, times), chosen)
    )
