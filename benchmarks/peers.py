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
from measure import Job, duration, megabytes, seconds, size, timed, times_as_fast, whole_process
from sklearn.metrics import roc_auc_score
from sksurv.metrics import cumulative_dynamic_auc
from sksurv.util import Surv

import survroc as sr

HEADER = "Job | Peer | Peer's time | survroc | Times as fast | Peak memory"
SAMPLED = 50  # of a peer's like calls for many markers, whose time is scaled up
Row = list[str]


def agree(ours: object, theirs: object, tolerance: float) -> None:
    np.testing.assert_allclose(np.ravel(ours), np.ravel(theirs), rtol=0, atol=tolerance)


def row(job: str, ours: Job, peer: str, theirs: float) -> Row:
    """Measure our job, and set it beside the peer's seconds."""
    return measured_row(job, seconds(ours), megabytes(ours), peer, theirs)


def measured_row(job: str, ours: float, peak: float, peer: str, theirs: float) -> Row:
    return [job, peer, duration(theirs), duration(ours), times_as_fast(theirs / ours), size(peak)]


def in_r(
    job: str, table: pd.DataFrame, folder: Path, *more: object, script: str = "peers.R"
) -> np.ndarray | None:
    """Run `Rscript SCRIPT JOB FILE`; return its seconds and answers, or None if it lacks a peer."""
    if not shutil.which("Rscript"):
        return None
    table.to_csv(folder / "r.csv", index=False)
    command = ["Rscript", Path(__file__).with_name(script), job, folder / "r.csv", *map(str, more)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 3:
        return None
    result.check_returncode()
    return np.array(result.stdout.split(), dtype=float)


def frame(columns: tuple[np.ndarray, ...]) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(["time", "event", "score"], columns, strict=False)))


def auc_job(columns: tuple[np.ndarray, ...], **options: str) -> Job:
    return lambda: sr.survival_roc(*columns[:3], times=columns[3], **options).auc


def interval_job(columns: tuple[np.ndarray, ...], **options: str) -> Job:
    return lambda: sr.survival_roc(*columns[:3], times=columns[3], **options).confidence_interval()


def scikit_survival(time, event, score, horizons) -> Job:
    outcome = Surv.from_arrays(event, time)
    return lambda: cumulative_dynamic_auc(outcome, outcome, score, horizons)[0]


def rust(*columns: np.ndarray) -> Job:
    lists = [column.tolist() for column in columns]  # which it reads faster than arrays
    return lambda: survival.validation.cumulative_dynamic_auc(*lists).auc


def against_r(folder: Path) -> Iterator[Row]:
    small = cohort(500)
    for method, options in [("km", {}), ("nne", {"window": "distance"})]:
        if (theirs := in_r(method, frame(small), folder)) is not None:
            ours = auc_job(small, method=method, **options)
            agree(ours(), theirs[1:], 1e-10)
            yield row(f"`{method}`, n = 500", ours, "R survivalROC", theirs[0])
    yield from standard_errors(folder)
    for n, count in [(312, 19), (400, 200)]:
        time, event, genes = markers(n, count)
        ours = partial(sr.fit_signature, time, event, genes, screen_p=None)
        signature, table = ours(), frame((time, event)).join(genes)
        if (theirs := in_r("lasso", table, folder, signature.penalty)) is not None:
            agree(signature.coefficients.reindex(genes.columns, fill_value=0), theirs[1:], 1e-5)
            yield row(f"Lasso, 10-fold, {n} by {count}", ours, "R cv.glmnet", theirs[0])


def standard_errors(folder: Path) -> Iterator[Row]:
    # riskRegression's SEs are far too small at a million rows, so they are checked on fewer.
    middle, large = cohort(20_000), cohort(10**6)
    if (theirs := in_r("se", frame(middle), folder)) is None:
        return
    agree(interval_job(middle, method="ipcw")()["se"], theirs[6:], 1e-7)
    agree(interval_job(middle)()["se"], theirs[6:], 5e-4)  # it has no Kaplan-Meier estimator
    theirs = in_r("se", frame(large), folder)
    agree(auc_job(large, method="ipcw")(), theirs[1:6], 1e-10)
    for method in ("km", "ipcw"):
        ours = interval_job(large, method=method)
        yield row(f"`{method}` with intervals, n = 10⁶", ours, "R riskRegression", theirs[0])


