"""Time and memory, and tables of them."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable

Job = Callable[[], object]


def timed(job: Job, budget: float = 0.3) -> tuple[object, float]:
    """Return a job's answer, and its best time in as many runs as fit the budget.

    There are at least three runs, unless they would take more than a second or so.
    """
    times: list[float] = []
    while sum(times) < budget or (len(times) < 3 and sum(times) < 1):
        start = time.perf_counter()
        answer = job()
        times.append(time.perf_counter() - start)
    return answer, min(times)


def seconds(job: Job, budget: float = 0.3) -> float:
    """Return a job's best time."""
    return timed(job, budget)[1]


def megabytes(job: Job) -> float:
    """Return the most memory that Python and NumPy held at once, beyond the input."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def python(*arguments: object) -> bytes:
    """Run a fresh interpreter, and return what it printed."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def whole_process(*arguments: object) -> tuple[float, float]:
    """Return the best seconds of a fresh interpreter, and its peak megabytes (NaN on Windows)."""
    if os.name == "nt":
        return seconds(lambda: python(*arguments)), float("nan")
    # Through a small parent, since a child starts with its parent's peak.
    script = (
        "import resource, subprocess, sys, time;"
        "start = time.perf_counter();"
        "subprocess.run([sys.executable, *sys.argv[1:]], check=True, capture_output=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    runs: list[list[float]] = []
    seconds(lambda: runs.append(list(map(float, python("-c", script, *arguments).split()))), 2)
    best, peak = min(runs)
    return best, peak / (1e6 if sys.platform == "darwin" else 1e3)


def times_as_fast(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}"


def duration(time: float) -> str:
    if time < 0.9995:
        return f"{time * 1e3:.3g} ms"
    return f"{time:.3g} s" if time < 100 else f"{time:,.0f} s"


def size(megabytes: float) -> str:
    return f"{megabytes:.2g} MB" if megabytes < 10 else f"{megabytes:,.0f} MB"


def print_table(title: str, header: str, rows: Iterable[Iterable[str]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
