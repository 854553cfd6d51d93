"""Simulated cohorts for the benchmarks."""

import numpy as np
import pandas as pd

YEARS = [1, 2, 3, 4, 5]


def cohort(n: int, shape: str = "days", seed: int = 0) -> tuple[np.ndarray, ...]:
    """Return times in days, events, scores and horizons.

    The score is normal, the event time exponential with mean 8 exp(-score) years, and censoring
    uniform on 0 to 12 years. `shape` changes one thing. "Weibull" has a hazard that rises with
    time, and a skewed score.
    """
    rng = np.random.default_rng(seed)
    score = rng.normal(size=n)
    scale = {"1% events": 1000, "95% events": 0.37}.get(shape, 8)
    death, censoring = rng.exponential(scale * np.exp(-score)), rng.uniform(0, 12, n)
    if shape.startswith("Weibull"):
        death = 6 * (death / scale) ** (1 / 1.5)
        score = np.exp(score)
    time, horizons = 365 * np.minimum(death, censoring), 365.0 * np.array(YEARS)
    if shape == "months":
        time = np.ceil(time / 365 * 12) * 365 / 12
    elif not shape.endswith("no ties"):
        time = np.ceil(time)
    if shape == "5-level score":
        score = np.digitize(score, [-1, -0.3, 0.3, 1]).astype(float)
    elif shape.startswith("nearly perfect"):
        score = rng.normal(-np.log(death), 0.05)
    elif shape.startswith("ten at risk"):
        horizons[-1] = np.sort(time)[-11]
    elif shape == "100 horizons":
        horizons = np.linspace(365, 1825, 100)
    return time, (death <= censoring).astype(int), score, horizons


def markers(n: int, count: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    """Return times, events and markers, of which the first five carry the score."""
    time, event, score, _ = cohort(n, seed=seed)
    values = np.random.default_rng(seed + 1).normal(size=(count, n))
    values[:5] += 0.7 * score
    return time, event, pd.DataFrame(values.T, columns=[f"g{at}" for at in range(count)])
