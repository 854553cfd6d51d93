"""Each file in tests/cases holds the same 30 invented patients, shaped like some download."""

from pathlib import Path

import pandas as pd
import pytest

import survroc as sr

CASES = Path(__file__).parents[2] / "cases"
YEAR_3 = {"time_unit": "days", "years": 3}
R_AUC = 0.6533907  # survivalROC


def assert_auc(result, expected=R_AUC):
    summary = result if isinstance(result, pd.DataFrame) else result.summary()
    assert summary["n"].tolist() == [30]
    assert summary["auc"].tolist() == pytest.approx([expected], abs=5e-8)


@pytest.mark.parametrize(
    ("read", "name", "columns"),
    [
        (sr.read_table, "00_base.csv", ("days", "status", "risk")),
        (
            sr.read_table,
            "01_split_time.tsv",
            (["days_to_death", "days_to_last_follow_up"], "vital_status", "risk"),
        ),
        (sr.read_geo, "04_series_matrix.txt", ("os days", "os event", "p1_at")),
        (sr.read_geo, "04_pdata.csv", ("os days", "os event", "risk")),
        (sr.read_table, "04_pdata.csv", ("os days", "os event", "risk")),
        (sr.read_table, "05_three_header_rows.txt", ("days", "status", "risk")),
        (sr.read_table, "06_cohort.dta", ("days", "status", "risk")),
    ],
)
def test_a_file_that_needs_only_reading(read, name, columns):
    assert_auc(sr.survival_roc(*columns, data=read(CASES / name), **YEAR_3))


def test_each_patient_twice():
    with pytest.warns(sr.SurvrocWarning, match="therapy"):
        df = sr.one_per_patient(sr.read_table(CASES / "02_each_patient_twice.csv"), "patient")
    assert_auc(sr.survival_roc("days", "status", "risk", data=df, **YEAR_3))


def test_samples_that_include_normal_tissue():
    with pytest.warns(sr.SurvrocWarning, match="10 normal"):
        genes = sr.tcga_patients(sr.read_table(CASES / "03_matrix.tsv", transpose=True))
    with pytest.warns(sr.SurvrocWarning, match="10 normal"):
        df = sr.tcga_patients(sr.read_table(CASES / "03_survival.tsv"))
    assert_auc(sr.screen_auc("OS.time", "OS", genes, data=df, **YEAR_3))


def test_ids_that_r_rewrote_with_dots():
    genes = sr.read_table(CASES / "07_matrix_dots.csv", transpose=True)
    df = sr.read_table(CASES / "00_base.csv", id="patient")
    assert_auc(sr.screen_auc("days", "status", genes, data=df, **YEAR_3))


def test_dates():
    df = sr.read_table(CASES / "08_dates.xlsx")
    time = df["last_seen"] - df["surgery"]
    assert_auc(sr.survival_roc(time, "status", "risk", data=df, years=3))


def test_a_text_score():
    df = sr.read_table(CASES / "09_text_covariates.csv")
    df["grade"] = pd.Categorical(df["grade"], ["G1", "G2", "G3"], ordered=True)
    assert_auc(sr.survival_roc("days", "status", "grade", data=df, **YEAR_3), 0.6281141)
