"""What is done to a marker before it is weighed, learnt once from the training patients."""

from dataclasses import dataclass, fields
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from survroc.arrays import Bools, Floats, Ints
from survroc.messages import quoted

Transform: TypeAlias = Literal["log2", "zscore"]

_TAIL = 0.025  # the share of patients on either side of a marker's usual range
_EXTREME = 1  # how far beyond that range, in its own widths, a value is extreme


@dataclass(frozen=True)
class Preparation:
    """One value for each term. The order is: logarithm, caps, standardising.

    A statistic that is unknown, or has no meaning for the term, is NaN.
    """

    is_logged: Bools  # log2(x + 1); every number below is on that scale
    is_standardised: Bools
    cap_low: Floats  # infinite where there is none
    cap_high: Floats
    mean: Floats  # of the capped values
    sd: Floats
    usual_low: Floats  # the central 95% of the training patients
    usual_high: Floats

    @classmethod
    def none(cls, count: int) -> "Preparation":
        """Return the preparation that leaves so many terms as they are."""
        no, unknown = np.zeros(count, dtype=bool), np.full(count, np.nan)
        return cls(no, no, np.full(count, -np.inf), np.full(count, np.inf), *[unknown] * 4)

    @classmethod
    def learn(
        cls, values: Floats, is_measured: Bools, is_marker: Bools, transform: str | None, cap: bool
    ) -> "Preparation":
        """Learn from (terms, n) values. Only markers that are measured, not categories, change."""
        may_change = is_measured & is_marker
        is_logged = may_change & (transform == "log2")
        values = _logged(values, is_logged)
        lowest, low, _, high, highest = landmarks(values)

        # A side is capped only if a value lies further beyond the usual range than that is wide:
        # 5.9 standard deviations of a normal marker. Tame markers then give glmnet's own fit.
        width = high - low
        may_cap = may_change & (width > 0) & cap
        cap_low = np.where(may_cap & (lowest < low - _EXTREME * width), low, -np.inf)
        cap_high = np.where(may_cap & (highest > high + _EXTREME * width), high, np.inf)
        mean, sd = _mean_and_sd(_capped(values, cap_low, cap_high))

        is_standardised = may_change & (sd > 0) & (transform == "zscore")
        usual = [np.where(is_measured, end, np.nan) for end in (low, high)]
        return cls(is_logged, is_standardised, cap_low, cap_high, mean, sd, *usual)

    def take(self, terms: Ints) -> "Preparation":
        """Return the preparation of some of the terms."""
        return Preparation(*(getattr(self, field.name)[terms] for field in fields(self)))

    def logged(self, values: Floats) -> Floats:
        """Return (terms, n) values on the scale of the caps and the usual range."""
        return _logged(values, self.is_logged)

    def apply(self, values: Floats) -> Floats:
        """Return (terms, n) values as the coefficients weigh them."""
        values = _capped(self.logged(values), self.cap_low, self.cap_high)
        if not self.is_standardised.any():
            return values
        center = np.where(self.is_standardised, self.mean, 0)
        spread = np.where(self.is_standardised, self.sd, 1)
        return (values - center[:, None]) / spread[:, None]

    @property
    def prepared_sd(self) -> Floats:
        """The training patients' standard deviation of what `apply` returns."""
        return np.where(self.is_standardised, 1, self.sd)

    def changes(self) -> str:
        """Return how many terms `apply` changes in each way, as "12 logged, 3 capped"."""
        is_capped = np.isfinite(self.cap_low) | np.isfinite(self.cap_high)
        ways = {"logged": self.is_logged, "capped": is_capped, "standardised": self.is_standardised}
        return ", ".join(f"{terms.sum():,} {way}" for way, terms in ways.items() if terms.any())

    def describe(self, term: int, name: str) -> str:
        """Return what `apply` does to one term, as arithmetic on its name."""
        text = f"log2({name} + 1)" if self.is_logged[term] else name
        if np.isfinite(self.cap_low[term]):
            text = f"max({text}, {self.cap_low[term]:.4g})"
        if np.isfinite(self.cap_high[term]):
            text = f"min({text}, {self.cap_high[term]:.4g})"
        if self.is_standardised[term]:
            mean = self.mean[term]
            text = f"({text} {'+' if mean < 0 else '-'} {abs(mean):.4g}) / {self.sd[term]:.4g}"
        return text


def landmarks(values: Floats) -> Floats:
    """Return each row's least value, 2.5%, 50% and 97.5% points and greatest, ignoring NaN.

    Each is a value that some patient has. This is many times as fast as `numpy.nanquantile`.
    """
    ordered = np.sort(values, axis=1)  # which puts NaN last
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
    middle = last // 2
    tail = np.minimum(np.ceil(_TAIL * last).astype(int), middle)
    positions = np.array([np.zeros_like(last), tail, middle, last - tail, last])
    return ordered[np.arange(len(values)), positions]


def refuse_negative(values: Floats, is_logged: Bools, names: pd.Index) -> None:
    """Raise if one of the (terms, n) values whose logarithm is to be taken is negative."""
    if not is_logged.any():
        return
    lowest = np.fmin.reduce(values, axis=1, initial=0)
    negative = np.flatnonzero(is_logged & (lowest < 0))
    if len(negative):
        raise ValueError(
            f"{quoted(names[negative[0]])} has the negative value {lowest[negative[0]]:.4g}, so it "
            "looks logged or standardised already. A signature with `transform='log2'` takes the "
            "logarithm itself: give it unlogged expression, or fit one without `transform`."
        )


def _logged(values: Floats, is_logged: Bools) -> Floats:
    if not is_logged.any():
        return values
    values = values.copy()
    values[is_logged] = np.log2(values[is_logged] + 1)
    return values


def _capped(values: Floats, low: Floats, high: Floats) -> Floats:
    if np.isinf(low).all() and np.isinf(high).all():
        return values
    return values.clip(low[:, None], high[:, None])


def _mean_and_sd(values: Floats) -> tuple[Floats, Floats]:
    """Summarise each row over its known values; NumPy's own would warn of a row that has none."""
    known = ~np.isnan(values)
    count = known.sum(axis=1)
    mean = values.sum(axis=1, where=known) / np.maximum(count, 1)
    squares = np.square(values - mean[:, None]).sum(axis=1, where=known)
    return mean, np.sqrt(squares / np.maximum(count - 1, 1))
