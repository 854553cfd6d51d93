"""From one table to the results of a paper."""

from collections.abc import Hashable, Mapping, Sequence

from survroc.analyses.common.options import check_count, draw_seed
from survroc.analyses.roc.method import MethodName, OptionValue, with_estimator_options
from survroc.arguments import (
    Column,
    Columns,
    Score,
    Seed,
    Table,
    Time,
    Times,
    TimeUnit,
    Values,
)
from survroc.input.cohort import read_cohort
from survroc.messages import counted, quietly, warn
from survroc.reporting.call import written_call
from survroc.reporting.page import Page
from survroc.reporting.patients import Patients
from survroc.reporting.result import Report
from survroc.reporting.sections.cohorts import cohorts_section
from survroc.reporting.sections.cox import cox_section, nomogram_section
from survroc.reporting.sections.discrimination import (
    Estimator,
    comparison_section,
    concordance_section,
    estimable,
    roc_section,
)
from survroc.reporting.sections.groups import check_cutoff, groups_section
from survroc.reporting.sections.risks import RiskArguments, risks_section
from survroc.reporting.wording import key_horizons


@with_estimator_options()
def report(
    time: Time,
    event: Column,
    score: Score,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: TimeUnit | None = None,
    times: Times | None = None,
    by: Column | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    covariates: Columns | None = None,
    reference: Mapping[Hashable, object] | None = None,
    risk: Score | None = None,
    cutoff: float | str | Sequence[float | str] | None = "median",
    min_auc: float | None = None,
    title: str | None = None,
    n_resamples: int = 200,
    rng: Seed = 0,
    method: MethodName | None = None,
    **options: OptionValue,
) -> Report:
    """Turn one table into the figures, tables and methods of a paper on a risk score.

    A part that cannot be estimated says why, and the rest still appear. The page holds no row of
    any patient.

    Parameters
    ----------
    time, event, score : array-like, or column name in `data`
        As in `survival_roc`, for one score. A higher score means higher risk.
    data : pandas or polars DataFrame, optional
        The table that holds the named columns.
    years : number or list, default 1 to 5
        The horizons in years. Where there is room for only three, they are the first, the middle
        and the last.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`. It is never guessed.
    times : number or list, optional
        In place of `years`: the horizons in the unit of `time`.
    by : array-like or column name, optional
        Splits the rows into cohorts. The first, as the rows come or in the order of a categorical,
        gives the cutoff and the nomogram.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.
    competing : value or list, optional
        The values of `event` that are competing events.
    covariates : list of column names, or DataFrame, optional
        Clinical variables. They add the comparison of AUCs, the Cox model and its nomogram.
    reference : dict, optional
        The level of a covariate that the others are compared with, as ``{"stage": "I"}``.
    risk : array-like, column name, `per_horizon` or fitted model, optional
        Predicted probabilities of the event. They add calibration, the Brier score and decision
        curves. One column belongs to one horizon. Without `years` or `times`,
        `per_horizon` brings its own.
    cutoff : "median", "tertiles", "quartiles", "logrank", number, list or None
        Where to split the risk groups, as in `risk_groups`.
    min_auc : float, optional
        Draw only the ROC curves whose AUC is above it. By default all are drawn.
    title : str, optional
        The heading of the page.
    n_resamples : int, default 200
        Of the bootstrap that corrects the Cox model for optimism.
    rng : int or numpy Generator, default 0
        Seeds the resampling.
    method : {"km", "ipcw", "nne"}, optional
        The estimator of the AUC: "km", or "ipcw" where there are competing events.

    Returns
    -------
    Report
        With `save`, `save_files` and `methods`. A notebook shows it as a page.

    References
    ----------
    `Report.references` lists the papers behind what was run. The choice of measures follows
    McLernon et al. (2023), Annals of Internal Medicine 176, 105-114.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> paper = sr.report("days", "died", "mayo_score", data=df, time_unit="days")
    >>> paper.save("report.html")
    >>> print(paper.findings[:67])
    The score mayo_score was assessed in 312 patients, with 125 events.
    """
    arguments = {name: value for name, value in locals().items() if name != "options"}
    call = written_call(report, arguments | options)
    check_count("n_resamples", n_resamples, 2)
    if score is None:
        raise ValueError("`score` is missing: give a column name or one value for each patient.")
    if reference and covariates is None:
        raise ValueError("`reference` names levels of `covariates`. Give those too.")

    with quietly() as messages:
        cohort = read_cohort(
            time,
            event,
            score,
            data=data,
            time_unit=time_unit,
            by=by,
            event_value=event_value,
            competing=competing,
            covariates=covariates,
            keep_incomplete=True,
        )
        cohort.warn_of_note()
        patients = Patients.of(cohort, years, times)
        check_cutoff(cutoff, patients)
        method = method or ("ipcw" if patients.has_competing else "km")
        given = {name: value for name, value in options.items() if value is not None}
        # A seed is passed on as it is, so that each function gives the user the same numbers.
        seed = rng if isinstance(rng, int) else draw_seed(rng)
        estimator = Estimator(method, given, seed)

        roc, aucs = roc_section(patients, estimator, min_auc)
        sections = [cohorts_section(patients), roc, concordance_section(patients)]
        if patients.covariates:
            sections.append(comparison_section(patients, estimator, aucs))
        sections.append(groups_section(patients, cutoff, estimator.seed))
        if patients.covariates:
            hazards, model = cox_section(patients, reference)
            horizons = key_horizons(estimable(aucs, patients.cohorts[0])["horizon"])
            sections += [
                hazards,
                nomogram_section(patients, model, horizons, estimator, n_resamples),
            ]
        if risk is not None:
            risk_arguments = RiskArguments(
                time=time,
                event=event,
                risk=risk,
                data=data,
                years=years,
                time_unit=time_unit,
                times=times,
                by=by,
                event_value=event_value,
                competing=competing,
            )
            sections.append(risks_section(risk_arguments, patients.horizons))

    title = f"Survival analysis of {patients.score}" if title is None else title
    page = Page(title, _caution(patients), sections, messages, call)
    if page.warnings:
        how_many = counted(len(page.warnings), "warning")
        warn(f"The report lists {how_many} at its top. The first: {page.warnings[0]}")
    return Report(page, aucs)


def _caution(patients: Patients) -> str:
    """Say which results are apparent."""
    caution = (
        "In patients whose outcomes were used to build the score or to choose its cutoff, all "
        "these results are apparent: better than new patients would show. This report cannot "
        "tell which patients those were."
    )
    if patients.covariates:
        caution += (
            " The Cox model was fitted here, so its results are apparent unless marked corrected."
        )
    return caution
