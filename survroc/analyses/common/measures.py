"""One measure, such as the AUC or the Brier score, for every score in every cohort."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from survroc.analyses.common.estimable import EstimableHorizons, name_horizon
from survroc.arrays import Floats, Ints
from survroc.inference.bootstrap import Resampling
from survroc.inference.uncertainty import SamplingError
from survroc.input.horizons import Horizons
from survroc.messages import quoted


class Fit(Protocol):
    """A measure between 0 and 1, of one score in one cohort, at each estimable horizon."""

    @property
    def estimable(self) -> EstimableHorizons:
        """The cohort's follow-up, and the horizons that the estimates belong to."""

    @property
    def trials(self) -> Floats | Ints:
        """The independent observations behind each estimate: see `Confidence.share_limits`."""

    def error(self, resampling: Resampling | None) -> SamplingError:
        """Return the estimates with their bootstrap, or, given None, their influence."""


class Key(NamedTuple):
    """What names one estimate."""

    score: Hashable
    group: Hashable
    horizon: float


AnyFit = TypeVar("AnyFit", bound=Fit, covariant=True)


@dataclass(frozen=True)
class Measures(Generic[AnyFit]):
    """What the tables of intervals and comparisons are made from."""

    name: str  # of the measure's column
    method: str  # as tables name it
    horizons: Horizons
    fits: Mapping[tuple[Hashable, Hashable], AnyFit]  # by score, then group
    note: str  # on the whole cohort

    @property
    def scores(self) -> list[Hashable]:
        """The scores' names."""
        return list(dict.fromkeys(score for score, _ in self.fits))

    @property
    def groups(self) -> list[Hashable]:
        """The cohorts' names: a single None where the rows are not split."""
        return list(dict.fromkeys(group for _, group in self.fits))

    def remark(self, key: Key) -> str:
        """Return what else a table should say of one estimate: nothing, unless a subclass knows."""
        return ""

    def describe(self, score: Hashable, group: Hashable, horizon: object) -> str:
        """Name an estimate in a message, as "5-year of 'age' in 'validation'".

        Without a horizon, it is the mean over them.
        """
        words = ["the mean"]
        if isinstance(horizon, int | float):
            words = [name_horizon(self.horizons, horizon)]
        if len(self.scores) > 1:
            words.append(f"of {quoted(score)}")
        if group is not None:
            words.append(f"in {quoted(group)}")
        return " ".join(words)


def join_notes(*notes: str) -> str:
    """Join the notes that are not empty, each once."""
    return "; ".join(dict.fromkeys(filter(None, notes)))
