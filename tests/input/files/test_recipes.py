"""Each recipe in docs/sources.md gives R's value, on the invented files under its names."""

import gzip
import io
import re
import shlex
import shutil

import pandas as pd
import pytest
from click.testing import CliRunner

import survroc as sr
from survroc.cli.main import cli
from tests.conftest import ROOT
from tests.input.files.test_cases import CASES, R_AUC
from tests.test_docs import blocks

PAGE = ROOT / "docs/sources.md"
COPIES = {
    "03_matrix.tsv": "expression.tsv",
    "03_survival.tsv": "survival.tsv",
    "06_cohort.dta": "cohort.dta",
    "08_dates.xlsx": "patients.xlsx",
    "09_text_covariates.csv": "grades.csv",
    "07_matrix_dots.csv": "data.csv",
    "00_base.csv": "outcomes.csv",
}

pytestmark = pytest.mark.filterwarnings("ignore::survroc.SurvrocWarning")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    for case, name in COPIES.items():
        shutil.copy(CASES / case, folder / name)

    names, *rows = (CASES / "01_split_time.tsv").read_text().splitlines(keepends=True)
    names = names.replace("patient", "case_submitter_id").replace("risk", "age_at_index")
    (folder / "clinical.tsv").write_text("".join([names, *rows, *rows]))

    series = (CASES / "04_series_matrix.txt").read_bytes().replace(b"p1_at", b"1007_s_at")
    (folder / "GSE_series_matrix.txt.gz").write_bytes(gzip.compress(series))

    matrix = (CASES / "03_matrix.tsv").read_text().replace("\nG\t", "\nTP53\t7157\t")
    matrix = matrix.replace("sample", "Hugo_Symbol\tEntrez_Gene_Id")
    (folder / "data_mrna_seq_v2_rsem.txt").write_text(matrix)
    survival = pd.read_csv(CASES / "03_survival.tsv", sep="\t").head(30)
    clinical = {
        "PATIENT_ID": survival["_PATIENT"],
        "OS_STATUS": survival["OS"].map({0: "0:LIVING", 1: "1:DECEASED"}),
        "OS_MONTHS": survival["OS.time"] * 12 / 365,
    }
    preamble = "#Patient\tStatus\tMonths\n#STRING\tSTRING\tNUMBER\n#1\t1\t1\n"
    text = preamble + pd.DataFrame(clinical).to_csv(sep="\t", index=False)
    (folder / "data_clinical_patient.txt").write_text(text)
    return folder


def assert_rs_value(table, recipe):
    year_3 = table[table["horizon"] == 3]
    assert year_3["n"].tolist() == [30]
    assert year_3["auc"].item() == pytest.approx(0.6281141 if "G1" in recipe else R_AUC, abs=5e-8)


def first_file(recipe):
    return re.search(r"\w+\.(tsv|txt|csv|dta|xlsx)", recipe)[0]


@pytest.mark.parametrize("recipe", blocks(PAGE, "py")[1:], ids=first_file)
def test_in_python(recipe, downloads, monkeypatch):
    monkeypatch.chdir(downloads)
    names = {"sr": sr}
    exec(recipe, names)
    result = names["result"]
    assert_rs_value(result if isinstance(result, pd.DataFrame) else result.summary(), recipe)


@pytest.mark.parametrize("recipe", blocks(PAGE, "shell"), ids=first_file)
def test_as_a_command(recipe, downloads, monkeypatch):
    monkeypatch.chdir(downloads)
    arguments = shlex.split(recipe.replace("\\\n", ""))[1:]
    result = CliRunner().invoke(cli, [*arguments, "--format", "csv"], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    assert_rs_value(pd.read_csv(io.StringIO(result.stdout)), recipe)
