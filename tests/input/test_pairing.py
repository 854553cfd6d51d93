"""However tables are sorted, shuffled, cut and converted, each patient keeps their own values."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import PredefinedSplit

import survroc as sr
from tests.conftest import ROOT
from tests.definitions import close, quiet

_rng = np.random.default_rng(0)
_risk = _rng.uniform(0.05, 0.95, 60)
PATIENTS = pd.DataFrame(
    {
        "time": _rng.exponential(1 / _risk**1.5),
        "event": (_rng.random(60) < 0.3 + 0.6 * _risk).astype(int),
        "x": _risk,
        "age": _rng.normal(60, 10, 60),
    }
)
LABELS = {
    "row numbers": PATIENTS.index,
    "text": pd.Index([f"P-{row}" for row in range(60)]),
    "numbers": pd.Index(_rng.permutation(60), name="id"),
}
STEPS = {
    "sort": lambda table: table.sort_values("age"),
    "shuffle": lambda table: table.sample(frac=1, random_state=1),
    "subset": lambda table: table[table["age"] > table["age"].min()],
    "reset": lambda table: table.reset_index(drop=True),
}
# Each turns a pandas table into a table of another form, with its rows in the same order.
FORMS = {
    "pandas": lambda table: table,
    "numbered anew": lambda table: table.reset_index(drop=True),
    "dict of Series": lambda table: dict(table.items()),
    "dict of arrays": lambda table: {name: column.to_numpy() for name, column in table.items()},
    "dict of lists": lambda table: table.to_dict("list"),
    "polars": lambda table: pl.DataFrame(table.to_dict("list")),
}
WITH_INDEX = ["pandas", "numbered anew", "dict of Series"]


def _numbers(result):
    return result.summary().select_dtypes("number")


def _digits(table):
    """Every number in a table of text."""
    return [float(number) for number in re.findall(r"\d+\.?\d*", table.to_csv())]


def _at_horizon(function):
    return lambda time, event, x, data: _numbers(function(time, event, x["x"], data=data, times=2))


def _heat_map(time, event, x, data):
    groups = sr.risk_groups(time, event, time if data is None else data[time], data=data)
    return groups.plot_scores(x)[-1].images[0].get_array()


def _cross_validated(time, event, x, data):
    fold = PredefinedSplit(np.arange(len(x["x"])) % 2)
    labels = event if data is None else data[event]
    return sr.cross_validated_roc(RidgeClassifier(), x, labels, cv=fold).fold_aucs


# Each takes time, event, a table with the column "x", and data.
CALLS = {
    "survival_roc": _at_horizon(sr.survival_roc),
    "a table of scores": lambda t, e, x, data: sr.survival_roc(t, e, x, data=data, times=2).auc,
    "per_horizon": lambda t, e, x, data: (
        sr.survival_roc(t, e, sr.per_horizon({2: x["x"]}), data=data, times=2).auc
    ),
    "concordance": _at_horizon(sr.concordance),
    "brier_score": _at_horizon(sr.brier_score),
    "calibration": _at_horizon(sr.calibration),
    "decision_curve": _at_horizon(sr.decision_curve),
    "risk_groups": lambda t, e, x, data: sr.risk_groups(t, e, x["x"], data=data).hazard_ratio,
    "cox_model": lambda t, e, x, data: _numbers(sr.cox_model(t, e, x, data=data)),
    "screen_auc": lambda t, e, x, data: sr.screen_auc(t, e, x, data=data, times=2)["auc"],
    "screen_cox": lambda t, e, x, data: sr.screen_cox(t, e, x, data=data)["hazard_ratio"],
    "fit_signature": lambda t, e, x, data: (
        sr.fit_signature(t, e, x, data=data, screen_p=None, lasso=None).coefficients
    ),
    "describe_patients": lambda t, e, x, data: _digits(
        sr.describe_patients(t, e, x, data=data, by=e)
    ),
    "binary_roc": lambda t, e, x, data: sr.binary_roc(e, x["x"], data=data).auc,
    "binary_rocs": lambda t, e, x, data: sr.binary_rocs(e, x, data=data)["x"].auc,
}
SLOW_CALLS = {
    "plot_scores": _heat_map,
    "validate_signature": lambda t, e, x, data: sr.validate_signature(
        t, e, x, data=data, times=2, screen_p=None, lasso=None, n_folds=2, n_repeats=1
    ).summary()["apparent_auc"],
}


def plain(call, table):
    """The answer where nothing can be mispaired."""
    return call(
        "time",
        "event",
        FORMS["dict of arrays"](table[["x"]]),
        FORMS["dict of arrays"](table[["time", "event"]]),
    )


@st.composite
def hurried_calls(draw):
    """Return the patients, the arguments, and whether the rows' order is beyond doubt."""
    first = table = PATIENTS.set_axis(LABELS[draw(st.sampled_from(list(LABELS)))])
    for step in draw(st.lists(st.sampled_from(list(STEPS)), min_size=1, max_size=3)):
        table = STEPS[step](table)
        first = table if step == "reset" else first  # the earliest table that has these labels
    outcome_form, x_form = (draw(st.sampled_from(list(FORMS))) for _ in range(2))
    outcomes = FORMS[outcome_form](table[["time", "event"]])

    source = draw(st.sampled_from(["same", "same", "shuffled", "earlier"]))
    if source == "same":
        x = FORMS[x_form](table[["x"]])
        is_clear = x_form not in WITH_INDEX or x_form == outcome_form
    else:  # in another order, which only its labels and an index of the outcomes can show
        x = (first if source == "earlier" else table.sample(frac=1, random_state=2))[["x"]]
        assume(outcome_form in WITH_INDEX)
        is_numbered = x.index.equals(pd.RangeIndex(len(x)))
        assume(not (is_numbered and outcome_form == "numbered anew"))
        is_clear = (
            outcome_form != "numbered anew" and x.index.dtype.kind == "O" and len(x) == len(table)
        )

    if draw(st.booleans()):
        return table, ("time", "event", x, outcomes), is_clear
    event = outcomes["event"]
    if draw(st.booleans()) and source == "same":
        event = table["event"].to_numpy()
    return table, (outcomes["time"], event, x, None), is_clear


