"""Time and memory, and tables of them."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable

Job = Callable[[], object]


def seconds(job: Job, budget: float = 1.5) -> float:
    """Return the best of as many runs as fit the budget: at least five, unless they are long."""
    times: list[float] = []
    while sum(times) < budget or (len(times) < 5 and sum(times) < 8):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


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


def process_megabytes(*arguments: object) -> float:
    """Return the peak resident memory of a fresh interpreter, or NaN on Windows."""
    if os.name == "nt":
        return float("nan")
    # Through a small parent, since a child starts with its parent's peak.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run([sys.executable, *sys.argv[1:]], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(python("-c", script, *arguments)) / (1e6 if sys.platform == "darwin" else 1e3)


def duration(time: float) -> str:
    return f"{time * 1e3:.3g} ms" if time < 0.9995 else f"{time:.3g} s"


def size(megabytes: float) -> str:
    return f"{megabytes:.2g} MB" if megabytes < 10 else f"{megabytes:,.0f} MB"


def print_table(title: str, header: str, rows: Iterable[Iterable[str]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
