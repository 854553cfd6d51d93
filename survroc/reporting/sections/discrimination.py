"""How well the score ranks patients: ROC curves, the C-index, and the score against covariates."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from survroc.analyses.performance.concordance import concordance
from survroc.analyses.roc.analysis import survival_roc
from survroc.analyses.roc.method import MethodName, OptionValue
from survroc.analyses.roc.result import SurvivalROC
from survroc.arguments import Times
from survroc.input.numbers import is_mostly_text
from survroc.output.estimates import p_text
from survroc.reporting.patients import Patients
from survroc.reporting.references import Reference
from survroc.reporting.section import Section
from survroc.reporting.wording import (
    Columns,
    in_words,
    intervals,
    joined,
    key_horizons,
    readable,
    span,
    spans,
    where,
)

_ESTIMATORS = {
    "km": ("the Kaplan-Meier estimator", [Reference.HEAGERTY]),
    "nne": ("the nearest-neighbour estimator", [Reference.HEAGERTY]),
    "ipcw": ("inverse probability of censoring weighting", [Reference.UNO, Reference.BLANCHE]),
}
_INTERVALS = {
    "logit": "from the influence function, on the logit scale",
    "bootstrap": "from the percentile bootstrap",
}


@dataclass(frozen=True)
class Estimator:
    """How every AUC of the report is estimated."""

    method: MethodName
    options: Mapping[str, OptionValue]
    seed: int

    def fit(self, patients: Patients, scores: list[Hashable], horizons: Times) -> SurvivalROC:
        """Return the curves of some of the patients' columns."""
        return survival_roc(
            patients.time,
            patients.status,
            patients.table[scores],
            data=None,
            by=patients.by,
            method=self.method,
            **patients.outcome,
            **patients.at(horizons),
            **self.options,
        )


def roc_section(
    patients: Patients, estimator: Estimator, min_auc: float | None
) -> tuple[Section, pd.DataFrame]:
    """Return the main result, and its table of AUCs. Without it there is no report."""
    section, horizons = Section("Time-dependent ROC"), patients.horizons
    roc = estimator.fit(patients, [patients.score], horizons.asked)
    aucs = roc.confidence_interval(rng=estimator.seed)
    aucs[["n", "n_cases", "n_controls"]] = roc.summary()[["n", "n_cases", "n_controls"]]
    aucs["note"] = aucs.pop("note")

    section.say(
        "The AUC is the chance that a patient who has the event by a given time has a higher score "
        "than one who does not. 0.5 is no better than chance, and 1 is a perfect ranking."
    )
    curves = partial(roc.plot, overlay="horizon", min_auc=min_auc)
    section.figure("roc", f"Time-dependent ROC curves of {patients.score}.", curves, is_main=True)
    columns: Columns = {
        "AUC (95% CI)": intervals(aucs, "auc"),
        "Cases": aucs["n_cases"],
        "Controls": aucs["n_controls"],
    }
    caption = "Every AUC. The patients who are neither cases nor controls were censored earlier."
    section.table("AUC", caption, aucs, readable(aucs, columns, horizons))
    if len(horizons.asked) > 1:
        caption = "The AUC at each horizon, with its 95% confidence interval."
        section.figure("auc", caption, partial(roc.plot_auc, rng=estimator.seed), is_main=True)

    for cohort in patients.cohorts:
        section.findings.append(_auc_finding(aucs, cohort, patients))
    name, papers = _ESTIMATORS[estimator.method]
    if estimator.options:
        name += ", with " + joined(f"{key} = {value}" for key, value in estimator.options.items())
    section.method(
        f"Cumulative/dynamic time-dependent ROC curves at "
        f"{spans(horizons.asked, horizons)} were estimated by {name}",
        *papers,
    )
    section.method(f"95% confidence intervals of the AUC are {_INTERVALS[aucs['interval'][0]]}")
    return section, aucs


def estimable(aucs: pd.DataFrame, cohort: Hashable) -> pd.DataFrame:
    """Return a cohort's rows of a table of AUCs, without the horizons that have none."""
    rows = aucs if cohort is None else aucs[aucs["group"] == cohort]
    return rows[rows["auc"].notna()]


