"""A Cox model of clinical covariates: the public function, and why a model can fail."""

from collections.abc import Hashable, Mapping

from survroc.analyses.common.public import public
from survroc.analyses.cox.faults import describe_faults
from survroc.analyses.cox.fitted import NamedCox, in_time_order, level_counts
from survroc.analyses.cox.model import CoxModel
from survroc.arguments import Column, Columns, Table, Time, TimeUnit, Values
from survroc.arrays import EVENT, Bools, Floats
from survroc.estimators.cox.model import NoEstimateError, fit_model
from survroc.estimators.follow_up import time_order
from survroc.input.cohort import Cohort, read_cohort
from survroc.input.covariates import Encoding, Term, check_references, read_covariate
from survroc.messages import counted, listing, quoted, warn

# Events for each coefficient. Ten is the usual rule; below five, intervals are often wrong
# (Vittinghoff and McCulloch 2007).
_ENOUGH_EVENTS, _TOO_FEW_EVENTS = 10, 5


@public
def cox_model(
    time: Time,
    event: Column,
    covariates: Columns,
    *,
    data: Table | None = None,
    reference: Mapping[Hashable, object] | None = None,
    time_unit: TimeUnit | None = None,
    event_value: Values | None = None,
) -> CoxModel:
    """Fit a Cox model, to ask whether a score is independent of age, stage and the like.

    Tied times follow Efron's rule, as in R's ``coxph``. Patients who lack any covariate are
    dropped with a warning. A model without a finite, unique estimate raises an error that names
    the term at fault.

    Parameters
    ----------
    time : column name or array-like
        The time to the event or to the last follow-up.
    event : column name or array-like
        Whether follow-up ended with the event.
    covariates : list of column names, or table
        The terms. Numbers have one hazard ratio, for each unit. Text, categories and booleans
        have one for each level, against a reference level.
    data : pandas or polars DataFrame, optional
        The table that holds the named columns.
    reference : dict, optional
        The reference level of some terms, as in ``{"stage": "I"}``. The default is the first
        category, or the first in sorted order. A column of numbers that is named here, as in
        ``{"stage": 1}``, is taken as levels.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`. It is needed to ask for risks by `years`, and is never guessed.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.

    Returns
    -------
    CoxModel
        The hazard ratios, with predictions, a forest plot, a nomogram and checks of the model.

    References
    ----------
    Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical Society B
    34, 187-220.

    Efron B (1977). The efficiency of Cox's likelihood function for censored data. Journal of the
    American Statistical Association 72, 557-565.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("gbsg2")
    >>> model = sr.cox_model("days", "event", ["nodes", "grade"], data=df, reference={"grade": 1})
    >>> model.summary()[["term", "level", "n", "hazard_ratio"]].round(2)
        term level    n  hazard_ratio
    0  nodes        686          1.06
    1  grade     1   81          1.00
    2  grade     2  444          2.16
    3  grade     3  161          2.87
    """
    cohort = read_cohort(
        time, event, data=data, time_unit=time_unit, event_value=event_value, covariates=covariates
    )
    encoding, x = _encode(cohort, reference)
    order = time_order(cohort.time, cohort.status)
    cohort, x = in_time_order(cohort, order), x.take(order, axis=1)
    is_event = cohort.status == EVENT
    n_events = int(is_event.sum())
    if not n_events:
        raise ValueError("None of the patients who can be used had the event. Check `event`.")
    if n_events <= len(x):
        raise ValueError(_too_few_events(encoding, n_events))
    try:
        cox = fit_model(cohort.time, is_event, x)
    except NoEstimateError as error:
        raise ValueError(_no_estimate(error, encoding, x, is_event)) from None

    notes = [cohort.note] if cohort.note else []
    if n_events < _ENOUGH_EVENTS * len(x):
        notes.append(f"{n_events} events for {counted(len(x), 'coefficient')}")
    if n_events < _TOO_FEW_EVENTS * len(x):
        warn(_too_few_events(encoding, n_events))
    return CoxModel(NamedCox(cox, encoding, cohort, tuple(notes)))


def _encode(cohort: Cohort, reference: Mapping[Hashable, object] | None) -> tuple[Encoding, Floats]:
    if cohort.covariates is None or not len(cohort.covariates.keys()):
        raise ValueError("`covariates` is empty: name at least one column.")
    names = list(cohort.covariates.keys())
    if outcomes := [quoted(name) for name in names if name in cohort.outcome_names]:
        raise ValueError(
            f"`covariates` includes the outcome itself: {listing(outcomes)}. Leave it out."
        )
    references = check_references(reference, names)
    read = [
        read_covariate(column, references.get(name)) for name, column in cohort.covariates.items()
    ]
    return Encoding.learn([term for term, _ in read], [values for _, values in read], references)


def _too_few_events(encoding: Encoding, n_events: int) -> str:
    largest_first = sorted(encoding.terms, key=lambda term: -len(term.columns))
    needs = listing(f"{len(term.columns)} for {quoted(term.name)}" for term in largest_first)
    return (
        f"Too few events for the terms: {counted(n_events, 'event')} for "
        f"{counted(len(encoding.labels), 'coefficient')} ({needs}), where {_ENOUGH_EVENTS} for "
        "each is usual. Leave out some covariates, or merge levels."
    )


def _no_estimate(error: NoEstimateError, encoding: Encoding, x: Floats, is_event: Bools) -> str:
    """Name the levels without events, which are the usual cause, or else the columns at fault."""
    rows = [(term, level) for term in encoding.terms for level in term.levels or ("",)]
    sizes, events = level_counts(encoding, x, is_event.nonzero()[0])
    eventless = [
        f"{_name(term, level)} ({counted(size, 'patient')})"
        for (term, level), size, count in zip(rows, sizes, events, strict=True)
        if not count
    ]
    if eventless:
        return (
            f"The Cox model has no finite estimate, because there is no event in "
            f"{listing(eventless)}; this is called separation. Merge such a level with another, or "
            "leave out its patients or the covariate."
        )
    names = [_name(term, level) for term in encoding.terms for level in term.columns]
    return (
        f"The Cox model has no finite, unique estimate: {describe_faults(error.faults, names)}. "
        "Leave out such a covariate, or merge levels."
    )


def _name(term: Term, level: str) -> str:
    return f"level {quoted(level)} of {quoted(term.name)}" if level else quoted(term.name)
