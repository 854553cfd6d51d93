import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from lifelines.statistics import multivariate_logrank_test

from survroc.estimators.logrank import Splits, logrank_scores, logrank_statistic
from tests.definitions import close

TIME = np.array([1.0, 2, 2, 2, 3])
IS_EVENT = np.array([True, True, True, False, True])


def test_by_hand():
    # Group 1 holds 2 of 5, then 1 of 4, then nobody: 2 events for 9/10, with variance 6/25 + 1/4.
    statistic, df = logrank_statistic(TIME, IS_EVENT, np.array([1, 1, 0, 0, 0]))
    assert (statistic, df) == (pytest.approx(121 / 49), 1)
    close(logrank_scores(TIME, IS_EVENT), [4 / 5, -1 / 5, -1 / 5, -6 / 5, -6 / 5])


def test_a_group_that_is_empty_or_gone_before_any_event_adds_no_degree_of_freedom():
    time, is_event = np.append(0.5, TIME), np.append(False, IS_EVENT)
    statistic, df = logrank_statistic(time, is_event, np.array([0, 3, 3, 1, 1, 1]))
    assert (statistic, df) == (pytest.approx(121 / 49), 1)
    assert logrank_statistic(time, is_event, np.array([0, 1, 1, 1, 1, 1]))[1] == 0
    assert logrank_statistic(time, is_event & False, np.array([0, 1, 1, 1, 0, 1]))[1] == 0


@given(st.lists(st.tuples(st.integers(1, 8), st.booleans(), st.integers(0, 3)), min_size=8))
def test_equals_lifelines(rows):
    time, is_event, group = map(np.array, zip(*sorted(rows), strict=True))
    statistic, df = logrank_statistic(time.astype(float), is_event, group)
    assume(df)
    close(statistic, multivariate_logrank_test(time, group, is_event).test_statistic, 1e-8)


@pytest.mark.parametrize("score", ["tied", "stage", "g5", "g2"])
def test_every_split_equals_maxstat(frozen, simulated, score):
    data, expected = simulated.sort_values("time"), frozen["groups"]["cutpoints"][score]
    is_event = data["event"].to_numpy() == 1
    splits = Splits.of(data["time"].to_numpy(float), is_event, data[score].to_numpy()).central()
    close(splits.statistics(), expected["statistics"])


def test_the_lowest_of_equally_good_cutoffs_is_taken():
    splits = Splits(np.array([1.0, -1, -1, 1]), np.array([10.0, 20, 30]), np.array([1, 2, 3]))
    assert splits.best() == 10


def test_the_search_widens_on_both_sides_to_reach_a_split():
    splits = Splits(np.zeros(100), np.arange(1.0, 100), np.arange(1, 100))
    assert splits.central().n_low[[0, -1]].tolist() == [10, 90]
    assert splits.central(also=97).n_low[[0, -1]].tolist() == [3, 97]
