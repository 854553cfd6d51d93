"""Inverse probability of censoring weighting (Uno et al. 2007; Blanche et al. 2013)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from survroc.arrays import CENSORED, COMPETING, Bools, Floats, Ints
from survroc.estimators.censoring import MODELS, CensoringTerm, fit_censoring, kaplan_meier_weights
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking, pick
from survroc.estimators.roc.base import Estimator, Summary
from survroc.estimators.roc.curves import (
    CurveWeights,
    placements,
    ratio,
    weighted_auc,
    weighted_curves,
)


class Weights(NamedTuple):
    """At one horizon, each subject's weight in ranked order, as (batch, n)."""

    cases: Floats
    event_free: Floats | Ints | Bools  # in multiples of `unit`, so that they can be whole numbers
    unit: Floats  # (batch, 1)
    competing: Floats | None


@dataclass(frozen=True)
class InverseWeighting(Estimator):
    """Those whose outcome is known stand in for those who were censored before the horizon."""

    title = "IPCW"
    accepts = ("competing",)

    censoring: str = field(
        default="km",
        metadata={
            "choices": ("km", *MODELS),
            "help": "The model of the censoring times; cox and aalen let them depend on the score.",
        },
    )
    controls: str = field(
        default="non_cases",
        metadata={
            "choices": ("non_cases", "event_free"),
            "help": "Whether those with a competing event count as controls.",
        },
    )

    @property
    def variant(self) -> str:
        """The options that differ from the defaults, in words."""
        words = []
        if self.censoring != "km":
            words.append(f"{self.censoring.title()} censoring")
        if self.controls == "event_free":
            words.append("event-free controls")
        return ", ".join(words)

    @property
    def competing_are_controls(self) -> bool:
        """Whether those with a competing event by the horizon count as controls."""
        return self.controls == "non_cases"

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

    def has_influence(self, follow_up: FollowUp) -> bool:
        """Whether the weights are Kaplan-Meier's, the only ones whose error is known here."""
        return self.censoring == "km"

    def auc_influence(
        self, follow_up: FollowUp, ranking: Ranking, curves: CurveWeights | None = None
    ) -> Floats:
        """Return each subject's influence on each AUC, as (horizons, n) in time order."""
        influence = np.empty((len(follow_up.horizons), len(follow_up)))
        censoring = CensoringTerm(follow_up)
        for slot, weights in enumerate(self.weights(follow_up, ranking)):
            cases, controls = self.roles(weights)[:2]
            controls_below, cases_above = placements(ranking, cases, controls)
            # The AUC is the cases' mean placement, and equally the controls'.
            as_case = _ratio_influence(cases * controls_below, cases)
            as_control = _ratio_influence(controls * cases_above, controls)
            influence[slot, ranking.order[0]] = (as_case + as_control)[0]
            censoring.add_to(influence[slot], slot)
        return influence

    def rate_influence(self, follow_up: FollowUp, ranking: Ranking, point: int) -> Floats:
        """Return the influence on the four rates at cutoff number `point`: (horizons, 4, n)."""
        influence = np.empty((len(follow_up.horizons), 4, len(follow_up)))
        censoring = CensoringTerm(follow_up)
        positive = np.arange(len(follow_up)) < ranking.ends[0, point]
        for slot, weights in enumerate(self.weights(follow_up, ranking)):
            roles = self.roles(weights)
            cases, controls, everyone = roles[0], roles[1], np.sum(roles, axis=0)
            true_positives, true_negatives = cases * positive, controls * ~positive
            fractions = [
                (true_positives, cases),  # sensitivity
                (true_negatives, controls),  # specificity
                (true_positives, everyone * positive),  # PPV
                (true_negatives, everyone * ~positive),  # NPV
            ]
            for row, (part, whole) in zip(influence[slot], fractions, strict=True):
                row[ranking.order[0]] = _ratio_influence(part, whole)[0]
                censoring.add_to(row, slot)
        return influence

    def roles(self, weights: Weights) -> list[Floats]:
        """Return the weights of cases, of controls, and of those who are neither, if any."""
        event_free = weights.event_free * weights.unit
        if weights.competing is None:
            return [weights.cases, event_free]
        if self.competing_are_controls:
            return [weights.cases, event_free + weights.competing]
        return [weights.cases, event_free, weights.competing]

    def weights(
        self, follow_up: FollowUp, ranking: Ranking, counts: Ints | None = None
    ) -> Iterator[Weights]:
        """Yield the weights at each horizon."""
        order, cuts = ranking.order, follow_up.cuts
        at_horizons = None  # 1/G(t), where it differs between subjects
        if self.censoring == "km":
            inverse = kaplan_meier_weights(follow_up, counts)
            at_own_time, units = inverse[:, :-1], inverse[:, cuts]
        else:
            at_own_time, at_horizons = self._modelled(follow_up, ranking, counts)
            units = np.ones((1, len(cuts)))

        # A subject's weight after an event is the same at every horizon, so it is ranked once.
        after_event = np.zeros((len(at_own_time), len(follow_up)))
        after_event[:, : cuts[-1]] = at_own_time[:, : cuts[-1]]
        drawn = None
        if counts is not None:
            after_event *= counts
            drawn = pick(counts, order)
        after_competing = None
        if follow_up.has_competing:
            after_competing = pick(after_event * (follow_up.status == COMPETING), order)
        after_event *= follow_up.is_event
        after_event = pick(after_event, order)

        for slot, cut in enumerate(cuts):
            ended = order < cut
            event_free: Floats | Ints | Bools = ~ended
            if drawn is not None:
                event_free = event_free * drawn
            if at_horizons is not None:
                event_free = event_free * pick(at_horizons[:, slot], order)
            competing = None if after_competing is None else after_competing * ended
            yield Weights(after_event * ended, event_free, units[:, slot, None], competing)

    def _auc(self, ranking: Ranking, weights: Weights) -> Floats:
        if weights.competing is None or not self.competing_are_controls:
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
        at_own_time = np.zeros((len(scores), n))
        at_horizons = np.zeros((len(scores), len(follow_up.cuts), n))
        for row, (score, count) in enumerate(zip(scores, drawn, strict=True)):
            positions = np.repeat(np.arange(n), count)
            sample = follow_up.take(positions)
            is_censored = sample.status == CENSORED
            if not is_censored.any():
                continue
            hazard_before = fit_censoring(self.censoring, sample, score[positions])
            at_own_time[row, positions] = np.where(is_censored, 0, hazard_before(np.arange(n)))
            for slot, cut in enumerate(positions.searchsorted(follow_up.cuts)):
                at_horizons[row, slot, positions[cut:]] = hazard_before(np.array([cut]))[cut:]
        # A model without an estimate gives NaN. It must spoil only the horizons that need it, which
        # it does through their controls: a NaN case would spoil earlier ones too, as NaN * 0.
        at_own_time[np.isnan(at_own_time)] = 0
        return np.exp(at_own_time), np.exp(at_horizons, out=at_horizons)


def _ratio_influence(part: Floats, whole: Floats) -> Floats:
    """Return each subject's influence on sum(part) / sum(whole), were the weights known."""
    estimate = ratio(part.sum(), whole.sum())
    return ratio(part - estimate * whole, whole.mean())
