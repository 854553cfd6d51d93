"""Every score in every cohort, fitted, and the notes and warnings that the results call for."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Self, Unpack

import numpy as np

from survroc.analyses.common.confidence import Confidence, IntervalOptions
from survroc.analyses.common.estimable import CONSTANT, EstimableHorizons, report_horizons
from survroc.analyses.common.measures import Key, Measures, join_notes
from survroc.analyses.roc.dependence import adjusted_aucs
from survroc.analyses.roc.method import Method
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.arrays import Bools, Floats
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve
from survroc.inference.uncertainty import ROUNDING
from survroc.input.cohort import Cohort
from survroc.input.horizons import Horizons
from survroc.input.scores import Levels
from survroc.messages import listing, warn

_OVERSHOOT = 0.01  # a curve that rises further above 1 gets a note


@dataclass(frozen=True)
class ROCSet(Measures[ScoreROC]):
    """The state behind a `SurvivalROC`."""

    title: str  # the estimator, as figures name it
    levels: dict[Hashable, Levels]
    adjusted: dict[Key, float]  # the Cox-adjusted AUC, where dependent censoring has moved ours

    @classmethod
    def of(cls, cohort: Cohort, horizons: Horizons, method: Method) -> Self:
        """Fit, then warn; raise if nothing could be estimated."""
        estimator = method.estimator
        by_group = {
            group: EstimableHorizons.of(cohort, rows, horizons, estimator.competing_are_controls)
            for group, rows in cohort.groups.items()
        }
        fits = {
            (name, group): ScoreROC.of(estimator, by_group[group], score[..., rows])
            for name, score in cohort.scores.items()
            for group, rows in cohort.groups.items()
        }
        # A model can fail for one score alone, so the score that lost least speaks for a cohort.
        fullest: dict[Hashable, EstimableHorizons] = {}
        for (_, group), fit in fits.items():
            if group not in fullest or len(fit.estimable.asked) > len(fullest[group].asked):
                fullest[group] = fit.estimable
        report_horizons(fullest, horizons)

        rocs = cls(
            name="auc",
            method=method.label,
            horizons=horizons,
            fits=fits,
            note=cohort.note,
            title=method.title,
            levels=cohort.levels,
            adjusted=adjusted_aucs(cohort, fits),
        )
        rocs._warn_of_lost_scores(fullest)
        rocs._warn_of_clipping()
        rocs._warn_of_dependent_censoring()
        return rocs

    def curves(self) -> Iterator[tuple[Key, ScoreROC, int | None]]:
        """Yield each curve in the order asked, with its slot in its fit if it is estimable."""
        for (score, group), fit in self.fits.items():
            for place, horizon in enumerate(self.horizons.asked):
                yield Key(score, group, horizon), fit, fit.slot(place)

    def confidence(self, **options: Unpack[IntervalOptions]) -> Confidence:
        """Check the options of intervals against what the estimator offers."""
        has_influence = all(fit.has_influence for fit in self.fits.values())
        return Confidence.of(**options, has_influence=has_influence)

    def remark(self, key: Key) -> str:
        """Return what a reader should know of one curve."""
        fit = self.fits[key.score, key.group]
        slot = fit.slot(self.horizons.asked.index(key.horizon))
        if slot is None:
            return ""
        notes = []
        if fit.is_constant(slot):
            notes.append(CONSTANT)
        elif fit.raw_auc.max() < 0.5 - ROUNDING:
            notes.append("every AUC is below 0.5: a higher score means lower risk here")
        if was_clipped(fit.raw_auc[slot]):
            notes.append(clipping_note(fit.raw_auc[slot]))
        elif fit.overshoot[slot] > _OVERSHOOT:
            notes.append(f"curve overshoots 1 by {fit.overshoot[slot]:.3f}")
        if key in self.adjusted:
            adjusted = self.adjusted[key]
            notes.append(f"censoring depends on the score: the Cox-adjusted AUC is {adjusted:.3f}")
        return join_notes(*notes)

    def _warn_of_lost_scores(self, reported: dict[Hashable, EstimableHorizons]) -> None:
        lost = []
        for (score, group), fit in self.fits.items():
            for place in set(reported[group].asked).difference(fit.estimable.asked):
                name = self.describe(score, group, self.horizons.asked[place])
                lost.append(f"{name} ({fit.estimable.explain(place)})")
        if lost:
            warn(f"Not estimable, so the AUC is NaN: {listing(lost)}.")

    def _warn_of_dependent_censoring(self) -> None:
        if not self.adjusted:
            return
        moved = [
            f"{self.describe(*key)} from {fit.auc[slot]:.3f} to {self.adjusted[key]:.3f}"
            for key, fit, slot in self.curves()
            if key in self.adjusted
        ]
        warn(
            "Censoring depends on the score, which biases this estimator. Allowing for that moves "
            f"the AUC: {listing(moved, 5)}. For the adjusted AUC, use `method='ipcw'` with "
            "`censoring='cox'`."
        )

    def _warn_of_clipping(self) -> None:
        if not any(was_clipped(fit.raw_auc).any() for fit in self.fits.values()):
            return
        clipped = [
            f"{self.describe(*key)} ({fit.raw_auc[slot]:.4f})"
            for key, fit, slot in self.curves()
            if slot is not None and was_clipped(fit.raw_auc)[slot]
        ]
        warn_of_clipping(listing(clipped))


def incidence(follow_up: FollowUp) -> Floats:
    """Return the risk of the event by each horizon, which competing events do not add to."""
    if not follow_up.has_competing:
        return 1 - follow_up.survival()  # which allows for delayed entry
    risk, _ = RiskCurve.of(follow_up.time, follow_up.status).at(follow_up.horizons)
    return risk


def event_shares(fit: ScoreROC) -> Floats:
    """Return the share of the last horizon's risk that each horizon adds to the one before."""
    risk = incidence(fit.estimable.follow_up)
    return np.diff(risk, prepend=0) / risk[-1]


def was_clipped(raw_auc: Floats) -> Bools:
    """Whether each AUC left [0, 1] by more than rounding."""
    return np.abs(raw_auc - 0.5) > 0.5 + 1e-9


def clipping_note(raw_auc: float) -> str:
    """Return the note of a clipped AUC."""
    return f"AUC clipped from {raw_auc:.4f}"


def warn_of_clipping(which: str) -> None:
    """Warn that some AUCs were impossible values."""
    warn(
        f"The Kaplan-Meier estimator gave an impossible AUC, which was clipped to [0, 1]: {which}. "
        "`method='ipcw'` stays within those limits."
    )
