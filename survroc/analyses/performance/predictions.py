"""Each score's predictions in each cohort, sorted and ready for any measure."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from survroc.analyses.common.estimable import EstimableHorizons, name_horizon, report_horizons
from survroc.analyses.common.measures import AnyFit, Key, Measures, join_notes
from survroc.arrays import Floats
from survroc.estimators.follow_up import FollowUp
from survroc.input.cohort import Cohort
from survroc.input.horizons import Horizons
from survroc.messages import quoted


@dataclass(frozen=True)
class Predictions:
    """One score in one cohort."""

    estimable: EstimableHorizons
    values: Floats  # in time order: (slots, n), or (1, n) if the horizons share one column

    def at(self, slot: int) -> tuple[FollowUp, Floats]:
        """Return the follow-up at one horizon, and the predictions for it."""
        follow_up = self.estimable.follow_up
        if len(follow_up.horizons) > 1:
            follow_up = follow_up.at(slice(slot, slot + 1))
        return follow_up, self.values[slot if len(self.values) > 1 else 0]


@dataclass(frozen=True)
class PredictionSet:
    """Every score in every cohort, with what the tables must say of them."""

    each: dict[tuple[Hashable, Hashable], Predictions]  # by score, then group
    scores: list[Hashable]
    groups: list[Hashable]
    horizons: Horizons
    note: str  # on the whole cohort
    remarks: dict[Key, str] = field(default_factory=dict)

    @classmethod
    def of(cls, cohort: Cohort, horizons: Horizons, measure: str) -> Self:
        """Sort each cohort once, and warn of the horizons at which `measure` is lost."""
        cohorts = {
            group: EstimableHorizons.of(cohort, rows, horizons, competing_are_controls=True)
            for group, rows in cohort.groups.items()
        }
        report_horizons(cohorts, horizons, measure)
        each = {}
        for name, score in cohort.scores.items():
            for group, estimable in cohorts.items():
                values = score[..., cohort.groups[group]].take(estimable.follow_up.rows, axis=-1)
                if values.ndim == 1:
                    values = values[None]
                elif estimable.asked != list(range(len(values))):
                    values = values[estimable.asked]
                each[name, group] = Predictions(estimable, values)
        return cls(each, list(cohort.scores), list(cohorts), horizons, cohort.note)

    @property
    def unit_remark(self) -> str:
        """For captions: "; horizons in years", if their unit is known."""
        if self.horizons.unit is None or self.horizons.asked == (np.inf,):
            return ""
        return f"; horizons in {self.horizons.unit}"

    def rows(self) -> Iterator[tuple[Key, Predictions, int | None]]:
        """Yield the rows of a summary, each with its slot if its horizon is estimable."""
        for (score, group), predictions in self.each.items():
            for place, horizon in enumerate(self.horizons.asked):
                yield Key(score, group, horizon), predictions, predictions.estimable.slot(place)

    def find(self, key: Key) -> tuple[Predictions, int | None]:
        """Return one of the `rows`."""
        predictions = self.each[key.score, key.group]
        return predictions, predictions.estimable.slot(self.horizons.asked.index(key.horizon))

    def add_remark(self, key: Key, remark: str) -> None:
        """Note something of one estimate, in every table that will hold it."""
        self.remarks[key] = join_notes(self.remarks.get(key, ""), remark)

    def note_on(self, key: Key, *more: str) -> str:
        """Return a table's note on one estimate."""
        estimable = self.each[key.score, key.group].estimable
        on_horizon = estimable.notes[self.horizons.asked.index(key.horizon)]
        return join_notes(on_horizon, *more, self.remarks.get(key, ""), self.note)

    def describe(self, key: Key) -> str:
        """Name an estimate in a message, as "'risk' at 5-year in 'validation'"."""
        return f"{quoted(key.score)} ({name_horizon(self.horizons, key.horizon, key.group)})"

    def measure(
        self, name: str, method: str, fit: Callable[[Predictions], AnyFit]
    ) -> Measures[AnyFit]:
        """Fit one measure to each score in each cohort."""
        fits = {key: fit(predictions) for key, predictions in self.each.items()}
        return _RemarkedMeasures(name, method, self.horizons, fits, self.note, self.remarks)


@dataclass(frozen=True)
class _RemarkedMeasures(Measures[AnyFit]):
    remarks: Mapping[Key, str]

    def remark(self, key: Key) -> str:
        return self.remarks.get(key, "")


def observed_by(follow_up: FollowUp) -> str:
    """Name the estimator of the observed risk."""
    return "Aalen-Johansen" if follow_up.has_competing else "Kaplan-Meier"
