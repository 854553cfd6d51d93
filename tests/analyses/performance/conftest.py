import pytest

import survroc as sr
from tests.performance_definitions import risk_given_to_r

HORIZONS = [6, 15.5, 30]


@pytest.fixture
def table(simulated):
    """The cohort that R was given, with the risks of two scores at each horizon, in two halves."""
    for name in ("score", "tied"):
        for horizon in HORIZONS:
            simulated[f"{name}{horizon}"] = risk_given_to_r(simulated[name], horizon)
    return simulated.assign(half=["a", "b"] * 60)


@pytest.fixture
def risks():
    """Both scores' risks at every horizon."""
    return {
        name: sr.per_horizon({horizon: f"{name}{horizon}" for horizon in HORIZONS})
        for name in ("score", "tied")
    }


def run(analysis, table, risk="tied30", status="event", times=30, **options):
    """Analyse the table, with competing events if the status is "cause"."""
    competing = 2 if status == "cause" else None
    return analysis("time", status, risk, data=table, times=times, competing=competing, **options)
