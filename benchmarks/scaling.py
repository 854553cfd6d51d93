"""Every public function and command, small and large; and large cohorts of awkward shapes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from cohorts import cohort, markers
from matplotlib import pyplot
from measure import Job, duration, megabytes, seconds, size, whole_process
from peers import scikit_survival
from sklearn.linear_model import LogisticRegression

import survroc as sr

HEADER = "Call | Rows | Time at 500 rows | At a tenth | At all | Growth | Peak memory | Growth"
SHAPES_HEADER = "Shape | scikit-survival | `km` | Peak memory | `ipcw` | Peak memory"
NOTES_HEADER = "Job | Result"
SHAPES_ROWS = 200_000
SHAPES = [
    *("months", "5-level score", "1% events", "95% events", "nearly perfect"),
    *("nearly perfect, no ties", "ten at risk", "ten at risk, no ties", "100 horizons"),
]


class Inputs:
    """A cohort of n rows, as arrays, as fitted results and as a file."""

    def __init__(self, n: int, folder: Path) -> None:
        self.time, self.event, self.score, self.horizons = cohort(n)
        self.outcome, self.folder = (self.time, self.event), folder
        self.genes = markers(n, 20)[2]
        self.table = self.genes[["g0", "g1"]].assign(
            time=self.time, event=self.event, score=self.score
        )

    @cached_property
    def path(self) -> Path:
        path = self.folder / f"{len(self.table)}.csv"
        self.table.round(6).to_csv(path, index=False)
        return path

    def roc(self, score: object = None, **options: object) -> sr.SurvivalROC:
        score = self.score if score is None else score
        return sr.survival_roc(*self.outcome, score, times=self.horizons, **options)

    def binary(self, name: str = "score") -> sr.BinaryROC:
        return sr.binary_roc(self.event, self.table[name])

    def groups(self) -> sr.RiskGroups:
        return sr.risk_groups(*self.outcome, self.score)

    def drawn(self, plot: Job) -> Job:
        def draw() -> None:
            sr.save_figure(plot(), self.folder / "figure.pdf")
            pyplot.close("all")

        return draw


CALLS: list[tuple[str, int, Callable[[Inputs], Job]]] = [
    ("`survival_roc`, `km`", 10**6, lambda d: d.roc),
    ("`survival_roc`, `km`, `entry`", 20_000, lambda d: partial(d.roc, entry=d.time // 3 - 1)),
    ("`survival_roc`, `ipcw`", 10**6, lambda d: partial(d.roc, method="ipcw")),
    (
        "`survival_roc`, `ipcw`, Cox",
        10**6,
        lambda d: partial(d.roc, method="ipcw", censoring="cox"),
    ),
    (
        "`survival_roc`, `ipcw`, Aalen",
        10**6,
        lambda d: partial(d.roc, method="ipcw", censoring="aalen"),
    ),
    ("`survival_roc`, `nne`", 50_000, lambda d: partial(d.roc, method="nne")),
    ("`.summary`", 10**6, lambda d: d.roc().summary),
    ("`.to_frame`", 10**6, lambda d: d.roc().to_frame),
    ("`.best_cutoff`", 10**6, lambda d: d.roc().best_cutoff),
    (
        "`.at_cutoff`, `ipcw`, intervals",
        10**6,
        lambda d: partial(d.roc(method="ipcw").at_cutoff, 0, ci=True),
    ),
    ("`.at_cutoff`, `km`, intervals", 10**6, lambda d: partial(d.roc().at_cutoff, 0, ci=True)),
    ("`.compare`, `ipcw`", 10**6, lambda d: d.roc(d.genes[["g0", "g1"]], method="ipcw").compare),
    (
        "`km` with 50 resamples",
        20_000,
        lambda d: lambda: d.roc().confidence_interval(n_resamples=50),
    ),
    ("`.plot` to PDF", 10**6, lambda d: d.drawn(d.roc().plot)),
    ("`.plot_auc` to PDF, `ipcw`", 10**6, lambda d: d.drawn(d.roc(method="ipcw").plot_auc)),
    ("`binary_roc`", 10**6, lambda d: d.binary),
    ("`.measures`", 10**6, lambda d: d.binary().measures),
    ("`.compare`, DeLong", 10**6, lambda d: partial(d.binary().compare, d.binary("g0"))),
    ("`auc`", 10**6, lambda d: partial(sr.auc, d.binary().fpr, d.binary().tpr)),
    ("`mean_roc` of 5", 10**6, lambda d: partial(sr.mean_roc, [d.binary()] * 5)),
    (
        "`cross_validated_roc`",
        10**5,
        lambda d: partial(sr.cross_validated_roc, LogisticRegression(), d.genes, d.event),
    ),
    (
        "`screen_auc`, 20 markers",
        10**5,
        lambda d: partial(sr.screen_auc, *d.outcome, d.genes, times=d.horizons),
    ),
    ("`screen_cox`, 20 markers", 10**5, lambda d: partial(sr.screen_cox, *d.outcome, d.genes)),
    (
        "`fit_signature`, 20 markers",
        20_000,
        lambda d: partial(sr.fit_signature, *d.outcome, d.genes),
    ),
    (
        "`validate_signature`, 20 markers",
        5000,
        lambda d: partial(sr.validate_signature, *d.outcome, d.genes, times=d.horizons),
    ),
    (
        "`Signature.predict`",
        10**6,
        lambda d: partial(sr.Signature.from_coefficients(d.genes.iloc[0]).predict, d.genes),
    ),
    ("`risk_groups` with its summary", 10**5, lambda d: lambda: d.groups().summary()),
    ("its `.plot` to PDF", 10**5, lambda d: d.drawn(d.groups().plot)),
    (
        "its `.plot_scores` to PDF",
        10**5,
        lambda d: d.drawn(partial(d.groups().plot_scores, d.genes)),
    ),
    ("`read_table`", 10**6, lambda d: partial(sr.read_table, d.path)),
    ("`save_table`", 10**5, lambda d: partial(sr.save_table, d.table, d.folder / "saved.csv")),
]
COMMANDS = {
    "roc": "--time time --event event --score score --time-unit days",
    "binary": "--label event --score score",
    "screen": "--time time --event event --time-unit days",
}


def row(name: str, n: int, times: Sequence[float], peaks: Sequence[float]) -> list[str]:
    growth = [f"{values[-1] / values[-2]:.1f}" for values in (times, peaks)]
    return [name, f"{n:,}", *map(duration, times), growth[0], size(peaks[-1]), growth[1]]


def rows(folder: Path) -> Iterator[list[str]]:
    sizes = {500} | {n // part for _, n, _ in CALLS for part in (1, 10)}
    inputs = {n: Inputs(n, folder) for n in sizes}
    for name, n, make in CALLS:
        jobs = [make(inputs[each]) for each in (500, n // 10, n)]
        times = [seconds(job, budget=0.1) for job in jobs]
        yield row(name, n, times, [megabytes(job) for job in jobs[1:]])
    for command, options in COMMANDS.items():
        calls = [
            ["-m", "survroc", command, inputs[n].path, *options.split()]
            for n in (500, 10**5, 10**6)
        ]
        times, peaks = zip(*(whole_process(*call) for call in calls), strict=True)
        yield row(f"`survroc {command}`", 10**6, times, peaks)


def shape_rows(folder: Path) -> Iterator[list[str]]:
    for shape in SHAPES:
        *columns, horizons = cohort(SHAPES_ROWS, shape)
        jobs = [
            partial(sr.survival_roc, *columns, times=horizons, method=m) for m in ("km", "ipcw")
        ]
        ours = np.ravel([[duration(seconds(job)), size(megabytes(job))] for job in jobs])
        try:
            theirs = duration(seconds(scikit_survival(*columns, horizons)))
        except ValueError:  # where the last event ties with the last censoring
            theirs = "refuses"
        yield [shape, theirs, *ours]


def notes(folder: Path) -> Iterator[list[str]]:
    for count in (200, 1000):
        roc = sr.survival_roc(*cohort(500)[:3], times=np.linspace(365, 1825, count))
        band = partial(roc.confidence_interval, simultaneous=True)
        result = f"{duration(seconds(band))}, {size(megabytes(band))}"
        yield [f"`simultaneous=True`, n = 500 at {count:,} horizons", result]
    *columns, horizons = cohort(10**6)
    sr.save_figure(sr.survival_roc(*columns, times=horizons).plot(), folder / "million.pdf")
    yield ["PDF of five curves of 10⁶ rows", size((folder / "million.pdf").stat().st_size / 1e6)]
    job = partial(sr.validate_signature, *markers(312, 1500), times=horizons)
    yield ["`validate_signature`, 312 patients by 1,500 markers", duration(seconds(job))]
    values = np.random.default_rng(0).lognormal(size=(100, 1200)).round(4)
    lines = pd.DataFrame(values).to_csv(header=False, index=False).splitlines()
    with (folder / "matrix.csv").open("w") as file:
        print("gene", *(f"P{at}" for at in range(1200)), sep=",", file=file)
        file.writelines(f"G{gene},{lines[gene % 100]}\n" for gene in range(60_000))
    script = [
        "-c",
        f"import survroc; survroc.read_table({str(folder / 'matrix.csv')!r}, transpose=True)",
    ]
    time, peak = whole_process(*script)
    result = f"{duration(time)}, {size(peak)}"
    yield ["`read_table`, 60,000 genes by 1,200 patients, whole process", result]
