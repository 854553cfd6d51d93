"""Cox models and their optimism, beside R. Answers are compared before they are timed."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from cohorts import YEARS, cohort
from peers import HEADER, Row, agree, in_r, row

import survroc as sr

__all__ = ["HEADER", "rows"]
TERMS = [f"g{number}" for number in range(5)]
FIT_SIZES = (100, 500, 2000, 5000, 20_000, 100_000)
VALIDATE_SIZES = (100, 500, 2000, 20_000)


def patients(n: int, shape: str) -> pd.DataFrame:
    """Return a cohort with five covariates, each of which carries some of the score."""
    time, event, score, _ = cohort(n, shape)
    covariates = np.random.default_rng(1).normal(0.7 * score, size=(len(TERMS), n))
    return pd.DataFrame({"time": time, "event": event, **dict(zip(TERMS, covariates, strict=True))})


def fit(table: pd.DataFrame) -> sr.CoxModel:
    return sr.cox_model("time", "event", TERMS, data=table)


def fit_rows(n: int, shape: str, folder: Path) -> Iterator[Row]:
    table = patients(n, shape)
    theirs = in_r("fit", table, folder, script="cox.R")
    if theirs is not None:
        agree(fit(table).summary()["coefficient"], theirs[1:], 1e-6)
        yield row(f"`cox_model`, {n:,}, {shape}", lambda: fit(table), "R `coxph`", theirs[0])


def validate_rows(n: int, folder: Path) -> Iterator[Row]:
    """R gives the C-index and the slope. The second row adds AUCs, which it does not give."""
    table = patients(n, "days")
    theirs = in_r("validate", table, folder, script="cox.R")
    if theirs is None:
        return
    model = fit(table)
    agree(model.validate(n_resamples=1).summary()["apparent"][0], theirs[1], 1e-5)
    for words, times in [("", None), (" and 5 AUCs", 365 * np.array(YEARS))]:
        yield row(
            f"`validate`, {n:,}, 20 resamples{words}",
            lambda times=times: model.validate(times=times, n_resamples=20).summary(),
            "R `rms::validate`",
            theirs[0],
        )


def rows(folder: Path) -> Iterator[Row]:
    for n in FIT_SIZES:
        yield from fit_rows(n, "days", folder)
    for n in (500, 100_000):
        yield from fit_rows(n, "no ties", folder)
    for n in VALIDATE_SIZES:
        yield from validate_rows(n, folder)
