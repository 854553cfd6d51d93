import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.conftest import ROOT
from tests.definitions import close, quiet, simulate

GENES = [f"g{number}" for number in range(1, 13)]


def fit(data, markers=GENES, **options):
    return sr.fit_signature("time", "event", markers, data=data, **options)


def test_stepwise_equals_rs_step(frozen, simulated):
    signature = fit(simulated, screen_p=None, lasso=None, stepwise=True)
    assert signature.coefficients.to_dict() == pytest.approx(
        frozen["survival"]["stepwise"], abs=1e-6
    )
    assert signature.cutoff == signature.predict(simulated).median()


def test_each_step_narrows_the_last(simulated):
    lasso, strict, refit = (
        fit(simulated, screen_p=0.5, **each) for each in ({}, {"lasso": "1se"}, {"refit": True})
    )
    assert lasso.steps == {
        "given": 12,
        "screen": (lasso.screen["p_value"] < 0.5).sum(),
        "lasso": len(lasso.coefficients),
    }
    assert strict.penalty > lasso.penalty
    assert len(strict.coefficients) < len(lasso.coefficients)
    close(
        refit.coefficients,
        fit(simulated, lasso.coefficients.index, screen_p=None, lasso=None).coefficients,
    )
    assert "p_value" in refit.summary()
    assert "p_value" not in lasso.summary()
    assert lasso.coefficients.equals(fit(simulated, screen_p=0.5).coefficients)


def test_the_strong_true_genes_of_the_simulated_cohort_are_found():
    data, truth = (
        sr.read_table(ROOT / f"data/simulated_lncrna{end}.csv") for end in ("", "_truth")
    )
    found = sr.fit_signature("futime", "fustat", data.filter(like="SIMLNC"), data=data).coefficients
    strong = truth[truth["coefficient"].abs() >= 0.35]
    assert (found[strong["marker"]].to_numpy() * strong["coefficient"] > 0).all()


def test_no_marker_surviving(simulated):
    with pytest.raises(sr.NoMarkerError, match="the smallest is .*`screen_p`"):
        fit(simulated, screen_p=1e-30)
    with pytest.raises(sr.NoMarkerError, match="lasso"):
        fit(simulated, GENES[6:], screen_p=None, lasso="1se")


def test_awkward_markers(simulated):
    with pytest.raises(ValueError, match="no finite, unique estimate.*'twin'"):
        fit(simulated.assign(twin=simulated["g1"] * 2), [*GENES, "twin"], lasso=None)
    assert (
        "flat"
        not in fit(
            simulated.assign(flat=1), [*GENES, "flat"], screen_p=None, lasso=None
        ).coefficients
    )
    simulated.loc[:2, "g1"] = np.nan
    with pytest.warns(sr.SurvrocWarning, match=r"Dropped 3 of 120 patients.*'g1' \(3\)"):
        signature = fit(simulated, GENES[:2], lasso=None)
    close(signature.coefficients, fit(simulated[3:], GENES[:2], lasso=None).coefficients)


def test_a_separated_marker_does_not_blame_a_sound_one(simulated):
    data = simulated.assign(leak=simulated["event"] * (simulated["time"] < 5))
    with pytest.raises(ValueError, match="'leak' separates") as caught:
        fit(data, ["g1", "g2", "leak"], screen_p=None, lasso=None)
    assert "'g" not in str(caught.value)


@pytest.mark.parametrize(("name", "kept"), [("lasso", None), ("lasso_unpenalized", ["g11", "g12"])])
def test_a_fixed_penalty_equals_glmnet(frozen, simulated, name, kept):
    signature = fit(simulated, screen_p=None, lasso=0.05, unpenalized=kept)
    expected = {gene: b for gene, b in frozen["signature"][name]["coefficients"].items() if b}
    assert signature.coefficients.to_dict() == pytest.approx(expected, abs=1e-6)
    assert signature.penalty == 0.05
    with pytest.raises(sr.NoMarkerError, match="`lasso=9`"):
        fit(simulated, lasso=9)


def test_stepwise_keeps_unpenalized_terms_as_r_does(frozen, simulated):
    signature = fit(simulated, screen_p=None, lasso=None, stepwise=True, unpenalized=["g11", "g12"])
    expected = frozen["signature"]["stepwise_unpenalized"]
    assert signature.coefficients.to_dict() == pytest.approx(expected, abs=1e-6)
    assert signature.steps == {"given": 10, "stepwise": len(expected) - 2}


@pytest.mark.parametrize("options", [{}, {"model": "ridge", "max_markers": 2}])
def test_covariates_are_never_screened_transformed_or_dropped(staged, options):
    data = staged.assign(noise=np.random.default_rng(0).lognormal(0, 2, len(staged)))
    markers, kept = ["bilirubin", "albumin", "protime"], ["noise", "sex"]
    signature = sr.fit_signature(
        "days", "died", markers, data=data, unpenalized=kept, transform="log2", **options
    )
    weights = signature.coefficients
    assert list(weights.index) == ["noise", "sex = m", *signature.markers]
    assert weights.all()
    logs = np.log2(data[signature.markers] + 1)
    by_hand = logs @ weights[signature.markers] + weights["noise"] * data["noise"]
    close(signature.predict(data), by_hand + weights["sex = m"] * (data["sex"] == "m"))


