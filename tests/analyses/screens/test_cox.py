import numpy as np
import pytest
from numpy.testing import assert_allclose

import survroc as sr

NUMBERS = ["hazard_ratio", "low", "high", "p_value", "q_value", "coefficient", "se"]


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
