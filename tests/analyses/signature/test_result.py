import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from lifelines import CoxPHFitter

import survroc as sr
from tests.analyses.signature.conftest import STAGES
from tests.analyses.signature.test_fit import fit
from tests.definitions import close


def test_predict_and_formula():
    signature = sr.Signature.from_coefficients({"a": -2, "ZEB1-AS1": 0.123456})
    assert signature.formula == "risk score = -2 * a + 0.1235 * ZEB1-AS1"
    table = pd.DataFrame({"zeb1-as1": [0, 1], "other": "x", "a": ["1", "NA"]}, ["P1", "P2"])
    with pytest.warns(sr.SurvrocWarning, match="missing in 1 row"):
        assert signature.predict(table).fillna(9).to_dict() == {"P1": -2, "P2": 9}
    with pytest.raises(ValueError, match="no column 'a'"):
        signature.predict(table.drop(columns="a"))


def test_one_patient_can_be_a_row_or_a_dict(staged):
    signature = sr.fit_signature("days", "died", ["age", "stage"], data=staged, unpenalized="sex")
    expected = [signature.predict(staged).iloc[0]]
    assert signature.predict(staged.iloc[0]).tolist() == expected
    assert signature.predict(staged.iloc[0].to_dict()).tolist() == expected


FORMS = {
    "fewer categories": lambda stage: stage.cat.remove_unused_categories(),
    "another order": lambda stage: stage.cat.reorder_categories(STAGES[::-1]),
    "no order": lambda stage: stage.astype(str).astype("category"),
    "plain values": lambda stage: stage.astype(str),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [{}, {"unpenalized": "stage"}, {"transform": "zscore"}])
def test_categories_are_remembered(staged, tmp_path, form, options):
    signature = sr.fit_signature("days", "died", ["age", "stage"], data=staged, **options)
    signature.save(tmp_path / "signature.csv")
    later = staged[staged["stage"] != "I"]
    expected = signature.predict(staged)[later.index]
    for each in (signature, sr.Signature.load(tmp_path / "signature.csv")):
        assert each.predict(later.assign(stage=FORMS[form](later["stage"]))).equals(expected)
        with pytest.raises(ValueError, match="'V'.*not fitted on.*'I', 'II', 'III', 'IV'"):
            each.predict(later.assign(stage="V"))


def test_levels_count_from_one_and_show_in_the_formula(staged, pbc):
    signature = sr.fit_signature("days", "died", ["age", "stage"], data=staged)
    close(signature.predict(staged), pbc[["age", "stage"]] @ signature.coefficients)
    assert signature.formula.endswith("where stage is 1 for I, 2 for II, 3 for III, 4 for IV")
    frame = pl.DataFrame({"age": pbc["age"].to_numpy(), "stage": staged["stage"].tolist()})
    frame = frame.with_columns(pl.col("stage").cast(pl.Enum(STAGES[::-1])))
    close(signature.predict(frame), signature.predict(staged))


def test_levels_that_are_numbers_are_not_confused_with_their_counts(pbc):
    counted = pbc.assign(edema=pd.Categorical(pbc["edema"], ordered=True))
    as_levels, as_numbers = (
        sr.fit_signature("days", "died", ["edema"], data=data, lasso=None)
        for data in (counted, pbc)
    )
    for signature in (as_levels, as_numbers):
        assert signature.predict(pbc).equals(signature.predict(counted))


def test_a_published_signature_needs_to_be_told_its_categories(staged, pbc):
    with pytest.raises(ValueError, match="takes it as a number.*`categories="):
        sr.Signature.from_coefficients({"stage": 2}).predict(staged)
    signature = sr.Signature.from_coefficients({"stage": 2}, categories={"stage": STAGES})
    close(signature.predict(staged), 2 * pbc["stage"])
    for wrong in (STAGES, {"grade": STAGES}, {"stage": "I"}, {"stage": ["I", "I"]}):
        with pytest.raises(ValueError, match="`categories`"):
            sr.Signature.from_coefficients({"stage": 2}, categories=wrong)


@pytest.mark.parametrize(
    "arguments", [({},), ({"a": None},), ([0.5],), ({"a": 1}, "median"), ({"a": 1}, np.nan)]
)
def test_a_published_signature_is_checked(arguments):
    with pytest.raises(ValueError, match="coefficient|`cutoff="):
        sr.Signature.from_coefficients(*arguments)


def test_the_summary_of_a_lasso_is_the_exponential_of_its_coefficients(simulated):
    signature = fit(simulated)
    table, sd = signature.summary(), simulated[signature.markers].std()
    assert list(table) == ["marker", "coefficient", "hazard_ratio"]
    close(table["hazard_ratio"], np.exp(signature.coefficients))
    close(signature.summary(per_sd=True)["hazard_ratio"], np.exp(signature.coefficients * sd))
    assert "per_sd" not in repr(signature)
    assert "per_sd=True" in repr(fit(simulated.assign(g1=simulated["g1"] / 100)))


@pytest.mark.parametrize("transform", [None, "zscore"])
def test_a_refit_per_sd_is_the_cox_model_of_standardised_markers(pbc, transform):
    markers = ["albumin", "protime"]
    signature = sr.fit_signature(
        "days",
        "died",
        markers,
        data=pbc,
        lasso=None,
        unpenalized=["sex", "age"],
        transform=transform,
    )
    numbers = pbc[["age", *markers]]
    table = pd.concat([pbc["sex"] == "m", numbers / numbers.std(), pbc[["days", "died"]]], axis=1)
    expected = CoxPHFitter().fit(table, "days", "died").summary
    columns = ["exp(coef)", "exp(coef) lower 95%", "exp(coef) upper 95%", "p"]
    found = signature.summary(per_sd=True)
    close(found[["hazard_ratio", "low", "high", "p_value"]], expected[columns], 1e-4)
    assert found["sd"].isna().tolist() == [True, False, False, False]
    with pytest.raises(ValueError, match="`per_sd` needs"):
        sr.Signature.from_coefficients({"a": 1}).summary(per_sd=True)


def test_a_signature_cannot_be_changed_from_outside(simulated):
    given = pd.Series({"g1": 0.5, "g2": -1.0})
    for signature in (fit(simulated, refit=True), sr.Signature.from_coefficients(given)):
        before = (repr(signature), signature.formula, str(signature.screen))
        weights = signature.coefficients
        weights *= 100
        weights.index.name = "gene"
        signature.steps.clear()
        signature.markers.clear()
        if signature.screen is not None:
            signature.screen.sort_values("p_value", ascending=False, inplace=True)
        given.iloc[:] = given.to_numpy()[::-1]
        for each in (signature, pickle.loads(pickle.dumps(signature))):
            assert (repr(each), each.formula, str(each.screen)) == before