def test_a_covariate_without_an_estimate_is_named(simulated):
    data = simulated.assign(rare=np.where(simulated["time"] > 60, "late", "early"))
    data.loc[data["rare"] == "late", "event"] = 0
    with pytest.raises(ValueError, match="`unpenalized`.*'rare = late' separates"):
        fit(data, unpenalized="rare")
    with pytest.raises(ValueError, match="nothing to select"):
        fit(data, unpenalized=GENES)
    assert fit(data, unpenalized=[]).formula == fit(data).formula


def test_ridge_pools_weak_markers_that_the_lasso_cannot():
    time, event, score = simulate(600)
    genes = pd.DataFrame(0.12 * score[:, None] + np.random.default_rng(1).normal(size=(600, 500)))
    training = (time[:150], event[:150], genes[:150])
    ridge, few = (sr.fit_signature(*training, model="ridge", max_markers=k) for k in (None, 20))
    assert (ridge.steps, ridge.screen) == ({"given": 500, "ridge": 500}, None)
    assert few.steps["reduced"] == len(few.markers) == 20
    assert few.cutoff == few.predict(genes[:150]).median()
    lasso = sr.fit_signature(*training)
    ridge_r, lasso_r = (
        np.corrcoef(s.predict(genes[150:]), score[150:])[0, 1] for s in (ridge, lasso)
    )
    assert ridge_r > lasso_r + 0.1
    assert len(repr(ridge).splitlines()) == 62
    screened = sr.fit_signature(*training, model="ridge", screen_p=0.05)
    assert screened.steps["ridge"] == lasso.steps["screen"]


def test_ridge_says_when_it_finds_nothing():
    time, event, _ = simulate(100)
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(100, 30)))
    with pytest.warns(sr.SurvrocWarning, match="no better than chance"):
        sr.fit_signature(time, event, noise, model="ridge")


def test_max_markers_limits_the_lasso_only_where_it_binds(simulated):
    free = fit(simulated, screen_p=None)
    assert len(free.markers) > 2
    assert fit(simulated, screen_p=None, max_markers=2).markers == ["g1", "g2"]
    assert fit(simulated, screen_p=None, max_markers=12).coefficients.equals(free.coefficients)


@pytest.mark.parametrize("model", ["lasso", "ridge"])
def test_the_folds_follow_rng_and_lasso_folds(simulated, model):
    deviances = [
        tuple(fit(simulated, model=model, **options).plot_cv().lines[0].get_ydata())
        for options in ({}, {"rng": 0}, {"rng": 1}, {"lasso_folds": 4})
    ]
    assert deviances[0] == deviances[1]
    assert len(set(deviances)) == 3


def test_a_competing_event_censors_even_at_a_tied_time(simulated):
    competing = sr.fit_signature("time", "cause", GENES, data=simulated, event_value=1, competing=2)
    close(competing.coefficients, fit(simulated).coefficients, 1e-9)


def test_markers_that_are_nearly_always_zero_are_left_out_and_counted(simulated):
    few = np.arange(120) < 11
    data = simulated.assign(
        rare=few * 0.003, never=0.0, enough=(np.arange(120) < 12) * 0.5, mutation=few * 1
    )
    markers, plain = (
        ["g1", "rare", "never", "enough", "mutation"],
        {"screen_p": None, "lasso": 0.001},
    )
    with pytest.warns(sr.SurvrocWarning, match="Left out 2 markers.*90%.*'rare', 'never'"):
        signature = fit(data, markers, **plain)
    assert signature.markers == ["g1", "enough", "mutation"]
    assert signature.steps["expressed"] == 3
    assert "rare" in fit(data, markers, max_zeros=None, **plain).markers
    with quiet():
        assert "enough" not in fit(data, markers, max_zeros=0.5, **plain).markers


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "net"}, "`model='net'` does not exist"),
        ({"transform": "log"}, "'log2', 'zscore'"),
        ({"cap": 0.025}, "`cap=0.025`"),
        ({"max_zeros": 90}, "between 0 and 1"),
        ({"max_markers": 0}, "at least 1"),
        ({"lasso": -1}, "`lasso=-1`"),
        ({"lasso": True}, "`lasso=True`"),
        ({"lasso": [0.1, 0.2]}, "does not exist"),
        ({"stepwise": "backward"}, "`stepwise='backward'`"),
        ({"model": "ridge", "lasso": "1se"}, "does not apply to `model='ridge'`"),
        ({"max_markers": 3, "lasso": 0.1}, "does not apply to `lasso=0.1`"),
        ({"max_markers": 3, "lasso": None}, "does not apply to `lasso=None`"),
        ({"lasso_folds": 100}, "Lower `lasso_folds`"),
        ({"years": 3}, "`years` does not apply to fit_signature"),
    ],
)
def test_options_that_cannot_be_followed_raise(simulated, options, message):
    with pytest.raises(ValueError, match=message):
        fit(simulated, **options)
