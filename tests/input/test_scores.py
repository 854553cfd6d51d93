"""Scores: named, categorical, and with few digits."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.cohort import read_cohort
from survroc.input.errors import InputError
from survroc.input.scores import in_order, to_categories, to_score
from tests.definitions import close


def fit(score, data):
    return sr.survival_roc("days", "died", score, data=data, times=1825)


def test_a_dict_names_columns_and_arrays(pbc):
    expected = fit(["mayo_score", "age", "bilirubin"], pbc).auc.tolist()
    named = fit({"Mayo": "mayo_score", "Age": pbc["age"], "B": pbc["bilirubin"].tolist()}, pbc)
    assert named.summary()["score"].tolist() == ["Mayo", "Age", "B"]
    assert named.auc.tolist() == expected
    assert fit(["mayo_score", pbc["age"], "bilirubin"], pbc).auc.tolist() == expected
    with pytest.raises(ValueError, match="'age' twice"):
        fit(["age", pbc["age"]], pbc)


def test_a_polars_enum_keeps_its_order_in_any_container(pbc):
    names = ["low", "medium", "high", "extreme"]  # not their alphabetical order
    column = pl.Series("a", [names[stage - 1] for stage in pbc["stage"]], pl.Enum(names))
    expected = fit("stage", pbc).auc.item()
    for score in (column, {"a": column}, column.to_frame()):
        assert fit(score, pbc).auc.item() == expected
    assert fit("a", {**pbc, "a": column}).auc.item() == expected
    with pytest.raises(ValueError, match="without an order"):
        fit({"a": column.cast(pl.String).cast(pl.Categorical)}, pbc)


@pytest.mark.parametrize("dtype", [np.float32, "Float32", "polars"])
@pytest.mark.parametrize("cutoff", [1.1, 0.7, np.float32(0.7), float(np.float32(0.7))])
def test_a_typed_cutoff_equals_the_float32_value(pbc, dtype, cutoff):
    """In float32, 1.1 is stored a little above itself and 0.7 a little below."""
    exact = pbc["bilirubin"]
    score = (
        pl.Series(exact.tolist(), dtype=pl.Float32) if dtype == "polars" else exact.astype(dtype)
    )
    typed = round(float(cutoff), 1)
    found, expected = fit(score, pbc).at_cutoff(cutoff), fit(exact, pbc).at_cutoff(typed)
    close(found[["sensitivity", "specificity"]], expected[["sensitivity", "specificity"]], 0)
    groups = sr.risk_groups("days", "died", score, data=pbc, cutoff=cutoff)
    assert (groups.groups == "high").sum() == (exact > typed).sum()
    assert groups.cutoff == typed


def test_a_float32_cutoff_is_shown_as_typed(pbc):
    found, expected = (fit(pbc["bilirubin"].astype(kind), pbc) for kind in (np.float32, float))
    assert found.best_cutoff()["cutoff"][0] == expected.best_cutoff()["cutoff"][0]


def test_text_leads_to_an_order_in_each_interface(pbc):
    pbc["grade"] = "G" + (pbc["stage"] * 3).astype(str)
    with pytest.raises(InputError) as caught:
        fit("grade", pbc)
    error = pickle.loads(pickle.dumps(caught.value))
    assert "categories=['G3', 'G6', 'G9', 'G12'], ordered=True" in str(error)
    assert "`levels='G3,G6,G9,G12'`" in error.on_command_line
    assert "pandas" not in error.on_command_line


def test_a_stray_word_among_numbers_is_no_category():
    with pytest.raises(ValueError, match=r"'>60' in data row 3.*leave the cell empty\.$"):
        to_score(pd.Series(["1", "2", ">60", "NA", "NA", "NA"], name="age"))


def test_numbers_of_which_most_are_mistyped_are_no_categories():
    cells = [f"0.{digit}" for digit in range(6)] + [f"(0.{digit})" for digit in range(9)]
    with pytest.raises(ValueError, match=r"'\(0.0\)' in data row 7, which is not a number"):
        to_score(pd.Series(cells, name="risk"))


def test_in_order():
    column = pd.Series(["g2", "G1 ", "unknown", "G3"], name="grade")
    values, levels = to_score(in_order(column, ["G3", "G2", "G1"]))
    close(values, [2, 3, np.nan, 1])
    assert levels.names == ("G3", "G2", "G1")
    close(to_score(in_order(pd.Series([1.0, 2.0]), ["2", "1"]))[0], [2, 1])
    with pytest.raises(ValueError, match="'G3' in data row 4, which is not among `levels`"):
        in_order(column, ["G1", "G2"])
    with pytest.raises(ValueError, match="each once"):
        in_order(column, ["G1", "G2", "G3", "g1"])


def test_any_column_as_categories(base):
    values, levels = to_categories(pd.Series(["T10", "T2", "NA", "T1", "T2"]))
    close(values, [3, 2, np.nan, 1, 2])
    assert levels.names == ("T1", "T2", "T10")
    unordered = pd.Categorical(["b", "a"] * 10, categories=["c", "b", "a"])
    cohort = read_cohort("time", "event", unordered, data=base, categories=True)
    assert cohort.levels["score"].names == ("b", "a")
    close(cohort.scores["score"], [1, 2] * 10)
