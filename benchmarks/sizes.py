"""The time-dependent AUC at every size, beside the peers, as a table and as docs/speed.png."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cohorts import cohort
from matplotlib.figure import Figure
from measure import duration, seconds, timed, times_as_fast
from peers import Row, agree, auc_job, frame, in_r, interval_job, rust, scikit_survival

SIZES = (100, 500, 2000, 5000, 20_000, 10**5, 10**6)
HEADER = " | ".join(["Job", "Cohort", *(f"n = {n:,}" for n in SIZES)])
FIGURE = Path(__file__).parents[1] / "docs/speed.png"
DRAWN = {"days": "Times in days", "no ties": "No tied times"}
SHAPES = [*DRAWN, "Weibull, days", "Weibull, no ties"]

KM, KM_INTERVALS, IPCW = "survroc km", "survroc km, with intervals", "survroc ipcw"
SURVIVAL_ROC, SKSURV, RUST = "R survivalROC (km)", "scikit-survival (ipcw)", "survival, Rust (ipcw)"
LINES = {  # the peers in grey
    SURVIVAL_ROC: {"color": "0.1", "marker": "D", "linestyle": ":"},
    SKSURV: {"color": "0.35", "marker": "s"},
    RUST: {"color": "0.6", "marker": "^"},
    KM_INTERVALS: {"color": "#0072B2", "marker": "o", "linestyle": "--", "markerfacecolor": "w"},
    KM: {"color": "#0072B2", "marker": "o"},
    IPCW: {"color": "#D55E00", "marker": "v"},
}
Seconds = dict[str, dict[int, float]]  # by job, then by n


def measure(shape: str, folder: Path) -> Seconds:
    times: Seconds = defaultdict(dict)
    # These peers weigh cases at tied times a little differently, and have no km estimator.
    tolerance = 1e-6 if shape.endswith("no ties") else 2e-3
    for n in SIZES:
        columns = cohort(n, shape)
        km, times[KM][n] = timed(auc_job(columns))
        ipcw, times[IPCW][n] = timed(auc_job(columns, method="ipcw"))
        theirs, times[SKSURV][n] = timed(scikit_survival(*columns))
        agree(ipcw, theirs, tolerance)
        # The two estimators differ by chance, with a standard deviation of up to 0.18 / sqrt(n).
        agree(km, theirs, tolerance + 0.75 / n**0.5)
        if shape not in DRAWN:
            continue
        times[KM_INTERVALS][n] = seconds(interval_job(columns))
        theirs, times[RUST][n] = timed(rust(*columns))
        agree(ipcw, theirs, tolerance)
        if n <= 500 and (theirs := in_r("km", frame(columns), folder)) is not None:
            agree(km, theirs[1:], 1e-10)
            times[SURVIVAL_ROC][n] = theirs[0]
    return times


def cells(ours: dict[int, float], theirs: dict[int, float]) -> list[str]:
    return [f"{times_as_fast(theirs[n] / ours[n])} ({duration(ours[n])})" for n in SIZES]


def draw(by_shape: dict[str, Seconds]) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    panels = figure.subplots(1, len(DRAWN), sharey=True)
    for ax, (shape, title) in zip(panels, DRAWN.items(), strict=True):
        for job, style in LINES.items():
            if times := by_shape[shape].get(job):
                ax.loglog(list(times), list(times.values()), label=job, markersize=4, **style)
        ax.set(title=title, xlabel="Patients")
        ax.grid(color="0.92")
        ax.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Seconds for five horizons")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    figure.savefig(FIGURE, dpi=130)


def rows(folder: Path) -> Iterator[Row]:
    """A cell has the ratio that its row names, and survroc's time."""
    by_shape = {}
    for shape in SHAPES:
        by_shape[shape] = times = measure(shape, folder)
        yield ["`km`, times as fast as scikit-survival", shape, *cells(times[KM], times[SKSURV])]
    for shape in DRAWN:
        times = by_shape[shape]
        yield ["`ipcw`, times as fast as survival (Rust)", shape, *cells(times[IPCW], times[RUST])]
    for shape in DRAWN:
        alone, whole = by_shape[shape][KM], by_shape[shape][KM_INTERVALS]
        costs = [f"{whole[n] / alone[n]:.1f} ({duration(whole[n])})" for n in SIZES]
        yield ["`km` with intervals, times as long as without", shape, *costs]
    draw(by_shape)
