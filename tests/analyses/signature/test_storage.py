import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import survroc as sr
from tests.analyses.signature.conftest import STAGES
from tests.definitions import quiet

OLD = Path(__file__).with_name("version1")
EXPECTED = json.loads((OLD / "expected.json").read_text())
ODD = ["=SUM(A1)", "'-x", "007", "NA", "年龄", "a,b", "#1", "1e3", "null"]


@pytest.mark.parametrize("extension", [".csv", ".txt", ".tsv", ".xlsx", ".signature"])
def test_a_file_of_the_first_format_gives_its_scores_under_any_name(pbc, tmp_path, extension):
    path = tmp_path / f"saved{extension}"
    path.write_bytes((OLD / "lasso.csv").read_bytes())
    signature = sr.Signature.load(path)
    assert signature.predict(pbc)[:40].tolist() == EXPECTED["lasso"]["scores"]
    assert signature.cutoff == EXPECTED["lasso"]["cutoff"]


def test_a_file_of_the_first_format_with_odd_names_and_no_cutoff(pbc):
    signature, expected = sr.Signature.load(OLD / "odd_names.csv"), EXPECTED["odd_names"]
    assert (signature.markers, signature.cutoff) == (expected["markers"], None)
    table = {name: pbc["age"] ** (at / 5) for at, name in enumerate(expected["markers"])}
    assert signature.predict(table)[:40].tolist() == pytest.approx(expected["scores"], rel=1e-12)


def test_a_file_of_the_first_format_lacks_its_categories_until_it_is_told(staged, tmp_path):
    expected = EXPECTED["ordered"]["scores"]
    sr.Signature.load(OLD / "ordered.csv").save(tmp_path / "again.csv")
    for path in (OLD / "ordered.csv", tmp_path / "again.csv"):
        with pytest.warns(sr.SurvrocWarning, match="1 for I, 2 for II.*`categories="):
            assert sr.Signature.load(path).predict(staged)[:40].tolist() == expected
    told = sr.Signature.load(OLD / "ordered.csv", categories={"stage": STAGES})
    told.save(tmp_path / "new.csv")
    plain = staged[:40].astype({"stage": str})
    assert sr.Signature.load(tmp_path / "new.csv").predict(plain).tolist() == expected
    with pytest.raises(ValueError, match="The file says how 'stage' is read"):
        sr.Signature.load(tmp_path / "new.csv", categories={"stage": STAGES[::-1]})


def test_a_plain_signature_is_three_exact_columns(tmp_path):
    weights, path = np.random.default_rng(0).normal(size=9) * 1e-5, tmp_path / "signature.csv"
    for count, cutoff in [(9, 0.1 + 0.2), (9, None), (1, 3)]:
        coefficients = dict(zip(ODD[:count], weights, strict=False))
        sr.Signature.from_coefficients(coefficients, cutoff).save(path)
        loaded = sr.Signature.load(path)
        assert (loaded.coefficients.to_dict(), loaded.cutoff) == (coefficients, cutoff)
    assert path.read_text("utf-8-sig").startswith("marker,coefficient,cutoff\n'=SUM")


def test_a_table_typed_by_hand_loads(tmp_path):
    (tmp_path / "typed.csv").write_text("Marker;Coefficient;SD\nMIAT;-0,25;2\nFIRRE;0,5;3\n")
    loaded = sr.Signature.load(tmp_path / "typed.csv")
    assert loaded.coefficients.to_dict() == {"MIAT": -0.25, "FIRRE": 0.5}


@pytest.fixture
def awkward(pbc):
    """PBC with names and levels that a file could mistake for something else."""
    levels = ["None", "-/+", "007", "a,b"]
    stage = pd.Categorical.from_codes(pbc["stage"].astype(int) - 1, levels, ordered=True)
    columns = {"=x": pbc["bilirubin"] ** 3, "NA": pbc["protime"], "1e3": stage, 7: pbc["albumin"]}
    site = np.resize(["B", "=A", "TRUE"], len(pbc))
    return pd.concat([pbc, pd.DataFrame(columns)], axis=1).assign(site=site, old=pbc["age"] > 60)


def rich(data, transform=None):
    options = {"unpenalized": ["site", "age", "old"], "transform": transform, "lasso": 0.01}
    with quiet():
        return sr.fit_signature("days", "died", ["=x", "NA", "1e3", 7], data=data, **options)


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("transform", [None, "log2", "zscore"])
def test_the_file_holds_everything_to_the_last_digit(awkward, tmp_path, transform, extension):
    signature, path = rich(awkward, transform), tmp_path / f"signature{extension}"
    signature.save(path)
    loaded = sr.Signature.load(path)
    with quiet():
        assert loaded.predict(awkward).equals(signature.predict(awkward))
    assert (loaded.formula, loaded.cutoff) == (signature.formula, signature.cutoff)
    ours, theirs = (each.summary(per_sd=True)["hazard_ratio"] for each in (loaded, signature))
    assert ours.equals(theirs)


def edited(signature, path, edit):
    signature.save(path)
    edit(pd.read_csv(path, dtype=str, keep_default_na=False)).to_csv(path, index=False)
    return sr.Signature.load(path)


def test_sorting_the_file_changes_no_score(awkward, tmp_path):
    signature = rich(awkward, "zscore")
    loaded = edited(signature, tmp_path / "s.csv", lambda t: t.sample(frac=1, random_state=0))
    with quiet():
        pd.testing.assert_series_equal(loaded.predict(awkward), signature.predict(awkward))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda t: t.assign(format_version=3), "format 3.*Upgrade"),
        (lambda t: t.drop(columns="format_version"), "lacks the columns 'format_version'"),
        (lambda t: t.drop(columns="cap_high"), "lacks the columns 'cap_high'"),
        (lambda t: t.replace("zscore", "sqrt"), "'sqrt' is no transform"),
        (lambda t: t.assign(sd=""), "lacks its mean or its SD"),
        (lambda t: t[t["level"] != "007"], "levels of '1e3'"),
        (lambda t: t[t["level_value"] != "0.0"], "one reference level"),
        (lambda t: pd.concat([t, t[-1:]]), "each marker once"),
        (lambda t: t.assign(cutoff=range(len(t))), "at most one cutoff"),
    ],
)
def test_a_damaged_or_newer_file_raises(awkward, tmp_path, edit, message):
    with pytest.raises(ValueError, match=message):
        edited(rich(awkward, "zscore"), tmp_path / "signature.csv", edit)
