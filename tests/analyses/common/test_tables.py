import numpy as np
import pandas as pd

import survroc as sr
from survroc.analyses.common.tables import as_table
from tests.definitions import close, quiet_roc, simulate


def test_cohorts_are_compared_at_the_horizons_that_both_have():
    time, event, score = simulate(600)
    by = np.where((np.arange(600) % 2 == 0) & (time > 1.5), "late", "all")
    roc = quiet_roc(time, event, score, by=by, times=[1, 3, 5])
    each = roc.confidence_interval().set_index(["group", "horizon"])
    for reference, other in [("all", "late"), ("late", "all")]:
        table = roc.compare(reference)
        close(table["difference"], each["auc"][other] - each["auc"][reference])
        close(table["se"], np.hypot(each["se"][other], each["se"][reference]))
        assert "no event by this horizon" in table["note"][0]


def test_across_chooses_between_scores_and_cohorts():
    time, event, score = simulate(300)
    scores = {"exact": score, "rough": score.round()}
    roc = sr.survival_roc(time, event, scores, by=np.tile(["a", "b"], 150), times=3)
    assert roc.compare()["reference"].tolist() == ["exact"] * 2
    assert roc.compare(across="group")["reference"].tolist() == ["a"] * 2


def test_each_cohort_has_resamples_of_its_own():
    twice = [np.tile(column, 2) for column in simulate(150)]
    roc = sr.survival_roc(*twice, by=np.repeat(["a", "b"], 150), times=3)
    se = roc.confidence_interval()["se"][0]
    assert 1.1 * se < roc.compare(n_resamples=200)["se"][0] < 1.7 * se
    assert roc.at_cutoff(0, ci=True, n_resamples=20)["ppv_se"].is_unique


def test_as_table_equals_the_dataframe_of_its_rows():
    rows = [
        {"group": None, "horizon": 1, "auc": 0.5, "cutoff": np.nan, "score": (1, 2), "note": ""},
        {"group": None, "horizon": 2, "auc": np.nan, "cutoff": "II", "score": (1, 3), "note": "a"},
    ]
    pd.testing.assert_frame_equal(as_table(rows), pd.DataFrame(rows))
