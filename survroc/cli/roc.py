"""`survroc roc`."""

from typing import Any

import click
import pandas as pd

from survroc import SurvivalROC, read_table, survival_roc
from survroc.cli import options as shared
from survroc.cli.files import check_outputs, deliver, require, require_columns
from survroc.cli.options import COLUMN, FLAG, OptionGroup, Options, number_or_word

_KEY = ["score", "group", "horizon"]

_WHAT = OptionGroup(
    ("--score", "Higher means higher risk. May be repeated.", {"multiple": True, **COLUMN}),
    ("--by", "Split the rows into cohorts.", COLUMN),
)
_REPORT = OptionGroup(
    ("--ci", "Add confidence intervals.", FLAG),
    ("--compare", "Test each score (or, for one score, each cohort) against the reference.", FLAG),
    (
        "--reference",
        "The score or cohort to compare with.  [default: the first]",
        {"metavar": "NAME"},
    ),
    ("--points", "Print every point of every curve in place of the summary.", FLAG),
)
_INTERVALS = OptionGroup(
    ("--confidence-level", "[default: 0.95]", {"type": float}),
    ("--simultaneous", "Intervals that hold at all horizons at once.", FLAG),
    ("--n-resamples", "Of the bootstrap.  [default: 2000]", {"type": int}),
    (
        "--rng",
        "The bootstrap's seed.  [default: 0]",
        {"type": click.IntRange(0), "metavar": "SEED"},
    ),
    ("--n-jobs", "Processes for the bootstrap; -1 for all cores.", {"type": int}),
)
_FIGURE = OptionGroup(
    (
        "--min-auc",
        "Draw only curves with an AUC above it, or none for all.  [default: 0.7 for one score]",
        {"type": number_or_word, "metavar": "AUC"},
    ),
    ("--overlay", "What shares one panel.", {"type": click.Choice(_KEY)}),
    ("--bands", "Draw pointwise bands around the curves.", FLAG),
    ("--no-footnote", "Do not name the hidden curves under the axes.", FLAG),
    ("--plot-auc", "Draw AUC against time in place of the curves.", FLAG),
)


@click.command()
@click.argument("file")
@shared.OUTCOME
@_WHAT
@shared.ESTIMATE
@_REPORT
@shared.CUTOFF
@_INTERVALS
@shared.WRITING
@_FIGURE
@shared.LOOK
@shared.READING
def roc(file: str, **options: Any) -> None:
    """Time-dependent AUCs, and the figure of their curves.

    FILE is a text table or an Excel workbook; - is standard input.

    \b
    Example:
      survroc roc risk.txt --time futime --event fustat --score riskScore \\
          --time-unit days -o roc.pdf
    """
    check_outputs(options, file)
    require(options, "compare", "reference")
    require(options, "output", "bands", "plot_auc")
    require(options, "cutoff", "at_least")
    data = read_table(file, **shared.READING.given(options))
    require_columns(data, options, "time", "event", "score")
    columns = shared.OUTCOME.given(options) | _WHAT.given(options)
    result = survival_roc(data=data, **columns, **shared.ESTIMATE.given(options))
    table = result.to_frame() if options["points"] else _table(result, options)
    deliver(table, lambda: _draw(result, options), options)


def _table(result: SurvivalROC, options: Options) -> pd.DataFrame:
    """Return the summary, with the columns of everything else that was asked for."""
    table, intervals = result.summary(), _INTERVALS.given(options)
    notes = table.pop("note")
    if options["ci"]:
        extra = result.confidence_interval(**intervals)
        for place, name in enumerate(["se", "low", "high"], start=list(table).index("auc") + 1):
            table.insert(place, name, extra[name])
        table[["interval", "n_failed"]] = extra[["interval", "n_failed"]]
    if options["compare"]:
        extra = result.compare(options["reference"], **intervals)
        extra = extra.rename(columns={side: f"difference_{side}" for side in ("low", "high")})
        wanted = ["reference", "difference", "difference_low", "difference_high", "p_value"]
        table = table.merge(extra[_KEY + wanted], "left", _KEY)
    if isinstance(options["cutoff"], str):
        extra = result.best_cutoff(options["cutoff"], at_least=options["at_least"])
        notes = notes.where(notes != "", extra["note"])
    elif options["cutoff"] is not None:
        intervals.pop("simultaneous", None)
        extra = result.at_cutoff(options["cutoff"], ci=options["ci"], **intervals)
    if options["cutoff"] is not None:
        table = table.join(extra[[name for name in extra if name not in [*table, "note"]]])
    return table.assign(note=notes)


def _draw(result: SurvivalROC, options: Options) -> Any:
    common = shared.LOOK.given(options) | _INTERVALS.given(options)
    if options["plot_auc"]:
        return result.plot_auc(ci=options["ci"], **common)
    min_auc = options["min_auc"]
    return result.plot(
        min_auc={None: "auto", "none": None}.get(min_auc, min_auc),
        ci=options["ci"],
        bands=options["bands"],
        overlay=options["overlay"],
        footnote=not options["no_footnote"],
        **shared.CUTOFF.given(options),
        **common,
    )
