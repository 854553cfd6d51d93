import pickle

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc.analyses.roc import score_roc as fit_module
from tests.definitions import close, quiet, quiet_roc
from tests.input.test_cohort import fit

SUMMARY = [
    "score",
    "group",
    "horizon",
    "method",
    "auc",
    "n",
    "n_cases",
    "n_controls",
    "survival",
    "incidence",
    "note",
]


@pytest.fixture
def several(gbsg2):
    return sr.survival_roc(
        "days", "event", ["npi", "age"], data=gbsg2, by="menopause", years=[5, 2], time_unit="days"
    )


def test_one_score(base):
    roc = fit(base)
    assert list(roc.summary()) == SUMMARY
    assert roc.summary().iloc[0, [0, 1, 2, 3, 5, 6, 7, 10]].tolist() == [
        "score",
        None,
        10.5,
        "km",
        20,
        7,
        10,
        "curve overshoots 1 by 0.016",
    ]
    curve = roc.curve(10.5)
    assert (curve.fpr[0], curve.tpr[0], curve.fpr[-1], curve.tpr[-1]) == (0, 0, 1, 1)
    assert curve.cutoffs.tolist() == [*range(20, 0, -1), -np.inf]
    assert "Kaplan-Meier" in repr(roc)
    assert "0.742" in repr(roc)
    assert repr(pickle.loads(pickle.dumps(roc))) == repr(roc)


def test_several_scores_and_cohorts_equal_separate_calls(several, gbsg2):
    assert several.auc.index.names == ["score", "group", "horizon"]
    assert several.auc.index.tolist() == [
        (s, g, h) for s in ("npi", "age") for g in ("Post", "Pre") for h in (5, 2)
    ]
    alone = sr.survival_roc(
        "days", "event", "age", data=gbsg2.query("menopause == 'Pre'"), times=730
    )
    close(
        [
            several.auc["age", "Pre", 2],
            several.auc["age", "Pre"][2],
            several.curve(2, "age", "Pre").auc,
        ],
        alone.auc[730],
        1e-14,
    )
    points = several.to_frame().query("score == 'age' and group == 'Pre' and horizon == 2")
    close(
        points[["cutoff", "fpr", "tpr"]].T,
        [getattr(alone.curve(730), name) for name in ("cutoffs", "fpr", "tpr")],
    )
    with pytest.raises(ValueError, match="Name the `score`; choose from 'npi', 'age'"):
        several.curve(2)
    with pytest.raises(ValueError, match="choose from 5, 2"):
        several.curve(3, "npi", "Pre")


def test_compare_against_a_chosen_reference(several):
    table = several.compare("age", n_resamples=20)
    assert list(table)[:8] == [
        "score",
        "reference",
        "group",
        "horizon",
        "difference",
        "low",
        "high",
        "p_value",
    ]
    close(table["difference"], several.auc["npi"] - several.auc["age"])
    close(
        several.compare("Pre", n_resamples=20)["difference"],
        several.auc[:, "Post"] - several.auc[:, "Pre"],
    )


@pytest.mark.parametrize("method", ["km", "ipcw", "nne"])
def test_a_cohort_that_loses_horizons_harms_no_other(pbc, method):
    by = np.select(
        [pbc["days"] < 300, pbc["id"].mod(2).eq(0) & (pbc["days"] < 1500)],
        ["brief", "short"],
        "long",
    )
    roc = quiet_roc(
        "days", "died", "bilirubin", data=pbc, by=by, years=[3, 5], time_unit="days", method=method
    )
    lost, few = roc.auc.isna().tolist(), {"n_resamples": 20}
    assert sum(lost) == 3
    with quiet():
        for table, column in [
            (roc.confidence_interval(**few, simultaneous=True), "low"),
            (roc.best_cutoff(), "cutoff"),
            (roc.at_cutoff(2, ci=True, **few), "ppv_low"),
        ]:
            assert table[column].isna().tolist() == lost
        assert roc.compare("long", **few)["p_value"].notna().sum() == 1
        assert len(roc.plot(ci=True, bands=True, cutoff="youden", **few)) == 2
        assert len(roc.plot_auc(**few).get_legend().get_texts()) == 3
    with pytest.raises(ValueError, match="5-year in 'short' curve is not estimable"):
        roc.curve(5, group="short")


@pytest.mark.parametrize("method", ["km", "ipcw", "nne"])
def test_a_constant_score(base, method):
    roc = fit(base.assign(score=3), method)
    close(roc.auc, 0.5, 1e-15)
    assert roc.summary()["note"][0] == roc.best_cutoff()["note"][0] == "constant score"
    assert np.isnan(roc.best_cutoff()["cutoff"][0])


@pytest.mark.parametrize(("method", "expected"), [("km", 0.2622), ("ipcw", 0.2789)])
def test_a_negated_score_is_never_flipped(base, method, expected):
    roc = fit(base.assign(score=-base["score"]), method)
    close(roc.auc, expected, 5e-5)
    assert "below 0.5" in roc.summary()["note"][0]


def test_an_overshoot_is_clipped_and_noted(simulated):
    roc = sr.survival_roc("time", "event", "g1", data=simulated, times=60)
    curve = roc.curve(60)
    assert (
        f"overshoots 1 by {max(curve.raw.tpr.max(), curve.raw.fpr.max()) - 1:.3f}"
        in roc.summary()["note"][0]
    )
    assert curve.tpr.max() == curve.fpr.max() == 1


def test_a_risk_set_that_dies_out_before_others_enter(base):
    with pytest.raises(ValueError, match="estimated survival is 0"):
        fit(base, entry=[0] + [1.5] * 19)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "KM2"}, "choose from km, ipcw, nne"),
        ({"censoring": "cox"}, "works with `method='ipcw'`"),
        ({"competing": 2}, "works with `method='ipcw'`"),
        ({"method": "ipcw", "entry": "time"}, "works with `method='km'` or `method='nne'`"),
        ({"method": "ipcw", "span": 0.1}, "nne"),
        ({"method": "ipcw", "censoring": "marginal"}, "'km', 'cox', 'aalen'"),
        ({"method": "ipcw", "controls": "event_free"}, "competing"),
        ({"method": "nne", "span": 2}, "between 0 and 1"),
        ({"method": "nne", "window": "x"}, "'rank', 'distance'"),
    ],
)
def test_unsupported_options_say_what_is(base, options, message):
    with pytest.raises(ValueError, match=message):
        fit(base, **options)


def test_bad_requests(base):
    with pytest.raises(ValueError, match="nothing to compare"):
        fit(base).compare()
    with pytest.raises(ValueError, match="not a second result"):
        fit(base).compare(fit(base))
    with pytest.raises(ValueError, match="one cutoff at a time"):
        fit(base).at_cutoff(np.array([1, 2]))
    with pytest.raises(ValueError, match=r"such as 0\.95"):
        fit(base).confidence_interval(95)


def test_curves_too_large_to_keep_are_computed_again(pbc, monkeypatch):
    def points():
        return sr.survival_roc("days", "died", "age", data=pbc, time_unit="days").to_frame()

    expected = points()
    monkeypatch.setattr(fit_module, "CURVE_VALUES", 700)
    pd.testing.assert_frame_equal(points(), expected, atol=1e-13)


def test_names_stay_text_in_a_notebook(base):
    page = sr.survival_roc(
        "time", "event", {"<b>$x$": base["score"]}, data=base, times=10
    )._repr_html_()
    assert "&lt;b&gt;$x$" in page
    assert "mathjax_ignore" in page
