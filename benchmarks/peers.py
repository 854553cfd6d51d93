"""Each job beside its fastest peer. A job's answers are compared before it is timed."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import survival
from cohorts import cohort, markers
from lifelines import CoxPHFitter
from measure import Job, duration, megabytes, process_megabytes, python, seconds, size
from sklearn.metrics import roc_auc_score
from sksurv.metrics import cumulative_dynamic_auc
from sksurv.util import Surv

import survroc as sr

HEADER = "Job | Peer | Peer's time | survroc | Times as fast | Target | Peak memory"
SAMPLED = 200  # of a peer's 20,000 like calls, whose time is scaled up
Row = list[str]


def agree(ours: object, theirs: object, tolerance: float) -> None:
    np.testing.assert_allclose(np.ravel(ours), np.ravel(theirs), rtol=0, atol=tolerance)


def row(job: str, ours: Job, peer: str, theirs: float, target: float, memory: float = 0) -> Row:
    time = seconds(ours)
    ratio = theirs / time
    shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}"
    goal = f"{target:,.0f}" if target >= 1 else f"{target:.2f}"
    missed = " **missed**" if ratio < target else ""
    peak = size(memory or megabytes(ours))
    return [job, peer, duration(theirs), duration(time), shown, goal + missed, peak]


def in_r(job: str, table: pd.DataFrame, folder: Path, *more: object) -> np.ndarray | None:
    """Return an R peer's seconds and answers, or None if it is not installed."""
    if not shutil.which("Rscript"):
        return None
    table.to_csv(folder / "r.csv", index=False)
    command = [
        "Rscript",
        Path(__file__).with_name("peers.R"),
        job,
        folder / "r.csv",
        *map(str, more),
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 3:
        return None
    result.check_returncode()
    return np.array(result.stdout.split(), dtype=float)


def auc_job(columns: tuple[np.ndarray, ...], **options: str) -> Job:
    return lambda: sr.survival_roc(*columns[:3], times=columns[3], **options).auc


def scikit_survival(time, event, score, horizons) -> Job:
    outcome = Surv.from_arrays(event, time)
    return lambda: cumulative_dynamic_auc(outcome, outcome, score, horizons)[0]


def rust(*columns: np.ndarray) -> Job:
    lists = [column.tolist() for column in columns]  # which it reads faster than arrays
    return lambda: survival.validation.cumulative_dynamic_auc(*lists).auc


def against_r(folder: Path) -> Iterator[Row]:
    def frame(columns: tuple[np.ndarray, ...]) -> pd.DataFrame:
        return pd.DataFrame(dict(zip(["time", "event", "score"], columns, strict=False)))

    small, large = cohort(500), cohort(10**6)
    for method, options in [("km", {}), ("nne", {"window": "distance"})]:
        if (theirs := in_r(method, frame(small), folder)) is not None:
            ours = auc_job(small, method=method, **options)
            agree(ours(), theirs[1:], 1e-10)
            yield row(f"`{method}`, n = 500", ours, "R survivalROC", theirs[0], 2000)

    def with_se(columns: tuple[np.ndarray, ...] = large) -> pd.DataFrame:
        return sr.survival_roc(*columns[:3], times=columns[3], method="ipcw").confidence_interval()

    if (theirs := in_r("se", frame(large), folder)) is not None:
        agree(with_se()["auc"], theirs[1:6], 1e-10)
        # riskRegression's SEs are far too small at a million rows, so they are checked on fewer.
        agree(with_se(cohort(20_000))["se"], in_r("se", frame(cohort(20_000)), folder)[6:], 1e-7)
        yield row("`ipcw` with SE, n = 10⁶", with_se, "R riskRegression", theirs[0], 5)
    for n, count in [(312, 19), (400, 200)]:
        time, event, genes = markers(n, count)
        ours = partial(sr.fit_signature, time, event, genes, screen_p=None)
        table = frame((time, event)).join(genes)
        if (theirs := in_r("lasso", table, folder, ours().penalty)) is not None:
            agree(ours().coefficients.reindex(genes.columns, fill_value=0), theirs[1:], 1e-5)
            yield row(f"Lasso, 10-fold, {n} by {count}", ours, "R cv.glmnet", theirs[0], 1 / 3)


def against_python() -> Iterator[Row]:
    # These peers weigh cases at tied times a little differently, and have no Kaplan-Meier method.
    for name, n, shape, target in [
        ("500", 500, "days", 2),
        ("10⁶, days", 10**6, "days", 1),
        ("10⁶, no ties", 10**6, "no ties", 0.5),
    ]:
        columns = cohort(n, shape)
        ours, theirs = auc_job(columns), scikit_survival(*columns)
        agree(auc_job(columns, method="ipcw")(), theirs(), 5e-4)
        agree(ours(), theirs(), 0.5 / n**0.5)
        yield row(f"`km`, n = {name}", ours, "scikit-survival", seconds(theirs), target)
    for name, n in [("10⁵", 10**5), ("10⁶", 10**6)]:
        ours, theirs = auc_job(cohort(n), method="ipcw"), rust(*cohort(n))
        agree(ours(), theirs(), 5e-4)
        yield row(f"`ipcw`, n = {name}", ours, "survival (Rust)", seconds(theirs), 2)

    small = cohort(500)
    one_call = seconds(scikit_survival(*small))
    yield row(
        "`km` bootstrap, 2,000 of n = 500",
        lambda: sr.survival_roc(*small[:3], times=small[3]).confidence_interval(),
        "scikit-survival",
        2000 * one_call,
        20,
    )
    yield from screens(small[3])
    _, label, score, _ = cohort(10**6)
    agree(sr.binary_roc(label, score).auc, roc_auc_score(label, score), 1e-12)
    theirs = seconds(lambda: roc_auc_score(label, score))
    yield row(
        "`binary_roc`, n = 10⁶", lambda: sr.binary_roc(label, score).auc, "scikit-learn", theirs, 2
    )


def screens(horizons: np.ndarray) -> Iterator[Row]:
    time, event, genes = markers(500, 20_000)
    some = genes.to_numpy().T[:SAMPLED]
    for method, name, peer, tolerance, target in [
        ("km", "scikit-survival", scikit_survival, 0.05, 25),
        ("ipcw", "survival (Rust)", rust, 5e-4, 2),
    ]:
        ours = partial(sr.screen_auc, time, event, genes, times=horizons, method=method)
        calls = [peer(time, event, score, horizons) for score in some]
        agree(ours()["auc"][: SAMPLED * 5], [call() for call in calls], tolerance)
        theirs = seconds(lambda calls=calls: [call() for call in calls]) * 20_000 / SAMPLED
        yield row(f"`screen_auc`, `{method}`, 20,000 of n = 500", ours, name, theirs, target)

    tables = [pd.DataFrame({"time": time, "event": event, "x": score}) for score in some]

    def lifelines() -> list[float]:
        return [CoxPHFitter().fit(table, "time", "event").params_.item() for table in tables]

    ours = partial(sr.screen_cox, time, event, genes)
    agree(ours()["coefficient"][:SAMPLED], lifelines(), 1e-3)
    theirs = seconds(lifelines) * 20_000 / SAMPLED
    yield row("`screen_cox`, 20,000 of n = 500", ours, "lifelines", theirs, 200)


def against_pandas(folder: Path) -> Iterator[Row]:
    path = folder / "table.csv"
    for n, count in [(312, 385), (1200, 20_000), (500, 1), (10**6, 1)]:
        time, event, genes = markers(n, count)
        ids = pd.DataFrame(
            {"id": [f"P{at}" for at in range(n)], "time": time.astype(int), "event": event}
        )
        ids.join(genes.round(5)).to_csv(path, index=False)
        pd.testing.assert_frame_equal(sr.read_table(path), pd.read_csv(path))
        theirs = seconds(lambda: pd.read_csv(path))
        yield row(
            f"`read_table`, {n:,} by {count + 3:,}",
            lambda: sr.read_table(path),
            "pandas.read_csv",
            theirs,
            1 / 1.5,
        )

    empty = f"import pandas, matplotlib.pyplot as p; p.figure().savefig({str(folder / 'x.png')!r})"
    data = Path(__file__).parents[1] / "data/gbsg2.csv"
    options = ["--time", "days", "--event", "event", "--score", "npi", "--time-unit", "days", "-o"]
    for job, ours, peer, theirs, target in [
        ("`import survroc`", ["-c", "import survroc"], "`import pandas`", "import pandas", 1.3),
        (
            "`survroc roc … -o x.png`",
            ["-m", "survroc", "roc", data, *options, folder / "x.png"],
            "pandas and an empty figure",
            empty,
            1.5,
        ),
    ]:
        time = seconds(partial(python, "-c", theirs))
        yield row(job, partial(python, *ours), peer, time, 1 / target, process_megabytes(*ours))


def rows(folder: Path) -> Iterator[Row]:
    yield from against_r(folder)
    yield from against_python()
    yield from against_pandas(folder)
