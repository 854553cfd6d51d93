"""Intervals and tests, from either of the two descriptions of an estimate's sampling error."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.roc.curves import ratio

_BAND_DRAWS = 200_000


class Interval(NamedTuple):
    """For each estimate: its standard error, limits, and the resamples that gave no value."""

    se: Floats
    low: Floats
    high: Floats
    n_failed: Ints


@dataclass(frozen=True)
class Influence:
    """Estimates whose error is a sum of independent `terms` (estimates, subjects)."""

    estimate: Floats
    terms: Floats

    def minus(self, other: Self, paired: bool) -> "Influence":
        """Return the differences from estimates on the same subjects, or on others."""
        terms = self.terms - other.terms if paired else np.hstack([self.terms, other.terms])
        return Influence(self.estimate - other.estimate, terms)

    @property
    def se(self) -> Floats:
        """Standard errors."""
        return np.sqrt(np.einsum("kn,kn->k", self.terms, self.terms))

    def interval(self, level: float, band: np.random.Generator | None = None) -> Interval:
        """Return normal intervals; with a generator, ones that hold for all estimates at once."""
        se = self.se
        z = _normal_quantile(level, None if band is None else self.terms, band)
        failed = np.zeros(len(se), dtype=int)
        return Interval(se, self.estimate - z * se, self.estimate + z * se, failed)

    def p_value(self) -> Floats:
        """Test, on both sides, that each estimate is 0."""
        from scipy.special import ndtr

        z = ratio(np.abs(self.estimate), self.se)
        return np.where(np.abs(self.estimate) < 1e-12, 1.0, 2 * ndtr(-z))


@dataclass(frozen=True)
class Resamples:
    """Estimates with their bootstrap `values` (estimates, resamples), NaN where not estimable."""

    estimate: Floats
    values: Floats

    def minus(self, other: Self, paired: bool) -> "Resamples":
        """Return the differences, which are paired if both drew the same subjects."""
        return Resamples(self.estimate - other.estimate, self.values - other.values)

    def interval(self, level: float, band: np.random.Generator | None = None) -> Interval:
        """Return percentile intervals; with a generator, widened to hold for all at once."""
        known = np.isfinite(self.values)
        rows = [row[ok] for row, ok in zip(self.values, known, strict=True)]
        rows = [row if len(row) > 1 else np.full(2, np.nan) for row in rows]
        if band is not None:
            deviations = self.values - np.array([[row.mean()] for row in rows])
            level = 2 * NormalDist().cdf(_normal_quantile(level, deviations, band)) - 1
        low, high = np.array(
            [np.quantile(row, [0.5 - level / 2, 0.5 + level / 2]) for row in rows]
        ).T
        se = np.array([row.std(ddof=1) for row in rows])
        return Interval(se, low, high, (~known).sum(axis=1))

    def p_value(self) -> Floats:
        """Return the smallest 1 - level at which each percentile interval excludes 0."""
        tails = np.minimum((self.values <= 1e-12).sum(axis=1), (self.values >= -1e-12).sum(axis=1))
        drawn = np.isfinite(self.values).sum(axis=1)
        return np.where(drawn > 1, np.minimum(1, 2 * (tails + 1) / (drawn + 1)), np.nan)


def _normal_quantile(level: float, errors: Floats | None, rng: np.random.Generator | None) -> float:
    """Return the quantile of |Z|, or of the largest |Z| with the correlation of rows of errors."""
    pointwise = NormalDist().inv_cdf(0.5 + level / 2)
    if errors is None or rng is None:
        return pointwise
    errors = np.nan_to_num(errors)
    covariance = errors @ errors.T
    sd = np.sqrt(covariance.diagonal())
    varies = sd > 1e-12
    if varies.sum() < 2:
        return pointwise
    correlation = covariance[np.ix_(varies, varies)] / np.outer(sd[varies], sd[varies])
    draws = rng.multivariate_normal(np.zeros(varies.sum()), correlation, _BAND_DRAWS, method="eigh")
    return max(pointwise, float(np.quantile(np.abs(draws).max(axis=1), level)))
