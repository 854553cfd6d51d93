import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.definitions import close, quiet, quiet_roc, simulate

GENES = [f"g{number}" for number in range(1, 13)]


def validate(data, **options):
    return sr.validate_signature(
        "time", "event", GENES, data=data, **{"times": [15, 30], "n_repeats": 2, **options}
    )


def test_noise_looks_good_but_cross_validates_near_chance():
    time, event, _ = simulate(200)
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(200, 1000)))
    with quiet():
        table = sr.validate_signature(time, event, noise, times=[3, 5], n_repeats=2).summary()
    assert (table["apparent_auc"] > 0.85).all()
    close(table["cv_auc"], 0.5, 0.08)


def test_the_apparent_auc_is_that_of_fit_signature(simulated):
    result, signature = (
        validate(simulated),
        sr.fit_signature("time", "event", GENES, data=simulated),
    )
    table = result.summary()
    assert list(table)[:4] == ["horizon", "apparent_auc", "cv_auc", "cv_sd"]
    close(
        table["apparent_auc"],
        sr.survival_roc(
            "time", "event", signature.predict(simulated), data=simulated, times=[15, 30]
        ).auc,
    )
    close(table[["cv_auc", "cv_sd"]], result.folds.groupby("horizon")["auc"].agg(["mean", "std"]))
    close(result.mean_roc(30).auc, table["cv_auc"][1])
    assert result.selection["g1"] == 1
    pd.testing.assert_frame_equal(validate(simulated, n_jobs=2).folds, result.folds)
    assert "5-fold cross-validation, 2 repeats" in repr(result)


def test_your_own_function_never_sees_its_test_patients(simulated):
    splits = []

    def fit(time, event, markers):
        assert time.equals(simulated["time"][markers.index].astype(float))

        def predict(new):
            splits.append((markers.index, new.index))
            return new["g1"].to_numpy()

        return predict

    folds = validate(simulated, fit=fit, times=15, method="ipcw").folds
    assert sorted(np.concatenate([test for _, test in splits[1:6]])) == list(range(120))
    for (train, test), auc in zip(splits[1:], folds["auc"], strict=True):
        assert train.intersection(test).empty
        assert abs(simulated["event"][test].sum() - simulated["event"].sum() / 5) < 1
        close(
            auc,
            quiet_roc("time", "event", "g1", data=simulated.loc[test], times=15, method="ipcw").auc,
        )


def test_a_fold_that_selects_nothing_counts_as_chance(simulated):
    with pytest.warns(sr.SurvrocWarning, match="0.5"):
        result = validate(simulated, screen_p=1e-30)
    close(result.summary()[["apparent_auc", "cv_auc"]], 0.5)
    assert result.signature is None
    assert result.selection.empty


def test_folds_without_a_control_are_left_out_and_reported(simulated):
    late = simulated["time"].nlargest(2).iloc[1] - 0.5
    with quiet(), pytest.warns(sr.SurvrocWarning) as caught:
        result = validate(simulated, times=[15, late], method="ipcw")
    assert any("no case or no control" in str(warning.message) for warning in caught)
    assert result.summary()["n_folds"][1] == result.folds["auc"][1::2].count() < 10
