"""Files as people save them give the clean table, or a message that names the cause."""

import bz2
import datetime
import gzip
import inspect
import io
import lzma
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import survroc as sr
from survroc.input.files import source
from tests.input.files.test_workbook import workbook

CLEAN = "id,futime,fustat,ZEB1-AS1\n007,1234,1,0.5\n010,87,0,-1.25\n123,640,1,\n200,15,0,3\n"
TABS, LINES = CLEAN.replace(",", "\t"), CLEAN.splitlines()
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = {
    "id": ["007", "010", "123", "200"],
    "futime": [1234, 87, 640, 15],
    "fustat": [1, 0, 1, 0],
    "ZEB1-AS1": [0.5, -1.25, np.nan, 3],
}


def assert_clean(table):
    pd.testing.assert_frame_equal(
        table, pd.DataFrame(EXPECTED), check_dtype=False, check_column_type=False
    )
    assert [dtype.kind in "if" for dtype in table.dtypes] == [False, True, True, True]


FORMS = {
    "clean": CLEAN,
    "tabs": TABS,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": TABS.replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"').replace("-1.25", '"-1,25"'),
    "thousands commas": CLEAN.replace("1234", '"1,234"'),
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\u00a0234"),
    "aligned by spaces": "\n".join(
        "  " + "   ".join(cell or "NA" for cell in line.split(",")) for line in LINES
    ),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "bzip2": bz2.compress(TABS.encode()),
    "xz": lzma.compress(TABS.encode()),
    "gzip": gzip.compress(TABS.encode()),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": TABS.replace("\n", "\r\n").encode("utf-16"),
    "title": "Table S1. Patients, by risk\n\n" + CLEAN,
    "title as Excel pads it": "Table S1,,,\nExported,2024,,\n,,,\n" + CLEAN,
    "title with a quote": '"Table S1, risk"\n' + CLEAN,
    "cBioPortal": "#Patient\tDays\tStatus\tGene\n#STRING\tNUMBER\tNUMBER\tNUMBER\n#1\t1\t1\t1\n"
    + TABS,
    "remarks": "# made by a script\n" + CLEAN + "# 4 rows\n",
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "empty rows": f"\n\n{LINES[0]}\n{LINES[1]}\n,,,\n  \n" + "\n".join(LINES[2:]) + "\n,,,\n\n",
    "empty columns": "".join(f",,{line},,\n" for line in [",,,", *LINES]),
    "trailing separator": LINES[0] + "\n" + "".join(f"{line},\n" for line in LINES[1:]),
    "trailing separator in the header": CLEAN.replace("AS1\n", "AS1,\n"),
    "padding": CLEAN.replace(",", " , "),
    "all quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "typographic minus": CLEAN.replace("-1.25", "\u22121.25"),
    "workbook": workbook(
        Empty=[],
        Data=[
            ["Title"],
            [],
            [None, *EXPECTED],
            *(
                [None, *row]
                for row in pd.DataFrame(EXPECTED).replace(np.nan, None).to_numpy().tolist()
            ),
        ],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    assert_clean(read(FORMS[form]))


CELLS = [
    st.integers(0, 4000),
    st.sampled_from([None, 0.25, -3.5, 12.75]),
    st.sampled_from(["Stage I", "a,b", "x;y", "T 2 N 1", None]),
]


@settings(max_examples=200)
@given(st.data())
def test_any_small_table_in_any_form_reads_back(data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    kinds = data.draw(
        st.permutations(
            [CELLS[0], *data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4))]
        )
    )
    rows = data.draw(st.lists(st.tuples(*kinds).map(list), min_size=2, max_size=5))
    names, sep, end = (
        [f"OS time{at}" for at in range(len(kinds))],
        one_of(*",;\t"),
        one_of("\n", "\r\n", "\r"),
    )
    above = one_of(
        "",
        end,
        f"Results{end}",
        f"Results{sep * (len(kinds) - 1)}{end}{sep}{end}",
        f'# 5" tall{end}',
    )
    text = pd.DataFrame(rows, columns=names).to_csv(
        sep=sep, lineterminator=end, index=False, decimal=one_of(".", ","), na_rep=one_of("", "NA")
    )
    table = sr.read_table(io.StringIO(above + text))
    assert [list(table), *table.astype(object).replace(np.nan, None).to_numpy().tolist()] == [
        names,
        *rows,
    ]


def test_the_extension_and_the_kind_of_source_do_not_matter(read, monkeypatch):
    assert_clean(read(TABS, "matrix.xls"))
    assert_clean(sr.read_table(io.StringIO(CLEAN)))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FORMS["gzip"])))
    assert_clean(sr.read_table("-"))


