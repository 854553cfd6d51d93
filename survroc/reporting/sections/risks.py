"""Predicted risks: calibration, the Brier score and decision curves."""

from typing import TypedDict

import pandas as pd

from survroc.analyses.performance.brier import brier_score
from survroc.analyses.performance.calibration import calibration
from survroc.analyses.performance.decision import decision_curve
from survroc.arguments import Column, Score, Table, Time, Times, TimeUnit, Values
from survroc.input.horizons import Horizons
from survroc.reporting.references import Reference
from survroc.reporting.section import Section
from survroc.reporting.wording import Columns, in_words, intervals, readable, share, span, where


class RiskArguments(TypedDict):
    """The user's own arguments, since a model predicts from columns that the report never reads."""

    time: Time
    event: Column
    risk: Score
    data: Table | None
    years: Times | None
    time_unit: TimeUnit | None
    times: Times | None
    by: Column | None
    event_value: Values | None
    competing: Values | None


def risks_section(arguments: RiskArguments, horizons: Horizons) -> Section:
    """Judge predicted risks. What is not a risk at all raises, as it does anywhere."""
    section = Section("Predicted risks")
    brier = brier_score(**arguments).summary()
    with section.attempt("Calibration"):
        _add_calibration(section, arguments, horizons)
    _add_brier(section, brier, horizons)
    with section.attempt("The decision curves"):
        curves = decision_curve(**arguments)
        caption = (
            "Decision curves: the net benefit of treating those whose predicted risk reaches a "
            "threshold, beside that of treating everyone and nobody."
        )
        section.figure("decision-curves", caption, curves.plot)
        section.method("Net benefit is by decision curve analysis", Reference.VICKERS)
    return section


def _add_calibration(section: Section, arguments: RiskArguments, horizons: Horizons) -> None:
    result = calibration(**arguments)
    table = result.summary()
    caption = "Observed against predicted risk. Perfect calibration is the diagonal."
    section.figure("calibration", caption, result.plot, is_main=True)
    columns: Columns = {
        "Risk": table["score"],
        "Observed": [share(one) for one in table["observed"]],
        "Expected": [share(one) for one in table["expected"]],
        "O/E (95% CI)": intervals(table, "oe_ratio", "oe_"),
        "Slope (95% CI)": intervals(table, "slope", "slope_"),
        "ICI": [share(one) for one in table["ici"]],
    }
    caption = (
        "Calibration. O/E, observed over expected risk, and the slope are ideally 1. The ICI is "
        "the mean gap between predicted and observed risk."
    )
    section.table("Calibration", caption, table, readable(table, columns, horizons))

    known = table.dropna(subset="oe_ratio").sort_values("horizon", kind="stable")
    for _, row in known.drop_duplicates(["score", "group"], keep="last").iterrows():
        section.findings.append(
            f"At {span(row['horizon'], horizons)}{where(row['group'])}, the observed risk was "
            f"{in_words(*row[['oe_ratio', 'oe_low', 'oe_high']])} times that predicted by "
            f"{row['score']}."
        )
    section.method(
        "Calibration of the predicted risks was assessed by the ratio of observed to expected "
        "risk, the calibration slope, and a curve on a restricted cubic spline",
        Reference.AUSTIN,
    )


def _add_brier(section: Section, table: pd.DataFrame, horizons: Horizons) -> None:
    columns: Columns = {
        "Risk": table["score"],
        "Brier score (95% CI)": intervals(table, "brier"),
        "Null model": [share(one) for one in table["null_brier"]],
        "Scaled": [share(one) for one in table["scaled_brier"]],
    }
    caption = (
        "The Brier score: the mean squared error of the risks. Scaled, it is 0 for the null "
        "model, which gives everyone the same risk, and 1 for perfect predictions."
    )
    section.table("Brier score", caption, table, readable(table, columns, horizons))
    section.method(
        "The Brier score was weighted by the inverse probability of censoring", Reference.GRAF
    )
