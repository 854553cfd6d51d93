"""Bias, coverage and test levels against a known AUC: the tables of docs/which-estimator.md.

python benchmarks/simulation.py [coverage] [paired] [dependent] [bootstrap] [--cohorts N] [--jobs N]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from measure import print_table
from scipy.integrate import cumulative_trapezoid, trapezoid

import survroc as sr
from survroc.messages import quietly

RESAMPLES = 500
WITH_INFLUENCE = {"`km`": {}, "`ipcw`": {"method": "ipcw"}}
WITH_BOOTSTRAP = {
    "`ipcw`, Cox": {"method": "ipcw", "censoring": "cox"},
    "`ipcw`, Aalen": {"method": "ipcw", "censoring": "aalen"},
    "`nne`": {"method": "nne"},
}


@dataclass(frozen=True)
class Design:
    """A normal score, and events whose cumulative hazard is (t / 8)^shape exp(effect score)."""

    n: int
    effect: float = 1
    horizon: float = 5
    shape: float = 1  # 1 gives exponential times, and any other Weibull ones
    dependent: bool = False  # whether a higher score is censored sooner

    def draw(self, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return one cohort's times, events and scores."""
        rng = np.random.default_rng([self.n, self.dependent, seed])
        score = rng.normal(size=self.n)
        death = 8 * rng.exponential(np.exp(-self.effect * score)) ** (1 / self.shape)
        if self.dependent:
            censoring = rng.exponential(10 * np.exp(-score))
        else:
            censoring = rng.uniform(0, 12, self.n)
        return np.minimum(death, censoring), death <= censoring, score

    def true_auc(self) -> float:
        """Integrate the chance that a case scores above a control."""
        x = np.linspace(-9, 9, 200_001)
        density = np.exp(-(x**2) / 2)
        controls = density * np.exp(-((self.horizon / 8) ** self.shape) * np.exp(self.effect * x))
        cases = density - controls
        below = cumulative_trapezoid(controls, x, initial=0)
        return trapezoid(cases * below, x) / trapezoid(cases, x) / below[-1]

    def cells(self) -> list[str]:
        times = "exponential" if self.shape == 1 else f"Weibull {self.shape:g}"
        return [f"{self.n:,}", f"{self.effect:g}", f"{self.horizon:g}", times]


INDEPENDENT = [
    Design(100, horizon=1),
    Design(100),
    Design(120),
    Design(200, effect=0.5, horizon=1),
    Design(200),
    Design(200, effect=2),
    Design(200, horizon=9),
    Design(500),
    Design(120, shape=0.7),
    Design(120, shape=1.5),
    Design(200, shape=2.5),
]
PAIRED = [Design(100, horizon=1), Design(120), Design(200, horizon=9), Design(200, shape=1.5)]
CENSORING = [Design(n, dependent=flag) for flag, n in product([False, True], [200, 1000])]

# From a function of the seed, its results in each of so many cohorts.
Repeat = Callable[[Callable[[int], list[float]]], np.ndarray]


def coverage_trial(design: Design, seed: int) -> list[float]:
    """Return the counts of cases and controls, then each interval's limits."""
    columns, limits = design.draw(seed), []
    for options in WITH_INFLUENCE.values():
        roc = sr.survival_roc(*columns, times=design.horizon, **options)
        for interval in ("wald", "logit"):
            table = roc.confidence_interval(interval=interval)
            limits += [table["low"][0], table["high"][0]]
    time, event, _ = columns
    return [np.sum(event & (time <= design.horizon)), np.sum(time > design.horizon), *limits]


def coverage_rows(repeat: Repeat) -> Iterator[list[str]]:
    for design in INDEPENDENT:
        cases, controls, *limits = repeat(partial(coverage_trial, design)).T
        truth, pairs = design.true_auc(), zip(limits[::2], limits[1::2], strict=True)
        covered = [f"{np.mean((low <= truth) & (truth <= high)):.1%}" for low, high in pairs]
        counts = f"{cases.mean():.0f}, {controls.mean():.0f}"
        yield [*design.cells(), f"{truth:.3f}", counts, *covered]


def paired_trial(design: Design, seed: int) -> list[float]:
    """Return each estimator's p-value for two equally noisy measurements of the score."""
    time, event, score = design.draw(seed)
    first, second = score + np.random.default_rng(seed).normal(0, 0.7, (2, design.n))
    scores = {"first": first, "second": second}
    p_values = []
    for options in WITH_INFLUENCE.values():
        roc = sr.survival_roc(time, event, scores, times=design.horizon, **options)
        p_values.append(roc.compare()["p_value"][0])
    return p_values


def paired_rows(repeat: Repeat) -> Iterator[list[str]]:
    for design in PAIRED:
        rejected = (repeat(partial(paired_trial, design)) < 0.05).mean(axis=0)
        yield [*design.cells(), *(f"{share:.1%}" for share in rejected)]


def bias_trial(design: Design, options: dict[str, str], seed: int) -> list[float]:
    """Return the AUC, its default limits, and whether dependent censoring was noted."""
    roc = sr.survival_roc(*design.draw(seed), times=design.horizon, **options)
    resampling = (
        {"n_resamples": RESAMPLES, "rng": seed} if options in WITH_BOOTSTRAP.values() else {}
    )
    row = roc.confidence_interval(**resampling).iloc[0]
    return [row["auc"], row["low"], row["high"], "censoring depends" in row["note"]]


def bias_rows(methods: dict[str, dict[str, str]], repeat: Repeat) -> Iterator[list[str]]:
    for design, (name, options) in product(CENSORING, methods.items()):
        auc, low, high, warned = repeat(partial(bias_trial, design, options)).T
        truth = design.true_auc()
        yield [
            "depends on the score" if design.dependent else "independent",
            f"{design.n:,}",
            name,
            f"{auc.mean() - truth:+z.3f}",
            f"{auc.std():.3f}",
            f"{np.mean((low <= truth) & (truth <= high)):.1%}",
            f"{warned.mean():.1%}" if methods is WITH_INFLUENCE else "",
        ]


def repeat_trial(cohorts: int, jobs: int, trial: Callable[[int], list[float]]) -> np.ndarray:
    def quiet_trial(seed: int) -> list[float]:
        with quietly():
            return trial(seed)

    return np.array(Parallel(jobs)(delayed(quiet_trial)(seed) for seed in range(cohorts)))


DESIGN = "n | Effect | Horizon | Times"
BIAS = "Censoring | n | Estimator | Bias | SD | Coverage | Warns"
INTERVALS = "`km` Wald | `km` logit | `ipcw` Wald | `ipcw` logit"
# The header, the rows and the number of cohorts of each.
TABLES = {
    "coverage": (f"{DESIGN} | True AUC | Cases, controls | {INTERVALS}", coverage_rows, 2000),
    "paired": (f"{DESIGN} | `km` | `ipcw`", paired_rows, 2000),
    "dependent": (BIAS, partial(bias_rows, WITH_INFLUENCE), 1000),
    "bootstrap": (BIAS, partial(bias_rows, WITH_BOOTSTRAP), 1000),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; by default all")
    parser.add_argument("--cohorts", type=int, help="for each row, in place of the table's own")
    parser.add_argument("--jobs", type=int, default=-1, help="processes; by default all cores")
    arguments = parser.parse_args()
    for title in arguments.tables or TABLES:
        header, rows, cohorts = TABLES[title]
        repeat = partial(repeat_trial, arguments.cohorts or cohorts, arguments.jobs)
        print_table(title.capitalize(), header, rows(repeat))
