import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.markers import marker_columns

GENES = ["g1", "g2", "g3"]


@pytest.fixture
def data(simulated):
    return simulated.set_axis(pd.Index([f"P{row}" for row in simulated.index], name="id"))


def screen(markers, data):
    return sr.screen_cox("time", "event", markers, data=data)


def test_every_way_of_giving_markers(data):
    expected, table = screen(GENES, data), pl.DataFrame(data.to_dict("list"))
    for other in (
        screen(data[GENES].sample(frac=1, random_state=0), data),
        screen(["G1", "g2 ", "g3"], data.astype(str)),
        screen(GENES, table),
        screen(table.select(GENES), table),
        sr.screen_cox(data["time"].to_numpy(), data["event"].to_numpy(), data[GENES]),
    ):
        pd.testing.assert_frame_equal(other, expected)


def test_unmatched_patients_are_reported(data):
    with pytest.warns(
        sr.SurvrocWarning, match=r"Matched 115.*2 with outcomes only \('P0', 'P1'\); 3 with markers"
    ):
        table = screen(data[GENES][2:], data[:-3])
    pd.testing.assert_frame_equal(table, screen(GENES, data[2:-3]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda d: (d[GENES].T, d), "Transpose"),
        (lambda d: (d[GENES].T, d.reset_index()), "Transpose"),
        (lambda d: (d[GENES][:50].T.reset_index(), d), "Transpose"),
        (lambda d: (GENES, d.T), "Transpose"),
        (
            lambda d: (pd.concat([d[GENES], d[GENES][:2]]), d),
            "122 rows for 120 ids. Repeated: 'P0', 'P1'",
        ),
        (lambda d: (d[GENES], pd.concat([d, d[:1]])), "Repeated: 'P0'.*one_per_patient"),
        (lambda d: (d[GENES], d.reset_index()), "no patient can be matched"),
        (lambda d: (d[GENES][1:].reset_index(drop=True), d.reset_index()), "no ids"),
        (lambda d: (d[GENES].reset_index(), d.reset_index()), "'id' has 'P0'.*index"),
        (lambda d: (["g1", "arm"], d.assign(arm=["a", "b"] * 60)), "'arm' holds categories"),
        (lambda d: (["g1"], d.assign(g1=["<0.1", *range(119)])), r"'<0.1'.*cell empty\.$"),
        (lambda d: (d["g1"].to_numpy(), d), "must be a DataFrame"),
        (lambda d: ([d["g1"], d["g2"]], d), "must be a DataFrame"),
        (lambda d: (d, d), "outcome itself: 'time', 'event'"),
        (lambda d: (["g1", "g1"], d), "Several markers are named 'g1'"),
        (lambda d: (["g1", "x1", "x2"], d), "lacks 2 markers: 'x1', 'x2'"),
        (lambda d: ([], d), "empty"),
        (lambda d: (GENES, d.assign(g2=-np.inf)), r"'g2' has -inf in data row 1 \('P0'\)"),
        (lambda d: (d[GENES].to_numpy(), d), "must be a DataFrame"),
    ],
)
def test_errors(data, arguments, message):
    with pytest.raises(ValueError, match=message):
        screen(*arguments(data))


def test_where_every_marker_is_text_a_cell_is_named():
    table = pd.DataFrame({"days": [1, 2, 3], "id": list("abc"), "g": ["1.5", "(0.27)", "(2)"]})
    with pytest.raises(ValueError, match=r"'g' has '\(0.27\)' in data row 2.*no marker"):
        marker_columns(table, ["days"], [])
