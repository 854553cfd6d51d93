"""The groups of one cohort, and the statistics that compare them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from survroc.analyses.common.confidence import Confidence
from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.concordance import c_index_terms
from survroc.estimators.cox.model import fit_model
from survroc.estimators.follow_up import FollowUp, time_order
from survroc.estimators.incidence import RiskCurve
from survroc.estimators.logrank import Splits, logrank_statistic
from survroc.inference.cutpoint import large_sample_p, permutation_p
from survroc.inference.uncertainty import Influence
from survroc.inference.wald import hazard_ratios

DEFAULT_PERMUTATIONS = 10_000
# Beyond both of these, permutations are slow and the large-sample formula is as good.
_LARGE_COHORT, _MANY_EVENTS = 5000, 200


class Estimate(NamedTuple):
    """A value with its confidence limits."""

    value: float
    low: float
    high: float


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


class Correction(NamedTuple):
    """How to correct the p-value of a cutoff that was chosen for its outcomes."""

    n_permutations: int | None  # None: by the size of the cohort
    seed: int


@dataclass(frozen=True)
class Comparison:
    """One cohort, in time order. Each statistic is computed when it is first needed."""

    follow_up: FollowUp  # its `rows` are places among all the patients in use
    score: Floats
    cutoffs: Floats
    reference: int  # the group that the hazard ratios are against
    confidence: Confidence
    correction: Correction | None  # None where these outcomes had no part in the cutoff
    is_ordered: bool  # whether a higher score means a higher risk

    @cached_property
    def group(self) -> Ints:
        """Each patient's group, from 0 for the lowest scores."""
        group = np.zeros(len(self.score), dtype=np.int8)
        for cutoff in self.cutoffs:
            group += self.score > cutoff
        return group

    @cached_property
    def members(self) -> list[Ints]:
        """The positions of each group's patients."""
        return [np.flatnonzero(self.group == number) for number in range(len(self.cutoffs) + 1)]

    @cached_property
    def sizes(self) -> list[int]:
        """The number of patients in each group."""
        return [len(members) for members in self.members]

    @cached_property
    def curves(self) -> dict[int, RiskCurve]:
        """The curve of each group that has patients."""
        time, status = self.follow_up.time, self.follow_up.status
        return {
            number: RiskCurve.of(time[members], status[members])
            for number, members in enumerate(self.members)
            if len(members)
        }

    @cached_property
    def logrank_p(self) -> float:
        """The p-value of the log-rank test that all the groups have the same hazard."""
        from scipy.special import chdtrc

        statistic, df = logrank_statistic(self.follow_up.time, self.follow_up.is_event, self.group)
        return float(chdtrc(df, statistic)) if df else np.nan

    @cached_property
    def n_permutations(self) -> int:
        """The permutations behind `corrected_p`; 0 for the large-sample formula."""
        if self.correction is None:
            return 0
        if self.correction.n_permutations is not None:
            return self.correction.n_permutations
        n_events = np.count_nonzero(self.follow_up.is_event)
        is_large = len(self.score) > _LARGE_COHORT and n_events >= _MANY_EVENTS
        return 0 if is_large else DEFAULT_PERMUTATIONS

    @cached_property
    def corrected_p(self) -> float:
        """The chance that noise gives as large a log-rank statistic, at any cutoff searched.

        Any rule's cutoff is held against the best of the search, so this errs upwards for a rule
        other than the log-rank cutpoint.
        """
        if self.correction is None or np.isnan(self.logrank_p):
            return np.nan
        n_low = self.sizes[0]
        splits = Splits.of(self.follow_up.time, self.follow_up.is_event, self.score)
        searched = splits.central(also=n_low)
        z = float(searched.statistics()[searched.n_low.searchsorted(n_low)])
        if not self.n_permutations:
            return large_sample_p(searched, z)
        rng = np.random.default_rng(self.correction.seed)
        return permutation_p(searched, z, self.n_permutations, rng)

    @cached_property
    def is_comparable(self) -> Bools:
        """Whether each group's hazard ratio against the reference is finite.

        One group bounds another's hazard if it has an event while the other is at risk. A ratio
        is finite only if a chain of such bounds runs each way between the two groups.
        """
        time, is_event = self.follow_up.time, self.follow_up.is_event
        first_event = np.full(len(self.members), np.inf)
        last_time = np.full(len(self.members), -np.inf)
        for number, members in enumerate(self.members):
            if len(members):
                first_event[number] = time[members[is_event[members]]].min(initial=np.inf)
                last_time[number] = time[members[-1]]
        bounds = first_event[:, None] <= last_time
        np.fill_diagonal(bounds, True)
        chained = np.linalg.matrix_power(bounds, len(bounds))
        return chained[self.reference] & chained[:, self.reference]

    @cached_property
    def hazard_ratios(self) -> dict[int, Estimate]:
        """Each other group's hazard against the reference's, from one Cox model."""
        others = [number for number in range(len(self.members)) if number != self.reference]
        ratios = dict.fromkeys(others, UNKNOWN)
        fitted = [number for number in others if self.is_comparable[number]]
        if not fitted:
            return ratios
        # As a coefficient runs to infinity, its group drops out of the others' likelihood.
        kept = np.flatnonzero(self.is_comparable[self.group])
        time, is_event = self.follow_up.time, self.follow_up.is_event
        if self.follow_up.has_competing:  # as censorings, these follow the events tied with them
            kept = kept[time_order(time[kept], is_event[kept].astype(np.int8))]
        indicators = (self.group[kept] == np.array(fitted)[:, None]).astype(float)
        model = fit_model(time[kept], is_event[kept], indicators)
        wald = hazard_ratios(model.coefficients, model.se, self.confidence.level)
        for at, number in enumerate(fitted):
            limits = float(wald["low"][at]), float(wald["high"][at])
            ratios[number] = Estimate(float(wald["hazard_ratio"][at]), *limits)
        return ratios

    @cached_property
    def c_index(self) -> Estimate:
        """Harrell's concordance of the score itself, over all follow-up."""
        n_events = np.count_nonzero(self.follow_up.is_event)
        if not self.is_ordered or not n_events:
            return UNKNOWN
        estimate, terms = c_index_terms(self.follow_up, self.score)
        interval = self.confidence.share_limits(Influence(estimate, terms), np.array([n_events]))
        return Estimate(estimate.item(), interval.low.item(), interval.high.item())
