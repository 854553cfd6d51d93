"""A Cox model of the score and the covariates, and its nomogram."""

from collections.abc import Hashable, Mapping
from functools import partial

import pandas as pd

from survroc.analyses.cox.analysis import cox_model
from survroc.analyses.cox.model import CoxModel
from survroc.arrays import EVENT
from survroc.output.estimates import p_clause, p_text
from survroc.reporting.patients import Patients
from survroc.reporting.references import Reference
from survroc.reporting.section import Section
from survroc.reporting.sections.discrimination import Estimator
from survroc.reporting.wording import (
    Columns,
    in_words,
    intervals,
    joined,
    ratio,
    readable,
    share,
    where,
)

_SIGNIFICANT = 0.05
_MEASURES = {"c_index": "C-index", "auc": "AUC", "slope": "Calibration slope"}


def cox_section(
    patients: Patients, reference: Mapping[Hashable, object] | None
) -> tuple[Section, CoxModel | None]:
    """Fit a model in each cohort. Also return the first cohort's, if it has one."""
    section, models = Section("Cox model"), {}
    section.say(
        "The adjusted hazard ratio shows what the score adds when the covariates are held fixed. "
        "That of a numeric variable is for one unit of it."
    )
    for number, cohort in enumerate(patients.cohorts, start=1):
        members = patients.within(cohort)
        what = f"The Cox model{where(cohort)}"
        if not (members.status == EVENT).any():
            section.omit(what, "Nobody in that cohort had the event.")
            continue
        with section.attempt(what):
            models[cohort] = cox_model(
                members.time,
                members.status == EVENT,  # a competing event censors the cause-specific hazard
                members.table,
                reference=reference,
                time_unit=members.time_unit,
            )
            _add_hazard_ratios(section, models[cohort], patients, cohort, number)
            _add_hazards_test(section, models[cohort], cohort, number)
    return section, models.get(patients.cohorts[0])


def _add_hazard_ratios(
    section: Section, model: CoxModel, patients: Patients, cohort: Hashable, number: int
) -> None:
    kind = "cause-specific " if patients.has_competing else ""
    caption = (
        f"Univariate and adjusted {kind}hazard ratios{where(cohort)}, of the same "
        f"{model.n:,} patients."
    )
    forest = partial(model.plot, univariate=True)
    section.figure(_numbered("forest", cohort, number), caption, forest, is_main=number == 1)

    alone, adjusted = model.summary(univariate=True), model.summary()
    columns: Columns = {
        "Variable": adjusted["term"],
        "Level": adjusted["level"].fillna(""),
        "Univariate HR (95% CI)": intervals(alone, "hazard_ratio", format=ratio),
        "Adjusted HR (95% CI)": intervals(adjusted, "hazard_ratio", format=ratio),
        "Adjusted p": [p_text(p) for p in adjusted["p_value"]],
    }
    both = pd.concat({"univariate": alone, "adjusted": adjusted}, names=["model"]).reset_index(0)
    section.table(
        _numbered("Cox", cohort, number), caption, both, readable(adjusted, columns, None)
    )

    covariates = joined(patients.covariates)
    own = adjusted[adjusted["term"] == patients.score]
    if len(own) == 1:  # a score of categories has a ratio for each, which the table gives
        row = own.iloc[0]
        section.findings.append(
            f"Adjusted for {covariates}, the {kind}hazard ratio for one unit of the score"
            f"{where(cohort)} was {in_words(row['hazard_ratio'], row['low'], row['high'], ratio)}; "
            f"{p_clause(row['p_value'])}."
        )
    section.method(
        f"Univariate and multivariable {kind}Cox models of the score with {covariates} were fitted "
        "to the patients who had every variable, with Efron's rule for ties",
        Reference.COX,
    )


def _add_hazards_test(section: Section, model: CoxModel, cohort: Hashable, number: int) -> None:
    tests = model.test_hazards()
    columns: Columns = {
        "Variable": tests["term"],
        "\N{GREEK SMALL LETTER CHI}\N{SUPERSCRIPT TWO}": [
            f"{one:.2f}" for one in tests["statistic"]
        ],
        "df": tests["df"],
        "p": [p_text(p) for p in tests["p_value"]],
    }
    caption = (
        f"The test of proportional hazards{where(cohort)}. A small p-value says that a hazard "
        "ratio changes over time; the last row is for the whole model."
    )
    section.table(
        _numbered("Hazards", cohort, number), caption, tests, readable(tests, columns, None)
    )
    overall = tests["p_value"].iloc[-1]
    if overall < _SIGNIFICANT:
        section.findings.append(
            f"The hazards{where(cohort)} were not proportional ({p_clause(overall)}), so each "
            "hazard ratio of that model is an average over time."
        )
    section.method("Proportional hazards were tested on Schoenfeld residuals", Reference.GRAMBSCH)


def _numbered(name: str, cohort: Hashable, number: int) -> str:
    """Name a cohort's file or sheet by its number, since its own name may be any text."""
    return name if cohort is None else f"{name}-{number}"


def nomogram_section(
    patients: Patients,
    model: CoxModel | None,
    horizons: list[float],
    estimator: Estimator,
    n_resamples: int,
) -> Section:
    """Draw the first cohort's model as a nomogram, and correct its performance for optimism."""
    section, first = Section("Nomogram"), patients.cohorts[0]
    what = "The nomogram and its calibration"
    if patients.has_competing:
        section.omit(
            what,
            "A Cox model that treats competing events as censored overstates the risk. To assess "
            "a model that allows for them, give its predictions as `risk`.",
        )
    elif model is None:
        section.omit(what, f"They need the Cox model{where(first)}.")
    elif not horizons:
        section.omit(what, f"No horizon can be estimated{where(first)}.")
    else:
        with section.attempt("The nomogram"):
            caption = (
                f"Nomogram of the adjusted model{where(first)}. Read each variable's points from "
                "the top axis, add them, and read survival under the total."
            )
            nomogram = partial(model.plot_nomogram, **patients.at(horizons))
            section.figure("nomogram", caption, nomogram, is_main=True)
            section.method(f"The multivariable model{where(first)} was drawn as a nomogram")
        with section.attempt("The corrected calibration"):
            _add_optimism(section, patients, model, horizons, estimator, n_resamples)
    return section


def _add_optimism(
    section: Section,
    patients: Patients,
    model: CoxModel,
    horizons: list[float],
    estimator: Estimator,
    n_resamples: int,
) -> None:
    checked = model.validate(n_resamples=n_resamples, rng=estimator.seed, **patients.at(horizons))
    table = checked.summary()
    section.say(
        "The model was fitted to these patients, so its apparent performance is too good. The "
        "correction allows for that, but not for a score that was itself built from them."
    )
    caption = "Calibration of the nomogram, corrected for optimism."
    section.figure("nomogram-calibration", caption, checked.plot, is_main=True)
    columns: Columns = {
        "Measure": [_MEASURES.get(name, name) for name in table["measure"]],
        "Apparent": [share(one) for one in table["apparent"]],
        "Optimism": [share(one) for one in table["optimism"]],
        "Corrected": [share(one) for one in table["corrected"]],
    }
    caption = "The adjusted model's performance, before and after the correction."
    section.table("Optimism", caption, table, readable(table, columns, patients.horizons))
    section.method(
        f"The model's performance was corrected for optimism with {n_resamples:,} bootstrap "
        "resamples",
        Reference.HARRELL,
    )
