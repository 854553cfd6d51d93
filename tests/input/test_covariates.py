import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from survroc import SurvrocWarning
from survroc.input.covariates import Encoding, Term, check_references, read_covariate

STAGE = Encoding((Term("age"), Term("stage", ("I", "II", "III"), "II")))


@pytest.mark.parametrize(
    ("values", "reference", "levels", "chosen"),
    [
        (["T10", "T2", "T1 ", "unknown", None], None, ("T1", "T2", "T10"), "T1"),
        (["III", "IV", "I", "II"], "ii", ("I", "II", "III", "IV"), "II"),
        (pd.array(["b", "a", None], pd.ArrowDtype(pa.string())), None, ("a", "b"), "a"),
        ([True, False], None, ("False", "True"), "False"),
        ([True, False, None], True, ("False", "True"), "True"),
        ([10.0, 2.0, np.nan], 10, ("2", "10"), "10"),
        (pd.Categorical(["low", "high"], ["low", "high"]), None, ("low", "high"), "low"),
        (pd.Categorical([3, 1]), None, ("1", "3"), "1"),
        ([3, 1], None, (), ""),
        (["3", " 1.5", "NA"], None, (), ""),
    ],
)
def test_what_becomes_levels(values, reference, levels, chosen):
    column = pd.Series(values, name="x")
    term, read = read_covariate(column, reference)
    assert term == Term("x", levels, chosen)
    assert_array_equal(read, term.read(column))


@pytest.mark.parametrize(
    ("values", "reference", "message"),
    [
        (["61", "58", ">89"], None, "'x' has '>89' in data row 3, which is not a number"),
        ([f"P{at}" for at in range(300)], None, "'x' has 300 different values"),
        (["a", "b"], "c", "`reference` gives 'c' for 'x', whose levels are 'a', 'b'"),
    ],
)
def test_what_cannot_be_a_term(values, reference, message):
    with pytest.raises(ValueError, match=message):
        read_covariate(pd.Series(values, name="x"), reference)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"stage": ["III", "II", None], "age": [50, 60, 70]}),
        pd.DataFrame({"Age": [50, 60, 70], "stage": pd.Categorical(["III", "II", None])}),
        pl.DataFrame({"age": [50, 60, 70], "stage": ["iii ", "II", "unknown"]}),
    ],
)
def test_a_later_table_follows_the_encoding(table):
    assert STAGE.labels == [("age", ""), ("stage", "I"), ("stage", "III")]
    assert_array_equal(STAGE.encode(table), [[50, 60, 70], [0, 0, np.nan], [1, 0, np.nan]])


def test_levels_survive_a_trip_through_a_file():
    encoding = Encoding((Term("grade", ("1", "2"), "1"), Term("old", ("False", "True"), "False")))
    table = pd.DataFrame({"grade": ["2.0", "1.0"], "old": [0, 1]})
    assert_array_equal(encoding.encode(table), [[1, 0], [0, 1]])


def test_an_unseen_level_raises():
    with pytest.raises(ValueError, match="'stage' has 'IV' in data row 2, a level that the model"):
        STAGE.encode({"age": [1, 2], "stage": ["I", "IV"]})


def test_an_empty_level_is_left_out_unless_it_was_chosen():
    column = pd.Series(pd.Categorical(["c", "b", "c"], ["a", "b", "c"]), name="x")
    term, values = read_covariate(column)
    with pytest.warns(SurvrocWarning, match="has 'a' for 'x'.*The reference is 'b'"):
        encoding, x = Encoding.learn([term], [values], {})
    assert encoding.terms == (Term("x", ("b", "c"), "b"),)
    assert_array_equal(x, [[1, 0, 1]])
    with pytest.raises(ValueError, match="'a' of 'x', so it cannot be the `reference`"):
        Encoding.learn([term], [values], {"x": "a"})


def test_a_constant_is_no_term():
    term, values = read_covariate(pd.Series(["f", "f"], name="sex"))
    with pytest.raises(ValueError, match="'sex' is 'f' for all 2 patients"):
        Encoding.learn([term], [values], {})


def test_references_name_covariates():
    assert check_references({"Stage": "I"}, ["age", "stage"]) == {"stage": "I"}
    with pytest.raises(ValueError, match="'grade', which is not among the covariates"):
        check_references({"grade": 1}, ["age", "stage"])
    with pytest.raises(ValueError, match="must name the covariate too"):
        check_references("I", ["stage"])
