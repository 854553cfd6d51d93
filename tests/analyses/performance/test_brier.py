import numpy as np
import pytest

import survroc as sr
from tests.analyses.performance.conftest import HORIZONS, run


@pytest.mark.parametrize("status", ["event", "cause"])
@pytest.mark.parametrize("untied", [False, True])
def test_equals_risk_regression(table, risks, frozen, status, untied):
    expected = frozen["performance"]["brier_untied" if untied else "brier"][status]
    if untied:
        table["time"] = table["time"] + np.arange(1, 121) / 1000
    result = run(sr.brier_score, table, risks, status, HORIZONS)
    summary, comparison = result.summary()[:3], result.compare()
    for name in ("brier", "null_brier", "scaled_brier"):
        assert summary[name].tolist() == pytest.approx(expected[name], abs=1e-13)
    assert comparison["difference"].tolist() == pytest.approx(expected["difference"], abs=1e-13)
    # R approximates the censoring term, the more so where times tie. Ours is the exact
    # derivative: see tests/estimators/test_brier.py.
    tolerance = 2e-6 if untied else 1e-4
    assert summary["se"].tolist() == pytest.approx(expected["se"], abs=tolerance)
    assert comparison["se"].tolist() == pytest.approx(expected["difference_se"], abs=tolerance)
    scaled = result.scaled()["scaled_brier"][:3]
    assert scaled.tolist() == pytest.approx(expected["scaled_brier"], abs=1e-13)


def test_without_censoring_it_is_the_mean_squared_error(table):
    table["event"] = 1
    errors = ((table["time"] <= 30) - table["tied30"]) ** 2
    row = run(sr.brier_score, table).summary(confidence_level=0.9, interval="wald").iloc[0]
    assert (row["brier"], row["se"]) == pytest.approx((errors.mean(), errors.sem()))
    assert row["high"] == pytest.approx(errors.mean() + 1.6448536 * errors.sem())


def test_the_observed_risk_for_all_scales_to_zero_with_no_error(table):
    observed = run(sr.calibration, table).summary()["observed"][0]
    row = run(sr.brier_score, table, np.full(120, observed)).scaled().iloc[0]
    assert (row["scaled_brier"], row["se"]) == pytest.approx((0, 0), abs=1e-12)
    row = run(sr.brier_score, table).scaled(confidence_level=0.9).iloc[0]
    margin = 1.6448536 * row["se"]
    assert [row["low"], row["high"]] == pytest.approx(
        row["scaled_brier"] + np.array([-margin, margin])
    )


def test_integrated_is_the_trapezoid_mean_in_any_order(table, risks):
    briers = run(sr.brier_score, table, risks["tied"], times=HORIZONS).summary()["brier"]
    result = run(sr.brier_score, table, risks["tied"], times=[30, 6, 15.5])
    row = result.integrated(confidence_level=0.9, interval="wald").iloc[0]
    assert row["brier"] == pytest.approx(np.trapezoid(briers, HORIZONS) / 24)
    assert row["high"] == pytest.approx(row["brier"] + 1.6448536 * row["se"])
    resampled = result.integrated(n_resamples=500).iloc[0]
    assert resampled["interval"] == "bootstrap"
    assert resampled["se"] == pytest.approx(row["se"], rel=0.1)
    assert resampled["se"] != row["se"]
    with pytest.raises(ValueError, match="needs several horizons"):
        run(sr.brier_score, table).integrated()
