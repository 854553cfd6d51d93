import numpy as np
import pandas as pd
import pytest

import survroc as sr
from survroc import batches

GENES = [f"g{number}" for number in range(1, 13)]
AWKWARD = ["g1", "tied", "constant", "sparse", "gaps", "late", "empty", "perfect", "g2"]


@pytest.fixture
def data(simulated):
    return with_awkward_markers(simulated)


def with_awkward_markers(simulated):
    return simulated.assign(
        constant=0.1,
        sparse=simulated["g3"].where(simulated["g3"] > 1, 0),
        gaps=simulated["g1"].where(simulated.index % 4 > 0),
        late=simulated["g1"].where(simulated["time"] > 8),
        empty=np.nan,
        perfect=-simulated["time"] + 0.5 * simulated["event"],
    )


def test_batches_and_jobs_change_nothing(data, monkeypatch):
    def both(**options):
        return [
            sr.screen_cox("time", "event", GENES, data=data, **options),
            sr.screen_auc("time", "event", GENES, data=data, times=15, **options),
        ]

    expected = both()
    monkeypatch.setattr(batches, "_VALUES", 600)
    for pair in zip(both(n_jobs=2), expected, strict=True):
        pd.testing.assert_frame_equal(*pair, atol=1e-13, rtol=0)
