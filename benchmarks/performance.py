"""The measures of predicted risks beside their peers, up to the finished table, at every size.

Answers are compared first. A cell has how many times as fast survroc is, and its own time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import dcurves
import numpy as np
import pandas as pd
import survival
from cohorts import cohort
from measure import Job, duration, timed, times_as_fast
from peers import Row, agree, in_r
from sksurv.metrics import brier_score
from sksurv.util import Surv

import survroc as sr

SIZES = (100, 500, 2000, 5000, 20_000, 10**5, 10**6)
UNTIED_SIZES = (500, 20_000, 10**5)
HEADER = " | ".join(["Job", "Peer", *(f"n = {n:,}" for n in SIZES)])
THRESHOLDS = np.arange(1, 100) / 100
SAMPLED = THRESHOLDS[16::33]  # dcurves fits each threshold anew, so its time for these is scaled up
Race = tuple[Job, float] | None  # our job and the peer's seconds, if the peer applies


@dataclass(frozen=True)
class Patients:
    """A simulated cohort with its true risks at one to five years."""

    table: pd.DataFrame  # time, event, and the five-year risk
    risks: np.ndarray
    horizons: np.ndarray
    folder: Path

    @classmethod
    def of(cls, n: int, shape: str, folder: Path) -> "Patients":
        time, event, score, horizons = cohort(n, shape)
        risks = np.minimum(-np.expm1(-horizons / 365 / 8 * np.exp(score)[:, None]), 1 - 1e-9)
        table = pd.DataFrame({"time": time, "event": event, "risk": risks[:, -1]})
        return cls(table, risks, horizons, folder)

    def job(self, analysis: Callable, risk: object = None, **options: object) -> Job:
        time, event, at_five_years = (column.to_numpy() for _, column in self.table.items())
        risk = at_five_years if risk is None else risk
        return lambda: analysis(time, event, risk, **options).summary()

    def in_r(self, job: str) -> np.ndarray | None:
        return in_r(job, self.table, self.folder, script="performance.R")


def brier(patients: Patients) -> Race:
    outcome = Surv.from_arrays(patients.table["event"], patients.table["time"])
    peer = partial(brier_score, outcome, outcome, 1 - patients.risks, patients.horizons)
    (_, theirs), time = timed(peer, budget=0.15)
    ours = patients.job(sr.brier_score, sr.per_horizon(patients.risks), times=patients.horizons)
    agree(ours()["brier"], theirs, 5e-4)  # it weighs cases at tied times a little differently
    return ours, time


def c_index_in_r(method: str, patients: Patients) -> Race:
    if len(patients.table) > 10**5 or (theirs := patients.in_r(method)) is None:
        return None  # at a million rows, Rust is the faster peer
    ours = patients.job(sr.concordance, method=method)
    agree(ours()[["c_index", "se"]], theirs[1:], 1e-7)
    return ours, theirs[0]


def c_index_in_rust(method: str, patients: Patients) -> Race:
    if len(patients.table) < 20_000:
        return None
    time, event, risk = (column.to_numpy() for _, column in patients.table.items())
    options = {"timewt": {"harrell": "n", "uno": "n/G2"}[method], "reverse": True, "timefix": False}
    peer = partial(survival.r.concordancefit, survival.Surv(time, event), risk, **options)
    theirs, their_time = timed(peer, budget=0.15)
    ours = patients.job(sr.concordance, method=method)
    agree(ours()[["c_index", "se"]], [theirs.concordance, np.sqrt(theirs.var)], 1e-7)
    return ours, their_time


def calibration(patients: Patients) -> Race:
    if (theirs := patients.in_r("ici")) is None:
        return None
    ours = patients.job(sr.calibration, times=patients.horizons[-1])
    agree(ours()["ici"], theirs[1], 1e-6)
    return ours, theirs[0]


def decision_curve(patients: Patients) -> Race:
    horizon = patients.horizons[-1]
    options = {"thresholds": SAMPLED.tolist(), "time": horizon, "time_to_outcome_col": "time"}
    theirs, time = timed(lambda: dcurves.dca(patients.table.copy(), "event", ["risk"], **options))
    ours = patients.job(sr.decision_curve, times=horizon, thresholds=THRESHOLDS)
    found = ours().set_index("threshold").loc[SAMPLED, "net_benefit"].to_numpy()
    expected = theirs.loc[theirs["model"] == "risk", "net_benefit"].to_numpy(float)
    agree(found[np.isfinite(found)], expected[np.isfinite(found)], 1e-9)
    return ours, time * len(THRESHOLDS) / len(SAMPLED)


RACES = [
    ("Brier score, ours with SE", "scikit-survival", brier),
    ("Harrell's C with SE", "R `concordancefit`", partial(c_index_in_r, "harrell")),
    ("Uno's C with SE", "R `concordancefit`", partial(c_index_in_r, "uno")),
    ("Harrell's C with SE", "survival (Rust)", partial(c_index_in_rust, "harrell")),
    ("Uno's C with SE", "survival (Rust)", partial(c_index_in_rust, "uno")),
    ("Calibration with its curve", "R `coxph`", calibration),
    ("Decision curve", "dcurves", decision_curve),
]


def cell(race: Race) -> str:
    if race is None:
        return ""
    ours, theirs = race
    _, time = timed(ours, budget=0.15)
    return f"{times_as_fast(theirs / time)} ({duration(time)})"


def rows(folder: Path) -> Iterator[Row]:
    for shape, sizes in [("days", SIZES), ("no ties", UNTIED_SIZES)]:
        cohorts = {n: Patients.of(n, shape, folder) for n in sizes}
        for job, peer, race in RACES:
            cells = [cell(race(cohorts[n])) if n in cohorts else "" for n in SIZES]
            yield [f"{job}, {shape}", peer, *cells]
