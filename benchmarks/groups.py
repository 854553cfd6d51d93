"""Risk groups and the log-rank cutpoint, beside R. Answers are compared before they are timed."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from cohorts import cohort
from measure import duration, seconds
from peers import HEADER, Row, agree, frame, in_r, row

import survroc as sr

__all__ = ["HEADER", "rows"]
SIZES = (100, 500, 2000, 5000, 20_000, 100_000)


def against_r(n: int, shape: str, folder: Path) -> Iterator[Row]:
    time, event, score, _ = cohort(n, shape)
    theirs = in_r("groups", frame((time, event, score)), folder, script="groups.R")
    if theirs is None:
        return
    groups_seconds, *statistics, cutpoint_seconds, cutpoint = theirs

    def summary() -> pd.DataFrame:
        return sr.risk_groups(time, event, score).summary()

    def best() -> float:
        return sr.risk_groups(time, event, score, cutoff="logrank").cutoff

    agree(summary()[["logrank_p", "hazard_ratio", "c_index"]], statistics, 1e-6)
    agree(best(), cutpoint, 1e-12)
    peers = "R `survdiff`, `coxph`, `concordance`"
    yield row(f"`risk_groups`, {n:,}, {shape}", summary, peers, groups_seconds)
    if n in (500, 100_000):
        yield row(f"Log-rank cutpoint, {n:,}, {shape}", best, "R `maxstat`", cutpoint_seconds)


def rows(folder: Path) -> Iterator[Row]:
    for n in SIZES:
        yield from against_r(n, "days", folder)
    for n in (SIZES[0], SIZES[-1]):
        yield from against_r(n, "no ties", folder)
    small = cohort(500)[:3]
    permuted = seconds(lambda: sr.risk_groups(*small, cutoff="logrank").corrected_p)
    yield ["Cutpoint with 10,000 permutations, 500", "", "", duration(permuted), "", ""]
