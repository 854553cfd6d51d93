import warnings
from concurrent.futures import ThreadPoolExecutor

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
    with pytest.warns(sr.SurvrocWarning, match="0.5|no apparent AUC"):
        result = validate(simulated, screen_p=1e-30)
    table = result.summary()
    close(table["cv_auc"], 0.5)
    assert table["apparent_auc"].isna().all()
    assert table["note"].str.contains("no marker was selected.*10 of 10 folds").all()
    assert "Apparent" not in str(result.plot(15).get_legend().get_texts())
    close(result.scores, 0.5)
    assert result.signature is None
    assert result.selection.empty


def test_folds_without_a_control_are_left_out_and_reported(simulated):
    late = simulated["time"].nlargest(2).iloc[1] - 0.5
    with quiet(), pytest.warns(sr.SurvrocWarning) as caught:
        result = validate(simulated, times=[15, late], method="ipcw", lasso=0.05)
    assert any("no case or no control" in str(warning.message) for warning in caught)
    assert result.summary()["n_folds"][1] == result.folds["auc"][1::2].count() < 10


def test_without_markers_a_fold_is_the_model_of_its_covariates(simulated):
    with pytest.warns(sr.SurvrocWarning) as caught:
        result = validate(simulated, screen_p=1e-30, unpenalized="score")
    assert any("the covariates alone" in str(warning.message) for warning in caught)
    alone = sr.validate_signature(
        "time", "event", ["score"], data=simulated, times=[15, 30], n_repeats=2, lasso=None
    )
    close(result.folds["auc"], alone.folds["auc"])


@pytest.mark.parametrize("model", ["lasso", "ridge"])
def test_a_level_that_a_fold_lacks_does_not_stop_the_validation(simulated, model):
    site = np.where(np.arange(120) % 2, "A", "B").astype(object)
    site[simulated.query("event == 1 and time > 10").index[0]] = "C"
    result = validate(simulated.assign(site=site), unpenalized="site", model=model, n_repeats=1)
    assert (result.summary()["cv_auc"] > 0.65).all()
    assert set(result.selection.index) <= set(GENES)


@pytest.mark.parametrize(
    "steps",
    [
        {"model": "ridge", "max_markers": 3, "lasso_folds": 4, "transform": "log2"},
        {"screen_p": 0.5, "lasso": 0.02, "cap": False, "refit": True, "unpenalized": ["tied"]},
        {"screen_p": None, "lasso": None, "stepwise": True, "max_zeros": 0.2, "rng": 3},
    ],
)
def test_every_step_is_passed_on(unlogged, steps):
    unlogged.loc[::3, "g1"] = 0
    with quiet():
        result = validate(unlogged, n_folds=3, n_repeats=1, **steps)
        whole = sr.fit_signature("time", "event", GENES, data=unlogged, **steps)
    assert result.signature.formula == whole.formula
    assert result.folds["fold"].unique().tolist() == [1, 2, 3]


def test_nothing_is_learnt_from_the_held_out_patients(unlogged):
    steps = {"transform": "zscore", "lasso": 0.03}

    def by_hand(time, event, markers):
        return sr.fit_signature(time, event, markers, **steps)

    with quiet():
        built_in, own = validate(unlogged, **steps), validate(unlogged, fit=by_hand)
    pd.testing.assert_frame_equal(built_in.folds, own.folds)
    pd.testing.assert_series_equal(built_in.scores, own.scores)
    pd.testing.assert_series_equal(built_in.selection, own.selection)


def test_competing_risks_are_judged_as_survival_roc_judges_them(simulated):
    options = {"data": simulated, "times": 30, "event_value": 1, "competing": 2}
    with pytest.raises(ValueError, match="`competing`.*`method='ipcw'`"):
        sr.validate_signature("time", "cause", GENES, **options)
    for controls in ("non_cases", "event_free"):
        more = {**options, "method": "ipcw", "controls": controls}
        result = sr.validate_signature("time", "cause", GENES, n_repeats=1, lasso=0.05, **more)
        expected = sr.survival_roc("time", "cause", result.signature, **more).auc
        close(result.summary()["apparent_auc"], expected)


def test_no_warning_filter_is_touched_and_other_threads_still_warn(simulated):
    before, heard = list(warnings.filters), []

    def incomplete():
        sr.survival_roc("time", "event", simulated["g1"].shift(), data=simulated, times=15)

    def fit(time, event, markers):
        assert warnings.filters == before
        with ThreadPoolExecutor(1) as other:  # pytest makes our warnings errors
            heard.append(other.submit(incomplete).exception())
        if len(markers) < 120:
            incomplete()
        return lambda new: new["g1"]

    validate(simulated, fit=fit, n_repeats=1)
    assert [type(error) for error in heard] == [sr.SurvrocWarning] * 6


def test_your_own_function_takes_no_steps_and_must_give_a_model(simulated):
    with pytest.raises(ValueError, match="leave out `model`, `unpenalized`"):
        validate(simulated, fit=print, model="ridge", unpenalized="score")
    with pytest.raises(ValueError, match="returned NoneType"):
        validate(simulated, fit=lambda *_: None)
    with pytest.raises(ValueError, match="Did you mean `stepwise`"):
        validate(simulated, step_wise=True)
