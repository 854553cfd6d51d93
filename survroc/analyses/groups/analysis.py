"""Splitting patients into risk groups."""

import copy
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.options import check_count, draw_seed, one_of
from survroc.analyses.common.public import public
from survroc.analyses.groups.comparison import Comparison, Correction
from survroc.analyses.groups.cutoffs import LEVELS, Cutter
from survroc.analyses.groups.grouping import Grouping
from survroc.analyses.groups.result import RiskGroups
from survroc.analyses.groups.tables import why_no_ratio
from survroc.analyses.roc.method import MethodName
from survroc.arguments import Column, Score, Seed, Table, Time, Times, TimeUnit, Values
from survroc.arrays import COMPETING, EVENT, Floats
from survroc.estimators.follow_up import FollowUp
from survroc.input.cohort import Cohort, Rows, read_cohort
from survroc.input.errors import UnorderedError
from survroc.messages import listing, quoted, warn

_ALL, _EACH = "all", "each"


@public
def risk_groups(
    time: Time,
    event: Column,
    score: Score,
    *,
    data: Table | None = None,
    cutoff: float | str | Sequence[float | str] | None = "median",
    time_unit: TimeUnit | None = None,
    by: Column | None = None,
    cutoff_from: Hashable = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    reference: Hashable = None,
    years: float | None = None,
    times: Times | None = None,
    at_least: float | None = None,
    method: MethodName | None = None,
    confidence_level: float = 0.95,
    n_permutations: int | None = None,
    rng: Seed = 0,
) -> RiskGroups:
    """Split patients into high risk (``score > cutoff``) and low, and compare their survival.

    Parameters
    ----------
    time, event, score : column name or array-like
        As in `survival_roc`, for one score.
    data : table, optional
        The table that holds the named columns.
    cutoff : str, number, list or None
        - "median", "tertiles" or "quartiles".
        - A number, such as `Signature.cutoff`; or a list of them, for more groups.
        - "logrank": the split with the largest log-rank statistic and at least 10% of the
          patients on each side, as survminer's ``surv_cutpoint``. Report its `corrected_p`.
        - "youden", "corner", "sensitivity" or "specificity": that rule of
          `SurvivalROC.best_cutoff`, at the one horizon given by `years` or `times`.
        - None: a group for each level of a category, such as stage.
    time_unit : {"days", "months", "years"}, optional
        With it, the figures and `RiskGroups.table` show years.
    by : column name or array-like, optional
        Cohorts or subgroups, each compared on its own and drawn as a panel.
    cutoff_from : value, "all" or "each", optional
        The cohort of `by` in which a rule finds the cutoff for all of them: the first by
        default. "all" pools them, which suits subgroups; "each" gives each its own.
    event_value : value or list, optional
        What in `event` means the event, as in `survival_roc`.
    competing : value or list, optional
        What in `event` means a competing event. The curves are then cumulative incidences, and
        the log-rank test and hazard ratio are cause-specific.
    reference : value, optional
        The group that hazard ratios are against: the lowest, or the first level, by default.
    years, times : number, optional
        The horizon of a ROC curve's rule: in years, or in the unit of `time`.
    at_least : float, optional
        The rate that the rule "sensitivity" or "specificity" must reach.
    method : {"km", "ipcw", "nne"}, optional
        The estimator of that ROC curve: "km", or "ipcw" under competing risks, by default.
    confidence_level : float
        Of every interval and band.
    n_permutations : int, optional
        For `corrected_p`: 10,000 by default. With 0, and by default above 5,000 patients with at
        least 200 events, a large-sample formula takes their place.
    rng : int or numpy Generator
        Seeds the permutations.

    Returns
    -------
    RiskGroups
        The groups and their statistics, with `summary`, `table`, `plot` and `plot_scores`.

    References
    ----------
    Kaplan and Meier (1958), Journal of the American Statistical Association 53, 457-481. The
    log-rank test: Mantel (1966), Cancer Chemotherapy Reports 50, 163-170. The log-rank cutpoint:
    Hothorn and Lausen (2003), Computational Statistics & Data Analysis 43, 121-137.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> groups = sr.risk_groups("days", "died", "mayo_score", data=df, cutoff=7.5)
    >>> round(groups.hazard_ratio, 2), round(groups.c_index, 3)
    (13.65, 0.843)
    >>> sr.risk_groups("days", "died", "mayo_score", data=df, cutoff="logrank").cutoff
    5.2848
    """
    try:
        cohort = read_cohort(
            time,
            event,
            score,
            data=data,
            time_unit=time_unit,
            by=by,
            event_value=event_value,
            competing=competing,
            categories=cutoff is None,
        )
    except UnorderedError as error:
        raise ValueError(f"{error} Or, for a group for each level, give `cutoff=None`.") from None
    values = _one_score(cohort)
    _check_comparable(cohort)
    cutter = Cutter.of(cutoff, cohort, years, times, at_least, method)
    names = cutter.group_names()
    reference_number = 0
    if reference is not None:
        reference_number = names.index(one_of("reference", reference, names))
    correction = _correction(cutter, n_permutations, rng)
    confidence = Confidence.of(confidence_level)

    follow_ups = {label: _sorted(cohort, rows) for label, rows in cohort.groups.items()}
    sources = _sources(cohort, cutter, cutoff_from)
    cutoffs = {}
    for source in dict.fromkeys(sources.values()):
        follow_up = follow_ups.get(source) or _sorted(cohort, slice(None))
        where = "" if source is None else f" in {quoted(source)}"
        cutoffs[source] = cutter.choose(follow_up, values[follow_up.rows], where)

    comparisons, cutoff_notes = {}, {}
    for label, follow_up in follow_ups.items():
        source = sources[label]
        comparisons[label] = Comparison(
            follow_up,
            values[follow_up.rows],
            cutoffs[source],
            reference_number,
            confidence,
            correction if source in (label, None) else None,
            is_ordered=cutter.rule != LEVELS,
        )
        cutoff_notes[label] = ""
        if source != label and cutter.fixed is None:
            cutoff_notes[label] = f"cutoff from {'all cohorts' if source is None else source}"
    has_competing = bool((cohort.status == COMPETING).any())
    grouping = Grouping(cohort, cutter, names, comparisons, cutoff_notes, has_competing)
    _check_groups(grouping, values)
    return RiskGroups(grouping, copy.deepcopy(data))


