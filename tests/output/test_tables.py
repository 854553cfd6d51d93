import io

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import survroc as sr
from survroc.output.workbook import as_workbook

FORMATS = [".csv", ".tsv", ".xlsx"]
# Text without padding, which no reader could take for a number, a date or a missing value.
WORDS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "=", "-", "'", "'=", '"', "@", ","]),
    st.text("q\"',;\t\n é年", max_size=4).map(lambda middle: f"q{middle}q"),
    st.sampled_from(["", '"', ","]),
)
CELLS = [
    st.floats(allow_nan=True, allow_infinity=True),
    st.integers(-(2**63), 2**63 - 1),
    st.integers(0, 4000),
    st.booleans(),
    st.one_of(WORDS, st.just(np.nan)),
    st.dates(pd.Timestamp("1850").date(), pd.Timestamp("2100").date()).map(pd.Timestamp),
]


@pytest.fixture
def saved(tmp_path):
    def saved(table, extension=".csv"):
        sr.save_table(table, tmp_path / f"t{extension}")
        return (tmp_path / f"t{extension}").read_text("utf-8-sig").splitlines()

    return saved


def cells_of(table):
    return [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]


@pytest.mark.parametrize("extension", FORMATS)
@settings(max_examples=50)
@given(data=st.data())
def test_what_is_saved_reads_back_unchanged(tmp_path_factory, extension, data):
    kinds = data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4))
    names = [data.draw(st.one_of(WORDS, st.just("twice"))) for _ in kinds]
    table = pd.DataFrame(data.draw(st.lists(st.tuples(*kinds), min_size=1, max_size=5)))
    table.columns = names
    if data.draw(st.booleans()):
        table.index = [f"P{row}" for row in range(len(table))]
    path = tmp_path_factory.getbasetemp() / f"t{extension}"
    sr.save_table(table, path)
    back = sr.read_table(path)
    assert cells_of(back) == cells_of(table)
    assert back.index.tolist() == table.index.tolist()


@pytest.mark.parametrize("extension", FORMATS)
def test_every_digit(tmp_path, extension):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=1000) * 10.0 ** rng.integers(-20, 9, 1000), "n": 1})
    sr.save_table(table, tmp_path / f"t{extension}")
    pd.testing.assert_frame_equal(
        sr.read_table(tmp_path / f"t{extension}"), table, check_exact=True
    )


@pytest.mark.parametrize(
    "dtype", [object, "category", "string", "string[pyarrow]", "large_string[pyarrow]"]
)
def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(saved, dtype):
    table = pd.DataFrame({"=x": ["=1+1", "+a", "-b", "@c", "d-e"], "y": -1.5})
    assert saved(table.astype({"=x": dtype})) == [
        "'=x,y",
        *(f"{text},-1.5" for text in ["'=1+1", "'+a", "'-b", "'@c", "d-e"]),
    ]


def test_a_workbook_has_no_formulas_and_legal_sheet_names():
    table = pd.DataFrame({"=x": ["=1+1", "{=A1}", "http://a.b"], "y": np.float32(1.1)})
    sheets = {"AUC: 1/3/5 years" + "x" * 30: table, "AUC: 1/3/5 years" + "x" * 31: table[:1]}
    book = openpyxl.load_workbook(io.BytesIO(as_workbook(sheets)))
    assert [sheet.max_row for sheet in book] == [4, 2]
    first = book.worksheets[0]
    assert [(cell.value, cell.data_type) for cell in first["A"]] == [
        (text, "s") for text in ["=x", *table["=x"]]
    ]
    assert first["B2"].value == 1.1


@pytest.mark.parametrize(
    ("table", "lines"),
    [
        (pl.DataFrame({"a": [1], "b": ["x"]}), ["a,b", "1,x"]),
        (pl.Series("a", [1]), ["a", "1"]),
        ({"a": [1]}, ["a", "1"]),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), ["a,a", "1,2"]),
        (pd.Series([0.5], ["P1"], name="risk"), [",risk", "P1,0.5"]),
        (pd.Series([0.5], pd.Index([7], name="id"), name="id"), ["id,id", "7,0.5"]),
        (pd.DataFrame({"a": [1, 2]}).iloc[::-1], ["a", "2", "1"]),
        (pd.DataFrame({("a", "mean"): [1], ("b", ""): 2}), ["a mean,b", "1,2"]),
    ],
)
def test_nothing_of_a_table_is_lost(saved, table, lines):
    assert saved(table) == lines


def test_rs_row_names_are_kept_also_if_they_are_numbers(saved):
    table = sr.read_table(io.StringIO('"","risk"\n"1007",0.5\n"1012",1.5\n'))
    assert saved(table["risk"]) == [",risk", "1007,0.5", "1012,1.5"]


def test_a_result_is_saved_as_its_summary(saved, base):
    roc = sr.survival_roc("time", "event", "score", data=base, times=10.5)
    assert saved(roc) == saved(roc.summary())


def test_the_name_gives_the_format(saved, tmp_path):
    table = pd.DataFrame({"a": [1], "b": [2]})
    assert saved(table, ".TSV") == ["a\tb", "1\t2"]
    (tmp_path / "old.xls").write_text("mine")
    with pytest.raises(ValueError, match=r"cannot be saved as \.xls\. .*\.xlsx"):
        sr.save_table(table, tmp_path / "old.xls")
    assert (tmp_path / "old.xls").read_text() == "mine"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame(np.zeros((1, 2**14 + 1))), "16,385.*csv"),
        (pd.DataFrame({"a": ["x" * 2**15]}), "32,767 characters.*csv"),
        (None, "save_figure"),
        ("t.csv", "comes first"),
    ],
    ids=range(4),
)
def test_what_cannot_be_saved_is_refused(tmp_path, table, message):
    with pytest.raises(ValueError, match=message):
        sr.save_table(table, tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())
