"""`survroc screen`."""

from typing import Any

import click
import pandas as pd

from survroc import read_table, screen_auc, screen_cox, survival_roc
from survroc.cli import options as shared
from survroc.cli.files import check_outputs, deliver, require_columns
from survroc.cli.options import COLUMN, FLAG, OptionGroup, Options
from survroc.input.markers import marker_columns, select_columns

_DRAWN = 5

_WHAT = OptionGroup(
    ("--survival", "A second file with the time and event, joined on --id.", {"metavar": "FILE"}),
    ("--survival-id", "That file's id column, if it has another name.", COLUMN),
    ("--transpose", "FILE has genes in rows and patients in columns.", FLAG),
    (
        "--markers",
        "A marker. May be repeated.  [default: every other column of numbers]",
        {"multiple": True, **COLUMN},
    ),
    ("--exclude", "A column that is no marker. May be repeated.", {"multiple": True, **COLUMN}),
    ("--cox", "Univariate Cox models in place of AUCs.", FLAG),
    ("--top", "Keep the N strongest markers.", {"type": click.IntRange(1), "metavar": "N"}),
    ("--n-jobs", "Processes to use; -1 for all cores.", {"type": int}),
)


@click.command()
@click.argument("file")
@shared.OUTCOME
@_WHAT
@shared.ESTIMATE
@shared.WRITING
@shared.LOOK
@shared.READING
def screen(file: str, **options: Any) -> None:
    """The AUC, or the Cox model, of each of many markers, strongest first.

    The figure shows the curves of the five strongest. Options that say how to
    read a file apply to FILE; the format of the second file is worked out.

    \b
    Examples:
      survroc screen expr.txt --time futime --event fustat --time-unit days --top 20
      survroc screen expr.txt --survival clinical.csv --id id \\
          --time futime --event fustat --cox
    """
    check_outputs(options, file, options["survival"])
    estimate = shared.ESTIMATE.given(options)
    if options["cox"] and (unused := [*estimate, *(["output"] if options["output"] else [])]):
        raise ValueError(f"`{unused[0]}` applies to AUCs, not to `cox`. Leave one of them out.")
    table, data = _read(file, options)
    require_columns(data, options, "time", "event")
    if options["markers"]:
        markers = select_columns(table, options["markers"])
    else:
        outcome = [options[role] for role in ("time", "event", "entry") if options[role]]
        markers = marker_columns(table, outcome, options["exclude"])
    outcomes = shared.OUTCOME.given(options)
    common: Options = {"markers": markers, "data": data, "n_jobs": options["n_jobs"], **outcomes}
    if options["cox"]:
        result = screen_cox(**common)
        merit = -result.set_index("marker")["p_value"]
    else:
        result = screen_auc(**common, **estimate)
        merit = result.groupby("marker", sort=False)["strength"].mean()
    ranked = merit.sort_values(ascending=False, kind="stable").index[: options["top"]]
    result = result.set_index("marker").loc[ranked].reset_index()

    def draw() -> Any:
        matched = data[data.index.isin(markers.index)]
        strongest = markers.loc[matched.index, ranked[:_DRAWN]]
        roc = survival_roc(score=strongest, data=matched, **outcomes, **estimate)
        return roc.plot(min_auc=None, overlay="score", **shared.LOOK.given(options))

    deliver(result, draw, options)


def _read(file: str, options: Options) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table of markers and that of outcomes, which may be one."""
    reading = shared.READING.given(options) | {"transpose": options["transpose"]}
    if options["survival"] is None:
        table = read_table(file, **reading)
        return table, table
    if options["id"] is None:
        raise ValueError("To join the two files, name the column of patient ids with `id`.")
    data = read_table(options["survival"], id=options["survival_id"] or options["id"])
    return read_table(file, **reading), data
