"""Survival in the risk groups."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias

import pandas as pd

from survroc.analyses.groups.analysis import risk_groups
from survroc.analyses.groups.result import RiskGroups
from survroc.messages import listing
from survroc.output.estimates import p_clause, p_text
from survroc.reporting.patients import Patients
from survroc.reporting.references import Reference
from survroc.reporting.section import Section
from survroc.reporting.wording import (
    DASH,
    Columns,
    in_words,
    intervals,
    joined,
    key_horizons,
    ratio,
    readable,
    where,
)

Cutoff: TypeAlias = float | str | Sequence[float | str] | None

_RULES = {
    "median": "the median score",
    "tertiles": "the tertiles of the score",
    "quartiles": "the quartiles of the score",
    "logrank": "the score with the largest log-rank statistic",
}


def check_cutoff(cutoff: Cutoff, patients: Patients) -> None:
    """Raise for a word that is neither a rule nor one of the score's categories."""
    levels = getattr(patients.table[patients.score].dtype, "categories", [])
    if isinstance(cutoff, str) and cutoff not in (*_RULES, *levels):
        raise ValueError(
            f"`cutoff={cutoff!r}` does not apply to a report. Give a value of the score, or one "
            f"of {listing(_RULES)}."
        )


def groups_section(patients: Patients, cutoff: Cutoff, seed: int) -> Section:
    """Split every cohort at the first one's cutoff, and compare the groups."""
    section = Section("Risk groups")
    with section.attempt("The risk groups"):
        groups = risk_groups(
            patients.time,
            patients.status,
            patients.table[[patients.score]],
            by=patients.by,
            cutoff=cutoff,
            rng=seed,
            **patients.outcome,
        )
        summary = groups.summary()
        split = _describe_split(groups, cutoff, patients)
        section.say(f"{split}. A score equal to a cutoff is in the lower group.")
        curves = "Cumulative incidence" if patients.has_competing else "Kaplan-Meier survival"
        caption = f"{curves} in each risk group, with 95% confidence bands."
        section.figure("groups", caption, groups.plot, is_main=True)
        _add_tests(section, summary, patients)
        _add_survival(section, groups, patients)
        section.findings += [_finding(row, patients) for row in summary.to_dict("records")]
        _add_methods(section, split, summary, patients)
    return section


def _describe_split(groups: RiskGroups, cutoff: Cutoff, patients: Patients) -> str:
    if groups.cutoff is None:
        return "Each value of the score was a risk group"
    cutoffs = groups.cutoff if isinstance(groups.cutoff, list | tuple) else [groups.cutoff]
    values = joined(f"{one:.6g}" if isinstance(one, float) else one for one in cutoffs)
    if not isinstance(cutoff, str) or cutoff not in _RULES:
        return f"Patients were split at a given score, {values}"
    first, *others = patients.cohorts
    sentence = f"Patients were split at {_RULES[cutoff]}{where(first)} ({values})"
    return f"{sentence}, which was applied unchanged to {joined(others)}" if others else sentence


def _add_tests(section: Section, summary: pd.DataFrame, patients: Patients) -> None:
    columns: Columns
    if "n_high" in summary:
        columns = {"High risk, n": summary["n_high"], "Low risk, n": summary["n_low"]}
    else:
        columns = {"Group": summary["risk_group"], "Against": summary["reference"]}
    columns["Hazard ratio (95% CI)"] = intervals(summary, "hazard_ratio", format=ratio)
    if summary["corrected_p"].notna().any():
        columns["Corrected p"] = [p_text(p) for p in summary["corrected_p"]]
    columns["Log-rank p"] = [p_text(p) for p in summary["logrank_p"]]
    caption = "The risk groups compared."
    if patients.has_competing:
        caption += " The hazard ratio and the test are cause-specific."
    section.table("Risk groups", caption, summary, readable(summary, columns, None))


def _add_survival(section: Section, groups: RiskGroups, patients: Patients) -> None:
    table = groups.table(**patients.at(key_horizons(patients.horizons.asked)))
    measure = "incidence" if patients.has_competing else "survival"
    columns: Columns = {
        "Group": table["risk_group"],
        "Median": [DASH if pd.isna(one) else f"{one:.4g}" for one in table["median"]],
        "At risk": table["at_risk"],
        f"{measure.capitalize()} (95% CI)": intervals(table, measure),
    }
    caption = f"The {measure} of each risk group, and its median in the unit of the horizons."
    section.table("Survival", caption, table, readable(table, columns, patients.horizons))


def _finding(row: Mapping[Hashable, object], patients: Patients) -> str:
    higher, lower = row.get("risk_group", "high"), row.get("reference", "low")
    kind = "cause-specific hazard ratio" if patients.has_competing else "hazard ratio"
    numbers = pd.Series(row)[["hazard_ratio", "low", "high", "logrank_p", "corrected_p"]]
    hazard_ratio, low, high, plain_p, corrected_p = numbers.astype(float)
    subject = f"The {kind} of the {higher} against the {lower} group{where(row['group'])}"
    estimate = (
        "not estimable" if pd.isna(hazard_ratio) else in_words(hazard_ratio, low, high, ratio)
    )
    if pd.isna(corrected_p):
        return f"{subject} was {estimate}; log-rank {p_clause(plain_p)}."
    return (
        f"{subject} was {estimate}, which is apparent: these patients' outcomes chose the cutoff. "
        f"Corrected for that, {p_clause(corrected_p)}."
    )


def _add_methods(section: Section, split: str, summary: pd.DataFrame, patients: Patients) -> None:
    section.method(split)
    if patients.has_competing:
        section.method(
            "The groups' cumulative incidence is by the Aalen-Johansen estimator, and they were "
            "compared by a cause-specific log-rank test and Cox model",
            Reference.AALEN,
            Reference.COX,
        )
    else:
        section.method(
            "The groups' survival is by the Kaplan-Meier estimator, and they were compared by the "
            "log-rank test and a Cox model",
            Reference.KAPLAN,
            Reference.COX,
        )
    if summary["corrected_p"].notna().any():
        section.method(
            "The p-value was corrected for the choice of the cutoff by permutation",
            Reference.HOTHORN,
        )
