import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def frozen():
    """R's answers, by package: reference/make.R made them."""
    return {path.stem: json.loads(path.read_text()) for path in ROOT.glob("tests/reference/*.json")}


@pytest.fixture
def simulated():
    """The simulated cohort that R was given."""
    return pd.read_csv(ROOT / "tests/reference/simulated.csv")


@pytest.fixture
def pbc():
    return pd.read_csv(ROOT / "data/pbc.csv")


@pytest.fixture
def gbsg2():
    return pd.read_csv(ROOT / "data/gbsg2.csv")


@pytest.fixture
def base():
    """Twenty patients whose AUC at 10.5 is 0.7417 (km) or 0.7211 (ipcw)."""
    return pd.DataFrame(
        {
            "time": range(1, 21),
            "event": [1, 1, 0, 1, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0],
            "score": [18, 9, 14, 20, 12, 3, 16, 11, 5, 15, 13, 7, 17, 10, 2, 8, 6, 1, 19, 4],
        }
    )