def check(call, case):
    table, arguments, is_clear = case
    with quiet():
        expected = plain(call, table)
        try:
            found = call(*arguments)
        except ValueError as error:
            refusal = str(error)
        else:
            close(found, expected, 1e-7)
            return
    assert not is_clear, refusal
    assert any(word in refusal for word in ("index", "lengths differ", "Series for all")), refusal


@pytest.mark.parametrize("name", CALLS)
@settings(max_examples=15)
@given(hurried_calls())
def test_each_patient_keeps_their_own_values(name, case):
    check(CALLS[name], case)


@pytest.mark.parametrize("name", SLOW_CALLS)
@settings(max_examples=5)
@given(hurried_calls())
def test_each_patient_keeps_their_own_values_in_slower_calls(name, case):
    check(SLOW_CALLS[name], case)


@pytest.mark.parametrize("x_form", ["pandas", "numbered anew", "polars"])
@pytest.mark.parametrize("y_form", ["pandas", "numbered anew", "dict of arrays", "polars"])
def test_features_and_labels(x_form, y_form):
    table = STEPS["sort"](PATIENTS)
    expected = _cross_validated(None, table["event"], table[["x"]], None)
    arguments = None, "event", FORMS[x_form](table[["x"]]), FORMS[y_form](table)
    both_indexed = x_form in WITH_INDEX and y_form in WITH_INDEX
    if both_indexed and (x_form == "numbered anew") != (y_form == "numbered anew"):
        with pytest.raises(ValueError, match="unclear which rows"):
            _cross_validated(*arguments)
    else:
        close(_cross_validated(*arguments), expected)


def test_the_predictions_of_a_users_model():
    table = STEPS["sort"](PATIENTS)

    def validate(predict):
        options = {"times": 2, "n_folds": 2, "n_repeats": 1, "fit": lambda *_: predict}
        with quiet():
            return _numbers(sr.validate_signature("time", "event", ["x"], data=table, **options))

    expected = validate(lambda markers: markers["x"].to_numpy())
    close(validate(lambda markers: markers["x"].sample(frac=1, random_state=0)), expected)
    with pytest.raises(ValueError, match=r"unclear which rows.*to_numpy"):
        validate(lambda markers: pd.Series(markers["x"].to_numpy()))


def auc(score, data, event="died"):
    return sr.survival_roc("days", event, score, data=data, times=1825).auc.item()


def test_a_sorted_table(pbc):
    by_age = pbc.sort_values("age")
    x = by_age["mayo_score"].to_numpy()
    close(sr.screen_cox("days", "died", {"m": x}, data=by_age)["hazard_ratio"], 2.80, 5e-3)
    close(auc(pl.DataFrame({"m": x}), by_age), 0.918, 5e-4)
    both_remedies = r"\.loc\[data\.index\].*\.to_numpy\(\)"
    with pytest.raises(ValueError, match=both_remedies):
        auc(pd.Series(x), by_age)
    with pytest.raises(ValueError, match=both_remedies):
        auc(by_age["mayo_score"], by_age.reset_index(drop=True))
    with pytest.raises(ValueError, match="unclear which order"):
        auc(by_age["mayo_score"], pbc, by_age["died"].to_numpy())


