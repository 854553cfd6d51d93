"""A short way for NumPy arrays in which no check could find anything to convert or report.

Wrapping arrays as pandas columns takes longer than analysing a few hundred patients, which
matters in simulations and grid searches. Anything in the least doubt takes the full way.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from survroc.arguments import PerHorizon
from survroc.arrays import Floats, Ints
from survroc.input.by_horizon import places_of
from survroc.input.horizons import Horizons
from survroc.input.score_columns import GivenScores


@dataclass(frozen=True)
class CleanArrays:
    """Times above 0, events as 0 and 1, and finite scores, all of one length."""

    time: Floats
    status: Ints
    scores: dict[Hashable, Floats]
    per_horizon: dict[Hashable, PerHorizon]  # the scores that have a row for each of its columns

    @classmethod
    def of(cls, time: object, event: object, given: GivenScores) -> "CleanArrays | None":
        """Return the arrays, or None unless they are all clean."""
        if type(time) is not np.ndarray or type(event) is not np.ndarray:
            return None
        if time.ndim != 1 or event.shape != time.shape or event.dtype.kind not in "biuf":
            return None
        is_event = event == 1
        if not 0 < np.count_nonzero(is_event) == np.count_nonzero(event):
            return None
        times = _finite([time], len(time))
        if times is None or times.min() <= 0:
            return None

        scores, per_horizon = {}, {}
        for one in given.each:
            name = given.role if one.name is None else one.name
            values = _finite(list(one.columns), len(time))
            if values is None or name in scores:
                return None
            if isinstance(one.source, PerHorizon):
                scores[name], per_horizon[name] = values, one.source
            else:
                scores[name] = values[0]
        return cls(times[0], is_event.view(np.int8), scores, per_horizon)

    def scores_at(self, horizons: Horizons, role: str) -> dict[Hashable, Floats]:
        """Return the scores, with those that differ by horizon in the order asked."""
        asked = {
            name: self.scores[name][places_of(score, horizons, role)]
            for name, score in self.per_horizon.items()
        }
        return self.scores | asked


def _finite(columns: list[object], size: int) -> Floats | None:
    """Return (columns, size) floats, if each column is an array of whole or float64 numbers."""
    arrays = [one for one in columns if type(one) is np.ndarray and one.shape == (size,)]
    if not arrays or len(arrays) < len(columns):
        return None
    if not all(one.dtype == np.float64 or one.dtype.kind in "iu" for one in arrays):
        return None
    values = np.asarray(arrays[0][None] if len(arrays) == 1 else arrays, dtype=float)
    return values if np.isfinite(values).all() else None
