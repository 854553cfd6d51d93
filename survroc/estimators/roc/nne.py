"""The nearest-neighbour estimator of Heagerty, Lumley and Pepe (2000)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, running_total
from survroc.estimators.roc.base import Estimator
from survroc.estimators.roc.curves import CurveWeights
from survroc.estimators.roc.windows import window_survival


@dataclass(frozen=True)
class NearestNeighbour(Estimator):
    """Each subject is part case and part control, by the survival of those who score alike."""

    title = "Nearest-neighbour"
    accepts = ("entry",)

    span: float | None = field(
        default=None,
        metadata={
            "help": "The share of subjects on each side of a score that are its neighbours.",
            "default": "0.25 * n ** -0.2",
        },
    )
    window: str = field(
        default="rank",
        metadata={
            "help": 'How neighbours are found. "distance" gives R\'s numbers, which change with '
            "the scale of the score.",
            "choices": ("rank", "distance"),
        },
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span is not None and not (isinstance(self.span, Real) and 0 < self.span < 1):
            raise ValueError(
                f"`span={self.span!r}` is not between 0 and 1. It is the share of subjects on "
                "each side of a score that count as its neighbours, such as 0.05."
            )

    @property
    def variant(self) -> str:
        """The options that differ from the defaults, in words."""
        words = []
        if self.span is not None:
            words.append(f"span {self.span:g}")
        if self.window == "distance":
            words.append("distance window")
        return ", ".join(words)

    def curves(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> CurveWeights:
        """Return every curve, shaped (batch, horizons, cutoffs)."""
        order, ends = ranking.sequence(counts)
        ends = np.broadcast_to(ends, (len(order), ends.shape[1]))
        # Those between two cutoffs have the same score, and so the same neighbours.
        first, stop = self._windows(ranking, ends, len(follow_up))
        group_sizes = np.diff(ends)[:, None]
        controls = window_survival(follow_up, order, first, stop) * group_sizes
        cases = group_sizes - controls
        return CurveWeights(running_total(cases), running_total(controls))

    def _windows(self, ranking: Ranking, ends: Ints, n: int) -> Ints:
        """Return where each group's neighbours start and stop, as (2, batch, groups)."""
        span = 0.25 * n**-0.2 if self.span is None else self.span
        k = int(n * span + 0.5)  # neighbours on each side
        if self.window == "rank":
            return np.stack([_by_rank(row, k) for row in ends], axis=1)
        # A group's score is the first one after its cutoff. The last cutoff has none: pad it.
        padded = np.concatenate([ranking.score, ranking.score[:, -1:]], axis=1)
        scores = np.broadcast_to(ranking.at_cutoffs(padded), ends.shape)[:, :-1]
        windows = [_by_distance(score, row, k) for score, row in zip(scores, ends, strict=True)]
        return np.stack(windows, axis=1)


def _by_rank(ends: Ints, k: int) -> Ints:
    """Return, for each group of tied scores, the subjects whose mid-rank is within k of its own."""
    doubled_rank = ends[:-1] + ends[1:]
    first_group = doubled_rank.searchsorted(doubled_rank - 2 * k)
    stop_group = doubled_rank.searchsorted(doubled_rank + 2 * k, "right")
    return np.take(ends, [first_group, stop_group])


def _by_distance(score: Floats, ends: Ints, k: int) -> Ints:
    """Return, for each group of tied scores, those no further off than the kth subject above."""
    everyone = np.repeat(score, np.diff(ends))
    kth_above = np.maximum(ends[1:] - 1 - k, 0)
    radius = np.abs(everyone[kth_above] - score)
    # R compares rounded differences, so searching for score ± radius would not give its windows.
    first = _count_while(everyone, lambda other: other - score > radius)
    stop = _count_while(everyone, lambda other: score - other <= radius)
    return np.stack([first, stop])


def _count_while(values: Floats, holds: Callable[[Floats], Bools]) -> Ints:
    """Bisect for how many leading `values` pass each of the tests that `holds` makes at once."""
    count = np.zeros(1, dtype=np.intp)
    for bit in reversed(range(len(values).bit_length())):
        trial = count + (1 << bit)
        passes = (trial <= len(values)) & holds(values.take(trial - 1, mode="clip"))
        count = np.where(passes, trial, count)
    return count