def test_a_copy_of_a_column_of_data_shows_which_pairing_is_meant(pbc):
    by_age = pbc.sort_values("age")
    as_polars = pl.DataFrame(by_age.to_dict("list"))
    assert auc(by_age["mayo_score"], pbc) == auc("mayo_score", pbc)
    assert auc(by_age["mayo_score"], as_polars) == auc("mayo_score", pbc)
    for data in (pbc, as_polars):
        with pytest.raises(ValueError, match="unclear which rows"):
            auc(by_age["mayo_score"].rename("other"), data)


def test_ids_in_a_table_without_an_index(pbc):
    pbc["id"] = "P" + pbc["id"].astype(str)
    score, data = pbc.set_index("id")["mayo_score"].rename("x"), pl.DataFrame(pbc.to_dict("list"))
    assert auc(score, data) == auc("mayo_score", pbc)
    with pytest.raises(ValueError, match="ids in 'id', but in another order"):
        auc(score[::-1], data)


def hazard_ratio(markers, data):
    return sr.screen_cox("days", "died", markers, data=data)["hazard_ratio"].item()


def test_a_filtered_table_and_the_markers_of_everyone(pbc):
    women, markers = pbc[pbc["sex"] == "f"], pbc[["age"]].add_prefix("x")
    with pytest.warns(sr.SurvrocWarning, match="Matched 276.*36 with markers only"):
        assert hazard_ratio(markers, women) == hazard_ratio(["age"], women)
    with pytest.raises(ValueError, match="unclear which rows"):  # the women's, numbered anew
        hazard_ratio(markers.loc[women.index].reset_index(drop=True), women)
    with pytest.raises(ValueError, match="unclear which rows"):
        hazard_ratio(markers, women.sort_values("age"))


def test_markers_that_were_numbered_anew_and_then_filtered(pbc):
    for data in (pbc.sort_values("age"), pbc[pbc["sex"] == "f"]):
        with pytest.raises(ValueError, match="unclear which rows"):
            hazard_ratio(pd.DataFrame({"x": data["age"].to_numpy()})[5:], data)


def test_two_orders_of_one_table_pair_by_their_row_numbers(pbc):
    markers = pbc[["age"]].add_prefix("x").sample(frac=1, random_state=0)
    close(hazard_ratio(markers, pbc.sort_values("days")), hazard_ratio(["age"], pbc))


def test_ids_that_are_numbers_are_not_matched_to_row_numbers(pbc):
    by_id = pbc.set_index("id")  # 1 to 312, against rows 0 to 311
    for data in (pbc, pbc.sort_values("age"), pbc[5:]):
        with pytest.raises(ValueError, match="no patient can be matched"):
            hazard_ratio(by_id[["age"]], data)
    with pytest.raises(ValueError, match="both have the column 'id', and it differs"):
        hazard_ratio(pbc[["id", "age"]][::-1].reset_index(drop=True), pbc)


def test_row_numbers_that_repeat(pbc):
    stacked = pd.concat([pbc[:150], pbc[150:].reset_index(drop=True)])
    assert auc(stacked["mayo_score"].rename("x"), stacked) == auc("mayo_score", pbc)
    with pytest.raises(ValueError, match="row numbers repeat in the index of the outcomes"):
        auc(pbc["mayo_score"], stacked)


def test_a_dict_that_mixes_series_and_arrays_is_not_reordered(pbc):
    pbc = pbc.set_index("id")
    markers = {"a": pbc["age"][::-1], "b": pbc["albumin"].to_numpy()}
    with pytest.raises(ValueError, match="unclear which order"):
        sr.screen_cox("days", "died", markers, data=pbc)


def test_the_callers_series_keeps_its_index(pbc):
    score = pbc.set_index("id")["mayo_score"]
    auc(score, FORMS["polars"](pbc))
    auc(score[::-1].rename_axis("other"), pbc.set_index("id"))
    assert score.index.name == "id"


def test_ids_that_r_rewrote():
    outcomes = sr.read_table(ROOT / "tests/cases/00_base.csv", id="patient")[::-1]
    matrix = sr.read_table(ROOT / "tests/cases/07_matrix_dots.csv", transpose=True)

    def screen(markers, data):
        return sr.screen_auc("days", "status", markers, data=data, times=1095)["auc"]

    close(screen(matrix, outcomes), 0.6533907, 1e-7)
    numbered = outcomes.rename(index=lambda one: int(one[-3:]))
    close(screen(matrix.rename(index=lambda one: "X" + one[-3:]), numbered), 0.6533907, 1e-7)
    with pytest.raises(ValueError, match="'ZZ Q1-100', 'ZZ-Q1-100' cannot be told apart"):
        screen(matrix, outcomes.rename(index={"ZZ-Q1-101": "ZZ Q1-100"}))
