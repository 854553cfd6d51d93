"""Awkward columns, each with its right answer."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from tests.definitions import close, quiet

BASE = {"km": 0.7417, "ipcw": 0.7211}


def fit(data, method="km", **options):
    return sr.survival_roc(
        "time", "event", "score", data=data, method=method, **{"times": 10.5, **options}
    )


def assert_base(data, **options):
    for method, expected in BASE.items():
        close(fit(data, method, **options).auc, expected, 5e-5)


def recode(base, censored, event):
    return base.assign(event=base["event"].map({0: censored, 1: event}))


def with_rows(base, *rows):
    return pd.DataFrame([*base.to_numpy().tolist(), *rows], columns=base.columns)


@pytest.mark.parametrize(
    "codes",
    [
        (False, True), (0, 1), (0.0, 1.0), ("0", "1"), ("0.0", "1,0"), ("FALSE", "TRUE"),
        ("Alive", "Dead"), (" LIVING ", "deceased\u00a0"), ("0:LIVING", "1:DECEASED"),
        ("0:DiseaseFree", "1:Recurred/Progressed"), ("存活", "死亡"), ("０", "１"),
    ],
    ids=str,
)  # fmt: skip
def test_obvious_event_codes(base, codes):
    assert_base(recode(base, *codes))
    assert_base(recode(base, *codes).astype({"event": "category"}))


@pytest.mark.parametrize(
    "codes", [(1, 2), (2, 1), ("no", "yes"), ("none", "relapse"), ("-", "+"), (0, 2)]
)
def test_other_event_codes_need_event_value(base, codes):
    with pytest.raises(ValueError, match=r"\(n = (9|11)\).*\(n = (9|11)\).*event_value"):
        fit(recode(base, *codes))
    assert_base(recode(base, *codes), event_value=codes[1])
    assert_base(recode(base, *codes), event_value=str(codes[1]).upper())


def test_three_event_values(base):
    base.loc[2, "event"] = 2
    with pytest.raises(ValueError, match=r"0 \(n = 8\), 1 \(n = 11\), 2 \(n = 1\)"):
        fit(base)
    assert_base(base, event_value=1)
    assert (
        fit(base, "ipcw", event_value=1).summary()["note"][0]
        == "counted as censored: 0 (n = 8), 2 (n = 1)"
    )
    groups = sr.risk_groups("time", "event", "score", data=base, event_value=1)
    assert "counted as censored" in groups.summary()["note"][0]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"event": 0}, {}, "no events"),
        ({}, {"event_value": 3}, "does not occur"),
        ({}, {"method": "ipcw", "competing": 1}, "event_value"),
        ({}, {"method": "ipcw", "competing": 1, "event_value": 1}, "must differ"),
        ({"score": np.nan}, {}, "No complete row.*20 with a missing 'score'"),
        ({"time": pd.date_range("2020", periods=20)}, {}, "holds dates.*Subtract"),
        ({"entry": 5}, {"entry": "entry"}, "'entry' has 5 in data row 1, which is after"),
    ],
)
def test_errors(base, change, options, message):
    with pytest.raises(ValueError, match=message):
        fit(base.assign(**change), **options)


def test_incomplete_rows_are_dropped_with_one_warning(base):
    rows = [
        ["NA", 1, 1],
        [3, "[Not Available]", 1],
        [3, 1, "'--"],
        [3, 1, ""],
        [-2, 1, 4],
        [None, 0, 1],
    ]
    with pytest.warns(sr.SurvrocWarning) as caught:
        roc = fit(with_rows(base, *rows))
    assert [str(warning.message) for warning in caught] == [
        "Dropped 6 of 26 rows: 2 with a missing 'time', 1 with a negative 'time', "
        "1 with a missing 'event', 2 with a missing 'score'."
    ]
    assert caught[0].filename == __file__
    assert roc.summary()["n"][0] == 20
    close(roc.auc, BASE["km"], 5e-5)


def test_several_scores_use_the_same_rows(base):
    base["other"] = base["score"].where(base.index != 19)
    with pytest.warns(sr.SurvrocWarning, match="1 with a missing 'other'"):
        roc = sr.survival_roc("time", "event", ["score", "other"], data=base, times=10.5)
    assert roc.summary()["n"].tolist() == [19, 19]


@pytest.mark.parametrize("column", ["time", "score"])
@pytest.mark.parametrize("value", [np.inf, "-Inf", ">60", "2021-03-04", "1_000", "12%"])
def test_a_bad_number_is_named_with_its_column_and_row(base, column, value):
    base = base.astype({column: object})
    base.loc[6, column] = value
    with pytest.raises(ValueError, match=f"'{column}' has '?{value}'? in data row 7"):
        fit(base)


@pytest.mark.parametrize("dtype", [str, "string", "Int64", "Float64", np.uint8, np.float32, object])
def test_numbers_of_any_type(base, dtype):
    assert_base(base.astype(dtype))


def test_time_0_and_tiny_scores(base):
    assert_base(base.assign(time=base["time"].replace(1, 0), score=base["score"] * 1e-10))
    assert_base(base.assign(time=base["time"].replace(1, -0.0)))


def test_categorical_scores(base):
    names = ["low", "medium", "high", "extreme"]
    base["number"] = (base["score"] - 1) // 5
    base["score"] = pd.Categorical.from_codes(base["number"], names, ordered=True)
    expected = sr.survival_roc("time", "event", "number", data=base, times=10.5)
    roc = fit(base)
    assert roc.auc.item() == expected.auc.item()
    assert roc.best_cutoff()["cutoff"][0] == names[int(expected.best_cutoff()["cutoff"][0])]
    assert roc.at_cutoff("medium")["ppv"][0] == expected.at_cutoff(1)["ppv"][0]
    table = pl.DataFrame({name: base[name].tolist() for name in base})
    assert (
        fit(table.with_columns(pl.col("score").cast(pl.Enum(names)))).auc.item() == roc.auc.item()
    )
    for unordered in (base["score"].cat.as_unordered(), base["score"].astype(str)):
        with pytest.raises(ValueError, match="ordered=True"):
            fit(base.assign(score=unordered))


def test_series_are_aligned_by_label(base):
    base.index += 100
    shuffled = base["score"].sample(frac=1, random_state=0)
    close(sr.survival_roc(base["time"], base["event"], shuffled, times=10.5).auc, BASE["km"], 5e-5)
    close(sr.survival_roc("time", "event", shuffled, data=base, times=10.5).auc, BASE["km"], 5e-5)
    with pytest.raises(ValueError, match=r"index of 'score' does not match.*lacks 100"):
        sr.survival_roc(
            base["time"], base["event"], base["score"].set_axis(range(1, 21)), times=10.5
        )
    with pytest.raises(ValueError, match="unclear which order"):
        sr.survival_roc(base["time"], base["event"].to_numpy(), shuffled, times=10.5)


def test_shapes(base):
    time, event, score = base.to_numpy().T
    close(
        sr.survival_roc(list(time), tuple(event), score[:, None], times=10.5).auc, BASE["km"], 5e-5
    )
    with pytest.raises(ValueError, match="'time' has 20, 'event' has 20, 'score' has 19"):
        sr.survival_roc(time, event, score[1:], times=10.5)
    with pytest.raises(ValueError, match=r"shape \(20, 2\)"):
        sr.survival_roc(time, event, np.c_[score, score], times=10.5)
    with pytest.raises(ValueError, match="pass `data`"):
        sr.survival_roc("time", "event", "score", times=10.5)
    with pytest.raises(ValueError, match="no rows"):
        sr.survival_roc([], [], [], times=1)
    with pytest.raises(ValueError, match="read_table"):
        fit("risk.txt")


def test_polars_and_dicts(base):
    assert_base(pl.DataFrame(base.to_dict("list")))
    assert_base(base.to_dict("list"))


def test_column_names(base):
    assert_base(base.rename(columns={"time": " Time", "score": "SCORE "}))
    assert_base(base.assign(Score=0))
    with pytest.raises(ValueError, match="no column 'score' for `score`. Nearest: 'scroe'"):
        fit(base.rename(columns={"score": "scroe"}))
    for names in (["Score", "SCORE"], ["score", "score"]):
        with pytest.raises(ValueError, match="matches 2 columns"):
            fit(base.assign(other=1).set_axis(["time", "event", *names], axis=1))


def test_cohort_labels_are_trimmed_but_case_is_kept(base):
    twice = pd.concat([base, base], ignore_index=True)
    roc = fit(twice, by=["Genève", "Gene\u0300ve "] * 10 + ["b"] * 20)
    assert roc.auc.index.tolist() == [("Genève", 10.5), ("b", 10.5)]
    with pytest.warns(sr.SurvrocWarning, match="look alike: 'Aa', 'aa'"):
        fit(twice, by=["Aa"] * 20 + ["aa"] * 20)


def test_the_callers_data_are_unchanged_and_not_relied_on(simulated):
    data = simulated.astype(float)
    before, genes = data.copy(), ["g1", "g2", "g3"]
    with quiet():
        for method in ("km", "ipcw", "nne"):
            fit(data, method).confidence_interval(n_resamples=5)
            sr.screen_auc("time", "event", genes, data=data, times=10, method=method)
        sr.fit_signature("time", "event", genes, data=data)
        binary, roc = sr.binary_roc("event", "score", data=data), fit(data)
        groups = sr.risk_groups("time", "event", "score", data=data)
    pd.testing.assert_frame_equal(data, before)

    def results():
        return [
            roc.summary().to_dict(),
            binary.confidence_interval(),
            groups.plot().lines[0].get_xdata().tolist(),
        ]

    expected = results()
    data.iloc[:, :] = 1.0
    assert results() == expected


@pytest.mark.parametrize("name", ["days", "DIED"])
def test_the_outcome_is_no_score(name):
    pbc = sr.load_example("pbc")
    for analysis in (sr.concordance, sr.risk_groups):
        with pytest.raises(ValueError, match=f"`score='{name}'` is the outcome itself"):
            analysis("days", "died", name, data=pbc)
    with pytest.raises(ValueError, match="is the outcome itself"):
        sr.binary_rocs("died", ["age", "died"], data=pbc)
    # A Series keeps the name of the column that it was computed from.
    assert sr.binary_roc("died", pbc["died"] * 0, data=pbc).auc == 0.5
