import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

import survroc as sr
from tests.cli.commands import ROC, drawn, error, run, table
from tests.definitions import close


def test_the_main_job_in_a_process_of_its_own(frozen, tmp_path):
    command = [
        sys.executable,
        "-m",
        "survroc",
        *ROC.replace("pbc.csv", "-").split(),
        "--format",
        "json",
        "-o",
        "roc.png",
    ]
    result = subprocess.run(
        command, input=(tmp_path / "pbc.csv").read_bytes(), capture_output=True, check=True
    )
    close([row["auc"] for row in json.loads(result.stdout)], frozen["survivalROC"]["pbc"])
    assert (tmp_path / "roc.png").read_bytes().startswith(b"\x89PNG")


def test_importing_loads_nothing_slow():
    slow = {
        "matplotlib",
        "scipy",
        "lifelines",
        "joblib",
        "click",
        "jinja2",
        "pyreadstat",
        "xlsxwriter",
    }
    script = f"import sys, survroc; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("command", ["", "roc", "report", "binary", "screen"])
def test_help_shows_an_example(command):
    assert "Example" in run(f"{command} --help").stdout
    assert sr.__version__ in run("--version").stdout


def test_warnings_go_to_standard_error_and_json_has_null():
    result = run(ROC + " --years 1,30 --format json")
    assert json.loads(result.stdout)[1]["auc"] is None
    assert result.stderr.startswith("Warning: Not estimable")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("roc pbc.csv", "Likely for --time: 'days'"),
        (ROC.replace("--time-unit days", ""), "with --time-unit days, --time-unit months"),
        (ROC.replace("died", "outcome"), "Name it with --event-value"),
        (ROC.replace("mayo_score", "mayo"), "no column 'mayo' for --score"),
        (ROC + " --span 0.1", "--span does not apply to --method km; it works with --method nne"),
        (ROC + " --cutoff best", "--cutoff best does not exist"),
        (ROC + " --by sex --by ascites", "--by takes one value, but has 2"),
        (ROC + " --years one", "--years one is not a list of numbers"),
        (ROC + " --points --compare", "--compare has no effect with --points"),
        (ROC + " --title Mine", "--title has no effect without --output"),
        (ROC + " --save-table auc.docx", "auc.docx"),
        (ROC + " --bands", "no effect without --output"),
        (ROC + " --min-auc high -o roc.png", "from 0 to 1"),
        (ROC + " --encoding klingon", "klingon"),
        (ROC + " --save-table ./pbc.csv", "it is the input file"),
        (ROC + " -o pbc.csv", "it is the input file"),
        ("roc absent.csv -o nowhere/roc.png", "folder does not exist"),
        ("roc absent.csv -o roc.docx", "must end in one of .png"),
        ("roc absent.csv", "absent.csv: No such file"),
        ("roc .", "this is a folder"),
        ("binary pbc.csv --label sex --score age", "--positive"),
        ("screen pbc.csv --survival pbc.csv", "--id"),
        ("screen pbc.csv --time days --event died --cox --years 3", "--years applies to AUCs"),
    ],
)
def test_an_error_is_one_line_and_exit_2(command, message):
    result = run(command)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_failed_run_leaves_existing_outputs(tmp_path):
    for name in ("roc.png", "auc.csv"):
        (tmp_path / name).write_text("old")
    assert run(ROC + " --years 40 -o roc.png --save-table auc.csv").exit_code == 2
    assert (tmp_path / "roc.png").read_text() == (tmp_path / "auc.csv").read_text() == "old"


def test_a_full_disk_is_not_blamed_on_the_path(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device", "auc.csv")

    monkeypatch.setattr("survroc.cli.writing.save_table", full)
    assert error(ROC + " --save-table auc.csv").endswith(
        "on device. Free some space, or write to another disk."
    )


@pytest.mark.parametrize("name", ["auc.csv", "auc.tsv", "auc.xlsx"])
def test_the_saved_table_is_the_printed_one(name):
    printed = table(f"{ROC} --save-table {name}")
    close(sr.read_table(name)["auc"], printed["auc"])


def test_title_and_width():
    assert "Mine" in drawn(ROC + " --title Mine --width 5")
    assert 'width="360pt"' in Path("figure.svg").read_text("utf-8")
