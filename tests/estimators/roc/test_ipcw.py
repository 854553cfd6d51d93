import numpy as np
import pytest
from hypothesis import given

import survroc as sr
from tests.definitions import aalen_weights, close, cohorts, ipcw_weights, pair_auc, quiet_roc

TIMES = [6, 15.5, 30]


def test_by_hand():
    # The death at 2 precedes the censoring at 2, so G(2) = 4/5: the cases weigh 5/4, 1 and 1.
    time, event, score = [4, 2, 6, 2, 1, 5, 7], [1, 0, 0, 1, 1, 1, 0], [2, 4, 2, 5, 1, 3, 1]
    roc = quiet_roc(time, event, score, times=4, method="ipcw")
    close(roc.auc[4], (5 / 4 * 1.5 + 3 + 0.5) / (13 / 4 * 3), 1e-15)
    close(roc.curve(4).tpr, np.array([0, 4, 4, 4, 9, 13]) / 13, 1e-15)
    close(roc.summary()["survival"], 15 / 28, 1e-15)


@pytest.mark.parametrize(
    ("case", "event", "competing"), [("km", "event", None), ("competing", "cause", 2)]
)
def test_equals_risk_regression(frozen, simulated, case, event, competing):
    expected = frozen["riskRegression"][case]
    roc = sr.survival_roc(
        "time",
        event,
        ["score", "tied"],
        data=simulated,
        times=TIMES,
        method="ipcw",
        competing=competing,
    )
    close(roc.auc, expected["auc"])
    close(roc.compare()["difference"], expected["difference"])
    np.testing.assert_allclose(roc.confidence_interval()["se"], expected["se"], rtol=5e-4)


def test_cox_censoring_equals_risk_regression(frozen, simulated, pbc, gbsg2):
    def auc(*columns, **options):
        return sr.survival_roc(*columns, method="ipcw", censoring="cox", **options).auc

    expected = frozen["riskRegression"]
    close(auc("time", "event", "score", data=simulated, times=TIMES), expected["cox"])
    close(
        auc("time", "cause", "score", data=simulated, times=TIMES, competing=2),
        expected["cox_competing"],
    )
    close(auc("days", "died", "mayo_score", data=pbc, time_unit="days"), expected["cox_pbc"])
    close(auc("days", "event", "npi", data=gbsg2, time_unit="days"), expected["cox_gbsg2"])


def test_aalen_censoring_equals_the_definition(simulated):
    time, event, score = simulated["time"], simulated["event"], np.exp(simulated["tied"])
    roc = sr.survival_roc(time, event, score, times=TIMES, method="ipcw", censoring="aalen")
    columns = [column.to_numpy() for column in (time, event, score)]
    close(roc.auc, [pair_auc(columns[2], *aalen_weights(*columns, t)) for t in TIMES])


@given(cohorts(causes=2))
def test_equals_the_definition_with_both_kinds_of_control(cohort):
    time, status, score, horizon = cohort
    cases, event_free, competing = ipcw_weights(time, status, horizon)
    for controls, weights in [("event_free", event_free), ("non_cases", event_free + competing)]:
        roc = quiet_roc(
            time, status, score, times=horizon, method="ipcw", competing=2, controls=controls
        )
        curve = roc.curve(horizon)
        close([curve.auc, sr.auc(curve.fpr, curve.tpr)], pair_auc(score, cases, weights), 1e-12)
        assert roc.summary()["n_controls"][0] == np.count_nonzero(weights)
