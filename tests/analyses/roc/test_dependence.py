import numpy as np
import pytest

import survroc as sr
from survroc.analyses.roc import dependence
from tests.definitions import simulate


def dependent(n, seed=1):
    """Higher scores are censored sooner. The true AUC at 5 is 0.805."""
    rng = np.random.default_rng(seed)
    score = rng.normal(size=n)
    death, censoring = rng.exponential(8 * np.exp(-score)), rng.exponential(10 * np.exp(-score))
    return np.minimum(death, censoring), death <= censoring, score


@pytest.mark.parametrize("n", [1000, 12_000])
def test_the_warning_gives_both_numbers_and_the_call(n):
    columns = dependent(n)
    adjusted = sr.survival_roc(*columns, times=5, method="ipcw", censoring="cox").auc[5]
    with pytest.warns(sr.SurvrocWarning, match="`method='ipcw'` with `censoring='cox'`") as caught:
        roc = sr.survival_roc(*columns, times=[5, 0.5])
    (warning,) = caught
    assert f"AUC: t = 5 from {roc.auc[5]:.3f} to {adjusted:.3f}. " in str(warning.message)
    for table in (roc.summary(), roc.confidence_interval()):
        assert f"the Cox-adjusted AUC is {adjusted:.3f}" in table["note"][0]
        assert "censoring" not in table["note"][1]  # too early for it to matter


def test_lower_scores_being_censored_sooner_is_found_too():
    time, event, score = dependent(1000)
    with pytest.warns(sr.SurvrocWarning, match="Censoring depends on the score"):
        sr.survival_roc(time, event, -score, times=5)


def test_only_the_score_and_cohort_concerned_are_named():
    time, event, score = map(np.concatenate, zip(simulate(1000), dependent(1000), strict=True))
    scores = {"noise": np.random.default_rng(7).normal(size=2000), "real": score}
    with pytest.warns(sr.SurvrocWarning, match=r"AUC: t = 5 of 'real' in 'b' from [^,]*\. For"):
        sr.survival_roc(time, event, scores, times=5, by=np.repeat(["a", "b"], 1000))


def test_plain_ipcw_is_checked_against_a_model_with_the_same_controls():
    time, event, score = dependent(1000, seed=3)
    status = np.where(np.arange(1000) % 9 == 0, 2 * event, event)
    options = {"times": 8, "method": "ipcw", "competing": 2, "controls": "event_free"}
    adjusted = sr.survival_roc(time, status, score, censoring="cox", **options).auc[8]
    with pytest.warns(sr.SurvrocWarning, match=f"to {adjusted:.3f}"):
        sr.survival_roc(time, status, score, **options)


def test_independent_censoring_costs_no_second_fit(monkeypatch):
    monkeypatch.setattr(dependence, "_with_cox_censoring", lambda _: pytest.fail("it was fitted"))
    for seed in range(20):
        sr.survival_roc(*simulate(300, seed), times=5)
    sr.survival_roc(*simulate(12_000), times=5, method="ipcw")


def test_screens_and_estimators_that_allow_for_it_are_not_checked(monkeypatch):
    monkeypatch.setattr(dependence, "dependence_z", lambda *_: pytest.fail("it was checked"))
    time, event, score = dependent(300)
    sr.screen_auc(time, event, {"score": score}, times=5)
    for options in ({"method": "nne"}, {"method": "ipcw", "censoring": "aalen"}):
        sr.survival_roc(time, event, score, times=5, **options)
