import numpy as np
import pytest

import survroc as sr
from tests.definitions import close


def test_equals_r(frozen, simulated):
    result, expected = (
        sr.risk_groups("time", "event", "score", data=simulated),
        frozen["survival"]["groups"],
    )
    close([result.logrank_p, result.c_index], [expected["logrank_p"], expected["c_index"]])
    close([result.hazard_ratio, result.low, result.high], expected["hazard_ratio"], 1e-6)
    assert result.cutoff == simulated["score"].median()
    assert result.summary()["n_high"][0] == 60


def test_a_given_cutoff_and_the_figures(pbc):
    result = sr.risk_groups("days", "died", "bilirubin", data=pbc, cutoff=2, time_unit="days")
    assert (result.groups == "high").equals(pbc["bilirubin"] > 2)
    ax = result.plot()
    counts = [text.get_text() for text in ax.texts if text.get_text().isdecimal()]
    years, high = pbc["days"] / 365, pbc["bilirubin"] > 2
    assert counts == [
        str((side & (years >= tick)).sum()) for side in (high, ~high) for tick in ax.get_xticks()
    ]
    assert f"HR {result.hazard_ratio:.2f}" in ax.texts[-1].get_text()
    scores, outcomes, heat = result.plot_scores(
        pbc[["age", "bilirubin"]].sample(frac=1, random_state=0)
    )
    close(scores.lines[1].get_ydata(), np.sort(pbc["bilirubin"][high]))
    assert len(outcomes.lines[1].get_ydata()) == pbc["died"].sum()
    assert (np.diff(heat.images[0].get_array()[1]) >= 0).all()
    assert len(result.plot_scores()) == 2


def test_groups_that_cannot_be_compared(base):
    with pytest.raises(ValueError, match="everyone in one group.*from 1 to 20"):
        sr.risk_groups("time", "event", "score", data=base, cutoff=20)
    with pytest.warns(sr.SurvrocWarning, match="hazard ratio is NaN"):
        assert np.isnan(sr.risk_groups("time", "event", "score", data=base, cutoff=4).hazard_ratio)
