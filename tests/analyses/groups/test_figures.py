import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter
from matplotlib import pyplot
from matplotlib.colors import to_hex

import survroc as sr
from tests.definitions import close, simulate
from tests.plotting.checks import assert_fit_to_print, drawn_texts


def legend(ax):
    return [text.get_text() for text in ax.get_legend().texts]


def statistics(ax):
    return next(text for text in ax.texts if "rank p" in text.get_text()).get_text().split("\n")


def numbers_at_risk(ax):
    """Each number that is drawn under the axes, with its time."""
    drawn = [text for text in drawn_texts(ax.figure) if text in ax.texts]
    return [(text.xy[0], int(text.get_text())) for text in drawn if text.get_text().isdecimal()]


def band_at(band, time):
    """The limits of a stepped band just after a time at which it steps."""
    x, y = band.get_paths()[0].vertices.T
    following = y[x == x[x > time].min()]
    shared = np.intersect1d(y[x == time], following)
    return shared.min(), shared.max()


def test_the_curves_marks_and_bands_are_those_of_lifelines(mayo, pbc):
    ax = mayo(cutoff=5, time_unit="days").plot()
    assert legend(ax) == ["High risk", "Low risk"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time (years)", "Survival probability")
    for at, part in enumerate([pbc[pbc["mayo_score"] > 5], pbc[pbc["mayo_score"] <= 5]]):
        years = part["days"] / 365
        fit = KaplanMeierFitter().fit(years, part["died"])
        curve, marks = ax.lines[2 * at : 2 * at + 2]
        assert curve.get_drawstyle() == "steps-post"
        close(curve.get_xdata(), [0, *np.unique(years[part["died"] == 1]), years.max()])
        close(marks.get_xdata(), np.unique(years[part["died"] == 0]))
        for line in (curve, marks):
            close(line.get_ydata(), fit.predict(line.get_xdata()))
        time = curve.get_xdata()[9]
        close(band_at(ax.collections[at], time), fit.confidence_interval_.loc[time])


def test_the_kind_of_band(mayo):
    result = mayo()
    ax = result.plot(interval="log")
    time = ax.lines[0].get_xdata()[9]
    row = result.table(times=time, interval="log").loc[1]
    close(band_at(ax.collections[0], time), row[["low", "high"]].astype(float))
    assert not result.plot(ci=False).collections
    four = mayo(cutoff="quartiles")
    assert (len(four.plot().collections), len(four.plot(ci=True).collections)) == (0, 4)


def test_the_statistics(mayo):
    assert statistics(mayo(cutoff=7.5).plot()) == [
        "Log-rank p < 0.001",
        "HR 13.65 (95% CI 8.08–23.06)",
        "C-index 0.843 (0.801–0.878)",
    ]
    noise = mayo(np.arange(312) % 17, cutoff="logrank")
    assert statistics(noise.plot())[:2] == [
        f"Corrected log-rank p = {noise.corrected_p:.3f}",
        f"Uncorrected p = {noise.logrank_p:.3f}",
    ]
    assert statistics(mayo("sex", cutoff=None).plot())[1].startswith("HR, m v. f: 1.62")
    assert statistics(mayo(cutoff=7.5, reference="high").plot())[1] == (
        "HR, Low v. High: 0.073 (95% CI 0.043–0.12)"
    )


def test_several_groups_have_their_ratios_in_the_legend(mayo):
    assert legend(mayo(cutoff="tertiles").plot()) == [
        "High risk, HR 20.75 (95% CI 10.68–40.29)",
        "Middle risk, HR 3.23 (95% CI 1.58–6.60)",
        "Low risk, reference",
    ]
    assert legend(mayo("stage", cutoff=None).plot())[0] == "stage 1, reference"


def test_competing_risks_draw_cumulative_incidence(competing, simulated):
    ax = competing.plot()
    assert (ax.get_ylabel(), statistics(ax)[0]) == (
        "Cumulative incidence",
        "Cause-specific test and HR:",
    )
    time, height = ax.lines[0].get_data()
    table = competing.table(times=time[1:-1])
    close(height[1:-1], table.loc[table["risk_group"] == "high", "incidence"])
    assert ax.get_yticks()[-1] >= table["high"].max()
    censored = simulated[(competing.groups == "high") & (simulated["cause"] == 0)]
    close(ax.lines[1].get_xdata(), np.unique(censored["time"]))
    outcomes = competing.plot_scores()[1]
    assert legend(outcomes) == ["Censored", "Event", "Competing"]
    for cause, line in enumerate(outcomes.lines[:3]):
        assert sorted(line.get_ydata()) == sorted(simulated["time"][simulated["cause"] == cause])


def test_a_curve_starts_at_one_though_an_event_is_at_time_zero():
    ax = sr.risk_groups([0, 2, 1, 3], [1, 0, 1, 0], [4, 3, 2, 1]).plot()
    close(ax.lines[0].get_xydata(), [[0, 1], [0, 0.5], [2, 0.5]])


@pytest.mark.parametrize(
    ("options", "change", "ticks"),
    [
        ({}, lambda ax: None, [0, 2, 4, 6, 8, 10, 12]),
        ({"width": 7}, lambda ax: None, range(13)),
        ({"max_time": 5}, lambda ax: None, range(6)),
        ({"max_time": 9, "tick_step": 3}, lambda ax: None, [0, 3, 6, 9]),
        ({}, lambda ax: ax.set_xlim(0, 3), [0, 0.5, 1, 1.5, 2, 2.5, 3]),
        ({"tick_step": 1}, lambda ax: ax.set_xlim(1.5, 4), [2, 3, 4]),
        ({}, lambda ax: ax.set_xticks([1, 3, 5]), [1, 3, 5]),
    ],
)
def test_the_numbers_at_risk_follow_the_ticks(mayo, pbc, options, change, ticks):
    ax = mayo(cutoff=5, time_unit="days").plot(**options)
    ax.figure.set_layout_engine("none")
    change(ax)
    high, years = pbc["mayo_score"] > 5, pbc["days"] / 365
    counts = [(tick, (side & (years >= tick)).sum()) for side in (high, ~high) for tick in ticks]
    assert numbers_at_risk(ax) == counts
    assert ax.get_xticks().tolist() == list(ticks)


def test_whoever_leaves_on_a_tick_is_at_risk_at_it(base):
    ax = sr.risk_groups("time", "event", "score", data=base).plot(tick_step=20)
    assert numbers_at_risk(ax) == [(0, 10), (20, 0), (0, 10), (20, 1)]


def test_labels_and_colours(mayo):
    result = mayo()
    ax = result.plot(labels="MIAT", colors=["red", "blue"], title="Training")
    assert (legend(ax), ax.get_title()) == (["High MIAT", "Low MIAT"], "Training")
    assert [line.get_color() for line in ax.lines] == ["red", "red", "blue", "blue"]
    rows = {text.get_text(): text.get_color() for text in ax.texts}
    assert (rows["High"], rows["Low"]) == ("red", "blue")
    numbers = [text.get_color() for text in ax.texts if text.get_text().isdecimal()]
    assert numbers == [color for color in ("red", "blue") for _ in ax.get_xticks()]
    assert legend(result.plot(labels={"low": "$a$"})) == ["High risk", "$a$"]
    scores, outcomes = result.plot_scores(labels="MIAT", colors={"high": "red", "low": "blue"})
    assert (legend(scores), scores.get_ylabel()) == (["Low MIAT", "High MIAT"], "MIAT")
    for one in (scores, outcomes):
        assert [to_hex(line.get_color()) for line in one.lines[:2]] == ["#0000ff", "#ff0000"]


def test_cohorts_are_panels(mayo, pbc):
    result = mayo(by="sex", cutoff=5)
    men = mayo(data=pbc[pbc["sex"] == "m"], cutoff=5).plot()
    panels = result.plot(title="Liver")
    assert [ax.get_title() for ax in panels] == ["f", "m"]
    assert panels[0].figure.get_suptitle() == "Liver"
    for ax in (panels[1], result.plot(group="m")):
        close(ax.lines[0].get_xydata(), men.lines[0].get_xydata())
        assert statistics(ax) == statistics(men)
    assert result.plot_scores().shape == (2, 2)
    grid = pyplot.subplots(3, 2)[1]
    assert result.plot_scores("mayo_score", ax=grid).tolist() == grid.tolist()
    for heat in (grid[2, 1], result.plot_scores("mayo_score", group="m")[2]):
        z = heat.images[0].get_array()[0]
        assert (len(z), (np.diff(z) >= 0).all()) == (36, True)


def test_scores_outcomes_and_markers_belong_to_the_same_patients(mayo, pbc):
    pbc = pbc.set_index("id")
    pbc.loc[5, "mayo_score"] = np.nan
    with pytest.warns(sr.SurvrocWarning, match="Dropped 1"):
        result = mayo(data=pbc, cutoff=5, time_unit="days")
    markers = pbc[["age"]].assign(constant=0.1).sample(frac=1, random_state=0)
    scores, outcomes, heat = result.plot_scores(markers)
    ranked = pbc.drop(5).sort_values("mayo_score", kind="stable").assign(rank=np.arange(1, 312))
    ranked["years"], is_high = ranked["days"] / 365, ranked["mayo_score"] > 5
    for at in (0, 1):
        close(scores.lines[at].get_xydata(), ranked.loc[is_high == at, ["rank", "mayo_score"]])
        close(outcomes.lines[at].get_xydata(), ranked.loc[ranked["died"] == at, ["rank", "years"]])
    assert legend(outcomes) == ["Censored", "Event"]
    assert scores.lines[2].get_xdata()[0] == (~is_high).sum() + 0.5
    age = (ranked["age"] - ranked["age"].mean()) / ranked["age"].std(ddof=0)
    close(heat.images[0].get_array(), [age, np.zeros(311)])
    red, _, blue, _ = heat.images[0].to_rgba(3.0)
    assert red > blue
    assert [label.get_text() for label in heat.get_yticklabels()] == ["age", "constant"]


def test_extreme_scores_do_not_flatten_the_rest(mayo, pbc):
    assert not mayo().plot_scores()[0].texts
    pbc.loc[[0, 1], "mayo_score"] = [900, -70]
    ax = mayo().plot_scores()[0]
    bottom, top = ax.get_ylim()
    assert 1 < bottom < 2.8 < 10.2 < top < 12
    assert ax.texts[0].get_text() == (
        "1 score above the axis, up to 900\n1 score below the axis, down to -70"
    )
    marks = [line for line in ax.lines if line.get_marker() in "^v" and len(line.get_xdata())]
    assert [(line.get_marker(), *line.get_xdata()) for line in marks] == [("^", 312), ("v", 1)]


def test_both_figures_fit_a_cell_of_a_larger_one(mayo):
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(6.6, 3.3), layout="constrained")
    result = mayo(cutoff="logrank")
    assert result.plot(ax=left, title="Training") is left
    rows = result.plot_scores(["age", "albumin"], ax=right, title="Training")
    assert_fit_to_print(left, 6.6)
    assert figure.get_figheight() == 3.3
    boxes = [ax.get_position() for ax in rows]
    assert all(box.x0 > 0.5 for box in boxes)
    assert boxes[0].y0 > boxes[1].y1 > boxes[1].y0 > boxes[2].y1
    own = pyplot.subplots(2)[1]
    assert result.plot_scores(ax=own).tolist() == own.tolist()


