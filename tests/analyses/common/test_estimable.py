import numpy as np
import pytest

import survroc as sr
from survroc.analyses.common.estimable import EstimableHorizons, Reason, report_horizons
from survroc.input.cohort import read_cohort
from survroc.input.horizons import Horizons
from tests.definitions import close


def estimable(pbc, years):
    horizons = Horizons(tuple(years), "years", 365 * np.array(years, dtype=float))
    return EstimableHorizons.of(read_cohort("days", "died", data=pbc), slice(None), horizons)


def test_reasons_are_values_and_notes_give_times_in_the_horizons_unit(pbc):
    some = estimable(pbc, [20, 5, 0.1, 0.2])
    assert some.reasons == [Reason.PAST_FOLLOW_UP, None, Reason.NO_EVENT, None]
    assert some.notes == [
        "not estimable: past the last follow-up (12.48 years)",
        "",
        "not estimable: no event by this horizon (the first is at 0.1123 years)",
        "only 3 cases",
    ]
    assert [some.slot(place) for place in range(4)] == [None, 1, None, 0]
    close(some.spread(some.follow_up.horizons), [np.nan, 1825, np.nan, 73])

    fewer = some.without([0], Reason.NO_SURVIVORS)
    assert (fewer.asked, fewer.reasons[3]) == ([1], Reason.NO_SURVIVORS)
    close(fewer.follow_up.horizons, [1825])


def test_all_of_follow_up_needs_no_control(pbc):
    everything = estimable(pbc, [np.inf])
    assert (everything.notes, everything.n_cases) == ([""], [pbc["died"].sum()])
    assert everything.follow_up.estimable().all()


def test_the_warnings_name_the_measure_and_the_cohort(pbc):
    some = estimable(pbc, [20, 0.2])
    with pytest.warns(sr.SurvrocWarning) as caught:
        report_horizons({"test": some}, some.horizons, "Brier score")
    lost, weak = (str(warning.message) for warning in caught)
    assert "Brier score is NaN. 20-year in 'test': past the last follow-up (12.48 years)" in lost
    assert weak.endswith("0.2-year in 'test' (only 3 cases).")


def test_horizons_in_the_wrong_unit_are_told_when_the_first_event_is(pbc):
    with pytest.raises(ValueError, match=r"t = 5: no event by this horizon \(the first is at 41\)"):
        sr.survival_roc("days", "died", "age", data=pbc, times=[1, 5])
