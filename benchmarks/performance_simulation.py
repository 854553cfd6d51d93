"""Coverage and test levels for predicted risks: the table of docs/predicted-risks.md.

python benchmarks/performance_simulation.py [COHORTS]

The score is normal, the event has a rate of exp(score) / 8 a year, a competing event (where there
is one) 1 / 12, and censoring is uniform on 0 to 12 years. The risks given are the true ones.
"""

import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from measure import print_table

import survroc as sr
from survroc.messages import quietly

HORIZON, THRESHOLD, MIDWAY, SPAN = 5, 0.3, 2, 0.3
DESIGNS = list(product([False, True], [150, 1000]))  # competing events, patients
Limits = dict[str, tuple[float, float, float]]  # the estimate, low and high of each measure


def draw(n: int, competing: bool, seed: int, censored: bool = True) -> pd.DataFrame:
    """Return a cohort with its true risks, and two equally wrong sets of risks."""
    rng = np.random.default_rng([n, competing, seed])
    score = rng.normal(size=n)
    other_rate = 1 / 12 if competing else 1e-12

    def risk(score: np.ndarray) -> np.ndarray:
        rate = np.exp(score) / 8
        return rate / (rate + other_rate) * -np.expm1(-(rate + other_rate) * HORIZON)

    censoring = rng.uniform(0, 12, n) if censored else np.full(n, 12.0)
    ends = [censoring, rng.exponential(8 * np.exp(-score)), rng.exponential(1 / other_rate, n)]
    first, second = risk(score + rng.normal(0, 0.7, (2, n)))
    outcome = {"time": np.min(ends, axis=0), "status": np.argmin(ends, axis=0)}
    return pd.DataFrame({**outcome, "risk": risk(score), "first": first, "second": second})


def analyse(analysis, table: pd.DataFrame, risk: object = "risk", **options: object):
    competing = 2 if table["status"].max() == 2 else None
    return analysis(
        "time", "status", risk, data=table, times=HORIZON, competing=competing, **options
    )


def discrimination(table: pd.DataFrame) -> Limits:
    harrell, uno = (analyse(sr.concordance, table, method=name) for name in ("harrell", "uno"))
    over_time = harrell.over_time(span=SPAN)
    midway = over_time.iloc[over_time["time"].searchsorted(MIDWAY)]
    return {
        "Harrell's C": tuple(harrell.summary().loc[0, ["c_index", "low", "high"]]),
        "Uno's C": tuple(uno.summary().loc[0, ["c_index", "low", "high"]]),
        "Smoothed incident AUC at 2 years": tuple(midway[["smoothed", "low", "high"]]),
    }


def agreement(table: pd.DataFrame) -> Limits:
    brier, calibration = analyse(sr.brier_score, table), analyse(sr.calibration, table)
    summary, lowest = calibration.summary().loc[0], calibration.groups(3).loc[0]
    benefit = analyse(sr.decision_curve, table, thresholds=THRESHOLD).confidence_interval().loc[0]
    return {
        "Brier score": tuple(brier.summary().loc[0, ["brier", "low", "high"]]),
        "Scaled Brier score": tuple(brier.scaled().loc[0, ["scaled_brier", "low", "high"]]),
        "O/E": tuple(summary[["oe_ratio", "oe_low", "oe_high"]]),
        "Slope": tuple(summary[["slope", "slope_low", "slope_high"]]),
        "Observed risk in the lowest third": tuple(lowest[["observed", "low", "high"]]),
        "Net benefit at 0.3": tuple(benefit[["net_benefit", "low", "high"]]),
    }


def truths(competing: bool) -> dict[str, float]:
    """Take each from the risks of a huge cohort; those of pairs, from its outcomes."""
    huge = draw(10**6, competing, seed=0)
    risk = huge["risk"].to_numpy()
    uncensored = analyse(sr.concordance, draw(10**6, competing, seed=0, censored=False))
    brier = np.mean(risk * (1 - risk))
    return {name: limits[0] for name, limits in discrimination(huge).items()} | {
        "Uno's C": uncensored.summary().loc[0, "c_index"],
        "Brier score": brier,
        "Scaled Brier score": 1 - brier / (risk.mean() * (1 - risk.mean())),
        "O/E": 1,
        "Slope": 1,
        "Observed risk in the lowest third": risk[risk <= np.quantile(risk, 1 / 3)].mean(),
        "Net benefit at 0.3": np.maximum(risk - THRESHOLD, 0).mean() / (1 - THRESHOLD),
    }


def outcomes(table: pd.DataFrame, true: dict[str, float]) -> dict[str, bool]:
    """Whether each interval holds the truth, and whether each test rejects a true null."""
    found = discrimination(table) | agreement(table)
    hits = {name: low <= true[name] <= high for name, (_, low, high) in found.items()}
    for name, analysis in [("Harrell's C", sr.concordance), ("Brier score", sr.brier_score)]:
        p_value = analyse(analysis, table, ["first", "second"]).compare().loc[0, "p_value"]
        hits[f"Level of the paired test, {name}"] = p_value < 0.05
    return hits


def rows(n_cohorts: int) -> Iterator[list[str]]:
    true = {competing: truths(competing) for competing in (False, True)}
    columns = []
    for competing, n in DESIGNS:
        cohorts = (draw(n, competing, seed) for seed in range(n_cohorts))
        columns.append(pd.DataFrame(outcomes(table, true[competing]) for table in cohorts).mean())
    for name, shares in pd.concat(columns, axis=1).iterrows():
        yield [name, *(f"{100 * share:.1f}" for share in shares)]


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    names = [f"n = {n:,}{', competing' if competing else ''}" for competing, n in DESIGNS]
    with quietly():
        print_table(
            f"Coverage in %, {count:,} cohorts", " | ".join(["Measure", *names]), rows(count)
        )