@pytest.mark.parametrize(
    "spelling",
    ["NA", "na", "N/A", "NaN", "null", "#N/A",
     "[Not Available]", "[Discrepancy]", "'--", "--", ".", "unknow", " "],
)  # fmt: skip
def test_missing_values(read, spelling):
    assert_clean(read(CLEAN.replace("640,1,", f"640,1,{spelling}")))


def test_missing_and_real_labels(read):
    table = read("a,b\n1,None\n2,[Not Available]\n3, Stage I \n4,-\n")
    assert table["b"].fillna("?").tolist() == ["None", "?", "Stage I", "-"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["生存时间", "状态"]),
        ("cp1252", ["durée", "Größe"]),
        ("utf-8", ["年龄", "µg"]),
        ("utf-16", ["年龄", "é"]),
    ],
)
def test_encodings(read, encoding, names):
    assert list(read((",".join(names) + "\n" + "12,1\n" * 30).encode(encoding))) == names


@pytest.mark.parametrize("sep", [" ", "\t", ","])
def test_rs_row_names_become_the_index(read, sep):
    text = '"t" "s" "stage"\n"P1" 10 1 "Stage_I"\n"P2" 20 0 NA\n'.replace(" ", sep).replace(
        "_", " "
    )
    for table in (read(text), read(f'""{sep}{text}'), read(text, id="patient")):
        assert table.index.tolist() == ["P1", "P2"]
        assert table.fillna("?").to_dict("list") == {
            "t": [10, 20],
            "s": [1, 0],
            "stage": ["Stage I", "?"],
        }


def test_headers_that_look_like_something_else(read):
    assert list(read("#id,t,x\nA,1,2.5\nB,2,3\n")) == ["#id", "t", "x"]
    assert list(read("# genes by Entrez id\nid,1017,7157\nA,1.5,2\nB,2,3\n")) == [
        "id",
        "1017",
        "7157",
    ]
    assert list(read("a,b,a \n1,2,3\n")) == ["a", "b", "a "]
    assert read("id,t\n#1,5\n#2,6\n")["t"].tolist() == [5, 6]
    assert read("a,b\nx,y\nz,w\n").shape == (2, 2)


def test_what_only_late_rows_show(read):
    early = "".join(f"{number};{number};{number}\n" for number in range(200, 100, -1))
    table = read(f"id;t;x\n{early}099;1.234;0,5\n")
    assert table.iloc[-1].tolist() == ["099", 1234, 0.5]
    with pytest.raises(ValueError, match="line 102 has 4 fields"):
        read(f"id;t;x\n{early}1;2;3;4\n")
    with pytest.raises(ValueError, match="line 102 has 2 fields"):
        read(f"id;t;x\n{early}1;2\n3;4;5\n")


@pytest.mark.parametrize(
    ("content", "message", "override", "last"),
    [
        (
            "t;s\n87;1\n1.234;0\n",
            "'1.234'.*decimals or thousands.*`decimal",
            {"decimal": ","},
            [1234, 0],
        ),
        ("t;s\n87;1\n1.234;0\n", "decimals or thousands", {"decimal": "."}, [1.234, 0]),
        ("t,s\n1,10,1\n2,20,0\n", "row_names", {"row_names": True}, [20, 0]),
        (
            "t\ts\tx\n1\t2\t3\n4\t5\t6\n7\t8\n",
            "line 4 has 2 fields.*truncated.*fill",
            {"fill": True},
            [7, 8, np.nan],
        ),
        ("1.5,2.5\n3.5,4.5\n", "line 1 holds numbers.*`header`", {"header": 1}, [3.5, 4.5]),
        ("t\ts\n1\t2\n".encode("utf-16-le"), "`encoding`", {"encoding": "utf-16-le"}, [1, 2]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, message, override, last):
    with pytest.raises(ValueError, match=message):
        read(content)
    np.testing.assert_array_equal(read(content, **override).iloc[-1].astype(float), last)


def test_a_long_table_whose_last_row_changes_a_columns_type(read):
    table = read("id,t\n" + "007,1\n" * 300_000 + "A,[Not Available]\n")
    assert (table["id"][0], table["t"].sum()) == ("007", 300_000)


def test_overrides(read):
    assert_clean(read(CLEAN.replace(",", "|"), sep="|"))
    assert_clean(read("a,b,c,d\n" + CLEAN, header=2, sep="comma"))
    assert read(CLEAN, text=["futime"])["futime"][0] == "1234"
    assert read(",t\n1,5\n2,6\n", row_names=False).shape == (2, 2)
    assert read("a,b\nжук,1\n".encode("cp1251"), encoding="cp1251")["a"][0] == "жук"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (" \n\n", "empty"),
        (LINES[0], "no rows"),
        (LINES[0] + "\n,,,\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (FORMS["gzip"][:-12], "truncated"),
        (FORMS["workbook"][:900], "truncated"),
        (CLEAN[:-5], "line 5 has 2 fields.*truncated"),
        (CLEAN + '300,1,1,"2', "quotation mark"),
        ("t,s,x\n10,1,0,5\n20,0,1,5\n", "decimal commas"),
    ],
    ids=range(10),
)
def test_a_broken_file_gets_one_clear_line(read, content, message):
    with pytest.raises(ValueError, match=f"^Cannot read .*table.csv: .*{message}") as caught:
        read(content)
    assert "\n" not in str(caught.value)


def test_a_folder(tmp_path):
    with pytest.raises(ValueError, match="folder"):
        sr.read_table(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN * 900,
        gzip.compress(CLEAN.encode() * 900),
        workbook(a=[["x" * 90, n] for n in range(900)]),
    ],
    ids=range(3),
)
def test_the_size_limit(read, monkeypatch, content):
    monkeypatch.setattr(source, "MAX_BYTES", 50_000)
    with pytest.raises(ValueError, match="over the limit"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("t,s,x\n1,1,55\n2,0,>60\n", "'x' has '>60' in data row 2"),
        ('t,s,x\n87,1,55\n"1,234",0,60\n', "'t' has '1,234' in data row 2.*`decimal"),
        ("t,s,x\ndays,,years\n1,1,55\n2,0,60\n", "'t' has 'days' in data row 1"),
        (
            workbook(a=[["t", "s", "x"], [1, 1, 2.5], [2, 0, datetime.date(2024, 3, 1)]]),
            "'x' has '2024-03-01.*' in data row 2",
        ),
    ],
    ids=range(4),
)
def test_a_cell_that_is_no_number_is_reported_when_used(read, content, message):
    table = read(content)
    with pytest.raises(ValueError, match=message):
        sr.survival_roc("t", "s", "x", data=table, times=1)