def against_python() -> Iterator[Row]:
    small = cohort(500)

    def bootstrap() -> pd.DataFrame:
        return sr.survival_roc(*small[:3], times=small[3]).confidence_interval(n_resamples=2000)

    theirs = 2000 * seconds(scikit_survival(*small))
    yield row("`km` bootstrap, 2,000 of n = 500", bootstrap, "scikit-survival", theirs)
    for method, n, count in [
        ("km", 500, 20_000),
        ("km", 2000, 1000),
        ("km", 5000, 200),
        ("ipcw", 500, 20_000),
    ]:
        yield auc_screen(method, n, count)
    yield cox_screen()

    _, label, score, _ = cohort(10**6)
    answer, theirs = timed(lambda: roc_auc_score(label, score))
    agree(sr.binary_roc(label, score).auc, answer, 1e-12)
    yield row(
        "`binary_roc`, n = 10⁶", lambda: sr.binary_roc(label, score).auc, "scikit-learn", theirs
    )


def auc_screen(method: str, n: int, count: int) -> Row:
    # These peers weigh cases at tied times a little differently, and have no Kaplan-Meier method.
    name, peer, tolerance = {
        "km": ("scikit-survival", scikit_survival, 0.05),
        "ipcw": ("survival (Rust)", rust, 5e-4),
    }[method]
    time, event, genes = markers(n, count)
    horizons = cohort(n)[3]
    ours = partial(sr.screen_auc, time, event, times=horizons, method=method)
    some = genes.iloc[:, :SAMPLED]
    calls = [peer(time, event, score, horizons) for score in some.to_numpy().T]
    answers, theirs = timed(lambda: [call() for call in calls])
    agree(ours(some)["auc"], answers, tolerance)
    job = f"`screen_auc`, `{method}`, {count:,} of n = {n:,}"
    return row(job, partial(ours, genes), name, theirs * count / SAMPLED)


def cox_screen() -> Row:
    time, event, genes = markers(500, 20_000)
    some = genes.iloc[:, :SAMPLED]
    tables = [frame((time, event, score)) for score in some.to_numpy().T]
    answers, theirs = timed(
        lambda: [CoxPHFitter().fit(table, "time", "event").params_.item() for table in tables]
    )
    agree(sr.screen_cox(time, event, some)["coefficient"], answers, 1e-3)
    ours = partial(sr.screen_cox, time, event, genes)
    return row("`screen_cox`, 20,000 of n = 500", ours, "lifelines", theirs * 20_000 / SAMPLED)


def write_table(path: Path, n: int, count: int) -> None:
    """Write n patients. The markers repeat after a million cells, which is quicker to write."""
    time, event, genes = markers(min(n, 10**6 // count), count)
    table = frame((time.astype(int), event)).join(genes.round(5))
    header, *lines = table.to_csv(index=False).splitlines()
    with path.open("w") as file:
        file.write(f"id,{header}\n")
        file.writelines(f"P{patient},{lines[patient % len(lines)]}\n" for patient in range(n))


def against_pandas(folder: Path) -> Iterator[Row]:
    path = folder / "table.csv"
    for n, count in [(312, 385), (600, 20_000), (500, 1), (10**6, 1)]:
        write_table(path, n, count)
        expected, theirs = timed(lambda: pd.read_csv(path))
        table, ours = timed(lambda: sr.read_table(path))
        agree(table.iloc[:, 1:], expected.iloc[:, 1:], 1e-12)  # pandas can miss the last digit
        peak = megabytes(lambda: sr.read_table(path))
        job = f"`read_table`, {n:,} by {count + 3:,}"
        yield measured_row(job, ours, peak, "pandas.read_csv", theirs)

    empty = f"import pandas, matplotlib.pyplot as p; p.figure().savefig({str(folder / 'x.png')!r})"
    data = Path(__file__).parents[1] / "data/gbsg2.csv"
    options = ["--time", "days", "--event", "event", "--score", "npi", "--time-unit", "days", "-o"]
    for job, ours, peer, theirs in [
        ("`import survroc`", ["-c", "import survroc"], "`import pandas`", "import pandas"),
        (
            "`survroc roc … -o x.png`",
            ["-m", "survroc", "roc", data, *options, folder / "x.png"],
            "pandas and an empty figure",
            empty,
        ),
    ]:
        yield measured_row(job, *whole_process(*ours), peer, whole_process("-c", theirs)[0])


def rows(folder: Path) -> Iterator[Row]:
    yield from against_r(folder)
    yield from against_python()
    yield from against_pandas(folder)
