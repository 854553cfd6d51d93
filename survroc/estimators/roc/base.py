"""What a time-dependent ROC estimator provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar, NamedTuple

from survroc.arrays import Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.curves import CurveWeights


class Summary(NamedTuple):
    """One score's results at each horizon, with its curves if they came at no extra cost."""

    auc: Floats
    overshoot: Floats
    curves: CurveWeights | None


@dataclass(frozen=True)
class Estimator(ABC):
    """An estimator and its options.

    The options are the fields of a subclass. Their metadata has "help", and either "choices" or,
    for a number, the "default" in words. Every public function and command takes them from there.

    A batch is many score vectors (a screen), one score vector with many `counts` (a bootstrap),
    or many of each, paired row by row (a model refitted on each resample). `counts` say how often
    each subject is drawn, in rows that sum to n. Results at horizons that `FollowUp.estimable`
    rejects mean nothing.
    """

    title: ClassVar[str]  # its name in a figure
    accepts: ClassVar[tuple[str, ...]]  # which of "entry" and "competing" it can handle

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            if choices and value not in choices:
                listed = ", ".join(map(repr, choices))
                raise ValueError(f"`{option.name}={value!r}` does not exist; choose from {listed}.")

    @property
    def variant(self) -> str:
        """The options that differ from the defaults, in words."""
        return ""

    @property
    def competing_are_controls(self) -> bool:
        """Whether those with a competing event by the horizon count as controls."""
        return False

    @abstractmethod
    def curves(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> CurveWeights:
        """Return every curve, shaped (batch, horizons, cutoffs)."""

    def auc(self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None) -> Floats:
        """Return every area, shaped (batch, horizons)."""
        return self.curves(follow_up, ranking, counts).auc

    def summary(self, follow_up: FollowUp, ranking: Ranking) -> Summary:
        """Describe the curves of one score vector."""
        curves = self.curves(follow_up, ranking)[0]
        return Summary(curves.auc, curves.overshoot, curves)

    def has_influence(self, follow_up: FollowUp) -> bool:
        """Whether the two influence functions below exist here. If not, the bootstrap is used."""
        return False

    def auc_influence(
        self, follow_up: FollowUp, ranking: Ranking, curves: CurveWeights | None = None
    ) -> Floats:
        """Return n times the derivative of each AUC in each subject's weight.

        The shape is (horizons, n), with the subjects in time order. `curves` are those of
        `summary`, if they were kept.
        """
        raise NotImplementedError

    def rate_influence(self, follow_up: FollowUp, ranking: Ranking, point: int) -> Floats:
        """Return the same for the four `CurveWeights.rates` at a cutoff, as (horizons, 4, n)."""
        raise NotImplementedError
