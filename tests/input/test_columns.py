"""Finding columns by name, and the hints where that fails."""

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc.input.cohort import read_cohort
from survroc.input.columns import suggest

GDC = ["days_to_birth", "days_to_death", "vital_status", "year_of_death", "days_to_last_follow_up"]


def test_the_time_of_death_is_suggested_only_with_its_pair():
    assert suggest(GDC, ["time", "event"]).startswith(
        "Likely for `time`: 'days_to_death' together with 'days_to_last_follow_up'. "
        "Likely for `event`: 'vital_status'. "
    )
    assert "'death_days_to' together with 'last_contact_days_to'" in suggest(
        ["last_contact_days_to", "death_days_to"], ["time"]
    )
    assert suggest(GDC[:4], ["time"]).startswith("The columns are")
    assert suggest(["year", "futime"], ["time"]).startswith("Likely for `time`: 'futime', 'year'.")


def test_a_typo_with_two_levels_of_labels(base):
    by_rows = base.set_index([np.arange(20) // 2, np.arange(20) % 2])
    with pytest.raises(ValueError, match="Nearest: 'score'"):
        read_cohort("time", "event", "scroe", data=by_rows)
    by_columns = pd.concat({"clinical": base}, axis=1)
    for name in ("time", "clinical"):
        with pytest.raises(ValueError, match=r"two or more rows of column names.*droplevel"):
            read_cohort(name, "event", data=by_columns)


def test_a_level_of_the_index_is_a_column(base):
    base["cohort"] = ["a", "b"] * 10
    cohort = read_cohort("time", "event", data=base.set_index(["cohort", "score"]), by="cohort")
    assert cohort.groups["b"].tolist() == list(range(1, 20, 2))


def test_garbled_names_lead_to_the_encoding(base):
    with pytest.raises(ValueError, match="`encoding`"):
        read_cohort("时间", "event", data=base.rename(columns={"time": "Ê±¼ä"}))


def test_covariates_are_paired_and_counted_in_the_one_warning(base):
    base = base.rename(index=lambda row: f"P{row}")
    base.loc["P0", "time"] = np.nan
    covariates = pd.DataFrame(
        {"sex": ["f", "unknown", "-", "m"] * 5, "age": ["60", "61", "-", *["62"] * 17]}, base.index
    )
    with pytest.warns(sr.SurvrocWarning) as caught:
        cohort = read_cohort("time", "event", data=base, covariates=covariates[::-1])
    assert [str(warning.message) for warning in caught] == [
        "Dropped 7 of 20 rows: 1 with a missing 'time', 5 with a missing 'sex', "
        "1 with a missing 'age'."
    ]
    kept = covariates[3:][covariates["sex"][3:] != "unknown"]
    pd.testing.assert_frame_equal(pd.DataFrame(cohort.covariates), kept)
    lenient = read_cohort(
        "time", "event", data=base[1:], covariates=covariates[1:], keep_incomplete=True
    )
    assert len(lenient.time) == 19


def test_what_is_given_for_one_column(base):
    with pytest.raises(ValueError, match="`by` takes one column"):
        read_cohort("time", "event", data=base, by=["event", "score"])
    with pytest.raises(ValueError, match="`time` is an array with several fields"):
        read_cohort(base.to_records(), "event", data=base)


def test_a_covariate_takes_its_name_from_a_dict(base):
    cohort = read_cohort("time", "event", data=base, covariates={"a": "score", "b": np.ones(20)})
    assert [column.name for column in cohort.covariates.values()] == ["a", "b"]


def test_pyarrow_text_is_text(base):
    pytest.importorskip("pyarrow")
    base["grade"] = ["G1", "G2", "unknown", "G3"] * 5
    base = base.convert_dtypes(dtype_backend="pyarrow")
    with pytest.warns(sr.SurvrocWarning, match="5 with a missing 'grade'"):
        read_cohort("time", "event", "score", data=base, covariates="grade")
    with pytest.raises(ValueError, match="categories without an order"):
        read_cohort("time", "event", "grade", data=base)
