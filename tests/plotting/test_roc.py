import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import survroc as sr
from survroc.plotting.roc import curves_on, thin
from tests.definitions import close, quiet, quiet_roc, simulate
from tests.plotting.checks import assert_fit_to_print

DARK2 = [mpl.colors.to_hex(color) for color in mpl.colormaps["Dark2"].colors]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def texts(ax):
    return [" ".join(text.get_text().split()) for text in ax.texts]


def fit(pbc, score="age", **options):
    return sr.survival_roc("days", "died", score, data=pbc, time_unit="days", **options)


def test_only_curves_above_the_cutoff_are_drawn_each_in_its_own_colour(gbsg2):
    roc = sr.survival_roc("days", "event", "npi", data=gbsg2, time_unit="days")
    shown, hidden = roc.auc[roc.auc > 0.7], roc.auc[roc.auc <= 0.7]
    assert len(shown) * len(hidden) > 0
    ax = roc.plot()
    assert legend(ax) == [f"{year}-year: AUC {auc:.3f}" for year, auc in shown.items()]
    assert ax.get_legend().get_title().get_text() == "Kaplan-Meier estimator"
    assert texts(ax) == [
        "Not shown (AUC ≤ 0.7): "
        + ", ".join(f"{year}-year: {auc:.3f}" for year, auc in hidden.items())
    ]
    for line, year in zip(curves_on(ax), shown.index, strict=True):
        close(line.get_data(), [roc.curve(year).fpr, roc.curve(year).tpr])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("False positive rate", "True positive rate")
    assert (ax.get_xlim(), ax.get_ylim(), ax.get_aspect()) == ((0, 1), (0, 1), 1)
    assert texts(roc.plot(footnote=False)) == []
    weakest = roc.auc.idxmin()
    colors = [line.get_color() for line in curves_on(roc.plot(min_auc=roc.auc[weakest]))]
    assert colors == [color for year, color in enumerate(DARK2[:5], 1) if year != weakest]


def test_an_auc_of_exactly_the_cutoff_is_hidden():
    roc = quiet_roc([1] + [9] * 10, [1] + [0] * 10, [6.5, *range(10)], times=5)
    close(roc.auc, 0.7, 1e-15)
    with pytest.warns(sr.SurvrocWarning, match="No curve has an AUC above 0.7"):
        assert curves_on(roc.plot(min_auc=0.7)) == []


def test_a_curve_is_never_above_its_own_auc(pbc):
    roc = fit(pbc, "bilirubin")
    for year in range(1, 6):
        with quiet():
            drawn = curves_on(roc.plot(min_auc=roc.auc[year]))
        assert len(drawn) == (roc.auc > roc.auc[year]).sum()


def test_one_horizon_is_drawn_whatever_its_auc(pbc):
    assert legend(fit(pbc, years=5).plot()) == ["5-year: AUC 0.647"]


def test_horizons_without_a_unit_are_told_apart_from_their_aucs(simulated):
    roc = sr.survival_roc("time", "event", ["score", "g1"], data=simulated, times=[6, 15.5])
    with quiet():
        ax = roc.plot(overlay="horizon", min_auc=0.99)[0]
    assert f"t = 6: {roc.auc['score', 6]:.3f}, t = 15.5: " in texts(ax)[-1]
    one = sr.survival_roc("time", "event", ["score", "g1"], data=simulated, times=6).plot()
    assert one.get_legend().get_title().get_text().startswith("AUC at t = 6\n")


def test_when_none_passes_the_axes_say_so(pbc):
    with pytest.warns(sr.SurvrocWarning, match="`min_auc=None`"):
        ax = fit(pbc).plot()
    assert "No curve has an AUC above 0.7 Best: 1-year: AUC 0.689" in texts(ax)[0]


def test_horizons_that_are_not_estimable_are_named(pbc):
    roc = quiet_roc("days", "died", "bilirubin", data=pbc, years=[1, 20], time_unit="days")
    assert texts(roc.plot()) == ["Not estimable: 20-year"]


