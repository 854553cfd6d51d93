"""Every score in every cohort, fitted, and the notes and warnings that the results call for."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Self, Unpack

import numpy as np

from survroc.analyses.common.confidence import Confidence, IntervalOptions
from survroc.analyses.common.estimable import CONSTANT as CONSTANT  # until binary has moved
from survroc.analyses.common.estimable import EstimableHorizons, report_horizons
from survroc.analyses.common.measures import Key, Measures
from survroc.analyses.roc.method import Method
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.arrays import Bools, Floats
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve
from survroc.input.cohort import Cohort
from survroc.input.horizons import Horizons
from survroc.input.scores import Levels
from survroc.messages import listing, warn


@dataclass(frozen=True)
class ROCSet(Measures[ScoreROC]):
    """The state behind a `SurvivalROC`."""

    title: str  # the estimator, as figures name it
    levels: dict[Hashable, Levels]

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
        first = next(iter(cohort.scores))
        report_horizons({group: fits[first, group].estimable for group in by_group}, horizons)
        rocs = cls("auc", method.label, horizons, fits, cohort.note, method.title, cohort.levels)
        rocs._warn_of_clipping()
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
