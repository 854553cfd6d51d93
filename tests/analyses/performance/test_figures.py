import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import LineCollection, PolyCollection

import survroc as sr
from survroc.plotting.style import DARK2
from tests.analyses.performance.conftest import HORIZONS, run
from tests.plotting.checks import assert_fit_to_print

each_analysis = pytest.mark.parametrize(
    "analysis", [sr.concordance, sr.brier_score, sr.calibration, sr.decision_curve]
)


def line(ax, label):
    (found,) = [one for one in ax.lines if one.get_label().startswith(label)]
    return found


def legend(ax):
    return [text.get_text() for text in (ax.get_legend().get_title(), *ax.get_legend().get_texts())]


def bands(ax):
    return [one for one in ax.collections if isinstance(one, PolyCollection)]


def bars(ax):
    return [np.array(one.get_segments()) for one in ax.collections if type(one) is LineCollection]


def dots(ax):
    return [one.get_xydata() for one in ax.lines if one.get_linestyle() == "None"]


def assert_band(band, x, low, high):
    corners = {tuple(point) for point in band.get_paths()[0].vertices.round(6)}
    expected = np.r_[np.c_[x, low], np.c_[x, high]].round(6)
    assert corners == {tuple(point) for point in expected}


@each_analysis
def test_title_colors_labels_and_width(analysis, table):
    result = run(analysis, table, ["score30", "tied30"])
    ax = result.plot(title="$5 plan", colors={"tied30": "red"}, labels=["Old", "_new"], width=7)
    assert ax.get_title() == "$5 plan"
    assert [line(ax, name).get_color() for name in ("Old", "_new")] == [DARK2[0], "red"]
    assert [text[:3] for text in legend(ax)[1:3]] == ["Old", "_ne"]
    assert_fit_to_print(ax, 7)
    assert_fit_to_print(result.plot(), 3.5)


@each_analysis
def test_cohorts_get_panels_in_the_axes_given(analysis, table):
    result = run(analysis, table, ["score30", "tied30"], by="half")
    figure, axes = pyplot.subplots(1, 2, figsize=(6.6, 3.3), layout="constrained")
    assert result.plot(axes, title="Both").tolist() == axes.tolist()
    assert [ax.get_title()[0] for ax in axes] == ["a", "b"]
    assert (figure.get_suptitle(), figure.get_figheight()) == ("Both", 3.3)
    alone = run(analysis, table[table["half"] == "b"], ["score30", "tied30"]).plot()
    np.testing.assert_array_equal(*(line(ax, "tied30").get_xydata() for ax in (axes[1], alone)))
    assert_fit_to_print(axes, 6.6)


