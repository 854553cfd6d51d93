import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

import survroc as sr
from survroc.output.estimates import p_text, ratio_text
from tests.plotting.checks import assert_fit_to_print, drawn_texts, with_or_without_chinese_font

pytestmark = with_or_without_chinese_font

NAN = np.nan
WILD = pd.DataFrame(
    {
        "marker": ["ENSG00000187185.4", "$x_1$", "肿瘤分期", "huge", "tiny", "lost"],
        "hazard_ratio": [0.5, 2.0, 1.2, 2.81e8, 1e-9, NAN],
        "low": [0.3, 1e-4, 0.9, 1e6, 0, NAN],
        "high": [0.8, 761.0, 1.6, np.inf, np.inf, NAN],
        "p_value": [0.004, 0.9, 0.2, 1e-9, 0.99, NAN],
    }
)


@pytest.fixture
def model(pbc):
    terms = ["age", "albumin", "stage"]
    return sr.cox_model("days", "died", terms, data=pbc, reference={"stage": 2})


def marks(ax, role):
    return [line for line in ax.lines if line.get_gid() == role]


def table_rows(ax):
    """The texts inside the axes, as lines from the top down."""
    rows = {}
    for text in sorted(ax.texts, key=lambda text: text.get_position()[::-1]):
        rows.setdefault(round(text.get_position()[1], 6), []).append(text.get_text())
    return rows


def assert_clear_of_the_axis(ax):
    boxes, header = drawn_texts(ax.figure.figure), next(iter(table_rows(ax)))
    for text in ax.texts:
        assert ax.bbox.padded(1).contains(*boxes[text].p0), text
        assert ax.bbox.padded(1).contains(*boxes[text].p1), text
        if text.get_position()[1] > header + 1e-6:
            low, high = ax.transData.transform([(x, 0) for x in ax.spines["bottom"].get_bounds()])
            assert boxes[text].x1 < low[0] or boxes[text].x0 > high[0], text


def test_each_row_has_its_numbers_and_its_marks(model):
    ax, summary = model.plot(xlim=(0.01, 20)), model.summary()
    rows = table_rows(ax)
    assert [row[:2] for row in rows.values()] == [
        ["Term", "n"],
        *(["age", "312"], ["albumin", "312"], ["stage"]),
        *(["1", "16"], ["2", "67"], ["3", "120"], ["4", "109"]),
    ]
    assert next(iter(rows.values()))[2:] == ["HR (95% CI)", "p"]
    assert ax.get_xscale() == "log"
    assert ax.get_xlabel() == "Adjusted hazard ratio"
    for mark, row in zip(marks(ax, "estimate"), summary.itertuples(), strict=True):
        ((x, y),) = mark.get_xydata()
        numbers = [f"{row.hazard_ratio:.2f}", p_text(row.p_value)]
        shown = [text.split()[0] for text in rows[round(y, 6)][2:]]
        assert x == row.hazard_ratio
        assert shown == (["Reference"] if np.isnan(row.se) else numbers)
    intervals = [line.get_xdata() for line in marks(ax, "interval")]
    assert_allclose(intervals, summary[["low", "high"]].dropna())
    assert marks(ax, "arrow") == []
    assert [line.get_xdata().tolist() for line in ax.lines if line.is_dashed()] == [[1, 1]]


@pytest.mark.parametrize("width", [3.5, 7])
def test_univariate_beside_adjusted(model, width):
    ax = model.plot(univariate=True, width=width, colors=["blue", "red"], confidence_level=0.9)
    texts = [text.get_text() for text in ax.texts]
    assert texts.count("HR (90% CI)") == (2 if width == 7 else 1)
    assert texts.index("Univariate") < texts.index("Adjusted")
    places = []
    for color, shape, univariate in [("blue", "o", True), ("red", "s", False)]:
        table = model.summary(univariate, confidence_level=0.9).dropna()
        drawn = [mark.get_xdata()[0] for mark in marks(ax, "estimate") if mark.get_color() == color]
        assert_allclose(drawn, table["hazard_ratio"])
        key, *own = (line for line in ax.lines if line.get_color() == color)
        name = ax.texts[texts.index("Univariate" if univariate else "Adjusted")]
        assert 0 < name.get_position()[0] - key.get_xdata()[0] < 0.05
        assert {line.get_marker() for line in [key, *own]} & {"o", "s"} == {shape}
        last = ratio_text(*table.iloc[-1][["hazard_ratio", "low", "high"]])
        places.append(ax.texts[texts.index(last)].get_position())
    assert places[0] < places[1]  # the univariate number is to the left, or above
    assert_fit_to_print(ax, width)
    assert_clear_of_the_axis(ax)


