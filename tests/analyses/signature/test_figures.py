import numpy as np
import pytest
from matplotlib import pyplot

import survroc as sr
from tests.analyses.signature.test_fit import fit
from tests.definitions import close
from tests.plotting.checks import assert_fit_to_print


def texts(artists):
    return [text.get_text() for text in artists]


@pytest.mark.parametrize("kept", [None, "tied"])
def test_the_path_and_its_top_axis_are_the_fits_at_those_penalties(simulated, kept):
    signature = fit(simulated, screen_p=None, unpenalized=kept, max_markers=8)
    ax = signature.plot_path(colors={"g1": "red"}, labels={"g1": "Gene 1"})
    *traces, mark = ax.lines
    close(mark.get_xdata(), np.log(signature.penalty))
    assert texts(ax.get_legend().get_texts()) == ["Gene 1", *signature.markers[1:]]
    (red,) = (line for line in traces if line.get_color() == "red")
    (top,) = ax.child_axes
    assert top.get_xticklabels()[0].get_text() == "0"
    for x, label in list(zip(top.get_xticks(), texts(top.get_xticklabels()), strict=True))[1:]:
        there = fit(simulated, screen_p=None, unpenalized=kept, lasso=np.exp(x))
        assert label == str(len(there.markers))
        (at,) = np.flatnonzero(red.get_xdata() == x)
        close(red.get_ydata()[at], there.coefficients.get("g1", 0), 1e-5)
        drawn = [line.get_ydata()[at] for line in traces]
        close(sorted(filter(None, drawn)), sorted(there.coefficients[there.markers]), 1e-5)


def test_the_deviance_marks_both_rules(simulated):
    least, strict = (fit(simulated, screen_p=None, lasso=rule) for rule in ("min", "1se"))
    ax = least.plot_cv(colors="green", labels={"min": "Best"}, title="Mine")
    points, at_min, at_1se = ax.lines
    x, deviance = points.get_data()
    best = np.argmin(deviance)
    close([x[best], at_min.get_xdata()[0]], np.log(least.penalty))
    close(at_1se.get_xdata(), np.log(strict.penalty))
    (_, low), (_, high) = ax.collections[0].get_segments()[best]
    close((low + high) / 2, deviance[best])
    assert x[np.argmax(deviance <= high)] == at_1se.get_xdata()[0]
    assert texts(ax.get_legend().get_texts()) == ["Best", f"1se: {len(strict.markers)} kept"]
    assert (points.get_color(), ax.get_title()) == ("green", "Mine")
    assert texts(ax.child_axes[0].get_xticklabels())[::6] == ["0", "12"]


def test_ridge_has_a_deviance_but_no_path_and_a_fixed_penalty_the_reverse(simulated):
    ridge, fixed = fit(simulated, model="ridge"), fit(simulated, lasso=0.05)
    _, axes = pyplot.subplots(2)
    assert (ridge.plot_cv(ax=axes[0]), fixed.plot_path(ax=axes[1])) == tuple(axes)
    assert not axes[0].child_axes
    for ax, signature in zip(axes, (ridge, fixed), strict=True):
        close(ax.lines[-1].get_xdata(), np.log(signature.penalty))
    with pytest.raises(ValueError, match="no lasso path"):
        ridge.plot_path()
    with pytest.raises(ValueError, match="no cross-validated penalty"):
        fixed.plot_cv()
    with pytest.raises(ValueError, match="no screen"):
        ridge.plot_hazard_ratios(univariate=True)


@pytest.mark.parametrize("per_sd", [False, True])
@pytest.mark.parametrize("univariate", [False, True])
def test_the_forest_plot_shows_the_hazard_ratios(pbc, univariate, per_sd):
    markers = ["age", "albumin"]
    signature = sr.fit_signature("days", "died", markers, data=pbc, refit=True, unpenalized="edema")
    table = signature.summary(per_sd=per_sd)
    if univariate:
        values = pbc[markers] / pbc[markers].std() if per_sd else markers
        table = sr.screen_cox("days", "died", values, data=pbc)
    ax = signature.plot_hazard_ratios(univariate=univariate, per_sd=per_sd, labels={"age": "Age"})
    marks, limits = (
        [line.get_xdata() for line in ax.lines if line.get_gid() == role]
        for role in ("estimate", "interval")
    )
    close(np.ravel(marks), table["hazard_ratio"], 1e-6)
    close(limits, table[["low", "high"]], 1e-6)
    shown = texts(ax.findobj(pyplot.Text))
    assert "Age" in shown
    assert any("per SD" in text for text in shown) == per_sd
    assert any("Univariate" in text for text in shown) == univariate


@pytest.mark.parametrize("width", [3.5, 7])
def test_the_figures_are_fit_to_print(simulated, width):
    signature = fit(simulated, screen_p=None)
    for plot in (signature.plot_path, signature.plot_cv, signature.plot_hazard_ratios):
        assert_fit_to_print(plot(width=width, title="Training cohort"), width)