def test_incident_auc(table):
    result = run(sr.concordance, table, "score", times=None, time_unit="months", method="uno")
    options = {"span": 0.6, "confidence_level": 0.8}
    ax, expected = result.plot(**options), result.over_time(**options)
    years = expected["time"] / 12
    np.testing.assert_allclose(line(ax, "score").get_xydata(), np.c_[years, expected["smoothed"]])
    assert_band(*bands(ax), years, expected["low"], expected["high"])
    c, low, high = result.summary(confidence_level=0.8).loc[0, ["c_index", "low", "high"]]
    assert legend(ax) == ["Uno's C, 80% CI", f"score: C {c:.3f} ({low:.3f}–{high:.3f})"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time (years)", "Incident/dynamic AUC")
    assert ax.get_ylim()[0] < expected["low"].min()
    ax = run(sr.concordance, table, "score", time_unit="months").plot(bands=False)
    assert (bands(ax), ax.get_xlabel()) == ([], "Time (months)")
    assert legend(ax)[0] == "Harrell's C, 30-month, 95% CI"
    assert (
        line(ax, "score").get_xdata().max()
        == table.query("event == 1 and time <= 30")["time"].max()
    )


def test_brier_score_against_time(table, risks):
    result = run(sr.brier_score, table, risks, times=[30, 6, 15.5])
    ax = result.plot(confidence_level=0.8)
    rows = result.summary(confidence_level=0.8).query("score == 'tied'").sort_values("horizon")
    np.testing.assert_array_equal(line(ax, "tied").get_xydata(), rows[["horizon", "brier"]])
    np.testing.assert_array_equal(line(ax, "Same").get_xydata(), rows[["horizon", "null_brier"]])
    assert_band(bands(ax)[1], HORIZONS, rows["low"], rows["high"])
    assert legend(ax) == ["IPCW, 80% CI", "score", "tied", "Same risk for all"]
    assert ax.get_xticks().tolist() == HORIZONS
    assert bands(result.plot(bands=False)) == []


def test_brier_scores_at_one_horizon_stand_side_by_side(table, risks):
    result = run(sr.brier_score, table, risks)
    ax, summary = result.plot(), result.summary()
    (first,), (second,) = bars(ax)
    assert first[0, 0] < 30 < second[0, 0]
    np.testing.assert_array_equal([first[:, 1], second[:, 1]], summary[["low", "high"]])


def test_decision_curve(table):
    result = run(sr.decision_curve, table, thresholds=np.arange(10, 61) / 100)
    ax, rows = result.plot(bands=True, confidence_level=0.8), result.confidence_interval(0.8)
    for label, column in [("tied30", "net_benefit"), ("Treat all", "treat_all")]:
        np.testing.assert_array_equal(line(ax, label).get_xydata(), rows[["threshold", column]])
    assert line(ax, "Treat none").get_ydata().tolist() == [0, 0]
    assert_band(*bands(ax), rows["threshold"], rows["low"], rows["high"])
    assert legend(ax)[0] == "t = 30, Kaplan-Meier, 80% CI"
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Threshold risk", "Net benefit")
    assert ax.get_xlim() == pytest.approx((0.09, 0.61))
    assert bands(result.plot()) == []


@pytest.mark.parametrize("mean_risk", [0.005, 0.08])
def test_decision_axes_find_the_useful_range(mean_risk):
    rng = np.random.default_rng(0)
    risk = rng.uniform(0, 2 * mean_risk, 30_000)
    is_case = rng.random(len(risk)) < risk
    ax = sr.decision_curve(2 - is_case, is_case, risk, times=1.5).plot()
    assert 1.4 * mean_risk < ax.get_xlim()[1] < 2.4 * mean_risk
    bottom, top = ax.get_ylim()
    assert np.nanmax(line(ax, "risk").get_ydata()) < top < 1.2 * mean_risk
    assert -0.25 * top < bottom < 0


def test_calibration_curve_band_groups_and_spread(table, frozen):
    result = run(sr.calibration, table)
    ax = result.plot(n_groups=4)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Predicted risk", "Observed risk")
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [1, 1]]
    x, y = line(ax, "t = 30").get_data()
    assert [x[0], x[-1]] == pytest.approx(np.quantile(table["tied30"], [0.01, 0.99]))
    outline = bands(ax)[0].get_paths()[0].vertices
    limits = np.array([np.sort(outline[outline[:, 0] == at, 1])[[0, -1]] for at in x]).T
    expected = frozen["performance"]["calibration"]["event"][1]["curve"]
    for name, drawn in zip(("observed", "low", "high"), (y, *limits), strict=True):
        assert np.interp(expected["predicted"], x, drawn) == pytest.approx(expected[name], abs=1e-3)
    groups = result.groups(4)
    np.testing.assert_array_equal(*dots(ax), groups[["expected", "observed"]])
    np.testing.assert_array_equal(bars(ax)[0][:, :, 1], groups[["low", "high"]])
    heights, edges, floor = ax.patches[0].get_data()
    counts = np.histogram(table["tied30"], edges)[0]
    assert (heights - floor) / (heights - floor).max() == pytest.approx(counts / counts.max())
    assert ax.get_ylim()[0] == floor < heights.max() < 0


def test_calibration_options(table):
    result = run(sr.calibration, table, status="cause")
    usual, looser = result.plot(), result.plot(confidence_level=0.8)
    row = result.summary(confidence_level=0.8).iloc[0]
    assert legend(looser) == [
        "Aalen-Johansen, 80% CI",
        "t = 30",
        f"O/E {row.oe_ratio:.2f} ({row.oe_low:.2f}–{row.oe_high:.2f})",
        f"Slope {row.slope:.2f} ({row.slope_low:.2f}–{row.slope_high:.2f})",
        f"ICI {row.ici:.3f}",
    ]
    assert bars(looser)[0][:, 0, 1].tolist() == result.groups(confidence_level=0.8)["low"].tolist()
    tops = [bands(ax)[0].get_paths()[0].vertices[:, 1].max() for ax in (looser, usual)]
    assert tops[0] < tops[1]
    assert bands(result.plot(bands=False)) == []
    assert dots(result.plot(n_groups=0)) == []
    without_curve = result.plot(curve=False)
    assert "t = 30" not in [one.get_label() for one in without_curve.lines]
    assert (bands(without_curve), len(dots(without_curve))) == ([], 1)


