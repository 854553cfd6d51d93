"""Options that the commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from survroc.estimators.roc import ESTIMATORS
from survroc.input.horizons import PER_YEAR

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]


class OptionGroup:
    """Several options, which decorate a command together and come back as one dict."""

    def __init__(self, *options: tuple[str, str, Options]) -> None:
        self._options = options

    def __call__(self, command: Command) -> Command:
        """Add the options."""
        for flags, text, settings in reversed(self._options):
            command = click.option(*flags.split(), help=text, **settings)(command)
        return command

    def given(self, options: Options) -> Options:
        """Return those of this group that the user set."""
        names = [flags.split()[-1].lstrip("-").replace("-", "_") for flags, _, _ in self._options]
        return {
            name: options[name]
            for name in names
            if not any(options[name] is unset for unset in (None, False)) and options[name] != ()
        }


def numbers(text: str) -> list[float]:
    """Parse "1,3,5", keeping whole numbers whole."""
    try:
        return [
            int(part) if part.isdecimal() else float(part)
            for part in text.replace(",", " ").split()
        ]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of numbers, such as 1,3,5.") from None


def number_or_word(text: str) -> float | str:
    """Parse a cutoff, or leave the name of a rule."""
    try:
        return float(text)
    except ValueError:
        return text


COLUMN: Options = {"metavar": "COLUMN"}
FLAG: Options = {"is_flag": True}
NUMBERS: Options = {"type": numbers, "metavar": "N,N,..."}

OUTCOME = OptionGroup(
    ("--time", "Follow-up time.", COLUMN),
    ("--event", "Event or censored.", COLUMN),
    (
        "--event-value",
        "The value that is the event, if not 1, TRUE or Dead. May be repeated.",
        {"multiple": True, "metavar": "VALUE"},
    ),
)
ESTIMATE = OptionGroup(
    (
        "--time-unit",
        "The unit of the times. It is never guessed.",
        {"type": click.Choice(list(PER_YEAR))},
    ),
    ("--years", "Horizons in years.  [default: 1,2,3,4,5]", NUMBERS),
    ("--times", "In place of --years: horizons in the times' own unit.", NUMBERS),
    ("--method", "The estimator.  [default: km]", {"type": click.Choice(list(ESTIMATORS))}),
    ("--entry", "km, nne: the time of delayed entry.", COLUMN),
    ("--censoring", "ipcw: the model of censoring.  [default: km]", {"metavar": "[km|cox|aalen]"}),
    (
        "--competing",
        "ipcw: a value of --event that competes. May be repeated.",
        {"multiple": True, "metavar": "VALUE"},
    ),
    (
        "--controls",
        "ipcw with --competing.  [default: non_cases]",
        {"metavar": "[non_cases|event_free]"},
    ),
    ("--span", "nne: the share of neighbours on each side.", {"type": float}),
    (
        "--window",
        "nne: distance gives R's numbers.  [default: rank]",
        {"metavar": "[rank|distance]"},
    ),
)
CUTOFF = OptionGroup(
    (
        "--cutoff",
        "A number, or a rule: youden, corner, sensitivity or specificity.",
        {"type": number_or_word, "metavar": "RULE|NUMBER"},
    ),
    ("--at-least", "The sensitivity or specificity that the rule requires.", {"type": float}),
)
READING = OptionGroup(
    ("--id", "Patient ids, which must not repeat.", COLUMN),
    ("--sheet", "A workbook's sheet: its name, or its number from 1.", {"metavar": "SHEET"}),
    ("--sep", "The separator: a character, or comma, tab, semicolon or space.", {"metavar": "SEP"}),
    ("--decimal", "The decimal mark.", {"type": click.Choice([".", ","])}),
    ("--encoding", "The text encoding, such as gbk or cp1252.", {"metavar": "NAME"}),
    ("--header", "The line of the column names, from 1.", {"type": int, "metavar": "LINE"}),
    ("--row-names", "The header is one field short, as R writes it.", FLAG),
    ("--fill", "Rows may leave out empty cells at their end.", FLAG),
)
LOOK = OptionGroup(
    ("--title", "The figure's title.", {}),
    (
        "--width",
        "The figure's width in inches.  [default: 3.5]",
        {"type": click.FloatRange(1.5, 50), "metavar": "INCHES"},
    ),
)
WRITING = OptionGroup(
    (
        "--format",
        "Of the table on standard output.  [default: table]",
        {"type": click.Choice(["table", "csv", "json"])},
    ),
    ("--save-table", "Also write the table to a CSV file.", {"metavar": "FILE"}),
    (
        "-o --output",
        "Write the figure: .pdf, .svg, .png, .tiff, .eps or .jpg.",
        {"metavar": "FILE"},
    ),
)
