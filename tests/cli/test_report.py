import html
import re
from pathlib import Path

import pytest

import survroc as sr
from tests.cli.commands import error, run
from tests.reporting.conftest import undrawn  # noqa: F401

REPORT = "report pbc.csv --time days --event died --score mayo_score --time-unit days"
pytestmark = pytest.mark.usefixtures("undrawn")


def page():
    return html.unescape(Path("report.html").read_text("utf-8"))


def test_it_is_the_report_of_the_function_and_its_command_makes_it_again(pbc):
    pbc["risk"] = sr.cox_model("days", "died", ["age"], data=pbc).predict_risk(times=1825)[1825]
    pbc["half"] = ["early"] * 156 + ["late"] * 156
    pbc.to_csv("pbc.csv", index=False)
    options = " --years 5 --covariate sex --reference sex=m --risk 5=risk --cutoff logrank"
    options += " --by half --levels late,early --n-resamples 5 --method ipcw --title 'My paper'"
    result = run(
        REPORT.replace("pbc.csv", str(Path("pbc.csv").resolve())) + options + " -o report.html"
    )
    paper = sr.report(
        "days",
        "died",
        "mayo_score",
        data=pbc[::-1],
        time_unit="days",
        years=5,
        covariates=["sex"],
        risk="risk",
        cutoff="logrank",
        by="half",
        n_resamples=5,
        method="ipcw",
    )
    assert result.stdout.strip() == paper.findings
    first = page()
    assert "<h1>My paper</h1>" in first
    assert "<td>m</td><td>1.00</td>" in first
    assert str(Path.cwd()) not in first
    assert run(re.search("<pre>survroc (.*)</pre>", first)[1]).exit_code == 0
    assert page() == first


def test_warnings_of_the_file_and_of_the_analysis_are_on_the_page_and_the_terminal():
    command = (
        "report 02_each_patient_twice.csv --time days --event status --score risk --id patient"
    )
    result = run(command + " --time-unit days --years 3,30 --min-auc 0.9 -o report.html")
    for warning in ("Merged 60 rows into 30 patients", "Not estimable"):
        assert result.stderr.count(warning) == 1
        assert f"<li>{warning}" in page()
    assert "ZZ-Q1" not in page()


def test_files_are_written_but_never_over_the_input():
    assert run(REPORT + " --years 5 --files new/folder").exit_code == 0
    book = Path("new/folder/report-tables.xlsx")
    assert round(sr.read_table(book, sheet="AUC")["auc"][0], 3) == 0.918
    book.write_bytes(Path("pbc.csv").read_bytes())
    command = REPORT.replace("pbc.csv", str(book)) + " --years 5 --files new/folder"
    assert "it is the input file" in error(command)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--output report.html"),
        ("-o report.pdf", "must end in .html"),
        ("--files pbc.csv", "it is a file"),
        ("-o report.html --covariate sex --reference m", "like stage=I"),
        ("-o report.html --covariate sexx", "for --covariate"),
    ],
)
def test_errors(options, message):
    assert message in error(f"{REPORT} {options}")
