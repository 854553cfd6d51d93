"""The report and the commands, whole: from a table to its files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from cohorts import cohort
from measure import duration, python, seconds

import survroc as sr

HEADER = "Job | n = 500 | n = 5,000 | n = 20,000"
SIZES = [500, 5_000, 20_000]
COVARIATES = ["age", "stage"]


def table(n: int) -> pd.DataFrame:
    time, event, score, _ = cohort(n)
    rng = np.random.default_rng(1)
    columns = {"days": time, "died": event, "score": score}
    return pd.DataFrame(columns).assign(age=rng.normal(60, 10, n), stage=rng.choice(list("ABC"), n))


def rows(folder: Path) -> Iterator[list[str]]:
    def report(data: pd.DataFrame, **options: object) -> sr.Report:
        return sr.report("days", "died", "score", data=data, time_unit="days", **options)

    def command(data: pd.DataFrame) -> float:
        data.to_csv(folder / "table.csv", index=False)
        options = "--time days --event died --score score --time-unit days"
        options += " --covariate age --covariate stage"
        arguments = ["report", folder / "table.csv", *options.split(), "-o", folder / "report.html"]
        return seconds(lambda: python("-m", "survroc", *arguments))

    def files(data: pd.DataFrame) -> float:
        paper = report(data, covariates=COVARIATES, n_resamples=5)
        return seconds(lambda: paper.save_files(folder / "files"))

    jobs = {
        "`report`": lambda data: seconds(lambda: report(data)),
        "`survroc report` with two covariates, whole process": command,
        "`.save_files` of that report": files,
    }
    for name, job in jobs.items():
        yield [name, *(duration(job(table(n))) for n in SIZES)]