def test_many_horizons_differ(pbc):
    colors = [
        line.get_color()
        for line in curves_on(fit(pbc, years=np.linspace(1, 9, 30)).plot(min_auc=None))
    ]
    assert colors[:8] == DARK2
    assert len(set(colors)) == 30


def test_comparisons_hide_nothing_unless_asked(pbc, gbsg2):
    roc = fit(pbc, ["bilirubin", "age"], years=5)
    assert legend(roc.plot()) == ["bilirubin: AUC 0.876", "age: AUC 0.647"]
    assert "5-year" in roc.plot().get_legend().get_title().get_text()
    assert legend(roc.plot(min_auc=0.7)) == ["bilirubin: AUC 0.876"]
    cohorts = {"data": gbsg2, "time_unit": "days", "by": "menopause"}
    assert [
        label[:4]
        for label in legend(sr.survival_roc("days", "event", "age", years=3, **cohorts).plot())
    ] == ["Post", "Pre:"]
    roc = sr.survival_roc("days", "event", ["npi", "age"], years=[2, 3], **cohorts)
    assert [ax.get_title() for ax in roc.plot()] == [
        "Post, 2-year",
        "Post, 3-year",
        "Pre, 2-year",
        "Pre, 3-year",
    ]
    assert roc.plot(overlay="horizon")[3].get_title() == "age, Pre"
    with pytest.raises(ValueError, match="4 panels"):
        roc.plot(ax=pyplot.gca())


def test_intervals_bands_and_cutoffs(pbc):
    roc = fit(pbc, "bilirubin", years=5, method="ipcw")
    ax = roc.plot(
        ci=True, bands=True, cutoff="youden", n_resamples=100, confidence_level=0.9, width=7
    )
    row, best = roc.confidence_interval(0.9, n_resamples=100).iloc[0], roc.best_cutoff().iloc[0]
    assert legend(ax) == [
        f"5-year: AUC {row.auc:.3f} ({row.low:.3f}–{row.high:.3f}), cutoff {best.cutoff:g}"
    ]
    assert ax.get_legend().get_title().get_text() == "IPCW estimator, 90% CI"
    close(ax.lines[-1].get_xydata(), [[1 - best.specificity, best.sensitivity]])
    assert ax.collections[0].get_paths()[0].contains_point(ax.lines[-1].get_xydata()[0])


def test_the_legend_and_the_band_each_take_their_own_options(pbc):
    roc = fit(pbc, "bilirubin", years=[3, 5])
    for options in ({}, {"interval": "wald"}, {"simultaneous": True}):
        row = roc.confidence_interval(**options).iloc[1]
        ax = roc.plot(ci=True, **options)
        assert legend(ax)[1].endswith(f"({row.low:.3f}–{row.high:.3f})")
    assert "95% simultaneous CI" in ax.get_legend().get_title().get_text()

    def band(**options):
        ax = roc.plot(bands=True, n_resamples=40, **options)
        assert "simultaneous" not in ax.get_legend().get_title().get_text()
        return ax.collections[1].get_paths()[0].vertices

    wide = band()
    close(band(ci=True, interval="wald"), wide)
    close(band(simultaneous=True), wide)
    assert not np.array_equal(band(rng=1), wide)
    heights = [each[np.isclose(each[:, 0], 0.2), 1] for each in (band(confidence_level=0.5), wide)]
    curve = roc.curve(5)
    assert min(heights[1]) < min(heights[0]) < curve.tpr[curve.fpr <= 0.2].max() < max(heights[1])
    assert max(heights[0]) < max(heights[1]) < 1


def test_each_kind_of_cutoff_is_marked(pbc):
    roc = fit(pbc, "bilirubin", years=5)
    for options, table in [
        ({"cutoff": 2}, roc.at_cutoff(2)),
        ({"cutoff": True}, roc.best_cutoff()),
        (
            {"cutoff": "sensitivity", "at_least": 0.95},
            roc.best_cutoff("sensitivity", at_least=0.95),
        ),
    ]:
        point = roc.plot(**options).lines[-1].get_xydata()
        close(point, [[1 - table["specificity"][0], table["sensitivity"][0]]])
    assert len(roc.plot(cutoff=False).lines) == 2  # the diagonal and the curve


