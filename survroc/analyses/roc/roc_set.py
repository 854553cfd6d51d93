"""Every score in every cohort, fitted, and the notes and warnings that the results call for."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from survroc.analyses.common.estimable import NOT_ESTIMABLE, EstimableHorizons, report
from survroc.analyses.roc.method import Method
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.arrays import Bools, Floats
from survroc.input.cohort import Cohort
from survroc.input.horizons import Horizons
from survroc.input.scores import Levels
from survroc.messages import listing, quoted, warn

CONSTANT = "constant score"
_OVERSHOOT = 0.01
_NO_SURVIVORS = f"{NOT_ESTIMABLE}: the estimated survival is 0"


class Key(NamedTuple):
    """What names a curve."""

    score: Hashable
    group: Hashable
    horizon: float


@dataclass(frozen=True)
class ROCSet:
    """The state behind a `SurvivalROC`."""

    method: Method
    horizons: Horizons
    levels: dict[Hashable, Levels]
    groups: list[Hashable]
    fits: dict[tuple[Hashable, Hashable], ScoreROC]  # by score, then group
    note: str

    @classmethod
    def of(cls, cohort: Cohort, horizons: Horizons, method: Method) -> "ROCSet":
        """Fit, then warn; raise if nothing could be estimated."""
        estimable_by_group = {
            group: EstimableHorizons.of(cohort, rows, horizons, method.estimator)
            for group, rows in cohort.groups.items()
        }
        fits = {
            (name, group): ScoreROC.of(method.estimator, estimable_by_group[group], score[rows])
            for name, score in cohort.scores.items()
            for group, rows in cohort.groups.items()
        }
        rocs = cls(method, horizons, cohort.levels, list(estimable_by_group), fits, cohort.note)
        first = rocs.scores[0]
        report(
            {group: _horizon_notes(fits[first, group]) for group in estimable_by_group}, horizons
        )
        rocs._warn_of_clipping()
        return rocs

    @property
    def scores(self) -> list[Hashable]:
        """The scores' names."""
        return list(self.levels)

    def curves(self) -> Iterator[tuple[Key, ScoreROC, int | None]]:
        """Yield each curve in the order asked, with its slot in its fit if it is estimable."""
        for (score, group), fit in self.fits.items():
            for asked, horizon in enumerate(self.horizons.asked):
                yield Key(score, group, horizon), fit, fit.slot(asked)

    def name(self, key: Key) -> str:
        """Name a curve in a message."""
        parts = [self.horizons.label(key.horizon)]
        parts += [f"of {quoted(key.score)}"] * (len(self.levels) > 1)
        return " ".join(parts + [f"in {quoted(key.group)}"] * (key.group is not None))

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield the rows of the summary."""
        for (score, group), fit in self.fits.items():
            estimable, notes = fit.estimable, _horizon_notes(fit)
            auc, survival = estimable.spread(np.array([fit.auc, estimable.follow_up.survival()]))
            for asked, horizon in enumerate(self.horizons.asked):
                remarks = [notes[asked], *_curve_notes(fit, fit.slot(asked)), self.note]
                yield {
                    **Key(score, group, horizon)._asdict(),
                    "method": self.method.label,
                    "auc": auc[asked],
                    "n": len(estimable.follow_up),
                    "n_cases": estimable.n_cases[asked],
                    "n_controls": estimable.n_controls[asked],
                    "survival": survival[asked],
                    "note": "; ".join(filter(None, remarks)),
                }

    def _warn_of_clipping(self) -> None:
        if any(was_clipped(fit.raw_auc).any() for fit in self.fits.values()):
            clipped = [
                f"{self.name(key)} ({fit.raw_auc[slot]:.4f})"
                for key, fit, slot in self.curves()
                if slot is not None and was_clipped(fit.raw_auc)[slot]
            ]
            warn_of_clipping(listing(clipped))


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


def _horizon_notes(fit: ScoreROC) -> list[str]:
    notes = list(fit.estimable.notes)
    # With delayed entry, everyone at risk can die before the others have entered.
    for slot in np.flatnonzero(np.isnan(fit.raw_auc)):
        notes[fit.estimable.asked[slot]] = _NO_SURVIVORS
    return notes


def _curve_notes(fit: ScoreROC, slot: int | None) -> Iterator[str]:
    if slot is None:
        return
    if fit.is_constant:
        yield CONSTANT
    elif np.nanmax(fit.raw_auc) < 0.5 - 1e-12:
        yield "every AUC is below 0.5: a higher score means lower risk here"
    if was_clipped(fit.raw_auc)[slot]:
        yield clipping_note(fit.raw_auc[slot])
    elif fit.overshoot[slot] > _OVERSHOOT:
        yield f"curve overshoots 1 by {fit.overshoot[slot]:.3f}"
