import io
import json
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import survroc as sr
from survroc.cli.main import cli
from tests.conftest import ROOT
from tests.definitions import close

ROC = "roc pbc.csv --time days --event died --score mayo_score --time-unit days"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    shutil.copy(ROOT / "data/pbc.csv", tmp_path)
    monkeypatch.chdir(tmp_path)


def run(command, **options):
    return CliRunner().invoke(cli, shlex.split(command), catch_exceptions=False, **options)


def table(command):
    result = run(command + " --format csv")
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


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
    slow = {"matplotlib", "scipy", "lifelines", "joblib", "click"}
    script = f"import sys, survroc; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("command", ["", "roc", "binary", "screen"])
def test_help_shows_an_example(command):
    assert "Example" in run(f"{command} --help").stdout
    assert sr.__version__ in run("--version").stdout


def test_intervals_comparisons_and_cutoffs(pbc):
    options = {
        "years": [5, 3],
        "time_unit": "days",
        "method": "ipcw",
        "event_value": "death",
        "competing": "transplant",
    }
    roc = sr.survival_roc("days", "outcome", ["mayo_score", "age"], data=pbc, **options)
    command = (
        ROC.replace("died", "outcome")
        + " --score age --years 5,3 --method ipcw"
        + " --event-value death --competing transplant"
    )
    printed = table(command + " --ci --compare --cutoff sensitivity --at-least 0.9 -o roc.pdf")
    close(printed[["auc", "low", "high"]], roc.confidence_interval()[["auc", "low", "high"]])
    close(printed["p_value"][2:], roc.compare()["p_value"])
    close(printed["cutoff"], roc.best_cutoff("sensitivity", at_least=0.9)["cutoff"])
    close(table(command + " --points")["tpr"], roc.to_frame()["tpr"])
    assert "ppv_low" in table(ROC + " --cutoff 5 --ci --n-resamples 20 --plot-auc -o auc.svg")


def test_zero_is_a_value_like_any_other(tmp_path):
    result = run(ROC.replace("mayo_score", "age") + " --min-auc 0 --rng 0 -o roc.svg")
    assert (result.exit_code, "5-year: AUC 0.647" in (tmp_path / "roc.svg").read_text("utf-8")) == (
        0,
        True,
    )


@pytest.mark.filterwarnings("default::survroc.SurvrocWarning")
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
        (ROC + " --id sex", "312 rows for 2 ids"),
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


def test_binary(pbc):
    command = "binary pbc.csv --label ascites --score bilirubin --score age"
    first, second = sr.binary_rocs("ascites", ["bilirubin", "age"], data=pbc).values()
    row = table(command + " --ci --compare --cutoff youden --specificity 0.9,1 -o roc.png").iloc[1]
    expected = [
        second.confidence_interval().low,
        second.compare(first).p_value,
        second.best_cutoff().threshold,
        second.partial_auc(),
    ]
    close(row[["low", "p_value", "threshold", "partial_auc"]], expected)
    assert len(table(command + " --measures")) == len(first.fpr) + len(second.fpr)


@pytest.mark.filterwarnings("ignore:Left out, as text")
def test_screen_one_file_two_files_and_genes_in_rows(pbc, tmp_path):
    genes = pbc.set_index("id")[["age", "albumin", "bilirubin"]].rename(columns={"age": "-age"})
    genes.sample(frac=1, random_state=0).to_csv("expr.csv")
    genes.T.to_csv("rows.csv")
    genes.join(pbc.set_index("id")[["days", "died", "sex"]]).to_csv("both.csv")
    outcome, joined = " --time days --event died --id id", " --survival pbc.csv"
    expected = sr.screen_auc("days", "died", ["bilirubin", "albumin", "age"], data=pbc, times=1825)
    for files in ("both.csv", "expr.csv" + joined, "rows.csv --transpose" + joined):
        printed = table(f"screen {files}{outcome} --times 1825 -o top.svg")
        assert printed["marker"].tolist() == ["bilirubin", "albumin", "'-age"]
        close(printed["auc"], expected["auc"])
    assert table(f"screen both.csv{outcome} --cox --exclude bilirubin --top 1")[
        "marker"
    ].tolist() == ["albumin"]
    assert "--transpose" in run(f"screen rows.csv{joined}{outcome} --cox").stderr
