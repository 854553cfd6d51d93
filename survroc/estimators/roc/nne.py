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
        span = [] if self.span is None else [f"span {self.span:g}"]
        return ", ".join(span + ["distance window"] * (self.window == "distance"))

    def curves(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> CurveWeights:
        """Return every curve, shaped (batch, horizons, cutoffs)."""
        n = len(follow_up)
        k = int(n * (self.span or 0.25 * n**-0.2) + 0.5)
        order, ends = ranking.sequence(counts)
        ends = np.broadcast_to(ends, (len(order), ends.shape[1]))
        if self.window == "rank":
            windows = [_by_rank(row, k) for row in ends]
        else:
            scores = np.broadcast_to(ranking.at_cutoffs(_padded(ranking.score)), ends.shape)
            windows = [_by_distance(*row, k) for row in zip(scores[:, :-1], ends, strict=True)]
        first, stop = np.stack(windows, axis=1)
        sizes = np.diff(ends)[:, None]
        survivors = window_survival(follow_up, order, first, stop) * sizes
        return CurveWeights(
            cases=running_total(sizes - survivors), controls=running_total(survivors)
        )


def _padded(score: Floats) -> Floats:
    """Repeat the lowest score, so that there is one for each number of positives."""
    return np.concatenate([score, score[:, -1:]], axis=1)


def _by_rank(ends: Ints, k: int) -> Ints:
    """Return, for each group of tied scores, the subjects whose mid-rank is within k of its own."""
    doubled = ends[:-1] + ends[1:]
    edges = [doubled.searchsorted(doubled - 2 * k), doubled.searchsorted(doubled + 2 * k, "right")]
    return np.take(ends, edges)


def _by_distance(score: Floats, ends: Ints, k: int) -> Ints:
    """Return, for each group of tied scores, those no further off than the kth subject above."""
    everyone = np.repeat(score, np.diff(ends))
    radius = np.abs(everyone[np.maximum(ends[1:] - 1 - k, 0)] - score)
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
