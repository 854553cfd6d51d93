"""Intervals and tests, from either of the two descriptions of an estimate's sampling error.

Nothing here knows which measure is estimated: an AUC, a rate, a Brier score or a difference.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from survroc.arrays import Floats, Ints
from survroc.estimators.roc.curves import ratio

ROUNDING = 1e-12  # estimates this close differ only by floating-point error

# A band's quantile is simulated. The most draws fix it to about 0.003, and the fewest, which
# are used where there are very many estimates, to 0.01.
_MOST_DRAWS, _FEWEST_DRAWS = 200_000, 20_000
_VALUES_IN_ALL, _VALUES_AT_ONCE = 20_000_000, 1_000_000


class Interval(NamedTuple):
    """For each estimate: its standard error, limits, and the resamples that gave no value."""

    se: Floats
    low: Floats
    high: Floats
    n_failed: Ints


@dataclass(frozen=True)
class Influence:
    """Estimates whose error is a sum of independent `terms` (estimates, subjects).

    The squares of an estimate's terms add up to its variance.
    """

    estimate: Floats
    terms: Floats

    @classmethod
    def of(cls, estimate: Floats, influence: Floats) -> Self:
        """Build from influence functions: n times the derivatives in each subject's weight."""
        n = influence.shape[-1]
        return cls(estimate, influence / np.sqrt(n * (n - 1.0)))

    def take(self, which: Ints | list[int]) -> "Influence":
        """Return some of the estimates."""
        return Influence(self.estimate[which], self.terms[which])

    def weighted_sum(self, weights: Floats) -> "Influence":
        """Return one estimate: the sum of these with fixed weights."""
        return Influence(weights[None] @ self.estimate, weights[None] @ self.terms)

    def minus(self, other: Self, paired: bool) -> "Influence":
        """Return the differences from estimates on the same subjects, or on others."""
        terms = self.terms - other.terms if paired else np.hstack([self.terms, other.terms])
        return Influence(self.estimate - other.estimate, terms)

    @property
    def se(self) -> Floats:
        """Standard errors."""
        return np.sqrt(np.einsum("kn,kn->k", self.terms, self.terms))

    def interval(self, level: float, band: np.random.Generator | None = None) -> Interval:
        """Return Wald intervals; with a generator, ones that hold for all estimates at once."""
        se = self.se
        z = normal_quantile(level) if band is None else _band_quantile(level, self.terms, band)
        none_failed = np.zeros(len(se), dtype=int)
        return Interval(se, self.estimate - z * se, self.estimate + z * se, none_failed)

    def p_value(self) -> Floats:
        """Test, on both sides, that each estimate is 0."""
        from scipy.special import ndtr

        distance = np.abs(self.estimate)
        return np.where(distance < ROUNDING, 1.0, 2 * ndtr(-ratio(distance, self.se)))


@dataclass(frozen=True)
class Resamples:
    """Estimates with their bootstrap `values` (estimates, resamples), NaN where not estimable."""

    estimate: Floats
    values: Floats

    def take(self, which: Ints | list[int]) -> "Resamples":
        """Return some of the estimates."""
        return Resamples(self.estimate[which], self.values[which])

    def weighted_sum(self, weights: Floats) -> "Resamples":
        """Return one estimate: the sum of these with fixed weights."""
        return Resamples(weights[None] @ self.estimate, weights[None] @ self.values)

    def minus(self, other: Self, paired: bool) -> "Resamples":
        """Return the differences, which are paired if both drew the same subjects."""
        return Resamples(self.estimate - other.estimate, self.values - other.values)

    def interval(self, level: float, band: np.random.Generator | None = None) -> Interval:
        """Return percentile intervals; with a generator, widened to hold for all at once."""
        known = np.isfinite(self.values)
        samples = [row[is_known] for row, is_known in zip(self.values, known, strict=True)]
        # One value has no spread, so such an estimate gets NaN throughout.
        samples = [sample if len(sample) > 1 else np.full(2, np.nan) for sample in samples]
        if band is not None:
            deviations = self.values - np.array([[sample.mean()] for sample in samples])
            level = 2 * NormalDist().cdf(_band_quantile(level, deviations, band)) - 1
        tails = [0.5 - level / 2, 0.5 + level / 2]
        low, high = np.array([np.quantile(sample, tails) for sample in samples]).T
        se = np.array([sample.std(ddof=1) for sample in samples])
        return Interval(se, low, high, n_failed=(~known).sum(axis=1))

    def p_value(self) -> Floats:
        """Return the smallest 1 - level at which each percentile interval excludes 0."""
        not_above = (self.values <= ROUNDING).sum(axis=1)
        not_below = (self.values >= -ROUNDING).sum(axis=1)
        drawn = np.isfinite(self.values).sum(axis=1)
        # The sample itself counts as one more resample, so that p is never 0.
        smaller_tail = (np.minimum(not_above, not_below) + 1) / (drawn + 1)
        return np.where(drawn > 1, np.minimum(1, 2 * smaller_tail), np.nan)


SamplingError: TypeAlias = Influence | Resamples


def normal_quantile(level: float) -> float:
    """Return the z of a two-sided interval: 1.96 for 0.95."""
    return NormalDist().inv_cdf(0.5 + level / 2)


def _band_quantile(level: float, errors: Floats, rng: np.random.Generator) -> float:
    """Return the quantile of the largest |Z|, where Z has the correlation of rows of `errors`."""
    pointwise = normal_quantile(level)
    errors = np.nan_to_num(errors)
    covariance = errors @ errors.T
    sd = np.sqrt(covariance.diagonal())
    varies = sd > ROUNDING
    size = int(varies.sum())
    if size < 2:
        return pointwise
    correlation = covariance[np.ix_(varies, varies)] / np.outer(sd[varies], sd[varies])

    # Horizons with no event between them have the same error, and add no direction to draw in.
    variances, directions = np.linalg.eigh(correlation)
    real = variances > 1e-9
    mixing = (directions[:, real] * np.sqrt(variances[real])).T

    n_draws = int(np.clip(_VALUES_IN_ALL // size, _FEWEST_DRAWS, _MOST_DRAWS))
    largest = np.empty(n_draws)
    for part in np.array_split(largest, 1 + n_draws * size // _VALUES_AT_ONCE):
        draws = rng.standard_normal((len(part), len(mixing))) @ mixing
        part[:] = np.abs(draws).max(axis=1)
    return max(pointwise, float(np.quantile(largest, level)))
