"""Every cohort's groups, and what they share."""

from collections.abc import Hashable
from dataclasses import dataclass

from survroc.analyses.groups.comparison import Comparison
from survroc.analyses.groups.cutoffs import Cutter
from survroc.arrays import Floats
from survroc.input.cohort import Cohort
from survroc.input.horizons import PER_YEAR, time_axis_label


@dataclass(frozen=True)
class Grouping:
    """What the tables and figures of `RiskGroups` are made from."""

    cohort: Cohort
    cutter: Cutter
    names: list[Hashable]  # of the groups, from the lowest scores
    comparisons: dict[Hashable, Comparison]  # by cohort; a single None where there is no `by`
    cutoff_notes: dict[Hashable, str]  # where each cohort's cutoff came from, if from elsewhere
    has_competing: bool

    def for_figures(self, time: Floats) -> Floats:
        """Return times in years, if their unit is known."""
        unit = self.cohort.time_unit
        return time if unit is None else time / PER_YEAR[unit]

    @property
    def time_label(self) -> str:
        """The title of an axis of times `for_figures`."""
        return time_axis_label(None if self.cohort.time_unit is None else "years")
