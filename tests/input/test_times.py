"""Time from several columns or as a duration, and times that are missing for one outcome."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.cohort import read_cohort
from survroc.input.errors import InputError
from survroc.input.times import elapsed
from tests.conftest import ROOT
from tests.definitions import close, quiet

AUC = 0.6533907  # of the thirty patients of tests/cases at three years, from R's survivalROC
PAIR = ["days_to_death", "days_to_last_follow_up"]


@pytest.fixture
def split():
    return sr.read_table(ROOT / "tests/cases/01_split_time.tsv")


@pytest.fixture
def dated():
    table = sr.read_table(ROOT / "tests/cases/00_base.csv")
    table["surgery"] = pd.date_range("2014-01-13", periods=30, freq="11D")
    table["last_seen"] = table["surgery"] + pd.to_timedelta(table["days"], "D")
    return table


def test_the_latest_of_several_columns(split):
    for time in (PAIR, PAIR[::-1], split[PAIR], [split[name] for name in PAIR]):
        roc = sr.survival_roc(time, "vital_status", "risk", data=split, years=3, time_unit="days")
        close(roc.auc, AUC, 1e-7)
        assert roc.summary()["n"][0] == 30
    screen = sr.screen_auc(PAIR, "vital_status", ["risk"], data=split, times=1095)
    close(screen["auc"], AUC, 1e-7)
    with pytest.raises(ValueError, match="outcome itself: 'days_to_last_follow_up'"):
        sr.screen_cox(PAIR, "vital_status", ["risk", PAIR[1]], data=split)


@pytest.mark.parametrize(
    ("time", "counts"),
    [(PAIR[0], "15 of 15 patients censored"), (PAIR[1], "9 of 15 patients with")],
)
def test_one_column_of_a_pair_raises(split, time, counts):
    split.columns = split.columns.str.upper()
    with pytest.raises(InputError, match=rf"{counts}.*\['DAYS_TO_DEATH', 'DAYS_TO_LAST") as caught:
        sr.survival_roc(time, "vital_status", "risk", data=split, times=1095)
    assert "`time='DAYS_TO_DEATH'` `time='DAYS_TO_LAST_FOLLOW_UP'`" in caught.value.on_command_line


@pytest.mark.parametrize(
    ("size", "events_missing", "others_missing", "raises"),
    [(20, 5, 1, True), (20, 5, 2, False), (21, 5, 0, False), (8, 4, 0, False), (20, 10, 10, False)],
)
def test_the_limits_of_far_more_often(size, events_missing, others_missing, raises):
    time, event = np.ones(2 * size), np.repeat([1, 0], size)
    time[:events_missing] = time[size : size + others_missing] = np.nan
    expected = pytest.raises(InputError) if raises else pytest.warns(sr.SurvrocWarning)
    with expected:
        read_cohort(time, event)


def test_a_duration_knows_its_unit(dated):
    duration = dated["last_seen"] - dated["surgery"]
    as_polars = pl.Series(duration.to_numpy().astype("timedelta64[ms]"))
    for time in (duration, duration.astype(object), duration.to_numpy(), as_polars):
        close(sr.survival_roc(time, "status", "risk", data=dated, years=3).auc, AUC, 1e-7)
    for unit, times in [(None, 1095), ("days", 1095), ("months", 36), ("years", 3)]:
        roc = sr.survival_roc(duration, "status", "risk", data=dated, time_unit=unit, times=times)
        close(roc.auc, AUC, 1e-7)
    close(sr.screen_auc(duration, "status", ["risk"], data=dated, years=3)["auc"], AUC, 1e-7)


def test_entry_as_a_duration():
    days = pd.to_timedelta([730, 365], "D")
    close(read_cohort([3, 4], [0, 1], entry=days, time_unit="years").entry, [2, 1])
    with pytest.raises(ValueError, match="`time_unit`"):
        read_cohort([3, 4], [0, 1], entry=days)
    with pytest.raises(ValueError, match="some are durations"):
        read_cohort([pd.Series(days), pd.Series([3, 4])], [0, 1])


def test_dates_are_not_times(dated):
    for dates in (dated["last_seen"], dated["last_seen"].dt.strftime("%d/%m/%Y")):
        with pytest.raises(InputError, match=r"holds dates.*Subtract") as caught:
            read_cohort(dates, dated["status"])
        assert "`start`" in caught.value.on_command_line


def test_elapsed(dated):
    dated["died_on"] = dated["last_seen"].where(dated["status"] == "Dead")
    dated["seen_on"] = dated["last_seen"].mask(dated["status"] == "Dead", dated["surgery"])
    dated["typed"] = dated["surgery"].dt.strftime("%d/%m/%Y")
    dated["empty"] = np.nan
    for ends in (["last_seen"], ["died_on", "empty", "seen_on"]):
        for start in ("surgery", "typed"):
            close(elapsed(dated, ends, start).dt.days, dated["days"])
    close(elapsed(dated, ["days"], "risk"), dated["days"] - dated["risk"])
    with pytest.raises(ValueError, match="'days' has 1535 in data row 1, which is not a date"):
        elapsed(dated, ["days"], "surgery")
    with pytest.raises(ValueError, match="is empty"):
        elapsed(dated, ["last_seen", "died_on"], "empty")


def test_a_float32_event_on_the_horizon_is_a_case(base):
    base["time"] /= 10  # the patient at 1.2 has the event, and float32 puts them after 1.2
    with quiet():
        exact, narrow = (
            sr.survival_roc("time", "event", "score", data=table, times=1.2).summary()
            for table in (base, base.astype({"time": np.float32}))
        )
    pd.testing.assert_frame_equal(narrow, exact)


@pytest.mark.parametrize(("filler", "problem"), [(-1, "missing or negative"), (0, "0 or missing")])
def test_a_filler_for_the_time_of_the_living(split, filler, problem):
    with pytest.raises(InputError, match=f"is {problem} for 15 of 15 patients censored"):
        read_cohort(split[PAIR[0]].fillna(filler), split["vital_status"])


def test_an_event_column_that_is_empty_for_the_censored(base):
    with pytest.raises(ValueError, match=r"empty for 9 of 20 patients.*fill it in"):
        read_cohort(base["time"], base["event"].replace(0, np.nan))
    with pytest.warns(sr.SurvrocWarning, match="8 with a missing 'event'"):
        read_cohort(base["time"], base["event"].mask((base["event"] == 0) & (base["time"] > 3)))


def test_rows_with_no_outcome_at_all_do_not_hide_a_missing_time(split):
    with pytest.raises(InputError, match="but for 0 of the other 15"):
        read_cohort(PAIR[0], "vital_status", data=split.reindex(range(60)))
