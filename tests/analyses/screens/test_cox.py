import numpy as np
import pytest
from numpy.testing import assert_allclose

import survroc as sr
from tests.analyses.screens.test_screens import AWKWARD, GENES, with_awkward_markers
from tests.definitions import close

NUMBERS = ["hazard_ratio", "low", "high", "p_value", "q_value", "coefficient", "se"]


@pytest.fixture
def data(simulated):
    return with_awkward_markers(simulated)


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


@pytest.mark.parametrize(("level", "z"), [(0.5, 0.6744897501960817), (0.99, 2.5758293035489004)])
def test_limits_follow_the_confidence_level(pbc, frozen, level, z):
    coefficient, se, _ = frozen["cox"]["pbc"]["univariate"][0]
    table = sr.screen_cox("days", "died", ["age"], data=pbc, confidence_level=level)
    assert_allclose(
        table.loc[0, ["low", "high"]].tolist(), np.exp(coefficient + np.array([-z, z]) * se)
    )


def test_one_standard_deviation_is_the_marker_standardised(pbc):
    markers = pbc[["age", "bilirubin"]].assign(gaps=pbc["albumin"].where(pbc["age"] > 45), flat=1)
    table = sr.screen_cox("days", "died", markers, data=pbc, per_sd=True)
    expected = sr.screen_cox("days", "died", markers / markers.std().replace(0, 1), data=pbc)
    assert_allclose(table[NUMBERS], expected[NUMBERS])
    assert_allclose(table["sd"], [*markers.std()[:3], np.nan])
    assert table["note"].tolist() == expected["note"].tolist()
    assert "sd" not in expected


def test_a_marker_measured_in_a_handful_of_patients_ranks_last(pbc):
    def measured_in(events):
        kept = pbc["died"].cumsum().le(events) | pbc["died"].eq(0)
        return pbc["mayo_score"].where(kept)

    markers = {"four": measured_in(4), "five": measured_in(5), "noise": pbc["id"] % 2}
    table = sr.screen_cox("days", "died", markers, data=pbc)
    assert table.sort_values("p_value")["marker"].tolist() == ["five", "noise", "four"]
    assert table.loc[0, NUMBERS].isna().all()
    assert table["note"][0].endswith("too few to judge: 4 events")


def test_a_small_cohort_is_still_screened(pbc):
    table = sr.screen_cox("days", "died", ["age"], data=pbc.head(5))
    assert table["hazard_ratio"].notna().all()
