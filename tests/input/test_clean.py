"""Arrays, which can take a short way, give just what lists of the same values give."""

import dataclasses
import warnings

import numpy as np
import pytest

import survroc as sr
from survroc.input.clean import CleanArrays
from survroc.input.cohort import read_cohort, read_cohort_and_horizons
from survroc.input.score_columns import GivenScores

TIME, EVENT, SCORE = [3.0, 1, 2, 5, 4], [1, 0, 1, 0, 1], [0.5, 0.1, 0.7, 0.2, 0.2]
FORMS = [
    lambda x: x,
    lambda x: {"a": x, "b": x[::-1]},
    lambda x: {"a": sr.per_horizon({2: x, 3: x[::-1], 1: x}), "b": x},
    lambda x: sr.per_horizon({1: x}),
    lambda x: [sr.per_horizon({2: x, 3: x})] * 2,
]


def outcome(read, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = read(*arguments, **options)
        except ValueError as error:
            return str(error)
    cohort = result[0] if isinstance(result, tuple) else result
    return dataclasses.asdict(cohort) | {"order": repr(cohort.order), "warnings": len(caught)}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("column", range(3))
def test_arrays_and_lists_agree(form, column):
    for value in (1, 2, 0, -1, np.nan, np.inf, 999):
        lists = [list(TIME), list(EVENT), list(SCORE)]
        lists[column][1] = value
        for read, options in [
            (read_cohort, {"time_unit": "years"}),
            (read_cohort_and_horizons, {"times": [3, 2], "role": "risk"}),
            (read_cohort_and_horizons, {"time_unit": "years"}),
        ]:
            found, expected = (
                outcome(read, time, event, form(score), **options)
                for time, event, score in (map(np.array, lists), lists)
            )
            np.testing.assert_equal(found, expected)


def test_which_arrays_take_the_short_way():
    def is_clean(time, event, score):
        return CleanArrays.of(time, event, GivenScores.of(score, "score", False)) is not None

    time, event, score = map(np.array, (TIME, EVENT, SCORE))
    assert is_clean(time, event == 1, score)
    assert not is_clean(time, event, score.astype(np.float32))
    assert not is_clean(time, event, np.ma.masked_less(score, 0.2))
    assert not is_clean(time, event * 0, score)
    assert not is_clean(time, event, score[1:])
