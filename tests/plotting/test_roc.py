import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot

import survroc as sr
from survroc.plotting.roc import curves_on, thin
from tests.definitions import close, quiet_roc, simulate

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
