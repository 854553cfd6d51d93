import numpy as np
import pandas as pd
import pytest
from lifelines.datasets import load_lung

import survroc as sr
from tests.conftest import ROOT
from tests.definitions import close, ipcw_weights, pair_auc, quiet_roc


def estimates(time, status, score, horizon, controls, weight):
    """The AUC, and the four rates at the cutoff 0, of weighted subjects."""
    cases, event_free, competing = ipcw_weights(time, status, horizon, weight)
    v, everyone, high = (
        event_free + competing * (controls == "non_cases"),
        cases + event_free + competing,
        score > 0,
    )
    parts = [
        (cases @ high, cases.sum()),
        (v @ ~high, v.sum()),
        (cases @ high, everyone @ high),
        (v @ ~high, everyone @ ~high),
    ]
    return np.array([pair_auc(score, cases, v), *(a / b for a, b in parts)])


@pytest.mark.parametrize("controls", ["non_cases", "event_free"])
def test_equals_finite_differences(simulated, controls):
    time, status = simulated["time"].to_numpy()[:60] // 3, simulated["cause"].to_numpy()[:60]
    scores = {name: simulated[name].to_numpy()[:60] for name in ("tied", "score")}

    def influence(score):
        up, down = (
            [estimates(time, status, score, 6, controls, 1 + step * row) for row in np.eye(60)]
            for step in (1e-5, -1e-5)
        )
        return 60 * (np.array(up) - down) / 2e-5

    first, second = map(influence, scores.values())
    roc = sr.survival_roc(
        time, status, scores, times=6, method="ipcw", competing=2, controls=controls
    )
    rates = roc.at_cutoff(0, ci=True).iloc[0]
    close(
        rates[["sensitivity", "specificity", "ppv", "npv"]],
        estimates(time, status, scores["tied"], 6, controls, None)[1:],
    )
    se = [roc.confidence_interval()["se"][0], *rates.filter(regex="_se$")]
    close(se, first.std(axis=0, ddof=1) / 60**0.5, 1e-8)
    close(roc.compare()["se"], (second - first)[:, 0].std(ddof=1) / 60**0.5, 1e-8)


def lung():
    data = load_lung().dropna(subset="ph.karno")
    return (
        np.ceil(data["time"] / 30.4375),
        data["status"],
        {"a": -data["ph.karno"], "b": data["age"]},
    )


def all_pbc():
    data = pd.concat(
        [pd.read_csv(ROOT / f"data/{name}.csv") for name in ("pbc", "pbc_followed")],
        ignore_index=True,
    )
    return data["days"], data["outcome"], {"a": data["bilirubin"], "b": -data["albumin"]}


COMPETING = {"event_value": "death", "competing": "transplant"}


@pytest.mark.parametrize(
    ("case", "columns", "suffix", "options"),
    [
        ("lung_months", lung, "", {}),
        ("pbc_competing", all_pbc, "_1", {**COMPETING, "controls": "event_free"}),
        ("pbc_competing", all_pbc, "_2", COMPETING),
    ],
)
def test_equals_time_roc(frozen, case, columns, suffix, options):
    assert_time_roc(frozen["timeROC"][case], columns(), suffix, options)


def assert_time_roc(expected, columns, suffix, options):
    roc = quiet_roc(*columns, times=expected["times"], method="ipcw", **options)
    table, a, b = roc.confidence_interval(), expected["marker_a"], expected["marker_b"]
    close(table["auc"], a["AUC" + suffix] + b["AUC" + suffix], 1e-12)
    np.testing.assert_allclose(table["se"], a["SE" + suffix] + b["SE" + suffix], rtol=5e-4)
    close(roc.compare()["p_value"], expected["compare_a_vs_b"]["p_values_AUC" + suffix], 1e-4)
    close(roc.summary()["survival"][:3], expected["event_free_probability"], 1e-12)
    point = expected["marker_a_at_cutpoint"]
    rates = roc.at_cutoff({"a": point["cutpoint"], "b": np.median(columns[2]["b"])}, ci=True)[:3]
    for ours, theirs in [
        ("sensitivity", "Se"),
        ("specificity", "Sp" + suffix),
        ("ppv", "PPV"),
        ("npv", "NPV" + suffix),
    ]:
        close(rates[ours], point[theirs], 1e-12)
        np.testing.assert_allclose(rates[f"{ours}_se"], point[f"SE_{theirs}"], rtol=2e-2)
