"""Where a command's table and figure go."""

from collections.abc import Callable
from typing import TypedDict

import click
import pandas as pd

from survroc import save_figure, save_table
from survroc.arguments import Panels
from survroc.cli.options import choice, require, single
from survroc.output.exact import as_csv, as_json
from survroc.output.files import check_destination
from survroc.output.tables import table_format
from survroc.output.text import as_text
from survroc.plotting.saving import figure_format

_RENDER = {"table": as_text, "csv": as_csv, "json": as_json}


class Writing(TypedDict, total=False):
    """The form of the printed table, and the files to write."""

    format: str
    save_table: str
    output: str


WRITING = [
    choice("--format", "Of the table on standard output.  [default: table]", list(_RENDER)),
    single("--save-table", "Also write the table: .csv, .tsv or .xlsx.", metavar="FILE"),
    single(
        "-o --output", "Write the figure: .pdf, .svg, .png, .tiff, .eps or .jpg.", metavar="FILE"
    ),
]


class Look(TypedDict, total=False):
    """Options of every plot."""

    title: str
    width: float


LOOK = [
    single("--title", "The figure's title."),
    single(
        "--width",
        "The figure's width in inches.  [default: 3.5]",
        click.FloatRange(1.5, 50),
        "INCHES",
    ),
]


def input_paths(*files: str | None) -> list[str]:
    """Return the paths that an output must not replace."""
    return ["/dev/stdin" if name == "-" else name for name in files if name]


def draw_off_screen() -> None:
    """Keep matplotlib from looking for a display."""
    import matplotlib

    matplotlib.use("agg")


def check_outputs(writing: Writing, *inputs: str | None) -> None:
    """Raise, before any work, if an output could not be written or would destroy an input."""
    require("output", "title", "width")
    if "output" in writing:
        check_destination(writing["output"], input_paths(*inputs))
        figure_format(writing["output"])
        draw_off_screen()
    if "save_table" in writing:
        check_destination(writing["save_table"], input_paths(*inputs))
        table_format(writing["save_table"])


def deliver(table: pd.DataFrame, draw: Callable[[], Panels], writing: Writing) -> None:
    """Write the figure and the table that were asked for, and print the table."""
    if "output" in writing:
        save_figure(draw(), writing["output"])
    if "save_table" in writing:
        save_table(table, writing["save_table"])
    render = _RENDER[writing.get("format", "table")]
    click.echo(render(table), nl=False)