@pytest.mark.parametrize("width", [3.5, 7])
def test_intervals_that_run_off_the_axis_get_arrows(width):
    ax = sr.plot_forest(WILD, width=width, title="Screen")
    low, high = ax.spines["bottom"].get_bounds()
    assert 0.05 < low < 0.3 < 2 < high < 20
    arrows = [(mark.get_marker(), mark.get_xdata()[0]) for mark in marks(ax, "arrow")]
    assert arrows == [("<", low), (">", high), (">", high), ("<", low), (">", high)]
    assert [mark.get_xdata()[0] for mark in marks(ax, "estimate")] == [0.5, 2, 1.2]
    rows = list(table_rows(ax).values())
    assert [row[0] for row in rows] == ["Marker", *WILD["marker"]]
    assert rows[-1] == ["lost", "Not estimable"]
    assert ax.get_title() == "Screen"
    assert_fit_to_print(ax, width)
    assert_clear_of_the_axis(ax)


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [
        (0.27, 3.2, ["0.3", "0.5", "0.7", "1", "1.5", "2", "3"]),
        (1.01, 1.04, ["1", "1.01", "1.02", "1.03", "1.04"]),
        (0.9995, 0.9999, ["0.9995", "0.9996", "0.9997", "0.9998", "0.9999", "1"]),
        (8, 90, ["1", "2", "5", "10", "20", "50", "100"]),
    ],
)
def test_ticks_are_round(low, high, ticks):
    table = {"hazard_ratio": [(low * high) ** 0.5], "low": [low], "high": [high]}
    ax = sr.plot_forest(table, width=7)
    assert [label.get_text() for label in ax.get_xticklabels()] == ticks
    assert_allclose(ax.get_xticks(), list(map(float, ticks)))
    assert_fit_to_print(sr.plot_forest(table), 3.5)


def test_a_screen_keeps_its_own_level_and_unit(pbc):
    table = sr.screen_cox("days", "died", ["age"], data=pbc, confidence_level=0.99, per_sd=True)
    ax = sr.plot_forest(table)
    assert next(iter(table_rows(ax).values())) == ["Marker", "n", "HR (99% CI)", "p"]
    assert ax.get_xlabel() == "Hazard ratio per SD"
    ax = sr.plot_forest(table.drop(columns="se"), confidence_level=0.99, xlabel="Mine")
    assert "HR (99% CI)" in next(iter(table_rows(ax).values()))
    assert ax.get_xlabel() == "Mine"


def test_ratios_without_limits_with_names_and_colours():
    table = pd.DataFrame({"hazard_ratio": [0.8, 1.5]}, pd.Index(["a", "b"], name="Gene"))
    ax = sr.plot_forest(table, labels={"b": "Bee"}, colors={"above": "red", "below": "blue"})
    assert list(table_rows(ax).values()) == [["Gene", "HR"], ["a", "0.80"], ["Bee", "1.50"]]
    assert [mark.get_color() for mark in marks(ax, "estimate")] == ["blue", "red"]
    assert marks(ax, "interval") == []
    ax = sr.plot_forest(table.reset_index(), colors="black", xlim=(0.9, 2))
    assert list(table_rows(ax).values())[1] == ["a", "0.80"]
    assert [mark.get_color() for mark in marks(ax, "estimate")] == ["black"]
    assert [mark.get_xdata()[0] for mark in marks(ax, "arrow")] == [0.9]


def test_a_saved_summary_draws_the_same(model, tmp_path):
    sr.save_table(model.summary(), tmp_path / "cox.csv")
    saved = sr.plot_forest(sr.read_table(tmp_path / "cox.csv"))
    assert table_rows(saved) == table_rows(model.plot())


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_it_fits_one_cell_of_a_larger_figure(model, layout):
    _, axes = pyplot.subplots(2, 2, figsize=(8, 7), layout=layout)
    names = {"age": "Age at the time of the first visit to the clinic, in years"}
    assert model.plot(univariate=True, labels=names, ax=axes[0, 0], title="A") is axes[0, 0]
    sr.plot_forest(WILD, ax=axes[0, 1])
    axes[1, 0].set_ylabel("Another plot")
    assert_fit_to_print(axes, 8)
    assert_clear_of_the_axis(axes[0, 1])
    assert axes[0, 0].get_title() == "A"
    assert any(text.get_text().startswith("Age at") for text in axes[0, 0].texts)
    with pytest.warns(sr.SurvrocWarning, match="Make `ax` taller"):
        sr.plot_forest(pd.concat([WILD] * 8), ax=axes[1, 1])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (WILD[:0], {}, "has 0 rows"),
        (pd.concat([WILD] * 100), {}, "has 600 rows"),
        (WILD.drop(columns="hazard_ratio"), {}, "no column 'hazard_ratio'"),
        (WILD.drop(columns="high"), {}, "only one of the columns"),
        (WILD.assign(hazard_ratio=-0.7), {}, "not coefficients"),
        (WILD, {"xlim": (0, 5)}, "two rising hazard ratios above 0"),
        (WILD, {"width": 1.5}, "do not fit"),
    ],
)
def test_what_cannot_be_drawn(table, options, message):
    with pytest.raises(ValueError, match=message):
        sr.plot_forest(table, **options)
