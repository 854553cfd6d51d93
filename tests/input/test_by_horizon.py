import numpy as np
import pandas as pd
import polars as pl
import pytest

import survroc as sr
from survroc.input.cohort import read_cohort, read_cohort_and_horizons
from tests.definitions import close

NAMES = {1: "bilirubin", 5: "mayo_score"}


def read(score, data, **options):
    options = {"time_unit": "days", **options}
    return read_cohort_and_horizons("days", "died", sr.per_horizon(score), data=data, **options)


def test_each_form_gives_each_horizon_its_own_column(pbc):
    pbc = pbc.set_index("id")
    table = pbc[list(NAMES.values())].set_axis(list(NAMES), axis=1)
    for score in (
        {**NAMES, 3: "age"},
        {1.0: table[1].to_numpy(), 5.0: table[5]},
        table.sample(frac=1, random_state=0),
        table.set_axis([365, 1825], axis=1),
        pl.DataFrame({"1": table[1].tolist(), "5": table[5].tolist()}),
        table[[5, 1]].to_numpy(),
    ):
        close(read(score, pbc, years=[5, 1])[0].scores["score"], table[[5, 1]].T, 0)


def test_the_horizons_are_its_own_unless_others_are_asked(pbc):
    roc = sr.survival_roc("days", "died", sr.per_horizon(NAMES), data=pbc, time_unit="days")
    for year, name in NAMES.items():
        alone = sr.survival_roc("days", "died", name, data=pbc, times=365 * year)
        assert roc.auc[year] == alone.auc.item()
    assert roc.auc.index.tolist() == [1, 5]


def test_only_the_horizons_asked_drop_rows(pbc):
    pbc.loc[:2, "bilirubin"] = np.nan
    assert len(read(NAMES, pbc, years=5)[0].time) == 312
    with pytest.warns(sr.SurvrocWarning, match="3 with a missing 'risk'"):
        cohort, _ = read(NAMES, pbc, role="risk")
    with pytest.warns(sr.SurvrocWarning, match="Dropped 3"):
        read(NAMES, pbc, years=[5, 1])
    close(cohort.scores["risk"][1], pbc["mayo_score"][3:], 0)
    close(cohort.take(np.array([4, 0])).scores["risk"][1], pbc["mayo_score"][[7, 3]], 0)


@pytest.mark.parametrize(
    ("score", "options", "message"),
    [
        (NAMES, {"years": [1, 3]}, "horizons 1, 5, but the horizons asked are 1-year, 3-year"),
        (NAMES, {"times": [365, 1825]}, "horizons 1, 5, but the horizons asked are 365-day"),
        (NAMES, {"time_unit": None}, "unit of time is not known"),
        ({365: "age", 1825: "age"}, {}, r"365, 1825 years.*`times=\[365, 1825\]`"),
        (np.ones((312, 2)), {}, "2 columns for 5 horizons"),
        (np.ones((2, 312)), {"years": [1, 5]}, "lengths differ"),
        (np.ones(312), {}, r"shape \(312,\)"),
        (["age", "bilirubin"], {}, "takes a dict"),
        (pd.DataFrame({"risk1": [0.1]}), {}, "named 'risk1', but each name must be a horizon"),
        ({1: "age", "1": "age"}, {}, "each horizon once"),
    ],
)
def test_errors(pbc, score, options, message):
    with pytest.raises(ValueError, match=message):
        read(score, pbc, **options)


def test_where_there_are_no_horizons(pbc):
    with pytest.raises(ValueError, match="no horizons here"):
        read_cohort("days", "died", sr.per_horizon(NAMES), data=pbc)
    with pytest.raises(ValueError, match="must be a column here"):
        sr.binary_roc("died", sr.per_horizon(NAMES), data=pbc)
