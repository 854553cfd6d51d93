import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

import survroc as sr
from tests.plotting.checks import assert_fit_to_print, with_or_without_chinese_font

pytestmark = with_or_without_chinese_font

TERMS = ["age", "sex", "bilirubin", "albumin", "stage"]


@pytest.fixture
def model(pbc):
    return sr.cox_model("days", "died", TERMS, data=pbc, reference={"stage": 2}, time_unit="days")


def read_axes(ax):
    """What a reader sees: for each name, the place on the page of the tick behind each label."""
    names = [text for text in ax.texts if text.get_gid() == "name"]
    labels = [text for text in ax.texts if text.get_gid() is None]
    ends = np.array([(ax.transLimits.inverted().transform(t.get_position())[0]) for t in labels])
    heights = np.array([text.get_position()[1] for text in labels])
    axes = {}
    for leaders in (each for each in ax.collections if each.get_gid() == "ticks"):
        for leader in leaders.get_segments():
            name = min(names, key=lambda text: abs(text.get_position()[1] - leader[0, 1]))
            nearest = np.hypot((ends - leader[-1, 0]) / 20, heights - leader[-1, 1]).argmin()
            ticks = axes.setdefault("".join(name.get_text().split()), {})
            text = "".join(labels[nearest].get_text().split())
            ticks[text.removesuffix(f"({leader[0, 0]:.1f}pts)")] = leader[0, 0]
    return axes


def ruler(ticks, scale=lambda value: value):
    """The straight line from values to places; it must pass through every tick."""
    values = scale(np.array([float(text.replace("−", "-")) for text in ticks]))
    line = np.polynomial.Polynomial.fit(values, list(ticks.values()), 1).convert()
    assert_allclose(line(values), list(ticks.values()), atol=1e-6)
    return line


def value_at(line, place):
    return (place - line.coef[0]) / line.coef[1]


def assert_reads_as_predicted(ax, model, table, years):
    axes, total = read_axes(ax), 0
    for term in model.summary()["term"].unique():
        ticks = axes["".join(term.split())]
        if term in model.reference:
            places = np.array([ticks["".join(str(level).split())] for level in table[term]])
        else:
            places = ruler(ticks)(table[term].to_numpy())
        total = total + value_at(ruler(axes["Points"]), places)
    assert_allclose(total, model.points(table)["total"], atol=1e-5)
    places = ruler(axes["Totalpoints"])(total)
    for year in years:
        line = ruler(axes[f"{year}-yearsurvival"], lambda survival: np.log(-np.log(survival)))
        risk = 1 - np.exp(-np.exp(value_at(line, places)))
        assert_allclose(risk, model.predict_risk(table, years=year)[year], atol=1e-6)


@pytest.mark.parametrize("width", [3.5, 7])
def test_reading_the_axes_gives_the_predicted_risk(model, pbc, width):
    ax = model.plot_nomogram(width=width)
    assert_fit_to_print(ax, width)
    assert_reads_as_predicted(ax, model, pbc, [1, 3, 5])
    assert all(len(ticks) >= 4 for name, ticks in read_axes(ax).items() if "survival" in name)


@pytest.mark.parametrize("width", [3.5, 7])
def test_a_short_axis_still_has_ticks_between_its_ends(gbsg2, width):
    terms = ["age", "nodes", "size_mm", "grade", "hormone_therapy"]
    model = sr.cox_model("days", "event", terms, data=gbsg2, reference={"grade": 1})
    ax = model.plot_nomogram(times=1000, width=width)
    assert len(read_axes(ax)["size_mm"]) >= 3
    assert "Survivalatt=1000" in read_axes(ax)


@pytest.fixture(scope="module")
def awkward():
    """Simulated: a skewed score, which squeezes many levels with long and Chinese names."""
    rng, n = np.random.default_rng(1), 1500
    sites = [f"Squamous cell carcinoma of site {number}" for number in range(14)]
    table = pd.DataFrame(
        {
            "Risk score of the eight ferroptosis-related lncRNAs": rng.lognormal(0, 1.3, n),
            "site": rng.choice(sites, n),
            "肿瘤分期（第八版临床病理分期系统）": rng.choice(
                ["早期", "中期", "局部晚期", "远处转移"], n
            ),
            "$tiny$": rng.normal(-2e-7, 1e-8, n),
            "large": rng.normal(5e6, 2e6, n),
            "yes": rng.integers(2, size=n),
        }
    )
    years = rng.exponential(5 * np.exp(-0.25 * table.iloc[:, 0]))
    return sr.cox_model(np.minimum(years, 8), years < 8, table, time_unit="years"), table


