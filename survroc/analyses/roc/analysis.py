"""Time-dependent ROC analysis: the public function."""

from survroc.analyses.roc.method import (
    MethodName,
    OptionValue,
    choose_method,
    with_estimator_options,
)
from survroc.analyses.roc.result import SurvivalROC
from survroc.analyses.roc.roc_set import ROCSet
from survroc.arguments import Column, Score, Table, Time, Times, TimeUnit, Values
from survroc.input.cohort import read_cohort_and_horizons


@with_estimator_options()
def survival_roc(
    time: Time,
    event: Column,
    score: Score,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: TimeUnit | None = None,
    times: Times | None = None,
    method: MethodName = "km",
    by: Column | None = None,
    event_value: Values = None,
    entry: Column | None = None,
    competing: Values = None,
    **options: OptionValue,
) -> SurvivalROC:
    """Estimate how well a score tells who has an event by each horizon from who does not.

    A case has the event at or before the horizon, and a control is free of it then: the curves
    are cumulative/dynamic. High risk is ``score > cutoff``; tied scores count half in the AUC.
    A subject censored at the time of an event is still at risk of it. Incomplete rows are dropped
    with a warning.

    Parameters
    ----------
    time : array-like, or column name in `data`
        The follow-up time, or a duration. Of a list of names, each patient's latest is used.
    event : array-like, or column name in `data`
        Whether follow-up ended in the event or was censored.
    score : array-like, column name, fitted model or `per_horizon`
        A higher score means higher risk, and is never flipped. For several scores, give a list
        of names, or a dict that names any of these; all use the same rows.
    data : pandas or polars DataFrame, optional
        The table that holds the named columns, and that a model predicts from.
    years : number or list, default 1 to 5
        The horizons in years. Needs `time_unit`.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`. A year is 365 days. It is never guessed.
    times : number or list, optional
        In place of `years`: the horizons in the unit of `time`.
    method : {"km", "ipcw", "nne"}, default "km"
        "km" is R's ``survivalROC(method="KM")``. It and plain "ipcw" assume that censoring does
        not depend on the score, and warn where it clearly does and this moves the AUC. "nne",
        and "ipcw" with a `censoring` model, allow for it.
    by : array-like or column name, optional
        Splits the rows into cohorts, such as training and validation.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.
    entry : array-like or column name, optional
        For "km" and "nne". The time at which each subject came under observation.
    competing : value or list, optional
        For "ipcw". The values of `event` that are competing events.

    Returns
    -------
    SurvivalROC
        The AUCs and curves, with their intervals, comparisons, cutoffs and figures.

    References
    ----------
    For "km" and "nne": Heagerty PJ, Lumley T, Pepe MS (2000). Time-dependent ROC curves for
    censored survival data and a diagnostic marker. Biometrics 56, 337-344.

    For "ipcw": Uno H, Cai T, Tian L, Wei LJ (2007). Evaluating prediction rules for t-year
    survivors with censored regression models. JASA 102, 527-537.

    For its intervals and competing risks: Blanche P, Dartigues JF, Jacqmin-Gadda H (2013).
    Estimating and comparing time-dependent areas under receiver operating characteristic curves
    for censored event times with competing risks. Statistics in Medicine 32, 5381-5397.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> roc = sr.survival_roc("days", "died", "mayo_score", data=df, time_unit="days")
    >>> print(round(roc.auc[5], 3))
    0.918
    """
    chosen = choose_method(method, entry=entry, competing=competing, **options)
    cohort, horizons = read_cohort_and_horizons(
        time,
        event,
        score,
        data=data,
        years=years,
        time_unit=time_unit,
        times=times,
        by=by,
        entry=entry,
        event_value=event_value,
        competing=competing,
    )
    return SurvivalROC(ROCSet.of(cohort, horizons, chosen))