def test_the_cutoff_of_interval_categories(pbc):
    roc = fit(pbc, pd.qcut(pbc["mayo_score"], 4), years=5)
    best = roc.best_cutoff()["cutoff"][0]
    assert isinstance(best, pd.Interval)
    for cutoff in ("youden", best, str(best)):
        assert legend(roc.plot(cutoff=cutoff))[0].endswith(f", cutoff {best}")


def test_panels_hold_their_own_curves_and_intervals(gbsg2):
    roc = sr.survival_roc(
        "days", "event", ["npi", "age"], data=gbsg2, by="menopause", years=3, time_unit="days"
    )
    table = roc.confidence_interval().set_index(["score", "group"])
    axes = roc.plot(ci=True, title="Both")
    for ax, group in zip(axes, ["Post", "Pre"], strict=True):
        for line, score in zip(curves_on(ax), ["npi", "age"], strict=True):
            curve = roc.curve(3, score, group)
            close(line.get_data(), [curve.fpr, curve.tpr])
            assert f"({table.loc[(score, group), 'low']:.3f}–" in line.get_label()
    assert_fit_to_print(axes, 7)
    assert legend(roc.plot_auc()) == ["npi, Post", "npi, Pre", "age, Post", "age, Pre"]


def test_auc_against_time_takes_its_options(pbc):
    roc = fit(pbc, "bilirubin", by="sex", years=[3, 5])
    ax = roc.plot_auc(
        colors={"m": "red"}, labels=["women", "men"], title="PBC", width=7, confidence_level=0.8
    )
    assert (legend(ax), ax.get_title()) == (["women", "men"], "PBC")
    assert [line.get_color() for line in ax.lines[:2]] == [DARK2[0], "red"]
    highest = ax.collections[0].get_paths()[0].vertices[:, 1].max()
    assert highest == roc.confidence_interval(0.8)["high"][:2].max()
    assert_fit_to_print(ax, 7)
    _, own = pyplot.subplots()
    assert roc.plot_auc(ci=False, ax=own) is own
    assert len(own.collections) == 0


def test_auc_against_time(pbc):
    roc = fit(pbc, ["bilirubin", "age"], years=[5, 1, 3], method="ipcw")
    ax = roc.plot_auc()
    close(ax.lines[1].get_data(), [[1, 3, 5], roc.auc["age"][[1, 3, 5]]])
    assert (
        ax.collections[1].get_paths()[0].vertices[:, 1].min()
        == roc.confidence_interval()["low"][3:].min()
    )
    assert (legend(ax), ax.get_xlabel()) == (["bilirubin", "age"], "Time (years)")


def test_own_axes_title_colours_and_labels(pbc):
    _, ax = pyplot.subplots()
    roc = fit(pbc, "bilirubin", years=[1, 3])
    assert roc.plot(ax=ax, title="Training", colors={3: "red"}, labels=["first", "third"]) is ax
    assert [line.get_color() for line in curves_on(ax)] == [DARK2[0], "red"]
    assert (ax.get_title(), legend(ax)[1]) == ("Training", "third: AUC 0.850")
    with pytest.raises(ValueError, match="from 0 to 1"):
        roc.plot(min_auc=70)


def test_binary_curves_share_an_axes(pbc):
    first, second = sr.binary_rocs("ascites", ["bilirubin", "age"], data=pbc).values()
    for ax in (first.plot(second), second.plot(ax=first.plot())):
        assert legend(ax) == [f"bilirubin: AUC {first.auc:.3f}", f"age: AUC {second.auc:.3f}"]
        assert [line.get_color() for line in curves_on(ax)] == DARK2[:2]
        assert len(ax.lines) == 3


def test_thinning_moves_no_point_visibly():
    curve = sr.survival_roc(*simulate(60_000), times=3).curve(3)
    kept = np.array(thin(curve.fpr, curve.tpr)).T
    assert len(kept) < 12_000
    from scipy.spatial import KDTree

    assert KDTree(kept).query(np.c_[curve.fpr, curve.tpr], p=np.inf)[0].max() < 1 / 2100
    assert kept[[0, -1]].tolist() == [[0, 0], [1, 1]]
