import numpy as np
import pandas as pd
import pytest

STAGES = ["I", "II", "III", "IV"]


@pytest.fixture
def staged(pbc):
    """PBC with its stage as an ordered category."""
    codes = pbc["stage"].astype(int) - 1
    return pbc.assign(stage=pd.Categorical.from_codes(codes, STAGES, ordered=True))


@pytest.fixture
def unlogged(simulated):
    """The simulated cohort with the long upper tails of raw expression."""
    genes = simulated.filter(regex=r"^g\d")
    return simulated.assign(**np.exp(1.3 * genes))
