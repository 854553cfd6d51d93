import numpy as np
import pytest
from lifelines import KaplanMeierFitter

import survroc as sr
from tests.definitions import close


def test_the_summary_leads_with_the_corrected_p(mayo):
    result = mayo(cutoff="logrank")
    table = result.summary()
    assert " ".join(table) == (
        "score group horizon rule cutoff n_high n_low corrected_p logrank_p hazard_ratio low high "
        "c_index c_low c_high note"
    )
    assert table.loc[0, ["score", "n_high", "n_low"]].tolist() == ["mayo_score", 106, 206]
    for name in ("cutoff", "corrected_p", "logrank_p", "hazard_ratio", "low", "high", "c_index"):
        assert table.loc[0, name] == getattr(result, name)
    assert "report corrected_p" in repr(result)
    assert "corrected" not in repr(mayo())


def test_several_groups_have_a_row_each(mayo):
    result = mayo("stage", cutoff=[2, 3])
    table = result.summary()
    assert table[["risk_group", "reference", "cutoff", "n", "n_reference"]].to_numpy().tolist() == [
        ["middle", "low", 2, 120, 83],
        ["high", "low", 3, 109, 83],
    ]
    close(table["hazard_ratio"], result.hazard_ratio)


@pytest.mark.parametrize("interval", ["log-log", "log"])
def test_the_table_equals_survfit(mayo, expected, interval):
    theirs, years = expected["table"][interval], expected["table"]["years"]
    table = mayo(cutoff="tertiles", time_unit="days").table(years=years, interval=interval)
    assert table["risk_group"][::4].tolist() == ["low", "middle", "high"]
    assert table["horizon"].tolist() == years * 3
    for name in ("n", "events", "median", "median_low", "median_high"):
        close(table[name][::4], np.array(theirs[name], dtype=float))
    for name in ("at_risk", "survival"):
        close(table[name], theirs[name])
    # Before any event R gives 1 to 1, which claims a certainty that the data do not have.
    for name in ("low", "high"):
        close(table[name], np.where(table["survival"] == 1, np.nan, theirs[name]))
    assert table["note"][[0, 4]].tolist() == ["median not reached", "no interval at 100%"]


def test_the_table_equals_lifelines_at_another_level(mayo, pbc):
    high = pbc[pbc["mayo_score"] > 5]
    fit = KaplanMeierFitter(alpha=0.2).fit(high["days"], high["died"])
    row = mayo(cutoff=5, confidence_level=0.8).table(times=1000).loc[1]
    close(row[["low", "high"]], fit.confidence_interval_.loc[:1000].iloc[-1])
    close(row[["survival", "median"]], [fit.predict(1000), fit.median_survival_time_])


def test_cumulative_incidence_equals_survfit(competing, simulated, expected):
    table = competing.table(times=[10, 30])
    assert "survival" not in table
    for name, values in expected["incidence"].items():
        close(table[name], values)
    assert table["competing"][::2].sum() == (simulated["cause"] == 2).sum()
    row = table.loc[2]
    assert row["median_low"] < row["median"] < row["median_high"]
    before, at = competing.table(times=[row["median"] - 0.5, row["median"]])["incidence"][2:]
    assert before < 0.5 <= at


def test_horizons(mayo):
    assert mayo(time_unit="days").table()["horizon"].tolist() == [1, 2, 3, 4, 5] * 2
    assert list(mayo().table())[-2:] == ["median_high", "note"]
    late = mayo(time_unit="days").table(years=13).loc[0]
    assert np.isnan(late["survival"])
    assert "past the group's last follow-up (12.48)" in late["note"]
    with pytest.raises(ValueError, match="pass `time_unit` to risk_groups"):
        mayo().table(years=3)


def test_an_event_on_a_horizon_counts_though_the_unit_rounds():
    assert 0.7 * 12 < 8.4
    time = [8.4, 9, 10, 1, 8.4, 9]
    result = sr.risk_groups(time, [1, 0, 1, 1, 1, 0], [1, 2, 3, 4, 5, 6], time_unit="months")
    close(result.table(years=0.7)[["at_risk", "survival"]], [[3, 2 / 3], [2, 1 / 3]])


def test_a_note_on_the_cohort_reaches_both_tables(pbc):
    result = sr.risk_groups("days", "outcome", "mayo_score", data=pbc, event_value="death")
    for table in (result.summary(), result.table()):
        assert table["note"].str.contains("transplant").all()
