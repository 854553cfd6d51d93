"""The bootstrap over subjects, batched through an estimator's own code."""

from collections.abc import Callable
from functools import partial

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.batches import batch_size, run_batches
from survroc.estimators.follow_up import FollowUp

# From (resamples, n) counts to values shaped (resamples, horizons, ...)
Statistic = Callable[[Ints], Floats]


def bootstrap(
    statistic: Statistic, follow_up: FollowUp, n_resamples: int, seed: int, n_jobs: int | None
) -> Floats:
    """Return the statistic of each resample, NaN where a horizon has no case or no control.

    The draws depend on the seed and the cohort's size alone: not on `n_jobs`, and not on the
    score, so that two scores with one seed are paired.
    """
    size = batch_size(len(follow_up))
    batches = [
        ((seed, start), min(size, n_resamples - start)) for start in range(0, n_resamples, size)
    ]
    work = partial(_resample, statistic, follow_up)
    return np.concatenate(run_batches(work, batches, len(batches), n_jobs, "Bootstrap"))


def _resample(
    statistic: Statistic, follow_up: FollowUp, seed: tuple[int, int], size: int
) -> Floats:
    n = len(follow_up)
    draws = np.random.default_rng(seed).integers(n, size=(size, n))
    draws += np.arange(size)[:, None] * n
    counts = np.bincount(draws.ravel(), minlength=size * n).reshape(size, n)
    values = statistic(counts)
    values[~follow_up.estimable(counts)] = np.nan
    return values
