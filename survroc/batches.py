"""Long jobs in batches: sized for the cache, run through joblib, with progress."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

_VALUES = 64_000  # in one batch of score or count vectors
_QUIET_SECONDS = 2
_ROOM = 2**24


def batch_size(n: int) -> int:
    """Return how many vectors of n subjects to compute together."""
    return max(1, _VALUES // n)


def run_batches(
    work: Callable[..., Result],
    batches: Iterable[tuple[Any, ...]],
    total: int,
    n_jobs: int | None,
    title: str,
) -> list[Result]:
    """Call ``work(*batch)`` for each batch, in order; a run that lasts shows a progress bar."""
    from joblib import Parallel, delayed
    from tqdm import tqdm

    calls = (delayed(_run)(work, batch) for batch in batches)
    results = Parallel(n_jobs, return_as="generator")(calls)
    bar = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
    return list(tqdm(results, title, total, leave=False, delay=_QUIET_SECONDS, bar_format=bar))


def _run(work: Callable[..., Result], batch: tuple[Any, ...]) -> Result:
    reuse_memory()
    return work(*batch)


def reuse_memory() -> None:
    """Prepare for many short-lived arrays, which can halve their cost."""
    # glibc hands freed memory back to the system, only to fault it in again for the next array,
    # unless it has seen a larger block come and go. This one is never touched.
    np.empty(_ROOM, dtype=np.uint8)


def in_batches(
    work: Callable[[Any], tuple[Any, ...]],
    fetch: Callable[[slice], Any],
    markers: int,
    n: int,
    n_jobs: int | None,
) -> list[Any]:
    """Run `work` on the markers of n subjects, a few at a time, and join each of its results."""
    size = batch_size(n)
    starts = range(0, markers, size)
    batches = ((fetch(slice(start, start + size)),) for start in starts)
    results = run_batches(work, batches, len(starts), n_jobs, "Screen")
    return [np.concatenate(parts) for parts in zip(*results, strict=True)]
