"""`survroc roc`."""

from typing import Literal, TypedDict

import pandas as pd

from survroc import SurvivalROC, survival_roc
from survroc.analyses.common.confidence import IntervalOptions
from survroc.arguments import Panels
from survroc.cli import shared
from survroc.cli.options import (
    choice,
    column,
    command,
    exclude,
    flag,
    number_or_word,
    repeated,
    require,
    single,
)
from survroc.cli.reading import FORMAT, OUTCOME, PATIENTS, Format, Outcome, Patients, read_patients
from survroc.cli.writing import LOOK, WRITING, Look, Writing, check_outputs, deliver

_KEY = ["score", "group", "horizon"]


class _Asked(TypedDict, total=False):
    score: list[str]
    by: str
    ci: bool
    compare: bool
    reference: str
    points: bool


_ASKED = [
    repeated("--score", "Higher means higher risk."),
    column("--by", "Split the rows into cohorts."),
    flag("--ci", "Add confidence intervals."),
    flag("--compare", "Test each score (or, for one score, each cohort) against the reference."),
    single(
        "--reference", "The score or cohort to compare with.  [default: the first]", metavar="NAME"
    ),
    flag("--points", "Print every point of every curve in place of the summary."),
]

_INTERVALS = [
    shared.CONFIDENCE_LEVEL,
    shared.INTERVAL,
    flag("--simultaneous", "Intervals that hold at all horizons at once."),
    single("--n-resamples", "Use the bootstrap, with so many resamples.", int),
    shared.RNG,
    single("--n-jobs", "Processes for the bootstrap; -1 for all cores.", int),
]


class _Figure(TypedDict, total=False):
    min_auc: float | Literal["auto", "none"]
    overlay: Literal["score", "group", "horizon"]
    bands: bool
    no_footnote: bool
    plot_auc: bool


_FIGURE = [
    single(
        "--min-auc",
        "Draw only curves with an AUC above it, or none for all.  [default: 0.7 for one score]",
        number_or_word,
        "AUC",
    ),
    choice("--overlay", "What shares one panel.", _KEY),
    flag("--bands", "Draw pointwise bands around the curves."),
    flag("--no-footnote", "Do not name the hidden curves under the axes."),
    flag("--plot-auc", "Draw AUC against time in place of the curves."),
]


@command(
    outcome=OUTCOME,
    events=shared.EVENTS,
    asked=_ASKED,
    horizons=shared.HORIZONS,
    estimate=shared.ESTIMATE,
    cutoff=shared.CUTOFF,
    intervals=_INTERVALS,
    writing=WRITING,
    figure=_FIGURE,
    look=LOOK,
    patients=PATIENTS,
    format=FORMAT,
)
def roc(
    file: str,
    outcome: Outcome,
    events: shared.Events,
    asked: _Asked,
    horizons: shared.Horizons,
    estimate: shared.Estimate,
    cutoff: shared.Cutoff,
    intervals: IntervalOptions,
    writing: Writing,
    figure: _Figure,
    look: Look,
    patients: Patients,
    format: Format,
) -> None:
    """Time-dependent AUCs, and the figure of their curves.

    FILE is a text table, a workbook, a GEO series matrix, or an SPSS, Stata or
    SAS file; - is standard input.

    \b
    Example:
      survroc roc risk.txt --time futime --event fustat --score riskScore \\
          --time-unit days -o roc.pdf
    """
    check_outputs(writing, file)
    require("compare", "reference")
    require("output", "bands", "plot_auc")
    require("cutoff", "at_least")
    exclude("points", "compare")
    exclude("plot_auc", "min_auc", "overlay", "bands")
    source = read_patients(file, patients, format)
    source.require_columns({**outcome, **asked}, "time", "event", "score")
    source.use(*asked["score"], asked.get("by"), estimate.get("entry"))
    source.put_in_order(asked["score"], patients)
    time, event = source.follow_up(outcome)
    result = survival_roc(
        time,
        event,
        asked["score"],
        data=source.table,
        by=asked.get("by"),
        **events,
        **horizons,
        **estimate,
    )

    def draw() -> Panels:
        if "plot_auc" in figure:
            return result.plot_auc(ci="ci" in asked, **look, **intervals)
        min_auc = figure.get("min_auc", "auto")
        return result.plot(
            min_auc=None if min_auc == "none" else min_auc,
            ci="ci" in asked,
            bands="bands" in figure,
            overlay=figure.get("overlay"),
            footnote="no_footnote" not in figure,
            **cutoff,
            **look,
            **intervals,
        )

    table = result.to_frame() if "points" in asked else _table(result, asked, cutoff, intervals)
    deliver(table, draw, writing)


def _table(
    result: SurvivalROC, asked: _Asked, cutoff: shared.Cutoff, intervals: IntervalOptions
) -> pd.DataFrame:
    """Return the summary, with the columns of everything else that was asked for."""
    table = result.summary()
    notes = table.pop("note")
    if "ci" in asked:
        limits = result.confidence_interval(**intervals)
        after_auc = list(table).index("auc") + 1
        for place, name in enumerate(["se", "low", "high"], start=after_auc):
            table.insert(place, name, limits[name])
        table[["interval", "n_failed"]] = limits[["interval", "n_failed"]]
    if "compare" in asked:
        tests = result.compare(asked.get("reference"), **intervals)
        tests = tests.rename(columns={"low": "difference_low", "high": "difference_high"})
        wanted = ["reference", "difference", "difference_low", "difference_high", "p_value"]
        table = table.merge(tests[_KEY + wanted], "left", _KEY)
    if "cutoff" in cutoff:
        pointwise = intervals.copy()
        pointwise.pop("simultaneous", None)
        rates = result.at_cutoff(
            cutoff["cutoff"], at_least=cutoff.get("at_least"), ci="ci" in asked, **pointwise
        )
        notes = notes.where(notes != "", rates.pop("note"))
        table = table.join(rates.drop(columns=list(table), errors="ignore"))
    return table.assign(note=notes)