@pytest.mark.parametrize("width", [3.5, 7])
def test_no_label_overlaps_another_however_crowded(awkward, width):
    model, table = awkward
    patient = table[table["site"].str.endswith("site 13")].iloc[0]  # not on the first of its axes
    ax = model.plot_nomogram(width=width, patient=patient, title="标题")
    on_site = [line for line in ax.lines if line.get_gid() == "patient"][1].get_xydata()[0]
    ticks = [each.get_segments() for each in ax.collections if each.get_gid() == "ticks"]
    assert any(np.allclose(leader[0], on_site) for leaders in ticks for leader in leaders)
    assert_fit_to_print(ax, width)
    assert_reads_as_predicted(ax, model, table, [1, 3, 5])
    assert sum(text.get_text().endswith("pts)") for text in ax.texts) >= 14
    assert list(read_axes(ax)["yes"]) in (["0", "1"], ["1", "0"])
    assert len(read_axes(ax)["3-yearsurvival"]) >= 4


def test_the_total_reaches_a_patient_beyond_hope(awkward):
    model, table = awkward
    ax = model.plot_nomogram(patient=table.iloc[table.iloc[:, 0].argmax()])
    assert all(0 <= line.get_xdata()[0] <= 100 for line in ax.lines if line.get_gid() == "patient")


def test_a_weak_model_still_has_a_scale_of_survival(pbc):
    table = pbc.assign(noise=np.arange(312) % 7)
    model = sr.cox_model("days", "died", ["noise"], data=table, time_unit="days")
    ax = model.plot_nomogram(years=[0.2, 5], width=3.5)
    assert_fit_to_print(ax, 3.5)
    assert_reads_as_predicted(ax, model, table, [0.2, 5])


def test_a_patient_is_marked(model, pbc):
    patient = pbc.iloc[[2]]
    ax = model.plot_nomogram(years=[2, 4], patient=patient)
    points, risk = model.points(patient).iloc[0], model.predict_risk(patient, years=[2, 4]).iloc[0]
    marks = [line.get_xdata()[0] for line in ax.lines if line.get_gid() == "patient"]
    on_total = ruler(read_axes(ax)["Totalpoints"])(points["total"])
    assert_allclose(marks, [*points[TERMS], on_total, on_total, on_total], atol=1e-6)
    numbers = [text.get_text() for text in ax.texts if text.get_gid() == "patient"]
    assert numbers == [*(f"{each:.1f}" for each in points), *(f"{1 - each:.2f}" for each in risk)]
    assert_fit_to_print(ax, 7)


def test_options_in_one_cell_of_a_larger_figure(model):
    _, axes = pyplot.subplots(2, 2, figsize=(7, 7), layout="constrained")
    looks = {"labels": {"age": "Age, years"}, "colors": {900: "blue"}, "title": "B"}
    ax = model.plot_nomogram(times=[400, 900], ax=axes[0, 1], **looks)
    assert ax is axes[0, 1]
    assert ax.get_title() == "B"
    names = list(read_axes(ax))
    assert [names[1], *names[-2:]] == ["Age,years", "400-daysurvival", "900-daysurvival"]
    assert [to_hex(line.get_color()) for line in ax.lines[-2:]] == ["#000000", "#0000ff"]
    assert_fit_to_print(axes, 7)


def test_horizons_without_a_risk_are_left_out(model):
    with pytest.warns(sr.SurvrocWarning) as caught:
        ax = model.plot_nomogram(years=[0.01, 2, 40])
    assert [name for name in read_axes(ax) if "survival" in name] == ["2-yearsurvival"]
    assert ["40-year" in str(caught[0].message), "0.01-year" in str(caught[1].message)] == [1, 1]


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda df: df.head(2), "`patient` has 2 rows"),
        (lambda df: df.head(1).assign(sex=None), "`patient` lacks 'sex'"),
        (lambda df: df.head(1).assign(age=21_000), "21000 for 'age', whose axis covers"),
    ],
)
def test_a_patient_who_cannot_be_marked(model, pbc, choose, message):
    with pytest.raises(ValueError, match=message):
        model.plot_nomogram(patient=choose(pbc))
