"""No table loses or gains a row silently."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import survroc as sr

NOTES = ['"', '"', ' " ', '""', '"about', '5"', 'a "b" c', '"b" c', "plain", "", "'"]


def test_ditto_marks_swallow_nothing(read):
    table = read('t\tnote\ts\n1\tmoved\t1\n2\t"\t0\n3\tx\t1\n4\t"\t0\n')
    assert table["t"].tolist() == [1, 2, 3, 4]
    assert table["note"].tolist() == ["moved", '"', "x", '"']
    assert read('t\ta\tb\n1\tx\ty\n2\t"\t"\n').iloc[1].tolist() == [2, '"', '"']


@pytest.mark.parametrize("sep", ",\t")
def test_marks_that_could_join_rows_are_named_by_their_lines(read, sep):
    text = 't,"a\nnote",s\n1,"about 5,1\n2,x,0\n3,5",1\n'.replace(",", sep)
    with pytest.raises(ValueError, match="on line 3 is closed only on line 5"):
        read(text)


def test_lone_marks_between_commas_could_be_one_cell_and_are_named(read):
    with pytest.raises(ValueError, match="on line 2 is closed only on line 4"):
        read('t,note,s\n1,",0\n2,x,1\n3,",0\n4,y,1\n')
    with pytest.raises(ValueError, match="on line 2 is closed only on line 4"):
        read('a,n,b\n",0,"about\n",1,"\n",2,"\n')
    with pytest.raises(ValueError, match="on line 2 is closed only on line 3"):
        read('n,a,b\n0, " ,""\n1,"","\n')


def test_marks_that_leave_no_row_are_blamed(read):
    with pytest.raises(ValueError, match="no stray quotation mark"):
        read('n,a,b\n0,"","\n1,",""\n2,","about\n3,","\n4,","\n5,","\n')


def test_a_wrapped_name_after_an_empty_one_adds_no_row(read):
    table = read(',"Survival\ntime",c\nA,1,2\nB,3,4\n')
    assert table.to_dict("list") == {"Survival\ntime": [1, 3], "c": [2, 4]}


def test_an_error_counts_the_files_own_lines(read):
    with pytest.raises(ValueError, match="line 5 has 2 fields"):
        read('t,s,note\n1,1,"first\nsecond"\n2,0,x\n3,1\n')


def test_quoted_cells_among_blanks(read):
    table = read('t  a  b\n1 "" "x  y"\n2 "p\tq" z\n')
    assert table.fillna("?").to_dict("list") == {
        "t": [1, 2],
        "a": ["?", "p\tq"],
        "b": ["x  y", "z"],
    }


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(NOTES), min_size=2, max_size=2), min_size=2, max_size=6),
    st.integers(0, 2),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unescaped_marks_give_every_row_or_name_a_line(notes, place, sep, end):
    rows = [["a", "b"], *notes]
    numbers = ["n", *map(str, range(len(notes)))]
    lines = [[*row[:place], n, *row[place:]] for row, n in zip(rows, numbers, strict=True)]
    text = "".join(sep.join(line) + end for line in lines)
    try:
        outcome = sr.read_table(io.StringIO(text))["n"].tolist()
    except ValueError as error:
        outcome = str(error)
    assert outcome == list(range(len(notes))) or re.search("line [0-9]", str(outcome))


@settings(max_examples=150)
@given(
    st.lists(st.text('ab"\n,; ', max_size=6), min_size=3, max_size=7),
    st.integers(0, 2),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]),
)
def test_escaped_cells_read_back_or_name_a_line(notes, place, sep, quoting):
    name, *notes = notes
    rows = [["n", "m"], *([number, 0.5] for number in range(len(notes)))]
    for row, note in zip(rows, [f"x{name}x", *notes], strict=True):
        row.insert(place, note)
    text = io.StringIO()
    csv.writer(text, delimiter=sep, quoting=quoting).writerows(rows)
    try:
        column = sr.read_table(io.StringIO(text.getvalue())).iloc[:, place]
        outcome = [cell if isinstance(cell, str) else "" for cell in column]
    except ValueError as error:
        outcome = str(error)
    is_ambiguous = quoting == csv.QUOTE_MINIMAL and any("\n" in n and sep in n for n in notes)
    is_named = is_ambiguous and re.search("line [0-9]", str(outcome))
    assert outcome == [note.strip() for note in notes] or is_named


def test_stray_marks_in_short_rows_are_named_too(read):
    with pytest.raises(ValueError, match="on line 2 is closed only on line 3"):
        read('t\tnote\ts\n1\t"about 5\n2\t5"\n3\tx\t1\n4\ty\t0\n', fill=True)
