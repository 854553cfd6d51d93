import pytest

import survroc as sr


@pytest.fixture
def expected(frozen):
    return frozen["groups"]


@pytest.fixture
def mayo(pbc):
    """Split the liver patients, by their Mayo score unless another is named."""

    def split(score="mayo_score", **options):
        return sr.risk_groups("days", "died", score, **{"data": pbc, **options})

    return split


@pytest.fixture
def competing(simulated):
    return sr.risk_groups("time", "cause", "score", data=simulated, event_value=1, competing=2)