def _auc_finding(aucs: pd.DataFrame, cohort: Hashable, patients: Patients) -> str:
    rows = estimable(aucs, cohort).set_index("horizon")
    if rows.empty:
        return f"No AUC could be estimated{where(cohort)}."
    limits = rows[["auc", "low", "high"]]
    parts = [
        f"{in_words(*limits.loc[horizon])} at {span(horizon, patients.horizons)}"
        for horizon in key_horizons(rows.index)
    ]
    sentence = f"Its AUC{where(cohort)} was {joined(parts)}."
    if (rows["auc"] < 0.5).all():
        sentence += " Every AUC is below 0.5: a higher score went with a lower risk."
    return sentence


def concordance_section(patients: Patients) -> Section:
    """Return the C-index over all follow-up."""
    section = Section("C-index")
    with section.attempt("The C-index"):
        score = patients.table[[patients.score]]
        table = concordance(
            patients.time, patients.status, score, by=patients.by, **patients.outcome
        ).summary()
        section.say(
            "The C-index is the share of pairs of patients in which the one who had the event "
            "first has the higher score, among the pairs whose order is known."
        )
        shown = readable(table, {"C-index (95% CI)": intervals(table, "c_index")}, None)
        section.table("C-index", "Harrell's C-index over all follow-up.", table, shown)
        rows = table.dropna(subset="c_index")[["group", "c_index", "low", "high"]].to_numpy()
        parts = [in_words(*limits) + where(cohort) for cohort, *limits in rows]
        section.findings.append(f"Its C-index was {joined(parts)}.")
        section.method("Concordance over all follow-up is Harrell's C-index", Reference.HARRELL)
    return section


def comparison_section(patients: Patients, estimator: Estimator, aucs: pd.DataFrame) -> Section:
    """Compare the score's AUC with that of each covariate that has an order."""
    section = Section("The score against each covariate")
    rivals = [name for name in patients.covariates if _has_order(patients.table[name])]
    unordered = [name for name in patients.covariates if name not in rivals]
    if unordered:
        section.say(f"Categories without an order have no AUC, so not here: {joined(unordered)}.")
    if not rivals:
        return section

    with section.attempt("The comparison with the covariates"):
        horizons = key_horizons(aucs.dropna(subset="auc")["horizon"])
        scores = [patients.score, *rivals]
        roc = estimator.fit(patients, scores, horizons)
        table = roc.confidence_interval(rng=estimator.seed)
        key = ["score", "group", "horizon"]
        tests = roc.compare(across="score", rng=estimator.seed)[
            [*key, "difference", "low", "high", "p_value"]
        ]
        tests = tests.rename(columns={"low": "difference_low", "high": "difference_high"})
        table = table.assign(n=roc.summary()["n"]).merge(tests, "left", key)
        table = table.sort_values("horizon", kind="stable")
        table = pd.concat([rows for _, rows in table.groupby("group", sort=False, dropna=False)])

        middle = horizons[len(horizons) // 2]
        caption = (
            f"ROC curves of the score and the covariates at {span(middle, patients.horizons)}."
        )
        section.figure("covariates", caption, estimator.fit(patients, scores, middle).plot)
        columns: Columns = {
            "Variable": table["score"],
            "n": table["n"],
            "AUC (95% CI)": intervals(table, "auc"),
            "Difference from the score (95% CI)": intervals(table, "difference", "difference_"),
            "p": [p_text(p) for p in table["p_value"]],
        }
        caption = (
            "AUCs of the patients who have every variable here. A negative difference favours the "
            "score. No variable is reversed, so a protective one has an AUC below 0.5."
        )
        section.table("Covariates", caption, table, readable(table, columns, patients.horizons))
        section.method(
            f"The AUC of the score was compared with that of {joined(rivals)} by two-sided paired "
            "tests, which were not adjusted for multiple comparisons"
        )
    return section


def _has_order(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return bool(column.dtype.ordered)
    return not is_mostly_text(column)