def test_calibration_overlays_horizons_in_the_roc_figures_colours(gbsg2):
    model = sr.cox_model("days", "event", ["npi"], data=gbsg2, time_unit="days")
    options = {"data": gbsg2, "years": [1, 3, 5], "time_unit": "days"}
    result = sr.calibration("days", "event", model, by="menopause", **options)
    axes = result.plot()
    roc = sr.survival_roc("days", "event", "npi", **options).plot(min_auc=None)
    for name in ("1-year", "3-year", "5-year"):
        assert line(axes[0], name).get_color() == line(roc, name).get_color()
    assert [len(points) for points in dots(axes[0])] == [5, 5, 5]
    row = result.summary().iloc[1]
    assert legend(axes[0])[2] == f"3-year: O/E {row.oe_ratio:.2f}, slope {row.slope:.2f}"
    assert_fit_to_print(axes, 7)
    assert [ax.get_title() for ax in result.plot(overlay="group")] == ["1-year", "3-year", "5-year"]
    early = sr.calibration("days", "event", model, **options | {"years": 1}).plot()
    assert early.get_xlim() == (0, early.get_ylim()[1])
    assert bars(early)[0][:, 1, 1].max() < early.get_xlim()[1] < 0.6


def test_a_legend_that_would_cover_the_curves_goes_under_the_axes(table):
    too_low = {f"A model with a long name {n}": table["tied30"] / n for n in range(2, 8)}
    ax = run(sr.calibration, table, too_low).plot()
    assert_fit_to_print(ax, 3.5)
    assert ax.get_legend().get_window_extent().y1 < ax.get_window_extent().y0


@pytest.mark.filterwarnings("ignore:Not estimable")
def test_each_figure_names_the_horizon_that_a_cohort_lost(table, risks):
    ends_early = (table["half"] == "a") & (table["time"] > 20)
    table.loc[ends_early, ["time", "event"]] = 20, 0
    options = {"risk": risks["score"], "times": [15.5, 30], "by": "half"}
    for analysis in (sr.brier_score, sr.calibration):
        axes = run(analysis, table, **options).plot()
        assert [[text.get_text() for text in ax.texts] for ax in axes] == [
            ["Not estimable: t = 30"],
            [],
        ]
    result = run(sr.concordance, table, **options)
    first, second = result.summary().loc[[0, 3], "c_index"]
    _, short, whole = legend(result.plot())
    assert short.startswith(f"a: C {first:.3f}")
    assert whole.startswith(f"b: C {second:.3f}")
    assert (short.endswith(", t = 15.5"), whole.endswith(")")) == (True, True)


def test_calibration_panels_share_a_scale_that_holds_them_all(table):
    table["early"] = table["tied6"] / 2
    risk = sr.per_horizon({6: "early", 30: "tied30"})
    axes = run(sr.calibration, table, risk, times=[6, 30]).plot(overlay="score")
    assert axes[0].get_xlim() == axes[1].get_xlim() == (0, 1)
    assert run(sr.calibration, table, "early", times=6).plot().get_xlim()[1] < 1


@pytest.mark.parametrize(("n", "n_extreme"), [(600, 15), (6000, 40)])
def test_a_handful_of_extreme_risks_do_not_stretch_the_decision_axis(n, n_extreme):
    rng = np.random.default_rng(0)
    risk = rng.uniform(0, 0.2, n)
    is_case = rng.random(n) < risk
    risk[:n_extreme], is_case[:n_extreme] = 0.95, True
    assert sr.decision_curve(2 - is_case, is_case, risk, times=1.5).plot().get_xlim()[1] < 0.3


def test_the_decision_axis_stops_short_of_a_final_gap():
    # The 40 at 0.6 all have the event. Above that, one patient is treated, and is lost early.
    risk = np.r_[np.full(60, 0.1), np.full(40, 0.6), 0.63]
    time, event = np.r_[np.full(60, 9), np.full(40, 2), 1], np.r_[np.zeros(60), np.ones(40), 0]
    ax = sr.decision_curve(time, event, risk, times=5).plot()
    assert (ax.get_xlim(), list(ax.texts)) == ((0, 0.6), [])
