import numpy as np
import pytest

import survroc as sr
from tests.definitions import close
from tests.input.test_cohort import BASE, assert_base, fit


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"times": None}, "from 1 to 20.*time_unit.*`times`"),
        ({"times": None, "years": 3}, "time_unit"),
        ({"years": 3, "time_unit": "days"}, "not both"),
        ({"time_unit": "weeks"}, "days, months, years"),
        ({"times": [3, 3]}, "once"),
        ({"times": []}, "once"),
        ({"times": [0]}, "above 0"),
        ({"times": [np.nan]}, "above 0"),
        ({"times": "1,3"}, "above 0"),
        ({"times": [0.5, 25]}, "No horizon.*no event.*past the last follow-up"),
        ({"times": None, "time_unit": "days"}, "No horizon.*time_unit"),
    ],
)
def test_errors(base, options, message):
    with pytest.raises(ValueError, match=message):
        fit(base, **options)


def test_days_are_not_years(base):
    with pytest.raises(ValueError, match="not years"):
        fit(base.assign(time=base["time"] * 10), times=None, time_unit="years")


@pytest.mark.parametrize(("unit", "per_year"), [("days", 365), ("months", 12), ("years", 1)])
def test_units(base, unit, per_year):
    assert_base(base.assign(time=base["time"] * per_year), times=None, years=10, time_unit=unit)


@pytest.mark.parametrize("method", BASE)
def test_a_lost_horizon_leaves_the_others(base, method):
    with pytest.warns(sr.SurvrocWarning, match="Not estimable") as caught:
        table = fit(base, method, times=[25, 10.5, 0.5]).summary()
    assert len(caught) == 1
    close(table["auc"], [np.nan, BASE[method], np.nan], 5e-5)
    assert table["note"][0] == "not estimable: past the last follow-up (20)"
    assert table["note"][2] == "not estimable: no event by this horizon (the first is at 1)"


def test_follow_up_capped_at_the_horizon(base):
    capped = base.assign(
        time=base["time"].clip(upper=11), event=base["event"] * (base["time"] < 11)
    )
    assert_base(capped, times=11)
    for options in ({}, {"censoring": "cox"}, {"censoring": "aalen"}):
        moved = capped.assign(time=capped["time"].replace(11, 12))
        close(
            *(
                fit(data, "ipcw", times=11, **options)
                .confidence_interval(n_resamples=9)[["auc", "se"]]
                .to_numpy()
                for data in (capped, moved)
            )
        )


def test_what_happens_after_the_horizon_never_matters(base):
    assert_base(base.assign(time=base["time"].replace(20, 19)))
    assert_base(base.assign(event=base["event"].where(base["time"] < 11, 1)))


@pytest.mark.parametrize("horizon", [10, 10 * (1 - 5e-10), 10 * (1 + 5e-10)])
def test_an_event_at_the_horizon_is_a_case(base, horizon):
    assert_base(base, times=horizon)


def test_few_cases_or_controls(base):
    with pytest.warns(sr.SurvrocWarning, match="fewer than 5") as caught:
        table = fit(base, "ipcw", times=[2, 18]).summary()
    assert len(caught) == 1
    assert table["note"].tolist() == ["only 2 cases", "only 2 controls"]
    assert table["auc"].notna().all()


@pytest.mark.parametrize("method", ["km", "ipcw", "nne"])
def test_the_order_asked_and_the_same_value_alone(base, method):
    times = [12, 7, 10.5]
    auc = fit(base, method, times=np.array(times)).auc
    assert auc.index.tolist() == times
    close(auc, [fit(base, method, times=one).auc[one] for one in times], 1e-14)
