"""Inverse probability of censoring weighting (Uno et al. 2007; Blanche et al. 2013)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from survroc.arrays import CENSORED, COMPETING, Floats, Ints
from survroc.estimators.censoring import MODELS, fit_censoring, kaplan_meier_weights
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, pick
from survroc.estimators.roc.base import Estimator, Summary
from survroc.estimators.roc.curves import CurveWeights, weighted_auc, weighted_curves


class Weights(NamedTuple):
    """At one horizon, each subject's weight in ranked order, as (batch, n)."""

    cases: Floats
    event_free: NDArray[Any]  # in multiples of `unit`, so that they can be whole numbers
    unit: Floats  # (batch, 1)
    competing: Floats | None


@dataclass(frozen=True)
class InverseWeighting(Estimator):
    """Those whose outcome is known stand in for those who were censored before the horizon."""

    title = "IPCW"
    accepts = ("competing",)

    censoring: str = field(default="km", metadata={"choices": ("km", *MODELS)})
    controls: str = field(default="non_cases", metadata={"choices": ("non_cases", "event_free")})

    @property
    def variant(self) -> str:
        """The options that differ from the defaults, in words."""
        model = [f"{self.censoring.title()} censoring"] * (self.censoring != "km")
        return ", ".join(model + ["event-free controls"] * (self.controls == "event_free"))

    def curves(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> CurveWeights:
        """Return every curve, shaped (batch, horizons, cutoffs)."""
        roles = map(self.roles, self.weights(follow_up, ranking, counts))
        stacked = (np.stack(role, axis=1) for role in zip(*roles, strict=True))
        return weighted_curves(ranking, *stacked)

    def auc(self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None) -> Floats:
        """Return every area, shaped (batch, horizons)."""
        areas = [self._auc(ranking, each) for each in self.weights(follow_up, ranking, counts)]
        return np.stack(areas, axis=1)

    def summary(self, follow_up: FollowUp, ranking: Ranking) -> Summary:
        """Describe the curves of one score vector, without building them."""
        auc = self.auc(follow_up, ranking)[0]
        return Summary(auc, np.zeros_like(auc), None)

    def roles(self, weights: Weights) -> list[Floats]:
        """Return the weights of cases, of controls, and of those who are neither, if any."""
        event_free = weights.event_free * weights.unit
        if weights.competing is None:
            return [weights.cases, event_free]
        if self.controls == "non_cases":
            return [weights.cases, event_free + weights.competing]
        return [weights.cases, event_free, weights.competing]

    def weights(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> Iterator[Weights]:
        """Yield the weights at each horizon."""
        order, cuts = ranking.order, follow_up.cuts
        if self.censoring == "km":
            inverse = kaplan_meier_weights(follow_up, counts)
            at_own_time, units = inverse[:, :-1], inverse[:, cuts]
        else:
            at_own_time, at_horizons = self._modelled(follow_up, ranking, counts)
            units = np.ones((1, len(cuts)))
        known = np.zeros((len(at_own_time), len(follow_up)))
        known[:, : cuts[-1]] = at_own_time[:, : cuts[-1]]
        if counts is not None:
            known *= counts
        competing = None
        if follow_up.has_competing:
            competing = pick(known * (follow_up.status == COMPETING), order)
        known *= follow_up.is_event
        cases, drawn = pick(known, order), None if counts is None else pick(counts, order)
        for h, cut in enumerate(cuts):
            event_free: NDArray[Any] = order >= cut
            ended = ~event_free
            if drawn is not None:
                event_free = event_free * drawn
            if self.censoring != "km":
                event_free = event_free * pick(at_horizons[:, h], order)
            rivals = None if competing is None else competing * ended
            yield Weights(cases * ended, event_free, units[:, h, None], rivals)

    def _auc(self, ranking: Ranking, weights: Weights) -> Floats:
        if weights.competing is None or self.controls == "event_free":
            return weighted_auc(ranking, weights.cases, weights.event_free)
        return weighted_auc(ranking, *self.roles(weights))

    def _modelled(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None
    ) -> tuple[Floats, Floats]:
        """Return 1/G given the score: before each subject's own time, and at each horizon."""
        n = len(follow_up)
        scores = np.empty_like(ranking.score)
        np.put_along_axis(scores, ranking.order, ranking.score, axis=1)
        scores, drawn = np.broadcast_arrays(scores, 1 if counts is None else counts)
        hazards = np.zeros((len(scores), 1 + len(follow_up.cuts), n))
        for score, count, out in zip(scores, drawn, hazards, strict=True):
            positions = np.repeat(np.arange(n), count)
            sample = follow_up.take(positions)
            if (sample.status == CENSORED).any():
                hazard = fit_censoring(self.censoring, sample, score[positions])
                out[0, positions] = hazard(np.arange(n)) * (sample.status != CENSORED)
                for row, cut in zip(out[1:], positions.searchsorted(follow_up.cuts), strict=True):
                    row[positions[cut:]] = hazard(np.array([cut]))[cut:]
        np.exp(hazards, out=hazards)
        return hazards[:, 0], hazards[:, 1:]
