import re

import numpy as np
import pytest

import survroc as sr
from survroc.analyses.signature.preparation import landmarks
from tests.analyses.signature.test_fit import GENES, fit
from tests.definitions import close, quiet


def test_landmarks_are_numpys_quantiles_of_the_known_values():
    values = np.random.default_rng(0).normal(size=(4, 201))
    values[1, :80], values[2, 1:], values[3] = np.nan, np.nan, np.nan
    close(landmarks(values)[:, :3], np.nanquantile(values[:3], [0, 0.025, 0.5, 0.975, 1], axis=1))
    assert np.isnan(landmarks(values)[:, 3]).all()


@pytest.mark.parametrize("model", ["lasso", "ridge"])
def test_tame_markers_are_not_capped(simulated, model):
    capped, plain = (fit(simulated, model=model, cap=cap) for cap in ("auto", False))
    assert capped.coefficients.equals(plain.coefficients)


@pytest.mark.parametrize(("sign", "word"), [(1, "min"), (-1, "max")])
def test_one_wild_value_does_not_hide_a_marker(simulated, sign, word):
    simulated["g1"] *= sign
    simulated.loc[simulated["time"].idxmax(), "g1"] = sign * 500
    assert "g1" not in fit(simulated, cap=False).markers
    signature = fit(simulated)
    limit = np.sort(sign * simulated["g1"])[-4]  # 3 of 120 lie beyond it
    assert f"{word}(g1, {sign * limit:.4g})" in signature.formula
    assert "1 capped" in repr(signature)
    by_hand = simulated.assign(g1=sign * np.minimum(sign * simulated["g1"], limit))
    close(signature.predict(simulated), fit(by_hand, cap=False).predict(by_hand))


def test_a_plain_cox_model_is_capped_only_on_request(simulated):
    simulated.loc[0, "g1"] = 40
    assert "min(" not in fit(simulated, ["g1"], screen_p=None, lasso=None).formula
    assert "min(" in fit(simulated, ["g1"], screen_p=None, lasso=None, cap=True).formula


def test_log2_is_taken_in_the_fit_and_in_predict(unlogged):
    logged = unlogged.assign(**np.log2(unlogged[GENES] + 1))
    signature, by_hand = fit(unlogged, transform="log2"), fit(logged)
    close(signature.coefficients, by_hand.coefficients)
    close(signature.predict(unlogged[:7]), by_hand.predict(logged[:7]))
    assert signature.screen.equals(by_hand.screen)
    for call in (signature.predict, lambda data: fit(data, transform="log2")):
        with pytest.raises(ValueError, match="'g1' has the negative value -0.5.*logged"):
            call(unlogged.assign(g1=-0.5))


def test_zscores_use_the_training_patients_mean_and_sd(simulated):
    train, test = simulated[:100], simulated[100:]
    signature, plain = fit(train, transform="zscore"), fit(train)
    genes = train[signature.markers]
    close(signature.coefficients, plain.coefficients * genes.std(), 1e-8)
    zscores = (test[signature.markers] - genes.mean()) / genes.std()
    close(signature.predict(test), zscores @ signature.coefficients)
    assert signature.predict(test[:1]).iloc[0] == signature.predict(test).iloc[0]


@pytest.mark.parametrize("transform", [None, "log2", "zscore"])
def test_the_formula_is_the_arithmetic_of_predict(unlogged, transform):
    unlogged.loc[0, "g1"] = 1e9
    unlogged["g2"] = 100 - unlogged["g2"].clip(upper=100)
    unlogged["arm"] = np.where(np.arange(120) % 3, "a", "b")
    with quiet():
        signature = fit(unlogged, transform=transform, screen_p=None, unpenalized="arm", lasso=0.01)
    text = signature.formula.removeprefix("risk score = ").split(", where")[0]
    assert "min(" in text
    assert "max(" in text
    text = re.sub(r"\[arm = (\w)\]", r"(arm == '\1')", text)
    names = {"min": np.minimum, "max": np.maximum, "log2": np.log2, **dict(unlogged.items())}
    close(eval(text, names), signature.predict(unlogged), 0.02)


def test_unlogged_expression_is_pointed_out(unlogged):
    for call in (sr.fit_signature, lambda *a, **k: sr.validate_signature(*a, times=15, **k)):
        with pytest.warns(sr.SurvrocWarning, match="unlogged.*`transform='log2'`") as caught:
            call("time", "event", GENES, data=unlogged, screen_p=None, lasso=0.1)
        assert len(caught) == 1
    # Small skewed values may be logs, and large symmetric ones need none.
    fit(unlogged.assign(**unlogged[GENES] / 100), lasso=0.1)
    fit(unlogged.assign(**np.log(unlogged[GENES]) + 100), lasso=0.1)


CHANGES = {
    "not logged": lambda genes: 2**genes,
    "natural logarithms": lambda genes: genes * np.log(2),
    "standardised": lambda genes: (genes - genes.mean()) / genes.std(),
    "shifted": lambda genes: genes + 3.5,
    "stretched": lambda genes: (genes - 12) * 5 + 12,
    "squeezed": lambda genes: (genes - 12) / 5 + 12,
    "one in another unit": lambda genes: genes.assign(g1=genes["g1"] * 365),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_cohort_on_another_scale_is_pointed_out(simulated, tmp_path, change):
    data = simulated.assign(**simulated[GENES] + 12)
    fit(data, screen_p=None, lasso=0.02).save(tmp_path / "signature.csv")
    with pytest.warns(sr.SurvrocWarning, match="another scale.*cutoff then means nothing"):
        sr.Signature.load(tmp_path / "signature.csv").predict(CHANGES[change](data[GENES]))


def test_subgroups_and_single_patients_on_the_same_scale_are_not(unlogged):
    with quiet():
        signatures = [fit(unlogged, genes, lasso=0.02) for genes in (GENES, ["g1"])]
    for signature in signatures:
        by_risk = unlogged.iloc[signature.predict(unlogged).argsort()]
        for part in (by_risk[:15], by_risk[-30:], by_risk[-60:], by_risk[-1:], by_risk[:0]):
            assert len(signature.predict(part)) == len(part)