def _one_score(cohort: Cohort) -> Floats:
    scores = list(cohort.scores.values())
    if len(scores) != 1 or scores[0].ndim != 1:
        raise ValueError("risk_groups takes one score; call it once for each.")
    return scores[0]


def _check_comparable(cohort: Cohort) -> None:
    is_event = cohort.status == EVENT
    first_event = cohort.time.min(where=is_event, initial=np.inf)
    is_outlived = cohort.time.max() > first_event or (cohort.time[~is_event] == first_event).any()
    if not is_outlived or not cohort.time.any():
        raise ValueError("Nobody is known to outlive an event, so there is nothing to compare.")


def _correction(cutter: Cutter, n_permutations: int | None, rng: Seed) -> Correction | None:
    if n_permutations is not None:
        check_count("n_permutations", n_permutations, 0)
        if not cutter.uses_outcomes:
            raise ValueError(
                "`n_permutations` applies only to a cutoff that is chosen on the outcomes, such "
                "as `cutoff='logrank'`. Any other needs no correction."
            )
    return Correction(n_permutations, draw_seed(rng)) if cutter.uses_outcomes else None


def _sorted(cohort: Cohort, rows: Rows) -> FollowUp:
    """Put some patients in time order, each knowing its place in the whole cohort."""
    follow_up = FollowUp.sort(cohort.time[rows], cohort.status[rows], np.array([np.inf]))
    return follow_up if isinstance(rows, slice) else replace(follow_up, rows=rows[follow_up.rows])


def _sources(cohort: Cohort, cutter: Cutter, cutoff_from: Hashable) -> dict[Hashable, Hashable]:
    """Return, for each cohort, the one in which its cutoff is found; None is all of them."""
    labels = list(cohort.groups)
    if cutoff_from is None:
        return dict.fromkeys(labels, labels[0])
    if labels == [None] or cutter.fixed is not None:
        raise ValueError(
            "`cutoff_from` applies only with `by`, and where `cutoff` is a rule, such as 'median'."
        )
    source = one_of("cutoff_from", cutoff_from, [*labels, _ALL, _EACH])
    if source in labels:
        return dict.fromkeys(labels, source)
    return {label: label if source == _EACH else None for label in labels}


def _check_groups(grouping: Grouping, score: Floats) -> None:
    """Raise if a group is empty in every cohort, and warn of hazard ratios that do not exist."""
    cutter = grouping.cutter
    sizes = np.sum([one.sizes for one in grouping.comparisons.values()], axis=0)
    name, lowest, highest = quoted(cutter.score_name), score.min(), score.max()
    if cutter.rule == LEVELS and lowest == highest:
        raise ValueError(f"{name} is {cutter.show(lowest)} for everyone, so there is one group.")
    if cutter.rule != LEVELS and not sizes.all():
        assert cutter.fixed is not None  # a rule leaves no group empty where it was applied
        problem = "puts everyone in one group" if len(sizes) == 2 else "leaves a group empty"
        raise ValueError(
            f"The cutoff {listing(map(cutter.show, cutter.fixed))} {problem}: {name} runs from "
            f"{cutter.show(lowest)} to {cutter.show(highest)}, and a group holds the scores "
            "above its cutoff. Check its scale, or give another `cutoff`."
        )
    reasons = [
        reason if label is None else f"in {quoted(label)}, {reason}"
        for label, comparison in grouping.comparisons.items()
        for number in range(len(sizes))
        if (reason := why_no_ratio(grouping, comparison, number))
    ]
    if reasons:
        warn(f"A hazard ratio is NaN: {'; '.join(dict.fromkeys(reasons))}.")
