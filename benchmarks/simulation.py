"""Each estimator's bias and coverage against a known AUC: the table of docs/which-estimator.md.

python benchmarks/simulation.py [COHORTS [RESAMPLES]]
"""

import sys
import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from measure import print_table
from scipy.integrate import cumulative_trapezoid, trapezoid

import survroc as sr

HORIZON = 5
METHODS = {
    "`km`": {},
    "`ipcw`": {"method": "ipcw"},
    "`ipcw`, Cox": {"method": "ipcw", "censoring": "cox"},
    "`ipcw`, Aalen": {"method": "ipcw", "censoring": "aalen"},
    "`nne`": {"method": "nne"},
}


def true_auc() -> float:
    """Integrate the chance that a case scores above a control."""
    x = np.linspace(-9, 9, 200_001)
    controls = np.exp(-(x**2) / 2 - HORIZON / 8 * np.exp(x))
    cases = np.exp(-(x**2) / 2) - controls
    below = cumulative_trapezoid(controls, x, initial=0)
    return trapezoid(cases * below, x) / trapezoid(cases, x) / below[-1]


def trial(
    n: int, dependent: bool, seed: int, resamples: int, methods: list[str]
) -> list[np.ndarray]:
    """Return each method's AUC and limits in one simulated cohort."""
    rng = np.random.default_rng([n, dependent, seed])
    score = rng.normal(size=n)
    death = rng.exponential(8 * np.exp(-score))
    censoring = rng.exponential(10 * np.exp(-score)) if dependent else rng.uniform(0, 12, n)
    columns = np.minimum(death, censoring), death <= censoring, score
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sr.SurvrocWarning)
        rocs = [sr.survival_roc(*columns, times=HORIZON, **METHODS[name]) for name in methods]
        tables = [roc.confidence_interval(n_resamples=resamples, rng=seed) for roc in rocs]
    return [table[["auc", "low", "high"]].to_numpy()[0] for table in tables]


def rows(methods: list[str], cohorts: int = 1000, resamples: int = 500) -> Iterator[list[str]]:
    truth = true_auc()
    for dependent, n in product([False, True], [200, 1000]):
        trials = Parallel(-1)(
            delayed(trial)(n, dependent, seed, resamples, methods) for seed in range(cohorts)
        )
        for name, (auc, low, high) in zip(methods, np.transpose(trials, (1, 2, 0)), strict=True):
            covered = np.mean((low <= truth) & (truth <= high))
            censoring = "depends on the score" if dependent else "independent"
            yield [
                censoring,
                f"{n:,}",
                name,
                f"{auc.mean() - truth:+.3f}",
                f"{auc.std():.3f}",
                f"{covered:.1%}",
            ]


if __name__ == "__main__":
    header = "Censoring | n | Estimator | Bias | SD | Coverage"
    print_table(f"True AUC {true_auc():.4f}", header, rows(list(METHODS), *map(int, sys.argv[1:])))
    print_table("Without a bootstrap, on 10,000 cohorts", header, rows(["`ipcw`"], 10_000))
