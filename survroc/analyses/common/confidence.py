"""The user's choice of confidence intervals, checked once for every measure."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal, Self, TypeAlias, TypedDict, get_args

import numpy as np

from survroc.analyses.common.options import check_count, check_fraction, draw_seed, one_of
from survroc.arguments import Seed
from survroc.arrays import Floats, Ints
from survroc.inference.bootstrap import Resampling
from survroc.inference.shares import share_interval
from survroc.inference.uncertainty import Interval, SamplingError

IntervalKind: TypeAlias = Literal["logit", "wald", "bootstrap"]
DEFAULT_RESAMPLES = 2000


class IntervalOptions(TypedDict, total=False):
    """The options of `confidence_interval`, for a method that passes them on."""

    confidence_level: float
    interval: IntervalKind | None
    n_resamples: int | None
    rng: Seed
    n_jobs: int | None
    simultaneous: bool


@dataclass(frozen=True)
class Confidence:
    """How to make intervals."""

    level: float
    kind: IntervalKind
    resampling: Resampling | None  # None unless the kind is "bootstrap"
    band_seed: int | None  # None unless the intervals are simultaneous

    @classmethod
    def of(
        cls,
        confidence_level: float = 0.95,
        interval: IntervalKind | None = None,
        n_resamples: int | None = None,
        rng: Seed = 0,
        n_jobs: int | None = None,
        simultaneous: bool = False,
        *,
        has_influence: bool = True,
    ) -> Self:
        """Check the user's options. Without an influence function, only the bootstrap is left."""
        level = check_fraction("confidence_level", confidence_level, 0.95)
        kind = _choose_kind(interval, n_resamples, has_influence)
        if kind != "bootstrap" and not simultaneous:
            return cls(level, kind, None, None)
        seed, resampling = draw_seed(rng), None
        if kind == "bootstrap":
            if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
                raise ValueError(
                    f"`n_jobs={n_jobs!r}` must be a number of processes, or -1 for all."
                )
            count = DEFAULT_RESAMPLES if n_resamples is None else n_resamples
            resampling = Resampling(check_count("n_resamples", count, 2), seed, n_jobs)
        return cls(level, kind, resampling, seed if simultaneous else None)

    @property
    def label(self) -> str:
        """For legends: "95% CI"."""
        noun = "CI" if self.band_seed is None else "simultaneous CI"
        return f"{self.level * 100:g}% {noun}"

    def resampling_of(self, cohort: int) -> Resampling | None:
        """Return a bootstrap that the nth cohort's scores share, and that other cohorts do not."""
        if self.resampling is None:
            return None
        return replace(self.resampling, seed=self.resampling.seed + cohort)

    def limits(self, error: SamplingError) -> Interval:
        """Return Wald or percentile limits, for estimates on any scale, such as differences."""
        band = None if self.band_seed is None else np.random.default_rng(self.band_seed)
        return error.interval(self.level, band)

    def share_limits(self, error: SamplingError, trials: Floats | Ints) -> Interval:
        """Return the limits of estimates that lie between 0 and 1.

        `trials` counts the independent observations behind each: a rate's denominator, or the
        smaller of an AUC's cases and controls. It gives an estimate of 0 or 1 its width.
        """
        plain = self.limits(error)
        return share_interval(error.estimate, plain, trials, self.level, logit=self.kind == "logit")


def _choose_kind(
    interval: IntervalKind | None, n_resamples: int | None, has_influence: bool
) -> IntervalKind:
    if interval is None:
        return "logit" if has_influence and n_resamples is None else "bootstrap"
    kind: IntervalKind = one_of("interval", interval, get_args(IntervalKind))
    if kind != "bootstrap" and not has_influence:
        raise ValueError(
            f"`interval={kind!r}` needs an influence function, and these estimates have none. "
            "Use `interval='bootstrap'`."
        )
    if kind != "bootstrap" and n_resamples is not None:
        raise ValueError(
            f"`n_resamples` does not apply to `interval={kind!r}`, which draws no resamples. "
            "Leave it out, or use `interval='bootstrap'`."
        )
    return kind
