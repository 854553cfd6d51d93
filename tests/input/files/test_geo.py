import gzip
import io

import pandas as pd
import pytest

import survroc as sr
from survroc.input.files.table import read_any
from tests.input.files.test_workbook import workbook

LINES = [
    ["!Series_summary", 'A 5" tumour, "quoted"'],
    ["!Sample_title", 'the "first"', "second", "third"],
    ["!Sample_geo_accession", "GSM1", "GSM2", "GSM3"],
    ["!Sample_characteristics_ch1", "age: 47", "os (1: dead): 0", "Age: NA"],
    ["!Sample_characteristics_ch1", "os (1: dead): 1", "", "os (1: dead): 1; patient: 07"],
    ["!Sample_characteristics_ch2", "age: 1", "age: 2", "pooled"],
    ["!series_matrix_table_begin"],
    ["ID_REF", "GSM3", "GSM1", "GSM2"],
    ["1007_s_at", "3.5", "1.5", "null"],
    ["!series_matrix_table_end"],
]
EXPECTED = {
    "age": [47, "?", "?"],
    "os (1: dead)": [1, 0, 1],
    "patient": ["?", "?", "07"],
    "age (ch2)": [1, 2, "?"],
    "characteristics": ["?", "?", "pooled"],
    "title": ['the "first"', "second", "third"],
    "1007_s_at": [1.5, "?", 3.5],
}


def matrix(lines):
    """As GEO writes it: cells in quotes, without escaping those within."""
    return "".join("\t".join([name, *(f'"{c}"' for c in cells)]) + "\n" for name, *cells in lines)


def contents(table):
    return table.astype(object).where(table.notna(), "?").to_dict("list")


@pytest.mark.parametrize("read", [sr.read_geo, read_any])
@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(matrix(LINES).encode()),
        workbook(a=LINES),
        pd.DataFrame([(line + [""] * 3)[:4] for line in LINES])
        .to_csv(header=False, index=False)
        .encode(),
        ("My cohort\n\n" + matrix(LINES)).encode(),
    ],
    ids=["download", "workbook", "saved as CSV", "with a title"],
)
def test_a_key_belongs_to_its_cell_and_a_probe_to_its_sample(read, content):
    table = read(io.BytesIO(content))
    assert table.index.tolist() == ["GSM1", "GSM2", "GSM3"]
    assert list(table) == list(EXPECTED)
    assert contents(table) == EXPECTED


def test_a_sequencing_series_has_no_probes():
    table = sr.read_geo(io.StringIO(matrix(LINES[:8] + LINES[9:])))
    assert list(table) == list(EXPECTED)[:-1]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (LINES[:-1], "truncated"),
        ([*LINES[:3], LINES[3][:-1]], "2 cells for 3 samples"),
        ([*LINES[:7], ["ID_REF", "GSM1", "GSM2", "GSM9"], *LINES[8:]], "differ in GSM3, GSM9"),
        ([["t", "s"], ["1", "2"]], "no GEO series matrix.*read_table"),
    ],
)
def test_a_broken_matrix(lines, message):
    with pytest.raises(ValueError, match=message):
        sr.read_geo(io.StringIO(matrix(lines)))


def test_read_table_gives_the_probes_and_names_read_geo(read):
    with pytest.warns(sr.SurvrocWarning, match="read_geo"):
        assert read(matrix(LINES))["ID_REF"].tolist() == ["1007_s_at"]


def test_samples_in_rows(read):
    text = ",characteristics_ch1,characteristics_ch1.1,b\nA,t: 5,s: 1,u: 1\nB,s: 0,,u: 2\n"
    assert contents(read(text).iloc[:, 3:]) == {"t": [5, "?"], "s": [1, 0]}
    assert list(sr.read_geo(io.StringIO(text)))[3:] == ["t", "s", "u"]


def test_a_matrix_that_was_transposed_in_excel():
    text = pd.DataFrame(LINES[2:5]).T.to_csv(header=False, index=False)
    assert read_any(io.StringIO(text))["os (1: dead)"].tolist() == [1, 0, 1]


def test_a_commands_id_names_a_characteristic_or_the_accession():
    text = matrix([LINES[2], ["!Sample_characteristics_ch1", "case: 1", "case: 1", "case: 2"]])
    assert read_any(io.StringIO(text), id="Case").index.tolist() == ["1", "1", "2"]
    samples = read_any(io.StringIO(text), id="sample").index
    assert (samples.name, samples[0]) == ("sample", "GSM1")


def test_the_options_reach_the_reader():
    lines = [LINES[2], ["!Sample_characteristics_ch1", "día: 03/08/2019", "", ""]]
    table = sr.read_geo(
        io.BytesIO(matrix(lines).encode("cp850")), encoding="cp850", date_order="dmy"
    )
    assert table["día"].iloc[0] == pd.Timestamp("2019-08-03")
    assert len(sr.read_geo(io.BytesIO(workbook(a=[["x"]], b=LINES)), sheet="b")) == 3
