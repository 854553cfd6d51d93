import joblib
import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.analyses.signature.test_validate import validate
from tests.definitions import close, quiet, simulate
from tests.plotting.checks import assert_fit_to_print


def best_marker(time, event, markers):
    """A quick method that overfits: the marker that is highest in those with an early event."""
    early = ((event == 1) & (time < time.median())).to_numpy()
    best = markers.to_numpy()[early].mean(axis=0).argmax()
    return lambda new: new.to_numpy()[:, best]


def test_scores_are_percentiles_within_each_fold_whatever_its_scale(simulated):
    held_out = []

    def fit(time, event, markers):
        def predict(new):
            held_out.append(new.index)
            return new["g1"] * 10 ** len(held_out) - len(held_out)

        return predict

    data = simulated.set_axis([f"P{row}" for row in range(120)])
    data.loc["P7", "time"] = np.nan
    with pytest.warns(sr.SurvrocWarning, match="Dropped 1"):
        scores = validate(data, fit=fit).scores
    ranks = [(data["g1"][fold].rank() - 0.5) / len(fold) for fold in held_out[1:]]
    expected = pd.concat(ranks).groupby(level=0).mean().reindex(data.index)
    pd.testing.assert_series_equal(scores, expected.rename("cv_score"))
    assert scores.isna().sum() == 1


def test_a_real_signal_beats_every_shuffle_however_the_work_is_shared(simulated):
    result = validate(simulated, lasso=0.05, n_repeats=1, n_folds=3)
    table = result.permutation_test(9)
    assert table["p_value"].tolist() == [0.1, 0.1]
    assert table["n_permutations"].tolist() == [9, 9]
    close(table["cv_auc"], result.summary()["cv_auc"])
    close(table["chance_auc"], 0.5, 0.05)
    assert (table["chance_high"] > table["chance_auc"]).all()
    with joblib.parallel_config(backend="threading"):
        pd.testing.assert_frame_equal(result.permutation_test(9, n_jobs=2), table)
    assert not result.permutation_test(9, rng=1).equals(table)


def test_each_permutation_refits_on_shuffled_pairs_of_time_and_event(simulated):
    seen = []

    def fit(time, event, markers):
        seen.append(pd.concat([time, event], axis=1))
        assert markers["g1"].equals(simulated["g1"][markers.index])
        return lambda new: new["g1"]

    result = validate(simulated, fit=fit, n_folds=2, n_repeats=1)
    result.permutation_test(3)
    assert len(seen) == 1 + 2 + 3 * 2
    shuffled = pd.concat(seen[-2:]).sort_index()
    assert sorted(map(tuple, shuffled.to_numpy())) == sorted(map(tuple, seen[0].to_numpy()))
    assert (shuffled["time"] != seen[0]["time"]).mean() > 0.8


def test_p_values_are_uniform_on_noise():
    p_values = []
    for seed in range(40):
        time, event, _ = simulate(50, seed)
        noise = pd.DataFrame(np.random.default_rng(seed + 100).normal(size=(50, 40)))
        options = {"times": 4, "n_folds": 2, "n_repeats": 1, "fit": best_marker}
        with quiet():
            result = sr.validate_signature(time, event, noise, **options)
        p_values.append(result.permutation_test(4, rng=seed)["p_value"][0])
    close(np.mean(p_values), 0.6, 0.12)  # of 0.2, 0.4, ..., 1; its standard error is 0.045
    assert np.mean(np.equal(p_values, 0.2)) < 0.35


def test_a_tie_with_chance_is_not_significant(simulated):
    with quiet():
        result = validate(simulated, screen_p=1e-30, n_repeats=1, n_folds=2, times=[15, 1000])
    table = result.permutation_test(3)
    assert table["p_value"].fillna(9).tolist() == [1, 9]
    assert "past the last follow-up" in table["note"][1]


def test_a_validation_cannot_be_changed_from_outside(simulated):
    data = simulated.astype(float)
    result = validate(data, lasso=0.05, n_repeats=1, n_folds=2)

    def everything():
        tables = [result.summary(), result.folds, result.selection, result.scores]
        return [*tables, result.permutation_test(2)]

    before = [table.copy() for table in everything()]
    for table in everything():
        table.iloc[:] = table.iloc[::-1].to_numpy()
    data.iloc[:] = data.to_numpy()[::-1] ** 2
    assert all(map(lambda new, old: new.equals(old), everything(), before))


def test_the_plot_draws_the_mean_and_the_apparent_curve(simulated):
    result = validate(simulated, lasso=0.05, n_repeats=1)
    ax = result.plot(30, colors=["red", "blue"], labels={"apparent": "Training"}, title="Mine")
    by_color = {line.get_color(): line for line in ax.lines}
    apparent = sr.survival_roc("time", "event", result.signature, data=simulated, times=30)
    for color, curve in [("red", result.mean_roc(30)), ("blue", apparent.curve(30))]:
        close(by_color[color].get_xydata(), np.column_stack([curve.fpr, curve.tpr]))
    texts = [text.get_text() for text in ax.get_legend().get_texts()]
    assert f"Cross-validated (AUC = {result.summary()['cv_auc'][1]:.2f}" in texts[0]
    assert f"Training (AUC = {apparent.auc[30]:.2f})" in texts
    assert ax.get_title().startswith("Mine")
    assert len(result.plot(30, folds=True).lines) == len(ax.lines) + 5
    assert_fit_to_print(result.plot(width=7), 7)
