import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc.inference.cutoffs import Rule
from tests.definitions import close, kaplan_meier


@pytest.mark.parametrize(
    ("rule", "at_least", "expected"),
    [
        ("youden", None, 4),
        ("corner", None, 3),
        ("sensitivity", 0.6, 3),
        ("specificity", 0.85, 1),
        ("sensitivity", 1, None),
    ],
)
def test_rules_by_hand(rule, at_least, expected):
    fpr, tpr = np.array([0, 0, 0.1, 0.3, 0.45, 0.9]), np.array([0, 0.5, 0.5, 0.7, 0.95, 0.95])
    assert Rule(rule, at_least).choose(fpr, tpr) == expected


@pytest.mark.parametrize("method", ["km", "ipcw", "nne"])
def test_the_best_cutoff_is_an_observed_score_with_the_rates_of_at_cutoff(pbc, method):
    roc = sr.survival_roc("days", "died", "bilirubin", data=pbc, times=1825, method=method)
    best, raw = roc.best_cutoff().iloc[0], roc.curve(1825).raw
    assert best["cutoff"] in set(pbc["bilirubin"])
    close(best["sensitivity"] + best["specificity"] - 1, (raw.tpr - raw.fpr).max())
    rates = ["sensitivity", "specificity", "ppv", "npv"]
    for cutoff in (best["cutoff"], best["cutoff"] + 1e-6):
        close(roc.at_cutoff(cutoff)[rates].iloc[0], best[rates].tolist())
    assert roc.best_cutoff("specificity", at_least=0.95)["specificity"][0] >= 0.95


def test_at_cutoff_takes_a_rule_and_says_that_its_intervals_are_optimistic(pbc):
    roc = sr.survival_roc("days", "died", "bilirubin", data=pbc, times=[365, 1825])
    best = roc.best_cutoff("specificity", at_least=0.9)
    pd.testing.assert_frame_equal(roc.at_cutoff("specificity", at_least=0.9), best)
    chosen = roc.at_cutoff("specificity", at_least=0.9, ci=True)
    assert best["cutoff"].nunique() == 2
    for row, cutoff in enumerate(best["cutoff"]):
        assert chosen["ppv_low"][row] == roc.at_cutoff(cutoff, ci=True)["ppv_low"][row]
    assert "chosen on these subjects" in chosen["note"][0]


def test_a_category_is_a_cutoff_even_if_it_is_text(pbc):
    score = pd.cut(pbc["bilirubin"], [0, 1, 3, 99], labels=["low", "corner", "high"])
    roc = sr.survival_roc(pbc["days"], pbc["died"], score, times=1825)
    plain = sr.survival_roc(pbc["days"], pbc["died"], (pbc["bilirubin"] > 1) * 1, times=1825)
    close(roc.at_cutoff("low")["sensitivity"], plain.at_cutoff(0)["sensitivity"])
    assert roc.at_cutoff("corner")["cutoff"][0] == "corner"
    with pytest.raises(ValueError, match="'Low'.*one of the score's categories"):
        roc.at_cutoff("Low")


def test_km_ppv_is_the_risk_above_the_cutoff(pbc):
    time, event, score = (pbc[name].to_numpy() for name in ("days", "died", "bilirubin"))
    ppv = sr.survival_roc(time, event, score, times=1825).at_cutoff(2)["ppv"]
    close(ppv, 1 - kaplan_meier(time, event, score > 2, 1825))


def test_bad_requests(pbc):
    roc = sr.survival_roc("days", "died", "bilirubin", data=pbc, times=1825)
    for arguments, message in [
        ({"rule": "best"}, "youden"),
        ({"rule": "sensitivity"}, "at_least"),
        ({"at_least": 0.9}, "does not apply"),
    ]:
        with pytest.raises(ValueError, match=message):
            roc.best_cutoff(**arguments)
    with pytest.raises(ValueError, match="`at_least` applies only to a rule"):
        roc.at_cutoff(2, at_least=0.9)
    with pytest.raises(ValueError, match="not a number"):
        roc.at_cutoff(np.nan)
    with pytest.warns(sr.SurvrocWarning, match="on one side"):
        close(roc.at_cutoff(99)[["sensitivity", "specificity", "ppv"]], [[0, 1, np.nan]])
