from concurrent.futures import ThreadPoolExecutor

import pytest

import survroc as sr
from survroc.messages import quietly, warn


def test_quiet_holds_in_its_own_thread_and_block_alone():
    with pytest.warns(sr.SurvrocWarning) as given:  # noqa: PT031
        with quietly() as held_back, ThreadPoolExecutor(1) as pool:
            warn("here")
            pool.submit(warn, "elsewhere").result()
        warn("after")
    assert held_back == ["here"]
    assert [str(one.message) for one in given] == ["elsewhere", "after"]
