"""Long jobs in batches: sized for the cache, run through joblib, with progress."""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import Floats

Result = TypeVar("Result")
Arrays = TypeVar("Arrays", bound=tuple[NDArray[np.generic], ...])

_VALUES = 64_000  # in one batch of score or count vectors
_QUIET_SECONDS = 2  # before a progress bar appears
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
_LARGE_BLOCK = 2**24  # bytes


def batch_size(n: int) -> int:
    """Return how many vectors of n subjects to compute together."""
    return max(1, _VALUES // n)


def run_batches(
    work: Callable[..., Result],
    batches: Iterable[tuple[object, ...]],
    total: int,
    n_jobs: int | None,
    title: str,
) -> list[Result]:
    """Call ``work(*batch)`` for each batch, in order; a run that lasts shows a progress bar."""
    from joblib import Parallel, delayed

    calls = (delayed(_run)(work, batch) for batch in batches)
    results = Parallel(n_jobs, return_as="generator")(calls)
    if _is_watched():
        from tqdm import tqdm

        results = tqdm(results, title, total, leave=False, delay=_QUIET_SECONDS, bar_format=_BAR)
    return list(results)


def in_batches(
    work: Callable[[Floats], Arrays],
    fetch: Callable[[slice], Floats],
    markers: int,
    n: int,
    n_jobs: int | None,
) -> Arrays:
    """Run `work` on the markers of n subjects, a few at a time, and join each of its results."""
    size = batch_size(n)
    starts = range(0, markers, size)
    batches = ((fetch(slice(start, start + size)),) for start in starts)
    results = run_batches(work, batches, len(starts), n_jobs, "Screen")
    return cast(Arrays, tuple(np.concatenate(parts) for parts in zip(*results, strict=True)))


@cache  # once in a process is enough
def reuse_memory() -> None:
    """Prepare for many short-lived arrays, which can halve their cost."""
    # glibc hands freed memory back to the system, only to fault it in again for the next array,
    # unless it has seen a larger block come and go. This one is never touched.
    np.empty(_LARGE_BLOCK, dtype=np.uint8)


def _run(work: Callable[..., Result], batch: tuple[object, ...]) -> Result:
    reuse_memory()
    return work(*batch)


def _is_watched() -> bool:
    """Whether stderr is a terminal or a notebook. In a file, every redrawn bar would pile up."""
    if sys.stderr is None:  # a program without a console
        return False
    return sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")
