import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.patients import merge_patients
from tests.conftest import ROOT
from tests.definitions import close


@pytest.fixture
def visits():
    return pd.DataFrame(
        {
            "id": ["b", "a", "b ", "c", "a", "b"],
            "age": [60, 50, 60, 70, 50, 60],
            "size": [np.nan, 2.0, 1.5, np.nan, np.nan, np.nan],
            "stage": ["'--", "II", "I", None, "II", "not reported"],
            "dose": [1, 2, 1, 3, 4, 1],
            "grade": pd.Categorical(list("lhlhhh"), ["l", "h"], ordered=True),
        }
    )


def test_each_column_keeps_the_one_value_that_a_patient_has(visits):
    before = visits.copy()
    with pytest.warns(sr.SurvrocWarning) as caught:
        merged = sr.one_per_patient(visits, "ID")
    assert [str(warning.message) for warning in caught] == [
        "Merged 6 rows into 3 patients. Values are now missing where a patient's rows conflict: "
        "'dose' (1 patient), 'grade' (1 patient)."
    ]
    expected = {
        "age": [60, 50, 70],
        "size": [1.5, 2.0, np.nan],
        "stage": ["I", "II", None],
        "dose": [1, np.nan, 3],
        "grade": pd.Categorical([None, "h", "h"], ["l", "h"], ordered=True),
    }
    pd.testing.assert_frame_equal(merged, pd.DataFrame(expected, pd.Index(list("bac"), name="id")))
    pd.testing.assert_frame_equal(visits, before)


def test_ids_in_the_index_or_a_polars_table(visits):
    table = visits[["id", "age"]]
    for given in (
        table.set_index("id"),
        pl.DataFrame(table.to_dict("list")),
        table.iloc[[0, 1, 3]],
    ):
        assert sr.one_per_patient(given, "id")["age"].to_dict() == {"b": 60, "a": 50, "c": 70}


def test_a_conflict_in_a_column_in_use(visits):
    conflicts = merge_patients(visits, "id")[1]
    conflicts.refuse(["age", "stage"])
    with pytest.raises(ValueError, match=r"'dose' differs between the rows of 1 patient \('a'\)"):
        conflicts.refuse(["age", "Dose"])


def test_errors(visits):
    with pytest.raises(ValueError, match="no column 'patient' for `id`"):
        sr.one_per_patient(visits, "patient")
    with pytest.raises(ValueError, match="data row 1, so that row's patient is unknown"):
        sr.one_per_patient(visits, "stage")
    with pytest.raises(ValueError, match="one column"):
        sr.one_per_patient(visits, ["id", "age"])


def test_a_row_for_each_therapy():
    table = sr.read_table(ROOT / "tests/cases/02_each_patient_twice.csv")
    with pytest.warns(sr.SurvrocWarning, match="'therapy'"):
        merged = sr.one_per_patient(table, "patient")
    roc = sr.survival_roc("days", "status", "risk", data=merged, times=1095)
    close(roc.auc, 0.6533907, 1e-7)
    assert roc.summary()["n"][0] == 30