FIGURES = {
    "quartiles": lambda mayo, width: mayo(cutoff="quartiles").plot(width=width, title="Liver"),
    "long labels": lambda mayo, width: mayo(cutoff="logrank").plot(
        width=width, labels=["Overexpression of ENSG00000259641.4", "Normal expression"]
    ),
    "many": lambda mayo, width: mayo(np.arange(312) % 9, cutoff=None).plot(width=width),
    "panels": lambda mayo, width: mayo(by="sex").plot(width=2 * width),
}


@pytest.mark.parametrize(("name", "width"), [*((name, 3.5) for name in FIGURES), ("quartiles", 7)])
def test_fit_to_print_with_the_heading_clear_of_the_curves(mayo, name, width):
    ax = np.ravel(FIGURES[name](mayo, width))[0]
    assert_fit_to_print(ax, ax.figure.get_figwidth())
    top_of_curves = ax.transData.transform((0, 1))[1]
    heading = [ax.get_legend(), ax.texts[-1]]
    assert min(part.get_window_extent().y0 for part in heading) > top_of_curves


def test_a_large_cohort_keeps_its_figure_small_and_its_numbers_apart():
    time, event, score = simulate(40_000)
    result = sr.risk_groups(time, event, score)
    ax = result.plot()
    assert max(len(line.get_xdata()) for line in ax.lines) <= 5000
    assert ax.lines[0].get_xdata()[-1] == time[score > np.median(score)].max()
    assert_fit_to_print(ax, 3.5)


def test_more_markers_than_can_be_named(mayo):
    markers = pd.DataFrame(np.random.default_rng(0).normal(size=(312, 200)))
    heat = mayo().plot_scores(markers)[2]
    assert (heat.get_ylabel(), len(heat.get_yticks())) == ("200 markers", 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_time": 1825}, "far past all follow-up.*ends at 12.5 years"),
        ({"tick_step": 0}, "above 0"),
        ({"tick_step": 0.01}, "over 60 ticks"),
        ({"group": "f"}, "does not apply"),
        ({"interval": "logit"}, "'log-log', 'log'"),
    ],
)
def test_mistakes_name_their_cause(mayo, options, message):
    with pytest.raises(ValueError, match=message):
        mayo(time_unit="days").plot(**options)
    with pytest.raises(ValueError, match="no score to rank"):
        mayo("stage", cutoff=None).plot_scores()