def test_ids(read):
    assert read("t,ID\n1,12\n2,1e3\n", id="id").index.tolist() == ["12", "1e3"]
    with pytest.raises(ValueError, match="'id' has 5 rows for 4 ids. Repeated: '007'"):
        read(CLEAN + LINES[1], id="id")
    with pytest.raises(ValueError, match="empty in data row 5"):
        read(CLEAN + ",1,1,1\n", id="id")


def test_row_numbers_are_not_ids(read):
    assert read('"",ID,t\n1,A,5\n2,B,6\n', id="id").index.tolist() == ["A", "B"]
    with pytest.raises(ValueError, match="no column 'patient'"):
        read('"",ID,t\n1,A,5\n2,B,6\n', id="patient")


def test_transpose(read):
    table = read("gene\tP1\tP2\nMALAT1\t1.5\t2\n1017\t3\tNA\n", transpose=True)
    pd.testing.assert_frame_equal(
        table,
        pd.DataFrame({"MALAT1": [1.5, 2], "1017": [3, np.nan]}, ["P1", "P2"]),
        check_index_type=False,
        check_column_type=False,
    )


def test_a_transposed_matrix_has_no_patient_made_of_gene_descriptions(read):
    text = "gene,type,P1,P2\nA,lncRNA,1.5,2\n,coding,3,4\n"
    with pytest.warns(sr.SurvrocWarning, match="Left out.*'type'"):
        table = read(text, transpose=True)
    assert table.to_dict("index") == {"P1": {"A": 1.5, "row 2": 3}, "P2": {"A": 2, "row 2": 4}}


def test_a_patient_with_an_odd_cell_stays_in_a_transposed_matrix(read):
    assert read("gene,P1,P2,P3\nA,<0.1,2,3\n", transpose=True)["A"].tolist() == ["<0.1", 2, 3]


def test_a_clinical_sheet_on_its_side(read):
    table = read("id,P1,P2\nt,5,6\ns,Dead,Alive\nseen,2019-03-08,\n", transpose=True)
    assert table.loc["P1"].tolist() == [5, "Dead", pd.Timestamp("2019-03-08")]


def test_cbioportals_matrix(read):
    rows = ["TP53\t7157", "\t100130426", "PALM2\t114299", "PALM2\t445815", "X\t", "X\t"]
    text = "Hugo_Symbol\tEntrez_Gene_Id\tP1\tP2\n" + "".join(f"{row}\t1.5\t2\n" for row in rows)
    table = read(text, transpose=True, id="patient")
    assert table.index.tolist() == ["P1", "P2"]
    assert list(table)[:4] == ["TP53", "100130426", "PALM2 (114299)", "PALM2 (445815)"]
    assert table.columns.is_unique
    assert (table.loc["P1"] == 1.5).all()


