"""`survroc report`."""

import shlex
from functools import partial
from pathlib import Path
from typing import TypedDict

import click

import survroc
from survroc.analyses.roc.method import MethodName
from survroc.arguments import Score
from survroc.cli import shared
from survroc.cli.options import choice, column, command, number_or_word, repeated, single
from survroc.cli.reading import FORMAT, OUTCOME, PATIENTS, Format, Outcome, Patients, read_patients
from survroc.cli.respelling import respell
from survroc.cli.writing import draw_off_screen, input_paths
from survroc.estimators.roc import ESTIMATORS
from survroc.messages import quietly, warn
from survroc.output.files import check_destination


class _Asked(TypedDict, total=False):
    score: str
    by: str
    covariate: list[str]
    reference: list[str]
    risk: list[str]


_ASKED = [
    column("--score", "Higher means higher risk."),
    column("--by", "Split the rows into cohorts; the first gives the cutoff and the nomogram."),
    repeated("--covariate", "A clinical variable, for the Cox model and its nomogram."),
    repeated("--reference", "A covariate's reference level, as stage=I.", "COLUMN=LEVEL"),
    repeated("--risk", "Predicted risks at a horizon, as 5=risk5.", "[HORIZON=]COLUMN"),
]


class _Settings(TypedDict, total=False):
    cutoff: float | str
    min_auc: float
    title: str
    n_resamples: int
    rng: int
    method: MethodName


_SETTINGS = [
    single(
        "--cutoff",
        "Of the risk groups: a score, median, tertiles, quartiles or logrank.  [default: median]",
        number_or_word,
        "RULE|VALUE",
    ),
    single("--min-auc", "Draw only the ROC curves with an AUC above it.", float, "AUC"),
    single("--title", "The heading of the page."),
    single("--n-resamples", "Of the correction for optimism.  [default: 200]", int),
    shared.RNG,
    choice("--method", "The estimator.  [default: km; ipcw with --competing]", list(ESTIMATORS)),
    *shared.ESTIMATOR_OPTIONS,
]


class _Writing(TypedDict, total=False):
    output: str
    files: str


_WRITING = [
    single("-o --output", "Write the report, as one .html file.", metavar="FILE"),
    single("--files", "Write the figures and a workbook into this folder.", metavar="FOLDER"),
]


@command(
    outcome=OUTCOME,
    events=shared.EVENTS,
    asked=_ASKED,
    horizons=shared.HORIZONS,
    settings=_SETTINGS,
    writing=_WRITING,
    patients=PATIENTS,
    format=FORMAT,
)
def report(
    file: str,
    outcome: Outcome,
    events: shared.Events,
    asked: _Asked,
    horizons: shared.Horizons,
    settings: _Settings,
    writing: _Writing,
    patients: Patients,
    format: Format,
) -> None:
    """The figures, tables and methods of a paper, as one page.

    \b
    Example:
      survroc report risk.txt --time futime --event fustat --score riskScore \\
          --time-unit days --covariate age --covariate stage -o report.html
    """
    # Here, so that the other commands need not load every analysis.
    from survroc.reporting.files import check_folder, write_files
    from survroc.reporting.result import check_page_name, for_command

    if "output" in writing:
        check_destination(writing["output"], input_paths(file))
        check_page_name(writing["output"])
    if "files" in writing:
        check_folder(writing["files"])
    draw_off_screen()

    with quietly() as reading_warnings:
        source = read_patients(file, patients, format)
    for message in reading_warnings:
        warn(message)
    source.require_columns({**outcome, **asked}, "time", "event", "score")
    if not writing:
        raise ValueError("Say where the report goes: `output=report.html`, or `files=folder`.")
    named = [asked["score"], *asked.get("covariate", []), *filter(None, [asked.get("by")])]
    risk, risk_columns = _risk(asked.get("risk", []))
    references = _pairs("reference", asked.get("reference", []), "stage=I")
    source.use(*named, *risk_columns)
    source.put_in_order(named, patients)
    time, event = source.follow_up(outcome)
    with quietly():  # they are given one by one below
        paper = survroc.report(
            time,
            event,
            asked["score"],
            data=source.table,
            by=asked.get("by"),
            covariates=asked.get("covariate"),
            reference=dict(references.items()),
            risk=risk,
            **events,
            **horizons,
            **settings,
        )
    for message in paper.warnings:
        warn(message)

    paper = for_command(paper, _typed(file), reading_warnings, partial(respell, command=report))
    if "files" in writing:
        write_files(paper._page, writing["files"], input_paths(file))
    if "output" in writing:
        paper.save(writing["output"])
    click.echo(paper.findings)


def _risk(given: list[str]) -> tuple[Score | None, list[str]]:
    """Return the `risk` argument, and the columns that it uses."""
    if not any("=" in one for one in given):
        return given or None, given
    columns = _pairs("risk", given, "5=risk5")
    return survroc.per_horizon(columns), list(columns.values())


def _pairs(option: str, given: list[str], example: str) -> dict[str, str]:
    """Split each NAME=VALUE."""
    pairs: dict[str, str] = {}
    for text in given:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals or name in pairs:
            raise ValueError(f"Write each `{option}` like {example}, with each name once: {text}.")
        pairs[name] = value
    return pairs


def _typed(file: str) -> str:
    """Return the command that was run, without the folders of the machine that it ran on."""
    context = click.get_current_context()
    words = ["survroc", "report", Path(file).name]
    for option in context.command.params:
        given = context.params[str(option.name)]
        if given is None or isinstance(option, click.Argument):
            continue
        for value in given if isinstance(given, list) else [given]:
            words.append(option.opts[-1])
            if option.name in ("output", "files"):
                words.append(Path(value).name or ".")
            elif value is not True:
                words.append(str(value))
    return shlex.join(words)
