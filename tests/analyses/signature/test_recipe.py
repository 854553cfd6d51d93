import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.conftest import ROOT
from tests.definitions import close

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


def test_predict_and_formula():
    signature = sr.Signature.from_coefficients({"a": -2, "ZEB1-AS1": 0.123456})
    assert signature.formula == "risk score = -2 * a + 0.1235 * ZEB1-AS1"
    table = pd.DataFrame({"zeb1-as1": [0, 1], "other": "x", "a": ["1", "NA"]}, ["P1", "P2"])
    with pytest.warns(sr.SurvrocWarning, match="missing in 1 row"):
        assert signature.predict(table).fillna(9).to_dict() == {"P1": -2, "P2": 9}
    with pytest.raises(ValueError, match="no column 'a'"):
        signature.predict(table.drop(columns="a"))
    with pytest.raises(ValueError, match="no lasso path"):
        signature.plot_path()


def test_saving_and_loading_is_exact(tmp_path):
    names = ["=SUM(A1)", "'-x", "007", "NA", "年龄", "a,b", "#1", "1e3", "null"]
    coefficients = dict(zip(names, np.random.default_rng(0).normal(size=9) * 1e-5, strict=True))
    for count, cutoff in [(9, 0.1 + 0.2), (9, None), (1, 3)]:
        signature = sr.Signature.from_coefficients(dict(list(coefficients.items())[:count]), cutoff)
        signature.save(tmp_path / "signature.csv")
        loaded = sr.Signature.load(tmp_path / "signature.csv")
        assert (loaded.coefficients.to_dict(), loaded.cutoff) == (
            signature.coefficients.to_dict(),
            cutoff,
        )
    assert (
        (tmp_path / "signature.csv")
        .read_text("utf-8-sig")
        .startswith("marker,coefficient,cutoff\n'=SUM")
    )


def test_a_table_typed_by_hand_loads(tmp_path):
    (tmp_path / "typed.csv").write_text("Marker;Coefficient\nMIAT;-0,25\nFIRRE;0,5\n")
    assert sr.Signature.load(tmp_path / "typed.csv").coefficients.to_dict() == {
        "MIAT": -0.25,
        "FIRRE": 0.5,
    }
