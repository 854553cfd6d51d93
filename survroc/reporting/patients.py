"""The patients of a report, read once so that every section has the same ones."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self, TypedDict, cast

import numpy as np
import pandas as pd

from survroc.arguments import Times, TimeUnit, Values
from survroc.arrays import COMPETING, Floats, Ints
from survroc.input.cohort import Cohort
from survroc.input.horizons import Horizons
from survroc.input.numbers import is_mostly_text
from survroc.messages import counted, listing, quoted

_MOST_LEVELS = 30


class At(TypedDict, total=False):
    """Some horizons, as the argument of an analysis."""

    years: Times
    times: Times


class Outcome(TypedDict):
    """How an analysis is to read the times and the status codes."""

    time_unit: TimeUnit | None
    competing: Values | None


@dataclass(frozen=True)
class Patients:
    """Those who have a time, an outcome and a score. Nothing here identifies them."""

    time: Floats
    status: Ints
    table: pd.DataFrame  # the score, then the covariates, which may be missing
    by: pd.Series | None
    time_unit: TimeUnit | None
    horizons: Horizons
    in_years: bool  # whether the horizons were asked as `years`

    @classmethod
    def of(cls, cohort: Cohort, years: Times | None, times: Times | None) -> Self:
        """Copy a cohort's columns, without its row labels."""
        if len(cohort.scores) != 1:
            raise ValueError(
                f"A report is of one `score`, not {listing(map(quoted, cohort.scores))}. Give the "
                "others as `covariates`, and it is compared with each."
            )
        ((name, values),) = cohort.scores.items()
        columns = {name: pd.Series(values, copy=True)}
        if levels := cohort.levels[name].names:
            codes = values.astype(int) - 1
            columns[name] = pd.Series(pd.Categorical.from_codes(codes, pd.Index(levels), True))
        for covariate, column in (cohort.covariates or {}).items():
            if covariate == name:
                raise ValueError(f"{quoted(name)} is the `score`. Leave it out of `covariates`.")
            _refuse_free_text(column)
            columns[covariate] = column.reset_index(drop=True)
        return cls(
            cohort.time.copy(),
            cohort.status.copy(),
            pd.DataFrame(columns),
            _cohort_of_each(cohort),
            cast("TimeUnit | None", cohort.time_unit),
            cohort.horizons(years, times),
            in_years=times is None,
        )

    @property
    def score(self) -> Hashable:
        """The score's name."""
        return self.table.columns[0]

    @property
    def covariates(self) -> list[Hashable]:
        """The covariates' names."""
        return list(self.table.columns[1:])

    @property
    def cohorts(self) -> list[Hashable]:
        """The cohorts' names; a single None where the patients are not split."""
        return [None] if self.by is None else list(self.by.cat.categories)

    @property
    def has_competing(self) -> bool:
        """Whether anyone had a competing event."""
        return bool((self.status == COMPETING).any())

    @property
    def outcome(self) -> Outcome:
        """The arguments that go with `time` and `status`."""
        competing = COMPETING if self.has_competing else None
        return Outcome(time_unit=self.time_unit, competing=competing)

    def at(self, horizons: Times) -> At:
        """Return the argument that asks for these horizons, in the user's own unit."""
        return At(years=horizons) if self.in_years else At(times=horizons)

    def within(self, cohort: Hashable) -> Self:
        """Return the patients of one cohort."""
        if self.by is None:
            return self
        members = self.by.cat.codes.to_numpy() == self.cohorts.index(cohort)
        table = self.table[members].reset_index(drop=True)
        return replace(
            self, time=self.time[members], status=self.status[members], table=table, by=None
        )


def _cohort_of_each(cohort: Cohort) -> pd.Series | None:
    if None in cohort.groups:
        return None
    codes = np.empty(len(cohort.time), dtype=int)
    for code, rows in enumerate(cohort.groups.values()):
        codes[rows] = code
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(list(cohort.groups))), name="cohort")


def _refuse_free_text(column: pd.Series) -> None:
    """Raise for ids or remarks: the page would list each one, and so each patient."""
    if is_mostly_text(column):
        distinct = column.nunique()
        if distinct > min(_MOST_LEVELS, max(2, len(column) // 2)):
            raise ValueError(
                f"{quoted(column.name)} has {counted(distinct, 'different text')}, so it looks "
                "like ids or remarks. Leave it out of `covariates`, or merge its categories."
            )
