import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import survroc as sr

TABLE = pd.DataFrame({"id": [1.0, 2, 3], "days": [10.0, 999, 30], "status": [2.0, 1, 9]})
LABELS = {"status": {1: "Alive", 2: "Dead", 9: "Unknown"}, "days": {10: "ten"}}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "no_extension"


@pytest.mark.parametrize("kind", ["sav", "dta", "xport"])
def test_each_is_known_by_its_content(path, kind):
    table = TABLE.assign(sex=["M ", "", "F"], seen=datetime.date(2019, 3, 8))
    getattr(pyreadstat, f"write_{kind}")(table, path)
    table = sr.read_table(path, id="ID", text=["status"])
    assert table.index.tolist() == ["1", "2", "3"]
    assert table["days"].tolist() == [10, 999, 30]
    assert table["status"].tolist() == ["2", "1", "9"]
    assert table["sex"].fillna("?").tolist() == ["M", "?", "F"]
    assert (table["seen"] == pd.Timestamp("2019-03-08")).all()


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_labels_replace_codes_if_every_value_has_one(path, write):
    write(TABLE, path, variable_value_labels=LABELS)
    table = sr.read_table(path)
    assert table["status"].tolist()[:2] == ["Dead", "Alive"]
    assert table["status"].isna().tolist() == [False, False, True]
    assert table["status"].dtype == pd.CategoricalDtype(["Alive", "Dead"], ordered=True)
    assert table["days"].tolist() == [10, 999, 30]


def test_labels_name_the_event(path, base):
    labels = {"event": {1: "Dead", 2: "Alive"}}
    pyreadstat.write_sav(base.assign(event=2 - base["event"]), path, variable_value_labels=labels)
    roc = sr.survival_roc("time", "event", "score", data=sr.read_table(path), times=10.5)
    assert roc.auc.iloc[0] == pytest.approx(0.7417, abs=5e-5)


def test_declared_missing_codes_are_missing(path):
    pyreadstat.write_sav(TABLE, path, missing_ranges={"days": [{"lo": 900, "hi": 999}]})
    np.testing.assert_array_equal(sr.read_table(path)["days"], [10, np.nan, 30])
    stata = TABLE.assign(days=[10, "a", 30])
    pyreadstat.write_dta(stata, path, missing_user_values={"days": ["a"]})
    np.testing.assert_array_equal(sr.read_table(path)["days"], [10, np.nan, 30])


def test_statas_short_floats_are_the_numbers_that_were_typed(path):
    table = pd.DataFrame({"a": np.float32([1.1, 2]), "b": [1 + 2**-20, 2]})
    table.to_stata(path, write_index=False)
    assert sr.read_table(path).iloc[0].tolist() == [1.1, 1 + 2**-20]


def test_a_damaged_file_and_an_option_for_text(path):
    pyreadstat.write_sav(TABLE, path)
    with pytest.raises(ValueError, match="`sep` does not apply to a file of SPSS"):
        sr.read_table(path, sep=",")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match="SPSS file is truncated"):
        sr.read_table(path)
    path.write_bytes(bytes(12) + b"\xc2\xea\x81\x60" + bytes(40))
    with pytest.raises(ValueError, match="SAS file is truncated"):
        sr.read_table(path)
