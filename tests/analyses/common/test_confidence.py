import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import norm

import survroc as sr
from tests.definitions import close, quiet_roc, simulate

each_method = pytest.mark.parametrize("method", ["km", "ipcw"])


def fit(pbc, score="bilirubin", **options):
    return sr.survival_roc("days", "died", score, data=pbc, times=[365, 1825], **options)


@each_method
def test_the_default_is_the_logit_interval_and_needs_no_seed(pbc, method):
    roc = fit(pbc, method=method)
    table = roc.confidence_interval(0.9)
    auc, margin = table["auc"], norm.ppf(0.95) * table["se"]
    close(table["low"], expit(logit(auc) - margin / (auc * (1 - auc))))
    close(table["high"], expit(logit(auc) + margin / (auc * (1 - auc))))
    assert table.equals(roc.confidence_interval(0.9, interval="logit", rng=5))
    wald = roc.confidence_interval(0.9, interval="wald")
    close(wald[["low", "high"]].T, [auc - margin, auc + margin])
    assert (table["interval"][0], wald["interval"][0]) == ("logit", "wald")


@each_method
def test_rates_at_a_cutoff_have_the_same_choice(pbc, method):
    roc = fit(pbc, method=method)
    table = roc.at_cutoff(2, ci=True, confidence_level=0.8)
    wald = roc.at_cutoff(2, ci=True, confidence_level=0.8, interval="wald")
    resampled = roc.at_cutoff(2, ci=True, n_resamples=200)
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        rate, margin = table[name], norm.ppf(0.9) * table[f"{name}_se"]
        close(table[f"{name}_low"], expit(logit(rate) - margin / (rate * (1 - rate))))
        close(wald[f"{name}_low"], rate - margin)
        np.testing.assert_allclose(resampled[f"{name}_se"], table[f"{name}_se"], rtol=0.2)


@each_method
def test_resamples_alone_ask_for_the_bootstrap(pbc, method):
    roc = fit(pbc, method=method)
    table = roc.confidence_interval(n_resamples=50)
    assert table["interval"][0] == "bootstrap"
    assert table.equals(roc.confidence_interval(n_resamples=50, interval="bootstrap"))
    assert not table.equals(roc.confidence_interval(n_resamples=51))


@pytest.mark.parametrize("options", [{}, {"interval": "wald"}, {"n_resamples": 100}])
def test_simultaneous_intervals_lie_between_pointwise_and_bonferroni(pbc, options):
    roc = fit(pbc)
    band = roc.confidence_interval(0.8, simultaneous=True, **options)["low"]
    assert (band < roc.confidence_interval(0.8, **options)["low"]).all()
    assert (band > roc.confidence_interval(0.9, **options)["low"]).all()


def test_a_band_at_many_horizons_needs_little_memory():
    import tracemalloc

    roc = quiet_roc(*simulate(200), times=np.linspace(1, 5, 200), method="ipcw")
    tracemalloc.start()
    roc.confidence_interval(simultaneous=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@each_method
def test_a_paired_test_has_no_floor(pbc, method):
    table = fit(pbc, ["mayo_score", "age"], method=method).compare(confidence_level=0.9)
    close(table["p_value"], 2 * norm.sf(abs(table["difference"]) / table["se"]), 1e-15)
    close(table["high"], table["difference"] + norm.ppf(0.95) * table["se"])
    assert 0 < table["p_value"][1] < 1e-8
    assert table["interval"][0] == "wald"


@each_method
@pytest.mark.parametrize("options", [{}, {"interval": "wald"}, {"n_resamples": 20}])
def test_a_perfect_score_gets_the_exact_binomial_limit(method, options):
    time = np.arange(1, 41)
    scores = {"perfect": -time, "backwards": time}
    roc = sr.survival_roc(time, np.ones(40), scores, times=12, method=method)
    table = roc.confidence_interval(**options)
    limit = 0.025 ** (1 / 12)  # twelve cases
    close(table[["auc", "low", "high"]], [[1, limit, 1], [0, 0, 1 - limit]])
    assert "end of its range" in table["note"][0]
    assert "too small" in roc.compare(**options)["note"][0]

    rates = roc.at_cutoff({"perfect": -10.5, "backwards": 20}, ci=True, **options).iloc[0]
    close(rates[["specificity_low", "ppv_low"]], [0.025 ** (1 / 28), 0.025 ** (1 / 10)])


def test_a_rate_of_1_counts_only_the_subjects_whose_outcome_is_known():
    time = np.arange(1, 41)
    roc = sr.survival_roc(time, ~np.isin(time, [3, 11]), -time, times=12, method="ipcw")
    row = roc.at_cutoff(-15.5, ci=True).iloc[0]  # of the 15 above it, 10 are cases
    close(row[["sensitivity_low", "npv_low"]], [0.025 ** (1 / 10), 0.025 ** (1 / 25)])
    close(roc.at_cutoff(-8.5, ci=True)["ppv_low"], 0.025 ** (1 / 7))


def test_a_rate_of_nobody_has_no_interval_and_loses_no_resamples(pbc):
    with pytest.warns(sr.SurvrocWarning) as caught:
        table = fit(pbc).at_cutoff(99, ci=True, n_resamples=20)
    assert len(caught) == 1
    assert table["ppv_low"].isna().all()
    assert table["n_failed"].tolist() == [0, 0]


def test_a_kaplan_meier_auc_beyond_1_keeps_a_width():
    rng = np.random.default_rng(0)
    for _ in range(200):
        death, censoring = rng.exponential(8, 40), rng.uniform(0, 12, 40)
        score = rng.normal(-np.log(death), 0.2)
        roc = quiet_roc(np.minimum(death, censoring), death <= censoring, score, times=5)
        if roc.curve(5).raw.auc > 1.001:
            break
    row = roc.confidence_interval().iloc[0]
    assert roc.curve(5).raw.auc > row["auc"] == row["high"] == 1
    assert 0.3 < row["low"] <= 1 - 1.96 * row["se"] < 1


@pytest.mark.parametrize(
    ("estimator", "options", "message"),
    [
        ({}, {"interval": "exact"}, "choose from 'logit', 'wald', 'bootstrap'"),
        ({}, {"interval": "wald", "n_resamples": 100}, "`n_resamples` does not apply"),
        ({}, {"n_resamples": 1}, "at least 2"),
        ({}, {"n_resamples": 10, "rng": "abc"}, "`rng='abc'` must be"),
        ({}, {"n_resamples": 10, "n_jobs": 0}, "`n_jobs=0` must be"),
        ({"method": "nne"}, {"interval": "logit"}, "Use `interval='bootstrap'`"),
        ({"entry": np.zeros(312)}, {"interval": "wald"}, "Use `interval='bootstrap'`"),
    ],
)
def test_bad_requests(pbc, estimator, options, message):
    with pytest.raises(ValueError, match=message):
        fit(pbc, **estimator).confidence_interval(**options)
