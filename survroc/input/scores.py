"""One or several scores, by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from survroc.arrays import Floats
from survroc.input.columns import as_frame
from survroc.input.numbers import to_numbers
from survroc.input.spelling import MISSING, folded
from survroc.messages import listing, quoted


@dataclass(frozen=True)
class Levels:
    """The ordered categories of a score, which count 1, 2, 3, ...; none if it is numeric."""

    names: tuple[Any, ...] = ()

    def label(self, cutoff: float) -> Any:
        """Return a cutoff as the user knows it."""
        return self.names[int(cutoff) - 1] if self.names and np.isfinite(cutoff) else cutoff

    def number(self, cutoff: Any) -> float:
        """Return a user's cutoff on the numeric scale."""
        if self.names and cutoff in self.names:
            return self.names.index(cutoff) + 1
        if not self.names and isinstance(cutoff, Real) and not np.isnan(float(cutoff)):
            return float(cutoff)
        allowed = f"one of {listing(map(quoted, self.names))}" if self.names else "a number"
        raise ValueError(f"The cutoff {quoted(cutoff)} is not {allowed}.")


def split_scores(score: Any, has_data: bool) -> list[Any]:
    """Return the names or columns that a `score` argument stands for."""
    if isinstance(score, Mapping | pd.DataFrame) or hasattr(score, "get_columns"):
        if isinstance(score, Mapping):  # each on its own, so that plain arrays stay unlabelled
            return [_named(values, name) for name, values in score.items()]
        return [column for _, column in as_frame(score).items()]
    is_list = isinstance(score, list | tuple | pd.Index | np.ndarray)
    if has_data and is_list and all(isinstance(name, str) for name in score):
        return [str(name) for name in score]
    return [score]


def _named(values: Any, name: Any) -> Any:
    return values.rename(name) if isinstance(values, pd.Series) else pd.Index(values, name=name)


def to_score(column: pd.Series) -> tuple[Floats, Levels]:
    """Return a score as numbers, with its levels if it is an ordered categorical."""
    how = (
        f"give their order from low to high risk, as in df[{column.name!r}] = pandas.Categorical("
        f"df[{column.name!r}], categories=['I', 'II', 'III'], ordered=True), or number them."
    )
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return to_numbers(column, f" If the values are categories, {how}"), Levels()
    if not column.dtype.ordered:
        raise ValueError(f"{quoted(column.name)} has categories without an order: {how}")
    names = tuple(column.dtype.categories.tolist())
    numbers = [np.nan if folded(name) in MISSING else at for at, name in enumerate(names, 1)]
    return np.array([*numbers, np.nan])[column.cat.codes], Levels(names)
