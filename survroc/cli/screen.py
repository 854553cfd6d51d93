"""`survroc screen`."""

from typing import TypedDict

import click
import pandas as pd

from survroc import screen_auc, screen_cox, survival_roc
from survroc.arguments import Panels
from survroc.cli import shared
from survroc.cli.options import column, command, exclude, flag, repeated, require, single
from survroc.cli.reading import (
    FORMAT,
    OUTCOME,
    PATIENTS,
    Format,
    Outcome,
    Patients,
    PatientTable,
    outcome_columns,
    read_patients,
)
from survroc.cli.writing import LOOK, WRITING, Look, Writing, check_outputs, deliver
from survroc.input.columns import Frame
from survroc.input.markers import marker_columns, select_columns
from survroc.input.matching import match_patients
from survroc.messages import quietly

_DRAWN = 5


class _Asked(TypedDict, total=False):
    survival: str
    survival_id: str
    markers: list[str]
    exclude: list[str]
    cox: bool
    per_sd: bool
    top: int
    n_jobs: int


_ASKED = [
    single("--survival", "A second file with the time and event, joined on --id.", metavar="FILE"),
    column("--survival-id", "That file's id column, if it has another name."),
    repeated("--markers", "A marker, in place of every other column of numbers."),
    repeated("--exclude", "A column that is no marker."),
    flag("--cox", "Univariate Cox models in place of AUCs."),
    flag("--per-sd", "With --cox: hazard ratios for one standard deviation."),
    single("--top", "Keep the N strongest markers.", click.IntRange(1), "N"),
    single("--n-jobs", "Processes to use; -1 for all cores.", int),
]


@command(
    outcome=OUTCOME,
    events=shared.EVENTS,
    asked=_ASKED,
    horizons=shared.HORIZONS,
    estimate=shared.ESTIMATE,
    writing=WRITING,
    look=LOOK,
    patients=PATIENTS,
    format=FORMAT,
)
def screen(
    file: str,
    outcome: Outcome,
    events: shared.Events,
    asked: _Asked,
    horizons: shared.Horizons,
    estimate: shared.Estimate,
    writing: Writing,
    look: Look,
    patients: Patients,
    format: Format,
) -> None:
    """The AUC, or the Cox model, of each of many markers, strongest first.

    The figure shows the curves of the five strongest. Options that say how to
    read a file apply to FILE; the format of the second file is worked out.

    \b
    Examples:
      survroc screen expr.txt --time futime --event fustat --time-unit days --top 20
      survroc screen expr.txt --survival clinical.csv --id id \\
          --time futime --event fustat --cox
    """
    check_outputs(writing, file, asked.get("survival"))
    require("survival", "survival_id")
    require("cox", "per_sd")
    exclude("markers", "exclude")
    for name in [*horizons, *estimate, *events, *writing]:
        if "cox" in asked and name not in ("event_value", "format", "save_table"):
            raise ValueError(f"`{name}` applies to AUCs, not to `cox`. Leave one of them out.")

    clinical, expression = _read(file, asked, patients, format)
    time, event = clinical.follow_up(outcome)
    clinical.use(estimate.get("entry"))
    expression.put_in_order(asked.get("markers", []), patients)
    if "markers" in asked:
        markers = select_columns(expression.table, asked["markers"])
    else:
        not_markers = [*outcome_columns(outcome), estimate.get("entry", "")]
        markers = marker_columns(expression.table, not_markers, asked.get("exclude", []))
    expression.use(*markers.columns)

    data, n_jobs = clinical.table, asked.get("n_jobs")
    if "cox" in asked:
        table = screen_cox(
            time,
            event,
            markers,
            data=data,
            event_value=events.get("event_value"),
            per_sd="per_sd" in asked,
            n_jobs=n_jobs,
        )
        merit = -table.set_index("marker")["p_value"]
    else:
        table = screen_auc(
            time, event, markers, data=data, n_jobs=n_jobs, **events, **horizons, **estimate
        )
        merit = table.groupby("marker", sort=False)["strength"].mean()
    ranked = merit.sort_values(ascending=False, kind="stable").index[: asked.get("top")]

    def draw() -> Panels:
        strongest = _for_each_patient(data, markers[ranked[:_DRAWN]])
        with quietly():  # the screen has given its own warnings
            roc = survival_roc(time, event, strongest, data=data, **events, **horizons, **estimate)
        return roc.plot(min_auc=None, overlay="score", **look)

    deliver(table.set_index("marker").loc[ranked].reset_index(), draw, writing)


def _read(
    file: str, asked: _Asked, patients: Patients, format: Format
) -> tuple[PatientTable, PatientTable]:
    """Return the table of outcomes and that of markers, which may be one."""
    if "survival" not in asked:
        both = read_patients(file, patients, format)
        return both, both
    second = patients.copy()
    if "survival_id" in asked:
        second["id"] = asked["survival_id"]
    if "id" not in second and "tcga" not in second:
        raise ValueError("To join the two files, name the column of patient ids with `id`.")
    return read_patients(asked["survival"], second, {}), read_patients(file, patients, format)


def _for_each_patient(data: pd.DataFrame, markers: pd.DataFrame) -> pd.DataFrame:
    """Return the markers in the rows of the outcomes, missing where a patient has none."""
    rows = match_patients(Frame.of(data).order, Frame.of(markers), data)
    return markers.reset_index(drop=True).reindex(rows).set_axis(data.index)
