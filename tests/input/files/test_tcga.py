import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.files.tcga import merge_samples

BARCODES = [
    "TCGA-ZZ-0002-01A-11R-A00Z-07",
    "TCGA.ZZ.0001.01A",
    "TCGA-ZZ-0002-01B",
    "TCGA-ZZ-0002-11",
    "TCGA-ZZ-0003-06",
    "tcga-zz-0004-03",
    "TCGA-ZZ-0002-01C",
]
SAMPLES = pd.DataFrame(
    {
        "gene": [1.0, 5, 3, 100, 7, 8, np.nan],
        "years": [0.1, 2, 0.1, 0.1, 3, 4, 0.1],
        "dead": [1, 0, 1, 1, 0, 1, 1],
        "vial": list("AABAAAC"),
    },
    BARCODES,
)


@pytest.mark.parametrize(
    "table",
    [
        SAMPLES,
        SAMPLES.reset_index(names="sample"),
        pl.DataFrame(SAMPLES.reset_index(names="sample").to_dict("list")),
    ],
    ids=["index", "column", "polars"],
)
def test_primary_tumours_are_averaged_and_the_rest_is_counted(table):
    told = (
        r"Kept 3 patients from 7 rows.*1 metastatic \(06\), 1 normal \(11\).*1 patient without"
        ".*replicates of 1 patient.*'vial'"
    )
    with pytest.warns(sr.SurvrocWarning, match=told):
        patients = sr.tcga_patients(table)
    assert patients.index.tolist() == ["TCGA-ZZ-0002", "TCGA-ZZ-0001", "TCGA-ZZ-0004"]
    assert patients.fillna({"vial": "?"}).to_dict("list") == {
        "gene": [2, 5, 8],
        "years": [0.1, 2, 4],
        "dead": [1, 0, 1],
        "vial": ["?", "A", "A"],
    }
    assert patients["dead"].dtype.kind == "i"


@pytest.mark.parametrize(
    ("kinds", "genes"),
    [("normal", [100]), ("06", [7]), (["metastatic", 3], [7, 8]), ("tumour", [2, 5, 7, 8])],
)
def test_sample_types(kinds, genes):
    with pytest.warns(sr.SurvrocWarning):
        assert sr.tcga_patients(SAMPLES[["gene"]], sample_types=kinds)["gene"].tolist() == genes


def test_a_sample_column_is_preferred_to_a_patient_index():
    table = SAMPLES.reset_index().set_axis([barcode[:12] for barcode in BARCODES])
    with pytest.warns(sr.SurvrocWarning, match="normal"):
        assert sr.tcga_patients(table)["gene"].tolist() == [2, 5, 8]


def test_a_patients_visits_are_not_averaged():
    visits = pd.DataFrame({"days": [100, 300], "age": 60}, ["TCGA-ZZ-0001"] * 2)
    with pytest.warns(sr.SurvrocWarning, match="conflict: 'days'"):
        patients = sr.tcga_patients(visits)
    np.testing.assert_array_equal(patients, [[np.nan, 60]])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SAMPLES.T, {}, "`transpose=True`"),
        (SAMPLES.reset_index(drop=True), {}, "no TCGA barcodes"),
        (SAMPLES.rename({BARCODES[1]: "GTEX-1117F"}), {}, "'GTEX-1117F'"),
        (SAMPLES, {"sample_types": "recurrent"}, r"No sample.*4 primary \(01\)"),
        (SAMPLES, {"sample_types": "solid"}, "`sample_types='solid'`.*'primary'"),
    ],
)
def test_errors(table, options, message):
    with pytest.raises(ValueError, match=message):
        sr.tcga_patients(table, **options)


def test_the_second_and_third_header_rows_are_no_patients(read):
    for extra in ("code\tdays_to\nCDE_ID:1\tCDE_ID:\n", "CDE_ID:1\tadded\n"):
        assert read(f"id\tdays\n{extra}A\t5\n").to_dict("list") == {"id": ["A"], "days": [5]}


def test_three_replicates_give_their_mean():
    table = pd.DataFrame({"gene": [1, 2, 9]}, [f"TCGA-ZZ-0001-01{vial}" for vial in "ABC"])
    with pytest.warns(sr.SurvrocWarning, match="replicates"):
        assert sr.tcga_patients(table)["gene"].tolist() == [4]


def test_conflicts_are_returned_for_a_command_to_refuse():
    samples = ["TCGA-ZZ-0001-01A", "TCGA-ZZ-0001-01B", "TCGA-ZZ-0002-01A"]
    table = pd.DataFrame({"gene": [1, 2, 3], "status": ["Dead", "Alive", "Dead"]}, samples)
    with pytest.warns(sr.SurvrocWarning, match="Averaged: 'gene'.*conflict: 'status'"):
        _, conflicts = merge_samples(table, "primary")
    conflicts.refuse(["gene"])  # replicates are averaged
    with pytest.raises(ValueError, match=r"'status' differs.*TCGA-ZZ-0001"):
        conflicts.refuse(["status"])
    conflicts.refuse_averaged(["status"])
    with pytest.raises(ValueError, match=r"'gene' differs.*1 patient \('TCGA-ZZ-0001'\)"):
        conflicts.refuse_averaged(["Gene"])


def test_outcomes_are_not_averaged_but_genes_of_like_names_are():
    names = ["OS", "OS.time", "fustat", "days_to_death", "STAT3", "TIMELESS", "OS9"]
    table = pd.DataFrame(dict.fromkeys(names, (0, 1)), ["TCGA-ZZ-0001-01A", "TCGA-ZZ-0001-01B"])
    with pytest.warns(sr.SurvrocWarning, match="conflict: 'OS', 'OS.time'"):
        patients = sr.tcga_patients(table)
    np.testing.assert_array_equal(patients, [[np.nan] * 4 + [0.5] * 3])
