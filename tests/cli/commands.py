"""Running the command as a user types it."""

import io
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from click.testing import CliRunner

from survroc.cli.main import cli

ROC = "roc pbc.csv --time days --event died --score mayo_score --time-unit days"


def run(command, **options):
    return CliRunner().invoke(cli, shlex.split(command), catch_exceptions=False, **options)


def table(command):
    result = run(command + " --format csv")
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), float_precision="round_trip")


def error(command):
    """The one line of a command that fails."""
    result = run(command)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr.splitlines()[-1]


def drawn(command):
    """The texts of the command's figure, joined."""
    result = run(command + " -o figure.svg")
    assert result.exit_code == 0, result.stderr
    texts = ElementTree.parse(Path("figure.svg")).iter("{http://www.w3.org/2000/svg}text")
    return " ".join("".join(text.itertext()) for text in texts)
