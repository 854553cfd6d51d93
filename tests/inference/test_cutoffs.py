import numpy as np
import pytest

import survroc as sr
from survroc.inference.cutoffs import choose_cutoff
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
    assert choose_cutoff(fpr, tpr, rule, at_least) == expected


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
    with pytest.raises(ValueError, match="not a number"):
        roc.at_cutoff(np.nan)
    with pytest.warns(sr.SurvrocWarning, match="on one side"):
        close(roc.at_cutoff(99)[["sensitivity", "specificity", "ppv"]], [[0, 1, np.nan]])
