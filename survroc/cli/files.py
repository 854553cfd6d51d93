"""What every command does before and after its analysis."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import pandas as pd

from survroc import save_figure, save_table
from survroc.cli.options import Options
from survroc.input.columns import suggest
from survroc.output.files import check_destination
from survroc.output.text import as_csv, as_json, as_text


def check_outputs(options: Options, *inputs: str | None) -> None:
    """Raise, before any work, if an output could not be written or would destroy an input."""
    sources = ["/dev/stdin" if name == "-" else name for name in inputs if name]
    if options["output"] is not None:
        import matplotlib

        from survroc.plotting.saving import figure_format

        matplotlib.use("agg")
        check_destination(options["output"], sources)
        figure_format(options["output"])
    if options["save_table"] is not None:
        check_destination(options["save_table"], sources)
        if Path(options["save_table"]).suffix.lower() != ".csv":
            raise ValueError(
                f"Cannot write {options['save_table']}: the table's name must end in .csv."
            )


def require_columns(table: pd.DataFrame, options: Options, *roles: str) -> None:
    """Raise, with suggestions, unless a column is named for each role."""
    if unnamed := [role for role in roles if not options[role]]:
        flags = ", ".join(f"`{role}`" for role in unnamed)
        raise ValueError(
            f"Name the columns to use, with {flags}. {suggest(table.columns, unnamed)}"
        )


def require(options: Options, needed: str, *dependents: str) -> None:
    """Raise if an option was given that would do nothing without another."""
    for name in dependents:
        if options[name] not in (None, False) and not options[needed]:
            raise ValueError(f"`{name}` has no effect without `{needed}`. Add it.")


def deliver(table: pd.DataFrame, draw: Callable[[], Any], options: Options) -> None:
    """Write the figure and the table that were asked for, and print the table."""
    if options["output"] is not None:
        save_figure(draw(), options["output"])
    if options["save_table"] is not None:
        save_table(table, options["save_table"])
    render = {"csv": as_csv, "json": as_json}.get(options["format"], as_text)
    click.echo(render(table), nl=False)
