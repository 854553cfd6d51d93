"""Every figure is fit to print."""

import matplotlib as mpl
import pytest
from matplotlib import pyplot

import survroc as sr
from survroc.plotting import style
from tests.definitions import quiet_roc
from tests.plotting.checks import assert_fit_to_print

GENES = [f"g{number}" for number in range(1, 13)]
LONG = "A long name for a score that someone typed into a spreadsheet in full"


def roc(data, score="score", **options):
    return quiet_roc("time", "event", score, data=data, **{"times": [6, 12, 18, 24, 30], **options})


def signature(data, **options):
    return sr.fit_signature("time", "event", GENES, data=data, screen_p=None, **options)


FIGURES = {
    "plain": lambda d, w: roc(d).plot(width=w),
    "all hidden": lambda d, w: roc(d, "g5").plot(width=w, title=LONG),
    "crowded": lambda d, w: roc(d, method="ipcw").plot(
        width=w, ci=True, cutoff="youden", min_auc=None
    ),
    "below chance": lambda d, w: roc(d, "g2").plot(width=w, min_auc=None),
    "long names": lambda d, w: roc(d, {LONG: d["g1"], "b": d["g3"]}, times=12).plot(width=w),
    "panels": lambda d, w: roc(d, ["score", "g1"]).plot(width=w, title="Scores"),
    "auc": lambda d, w: roc(d, ["score", "g2"], method="ipcw").plot_auc(width=w),
    "binary": lambda d, w: sr.binary_roc("event", "score", data=d).plot(width=w, ci=True),
    "path": lambda d, w: signature(d).plot_path(width=w),
    "cv": lambda d, w: signature(d).plot_cv(width=w),
    "forest": lambda d, w: signature(d, refit=True).plot_hazard_ratios(width=w),
    "groups": lambda d, w: sr.risk_groups("time", "event", "score", data=d).plot(
        width=w, title="Training"
    ),
    "scores": lambda d, w: sr.risk_groups("time", "event", "score", data=d).plot_scores(
        GENES, width=w, title="Training"
    ),
    "validation": lambda d, w: sr.validate_signature(
        "time", "event", GENES, data=d, times=[12, 24], n_repeats=1
    ).plot(width=w),
}


@pytest.mark.filterwarnings("ignore:No curve has an AUC")
@pytest.mark.parametrize("width", [3.5, 7])
@pytest.mark.parametrize("name", FIGURES)
def test_nothing_is_clipped_or_overlaps_and_no_style_leaks(simulated, name, width):
    before = dict(mpl.rcParams)
    assert_fit_to_print(FIGURES[name](simulated, width), width)
    assert dict(mpl.rcParams) == before


def test_chinese_text_gets_an_installed_font_or_a_warning(monkeypatch):
    monkeypatch.setattr(style, "_cjk_fonts", lambda: ["SimHei"])
    assert style.as_typed(pyplot.gca().set_title("风险评分")).get_fontfamily()[-1] == "SimHei"
    monkeypatch.setattr(style, "_cjk_fonts", list)
    with pytest.warns(sr.SurvrocWarning, match="No Chinese font"):
        style.as_typed(pyplot.gca().set_title("风险评分"))
