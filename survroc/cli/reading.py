"""From a command's file to a table with one row for each patient."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypedDict

import click
import pandas as pd

from survroc.arguments import Time
from survroc.cli.options import choice, column, exclude, flag, repeated, require, single
from survroc.input.columns import find_column, suggest
from survroc.input.files.table import read_any
from survroc.input.files.tcga import merge_samples
from survroc.input.patients import Conflicts, merge_patients, without_ids
from survroc.input.scores import in_order
from survroc.input.spelling import folded
from survroc.input.times import elapsed
from survroc.messages import counted, listing, warn


class Outcome(TypedDict, total=False):
    """The columns of the follow-up."""

    time: list[str]
    start: str
    event: str


OUTCOME = [
    repeated("--time", "Follow-up time, or its last date; of several, each patient's latest."),
    column("--start", "The date or time from which --time is counted."),
    column("--event", "Event or censored."),
]


class Patients(TypedDict, total=False):
    """How rows become patients, and text becomes scores."""

    id: str
    tcga: bool
    sample_types: list[str]
    keep_rows: bool
    levels: list[str]


PATIENTS = [
    column("--id", "Patient ids. The rows of one patient are merged."),
    flag("--tcga", "Rows are TCGA samples: keep primary tumours, one for each patient."),
    repeated("--sample-types", "With --tcga: a type of sample to keep, or its code.", "TYPE"),
    flag("--keep-rows", "Count each row as a patient, even where ids repeat."),
    repeated("--levels", "The order of a text score, from low to high risk.", "A,B,..."),
]


class Format(TypedDict, total=False):
    """Options of `read_table`."""

    transpose: bool
    sheet: str
    sep: str
    decimal: Literal[".", ","]
    date_order: Literal["dmy", "mdy", "ymd"]
    encoding: str
    header: int
    row_names: bool
    fill: bool


FORMAT = [
    flag("--transpose", "FILE has genes in rows and patients in columns."),
    single("--sheet", "A workbook's sheet: its name, or its number from 1.", metavar="SHEET"),
    single(
        "--sep", "The separator: a character, or comma, tab, semicolon or space.", metavar="SEP"
    ),
    choice("--decimal", "The decimal mark.", [".", ","]),
    choice("--date-order", "The order of day, month and year in dates.", ["dmy", "mdy", "ymd"]),
    single("--encoding", "The text encoding, such as gbk or cp1252.", metavar="NAME"),
    single("--header", "The line of the column names, from 1.", click.INT, "LINE"),
    flag("--row-names", "The header is one field short, as R writes it."),
    flag("--fill", "Rows may leave out empty cells at their end."),
]


@dataclass(frozen=True)
class PatientTable:
    """A table with one row for each patient, and the columns in which their rows disagreed."""

    table: pd.DataFrame
    conflicts: Conflicts

    def require_columns(self, given: Mapping[str, object], *roles: str) -> None:
        """Raise, with suggestions, unless a column is named for each role."""
        unnamed = [role for role in roles if role not in given]
        if unnamed:
            options = ", ".join(f"`{role}`" for role in unnamed)
            hint = suggest(self.table.columns, unnamed)
            raise ValueError(f"Name the columns to use, with {options}. {hint}")

    def use(self, *names: Hashable) -> None:
        """Raise if a patient's rows disagreed in one of these columns."""
        self.conflicts.refuse(name for name in names if name is not None)

    def follow_up(self, outcome: Outcome) -> tuple[Time, str]:
        """Return the `time` and `event` arguments of an analysis."""
        self.require_columns(outcome, "time", "event")
        self.use(*outcome_columns(outcome))
        self.conflicts.refuse_averaged(outcome_columns(outcome))
        ends, event = outcome["time"], outcome["event"]
        if "start" in outcome:
            return elapsed(self.table, ends, outcome["start"]), event
        return ends if len(ends) > 1 else ends[0], event

    def put_in_order(self, names: Iterable[str], patients: Patients) -> None:
        """Make ordered categories of the text among these columns, by the `levels` that fit."""
        orders = [[level.strip() for level in one.split(",")] for one in patients.get("levels", [])]
        if not orders:
            return
        table = self.table
        named = [table.iloc[:, find_column(table.columns, name, "score")] for name in names]
        texts = [values for values in named if values.dtype.kind == "O"]
        unused = list(orders)
        for values in texts or named:  # numbers can be codes for categories too
            spellings = {folded(value) for value in values.dropna().unique()}
            fitting = max(orders, key=lambda order: len(spellings & set(map(folded, order))))
            if len(named) == 1 or spellings & set(map(folded, fitting)):
                table[values.name] = in_order(values, fitting)
                unused = [order for order in unused if order is not fitting]
        if unused:
            raise ValueError(
                f"`levels={','.join(unused[0])}` is the order of none of the columns in use "
                f"({listing(values.name for values in named) or 'none is named'}). Check it."
            )


def outcome_columns(outcome: Outcome) -> list[str]:
    """Return the names of the columns that hold the follow-up."""
    names = [*outcome["time"], outcome["event"]]
    if "start" in outcome:
        names.append(outcome["start"])
    return names


def read_patients(file: str, patients: Patients, format: Format) -> PatientTable:
    """Read a file, and bring it to one row for each patient as the options say."""
    require("tcga", "sample_types")
    exclude("keep_rows", "id", "tcga")
    table = read_any(file, id=patients.get("id"), **format)
    conflicts = Conflicts({})
    if "tcga" in patients:
        table, conflicts = merge_samples(table, patients.get("sample_types", "primary"))
    elif "keep_rows" in patients:
        table = without_ids(table)
    elif not table.index.is_unique and "id" in patients:
        rows = counted(len(table), "row")
        table, conflicts = merge_patients(table, table.index.name)
        warn(f"Merged {rows} into {counted(len(table), 'patient')}.")
    return PatientTable(table, conflicts)
