"""The bootstrap over subjects, batched through an estimator's own code."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.batches import batch_size, run_batches
from survroc.estimators.follow_up import FollowUp
from survroc.inference.uncertainty import Resamples

# From how often each subject is drawn, (resamples, n), to values shaped (resamples, ...)
Statistic = Callable[[Ints], Floats]


@dataclass(frozen=True)
class Resampling:
    """The options of a bootstrap.

    The draws depend on the seed and the cohort's size alone: not on `n_jobs`, and not on the
    score, so that two scores with one seed are paired.
    """

    n_resamples: int
    seed: int
    n_jobs: int | None = field(compare=False)

    def values(self, statistic: Statistic, n: int) -> Floats:
        """Return a statistic of each resample of n subjects, as (resamples, ...)."""
        size = batch_size(n)
        batches = [
            ((self.seed, start), min(size, self.n_resamples - start))
            for start in range(0, self.n_resamples, size)
        ]
        work = partial(_resample, statistic, n)
        return np.concatenate(run_batches(work, batches, len(batches), self.n_jobs, "Bootstrap"))

    def errors(self, estimate: Floats, statistic: Statistic, follow_up: FollowUp) -> Resamples:
        """Resample the (resamples, horizons, ...) statistic behind some estimates, flattening both.

        It is NaN in a resample where its horizon has no case or no control.
        """
        values = self.values(partial(_where_estimable, statistic, follow_up), len(follow_up))
        return Resamples(estimate.ravel(), values.reshape(self.n_resamples, -1).T)


def _resample(statistic: Statistic, n: int, seed: tuple[int, int], size: int) -> Floats:
    draws = np.random.default_rng(seed).integers(n, size=(size, n))
    # Shifting each resample's draws to a range of its own lets one bincount tally them all.
    draws += np.arange(size)[:, None] * n
    return statistic(np.bincount(draws.ravel(), minlength=size * n).reshape(size, n))


def _where_estimable(statistic: Statistic, follow_up: FollowUp, counts: Ints) -> Floats:
    values = statistic(counts)
    values[~follow_up.estimable(counts)] = np.nan
    return values