@pytest.mark.parametrize("name", ["utf-8-sig", "utf-8", "UTF8"])
@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-8"])
def test_any_name_of_utf8(read, name, saved_as):
    assert_clean(read(CLEAN.encode(saved_as), encoding=name))


@pytest.mark.parametrize(
    "option",
    [{"encoding": "klingon"}, {"sep": "ab"}, {"decimal": ";"}, {"header": 0}, {"date_order": "d"}],
)
def test_a_bad_option_is_named(read, option):
    with pytest.raises(ValueError, match=f"`{next(iter(option))}="):
        read(CLEAN, **option)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (gzip.compress(b"X\n\0\0\0\3\0\4\4\1"), r"\.rds.*write.csv\(readRDS"),
        (lzma.compress(b"RDX3\nX\n\0\0\0\3"), r"\.RData.*load\("),
        (bz2.compress(b"RDX2\nX\n\0\0\0\2"), r"\.RData.*load\("),
    ],
    ids=range(3),
)
def test_rs_files_are_named_with_the_line_that_exports_them(read, content, line):
    with pytest.raises(ValueError, match=line):
        read(content)


def test_a_wide_table_is_in_one_piece(read, recwarn):
    table = read(",".join(f"g{at}" for at in range(300)) + "\n" + ",".join(["1.5"] * 300) + "\n")
    table["new"] = 1
    assert not recwarn


def test_no_warning_filter_is_touched(read, monkeypatch):
    sr.read_table(io.StringIO(CLEAN))  # libraries may set filters as they are imported
    for name in ("catch_warnings", "simplefilter", "filterwarnings"):
        monkeypatch.setattr(warnings, name, partial(_only_for_others, getattr(warnings, name)))
    assert_clean(read(CLEAN))
    assert_clean(read(FORMS["empty rows"]))


def _only_for_others(original, *arguments, **options):
    assert not inspect.currentframe().f_back.f_globals["__name__"].startswith("survroc")
    return original(*arguments, **options)


def test_a_note_beside_a_few_rows_does_not_shift_the_columns(read):
    rows = [f"P{at}\t{at}.5\t1\t" for at in range(50)]
    for noted in (1, 45):
        lines = [row + "moved away" * (at == noted) for at, row in enumerate(rows)]
        with pytest.raises(ValueError, match="4 fields"):
            read("\n".join(["id\tt\ts", *lines]))


def test_a_short_row_whose_id_starts_like_a_remark_is_not_dropped(read):
    text = "id,t,s\n#1,5,1\n#2,6\n#3,7,0\n"
    with pytest.raises(ValueError, match="line 3 has 2 fields"):
        read(text)
    assert read(text, fill=True)["t"].tolist() == [5, 6, 7]


def test_a_header_that_starts_with_a_hash_above_words(read):
    assert read("#id,sex\nA,M\nB,F\n").shape == (2, 2)
    assert list(read("#id,sex,t\nA,M,\nB,F,3\n")) == ["#id", "sex", "t"]


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ("0.00000000000000001234", 1.234e-17),
        ("9007199254740993", 9007199254740993),
        ("123456789012345678901", "123456789012345678901"),
        ("1_2", "1_2"),
        ("Inf", np.inf),
        ("\u22125", -5),
    ],
)
@pytest.mark.parametrize("n_early", [0, 40])
def test_a_cell_keeps_every_digit(read, late, expected, n_early):
    table = read("id,x\n" + "A,1\n" * n_early + f"B,{late}\n")
    assert table["x"].tolist()[-1] == expected


def test_ids_and_text_keep_what_looks_missing(read):
    table = read("id,gene,x\nNA,NA,1\nB,,NA\n", id="id", text=["gene"])
    assert table.index.tolist() == ["NA", "B"]
    assert table["gene"].fillna("?").tolist() == ["NA", "?"]


def test_truth_values(read):
    table = read("t,a,b\n1,TRUE,true\n2,FALSE,\n")
    assert table["a"].dtype == bool
    assert table["a"].tolist() == [True, False]
    assert table["b"].isna().tolist() == [False, True]


def test_commas_in_text_survive_decimal_commas(read):
    table = read("t;note\n0,5;St. Mary, ward 2\n")
    assert table.iloc[0].tolist() == [0.5, "St. Mary, ward 2"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1.5", 1.5), ("1e3", 1000), ("", np.nan), ("-7", -7), (str(2**53 + 1), 2**53 + 1)],
)
def test_a_late_cell_under_whole_numbers_keeps_its_value(cell, value):
    table = sr.read_table(io.StringIO("id,days\n" + "a,12\n" * 100 + f"b,{cell}\n"))
    np.testing.assert_equal(table["days"].tolist(), [12] * 100 + [value])
