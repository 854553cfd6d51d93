"""Rows that are visibly not one for each patient."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.cohort import read_cohort
from survroc.input.errors import InputError
from survroc.input.patients import without_ids
from tests.conftest import ROOT
from tests.definitions import close, quiet


@pytest.fixture
def twice():
    return sr.read_table(ROOT / "tests/cases/02_each_patient_twice.csv")


@pytest.fixture
def xena():
    survival = sr.read_table(ROOT / "tests/cases/03_survival.tsv", id="sample")
    return survival, sr.read_table(ROOT / "tests/cases/03_matrix.tsv", transpose=True)


def size(data, **options):
    return len(read_cohort("days", "status", data=data, **options).time)


@pytest.mark.parametrize("name", ["patient", "ID", "case_submitter_id", "USUBJID", "_PATIENT"])
def test_an_id_column_shows_repeats(twice, name):
    with pytest.raises(InputError, match=rf"30 ids.*one_per_patient\(table, '{name}'\)") as caught:
        size(twice.rename(columns={"patient": name}))
    assert f"`id='{name}'`" in caught.value.on_command_line
    assert "`keep_rows`" in caught.value.on_command_line


def test_every_form_of_ids_shows_repeats(twice):
    for data in (
        twice.set_index("patient").rename_axis("anything"),
        twice.set_index("patient").rename_axis(None),
        twice.set_index(["patient", "therapy"]),
        twice.assign(patient=np.arange(60) // 2),
        twice[1::2].iloc[[*range(30), 7]],
        pl.DataFrame(twice.to_dict("list")),
    ):
        with pytest.raises(InputError, match="Patients repeat"):
            size(data)
    by_id = twice.set_index("patient")
    with pytest.raises(InputError, match="Patients repeat"):
        sr.screen_cox(by_id["days"].to_numpy(), by_id["status"].to_numpy(), by_id[["risk"]])
    with pytest.raises(InputError, match="Patients repeat"):
        sr.binary_roc("status", "risk", data=twice, positive="Dead")


def test_the_remedies_work_as_printed(twice):
    table = twice.assign(case_id=twice["patient"] + "x").set_index(twice["patient"].rename(None))
    with pytest.raises(InputError) as caught:
        size(table)
    merge, keep = str(caught.value).split("Merge their rows with ")[1].split(". If every")
    names = {"table": table, "survroc": sr}
    with quiet():
        assert size(eval(merge, names)) == 30
    assert size(eval(keep.split("remove the ids: ")[1].rstrip("."), names)) == 60
    assert size(without_ids(table)) == 60


def test_what_is_not_a_repeated_patient(twice):
    once = twice[::2]
    assert size(twice, by="therapy") == 60  # once in each cohort
    for name in ("site_id", "PT"):
        assert size(twice.rename(columns={"patient": name})) == 60
    assert size(once.assign(patient=np.arange(30) % 6)) == 30  # cohorts each numbered from 0
    other_cohort = once.assign(days=once["days"] + (np.arange(30) < 4))
    assert size(pd.concat([once, other_cohort])) == 60  # 26 of 30 alike, as if censored at the end
    assert size(once.assign(patient=[None, "NA"] * 10 + list("abcdefghij"), days=1)) == 30
    assert size(once.drop(columns="patient").iloc[[0, 0, 1, 2, 3, 4]]) == 6
    labelled = once.assign(case=once["status"] == "Dead")
    assert 0 < sr.binary_roc("case", "risk", data=labelled).auc < 1


@pytest.mark.parametrize("copies", [np.repeat, np.tile])
def test_repeats_are_found_in_a_large_table(copies):
    rng = np.random.default_rng(0)
    n = 30_000
    table = pd.DataFrame({"id": range(n), "days": rng.random(n), "status": rng.integers(2, size=n)})
    assert size(table) == n
    table.loc[0, "days"] = np.nan
    doubled = table.iloc[copies(np.arange(n), 2)]
    with quiet(), pytest.raises(InputError, match="29,999 ids"):
        size(doubled)
    with quiet(), pytest.raises(InputError, match="29,999 ids"):
        sr.binary_roc("status", "days", data=doubled)
    incomplete = table.assign(id=table["id"] + n, status=np.nan)
    with quiet(), pytest.raises(InputError, match="29,999 ids"):
        size(pd.concat([incomplete, incomplete.assign(id=table["id"] + 2 * n), doubled]))


def test_normal_tissue_raises_in_survival_analyses_only(xena):
    survival, matrix = xena
    joined = survival.join(matrix)
    dotted = joined.set_axis(joined.index.str.replace("-", ".") + "A.11R")
    for data in (joined, dotted, joined.reset_index(), joined.reset_index(names="X")):
        with pytest.raises(InputError, match=r"10 of the 40 rows are normal.*tcga_pat") as caught:
            sr.survival_roc("OS.time", "OS", "G", data=data, times=1095)
        assert "`tcga`" in caught.value.on_command_line
    is_tumour = joined.index.str.endswith("01")
    assert sr.binary_roc(is_tumour, "G", data=joined).auc > 0.9
    assert len(read_cohort("OS.time", "OS", data=joined[~is_tumour]).time) == 10


def test_a_screen_checks_the_patients_that_it_keeps(xena):
    survival, matrix = xena

    def screen(markers, data):
        with quiet():
            return sr.screen_auc("OS.time", "OS", markers, data=data, times=1095)["auc"]

    with pytest.raises(InputError, match="normal tissue"):
        screen(matrix, survival)
    close(screen(matrix[matrix.index.str.endswith("01")], survival), 0.6533907, 1e-7)
    with pytest.raises(InputError, match=r"differ in length.*tcga_patients"):
        screen(matrix, survival[:30].set_index("_PATIENT"))


def test_second_tumour_samples_raise_from_five_patients(xena):
    survival = xena[0][["OS.time", "OS"]].rename(
        index=lambda barcode: barcode.replace("-11", "-06")
    )
    assert len(read_cohort("OS.time", "OS", data=survival[:34]).time) == 34
    with pytest.raises(InputError, match="5 patients would count more than once"):
        read_cohort("OS.time", "OS", data=survival[:35])
