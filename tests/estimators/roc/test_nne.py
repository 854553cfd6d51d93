import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import survroc as sr
from tests.definitions import close, cohorts, nne_curve, quiet_roc

TIMES = [6, 15.5, 30]


def test_by_hand():
    # k = 1. By falling score, the neighbours' survival at 4 is 0, 1/3, 1/2, 1, 2/3, 1/2.
    time, event, score = [4, 2, 6, 2, 1, 5], [1, 0, 0, 1, 1, 1], [5, 3, 2, 6, 1, 4]
    curve = quiet_roc(time, event, score, times=4, method="nne", span=0.2).curve(4)
    survival = np.array([0, 1 / 3, 1 / 2, 1, 2 / 3, 1 / 2])
    close(curve.fpr[1:], survival.cumsum() / survival.sum(), 1e-14)


@pytest.mark.parametrize("score", ["score", "tied", "stage"])
def test_the_distance_window_equals_r(frozen, simulated, score):
    roc = sr.survival_roc(
        "time", "event", score, data=simulated, times=TIMES, method="nne", window="distance"
    )
    for horizon, expected in zip(TIMES, frozen["survivalROC"]["nne"][score], strict=True):
        close(roc.curve(horizon).tpr[::-1], expected["tpr"])
        close(roc.curve(horizon).fpr[::-1], expected["fpr"])
        close(roc.auc[horizon], expected["auc"])
    close(
        roc.summary()["survival"], [one["survival"] for one in frozen["survivalROC"]["nne"][score]]
    )


def test_delayed_entry_equals_r(frozen, simulated):
    options = {"method": "nne", "window": "distance", "span": 0.2, "entry": "entry"}
    roc = sr.survival_roc("time", "event", "tied", data=simulated, times=TIMES, **options)
    close(roc.auc, [one["auc"] for one in frozen["survivalROC"]["nne_entry"]])
    assert roc.method == "nne (span 0.2, distance window)"


@given(cohorts(), st.sampled_from([0.01, 0.1, 0.3, 0.9]))
def test_the_rank_window_equals_the_definition(cohort, span):
    *columns, horizon = cohort
    curve = quiet_roc(*columns, times=horizon, method="nne", span=span).curve(horizon)
    close([curve.fpr, curve.tpr], nne_curve(*cohort, span), 1e-12)


def test_many_windows_equal_the_definition(pbc):
    columns = [pbc[name].to_numpy() for name in ("days", "died", "mayo_score")]
    curve = sr.survival_roc(*columns, times=1825, method="nne").curve(1825)
    close([curve.fpr, curve.tpr], nne_curve(*columns, 1825, 0.25 * 312**-0.2))
