import datetime

import pandas as pd
import pytest

from survroc.input.files.dates import to_dates
from tests.input.files.test_workbook import workbook

EXPECTED = [pd.Timestamp("2019-03-08"), pd.Timestamp("1997-01-13"), pd.NaT]


def dates(*cells):
    return "n\tseen\n" + "".join(f"1\t{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    "cells",
    [
        ("2019-03-08", "1997-01-13"),
        ("2019-03-08T00:00:00Z", "1997-01-13 00:00"),
        ("2019/3/8", "1997/1/13"),
        ("2019年3月8日", "1997年1月13日"),
        ("03/08/2019", "01/13/1997"),
        ("3/8/2019 12:00:00 AM", "1/13/1997"),
        ("08.03.2019", "13.01.1997"),
        ("8-Mar-2019", "13 January 1997"),
        ("08mar2019", "13jan1997"),
        ("Mar 8, 2019", "Jan 13, 1997"),
    ],
)
@pytest.mark.parametrize("gap", ["", "-", "unknown"])
def test_dates_with_one_reading(read, cells, gap):
    assert read(dates(*cells, gap))["seen"].tolist() == EXPECTED


def test_a_workbooks_dates_keep_their_time(read):
    cells = [datetime.date(2019, 3, 8), datetime.datetime(2019, 3, 9, 13, 30, 5)]
    table = read(workbook(a=[["n", "seen"], *([1, cell] for cell in cells)]))
    assert table["seen"].tolist() == list(map(pd.Timestamp, cells))


def test_the_order_is_asked_only_when_the_column_is_used(read):
    text = dates("03/08/2019", "01/02/1997")
    column = read(text)["seen"]
    assert column.tolist() == ["03/08/2019", "01/02/1997"]
    with pytest.raises(ValueError, match="`date_order='dmy'` or `date_order='mdy'`"):
        to_dates(column)
    assert read(text, date_order="mdy")["seen"][0] == pd.Timestamp("2019-03-08")
    assert read(text, date_order="dmy")["seen"][0] == pd.Timestamp("2019-08-03")


def test_two_digit_years_need_the_order(read):
    text = dates("08/03/19", "13/01/97", "")
    with pytest.raises(ValueError, match="`date_order='dmy'`"):
        to_dates(read(text)["seen"])
    assert read(text, date_order="dmy")["seen"].tolist() == EXPECTED


def test_the_order_does_not_disturb_iso_dates(read):
    assert (
        read(dates("2019-03-08", "1997-01-13", ""), date_order="dmy")["seen"].tolist() == EXPECTED
    )


# Excel turns some typed dates into real ones, with day and month swapped, and leaves the others.
@pytest.mark.parametrize("odd", ["13/01/1997", "2019-02-30", "lost", "9999-12-31", "2019-03"])
def test_a_cell_that_is_unlike_the_others_is_named(read, odd):
    column = read(dates("2019-03-08", "2019-04-08", odd))["seen"]
    with pytest.raises(ValueError, match=f"'{odd}' in data row 3"):
        to_dates(column)


def test_text_stays_text(read):
    assert read(dates("2019-03-08"), text=["seen"])["seen"][0] == "2019-03-08"
    assert read(dates("1-Mar", "2-Sep"))["seen"].tolist() == ["1-Mar", "2-Sep"]


def test_the_afternoon(read):
    assert read(dates("1/13/1997 1:30 PM"))["seen"][0] == pd.Timestamp("1997-01-13 13:30")
