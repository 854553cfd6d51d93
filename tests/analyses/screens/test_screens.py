import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc import batches
from tests.definitions import close

GENES = [f"g{number}" for number in range(1, 13)]
AWKWARD = ["g1", "tied", "constant", "sparse", "gaps", "late", "empty", "perfect", "g2"]


@pytest.fixture
def data(simulated):
    return with_awkward_markers(simulated)


def with_awkward_markers(simulated):
    return simulated.assign(
        constant=0.1,
        sparse=simulated["g3"].where(simulated["g3"] > 1, 0),
        gaps=simulated["g1"].where(simulated.index % 4 > 0),
        late=simulated["g1"].where(simulated["time"] > 8),
        empty=np.nan,
        perfect=-simulated["time"] + 0.5 * simulated["event"],
    )


def test_cox_equals_coxph(frozen, data):
    table = sr.screen_cox("time", "event", GENES, data=data)
    assert list(table)[:6] == ["marker", "hazard_ratio", "low", "high", "p_value", "q_value"]
    for name, expected in frozen["survival"]["screen"].items():
        np.testing.assert_allclose(table[name], expected, rtol=1e-6)


def test_an_awkward_marker_never_spoils_another(data):
    data["perfect"] = -data["time"]
    data["alone"] = (data.index == data["event"].idxmin()) * 1.0  # only in one censored patient
    table = sr.screen_cox("time", "event", [*AWKWARD, "alone"], data=data).set_index("marker")
    assert table.index[table["p_value"].isna()].tolist() == [
        "constant",
        "empty",
        "perfect",
        "alone",
    ]
    assert table["note"][["perfect", "alone"]].str.contains("did not converge").all()
    for marker in ("g1", "sparse", "gaps", "late"):
        alone = sr.screen_cox("time", "event", [marker], data=data.dropna(subset=marker)).iloc[0]
        close(
            table.loc[marker, ["coefficient", "se", "n"]],
            alone[["coefficient", "se", "n"]].tolist(),
        )


def test_the_scale_and_an_outlier_do_not_stop_a_fit(data):
    from lifelines import CoxPHFitter

    data = data.assign(
        tiny=data["g1"] * 1e-10, huge=data["g1"] * 1e6 + 1e9, skewed=np.exp(2 * data["g1"])
    )
    table = sr.screen_cox("time", "event", ["g1", "tiny", "huge", "skewed"], data=data)
    np.testing.assert_allclose(table["p_value"][:3], table["p_value"][0], rtol=1e-6)
    fit = CoxPHFitter().fit(
        data[["time", "event", "skewed"]],
        "time",
        "event",
        fit_options={"r_precision": 1e-15, "step_size": 0.3},
    )
    np.testing.assert_allclose(table["coefficient"][3], fit.params_.item(), rtol=1e-4)


def test_batches_and_jobs_change_nothing(data, monkeypatch):
    def both(**options):
        return [
            sr.screen_cox("time", "event", GENES, data=data, **options),
            sr.screen_auc("time", "event", GENES, data=data, times=15, **options),
        ]

    expected = both()
    monkeypatch.setattr(batches, "_VALUES", 600)
    for pair in zip(both(n_jobs=2), expected, strict=True):
        pd.testing.assert_frame_equal(*pair, atol=1e-13, rtol=0)
