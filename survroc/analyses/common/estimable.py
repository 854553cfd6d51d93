"""Which of the horizons asked for can be estimated in a cohort, and why not the others."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from survroc.arrays import COMPETING, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.input.cohort import Cohort, Rows
from survroc.input.horizons import Horizons
from survroc.messages import counted, listing, quoted, warn

FEW = 5
NOT_ESTIMABLE = "not estimable"
CONSTANT = "constant score"


class Reason(Enum):
    """Why a horizon cannot be estimated."""

    PAST_FOLLOW_UP = "past the last follow-up"
    NO_EVENT = "no event by this horizon"
    NO_SURVIVORS = "the estimated survival is 0"
    NO_CENSORING_MODEL = "the Cox model of censoring does not converge"


@dataclass(frozen=True)
class EstimableHorizons:
    """A cohort's follow-up at its estimable horizons. Lists are in the order asked.

    A horizon's *slot* is its place among those of `follow_up`, which rise. An infinite horizon
    stands for all of follow-up, and needs no control.
    """

    follow_up: FollowUp
    horizons: Horizons
    asked: list[int]  # for each slot, its place among the horizons asked
    n_cases: list[int]
    n_controls: list[int]
    reasons: list[Reason | None]

    @classmethod
    def of(
        cls, cohort: Cohort, rows: Rows, horizons: Horizons, competing_are_controls: bool = False
    ) -> Self:
        """Sort some of a cohort's rows, and count the cases and controls."""
        rising = horizons.times.argsort()
        entry = None if cohort.entry is None else cohort.entry[rows]
        follow_up = FollowUp.sort(
            cohort.time[rows], cohort.status[rows], horizons.times[rising], entry
        )
        cases = follow_up.count_before(follow_up.is_event)
        controls = event_free = len(follow_up) - follow_up.cuts
        if competing_are_controls and follow_up.has_competing:
            controls = event_free + follow_up.count_before(follow_up.status == COMPETING)

        counts = np.array([cases, controls, event_free])[:, rising.argsort()]
        n_cases, n_controls, n_event_free = counts.tolist()
        reasons = list(map(_reason, horizons.asked, n_cases, n_event_free))
        asked = rising.tolist()
        everything = cls(follow_up, horizons, asked, n_cases, n_controls, reasons)
        return everything._estimable_only() if any(reasons) else everything

    def without(self, slots: Iterable[int], reason: Reason) -> Self:
        """Return these horizons with some more of them given up."""
        reasons = list(self.reasons)
        for slot in slots:
            reasons[self.asked[slot]] = reason
        return replace(self, reasons=reasons)._estimable_only()

    def _estimable_only(self) -> Self:
        slots = np.flatnonzero([self.reasons[place] is None for place in self.asked])
        asked = [self.asked[slot] for slot in slots]
        return replace(self, follow_up=self.follow_up.at(slots), asked=asked)

    def slot(self, place: int) -> int | None:
        """Return the slot of the nth horizon asked, if it is estimable."""
        return None if self.reasons[place] else self.asked.index(place)

    def spread(self, values: Floats | Ints) -> Floats:
        """Put (..., estimable horizons) values in the order asked, with NaN for the others."""
        full = np.full((*values.shape[:-1], len(self.reasons)), np.nan)
        full[..., self.asked] = values
        return full

    def parts(self, values: int) -> list[tuple[Ints, FollowUp]]:
        """Split the slots so that the curves of one part hold about so many values."""
        count = len(self.asked)
        step = max(1, values // len(self.follow_up))
        if 0 < count <= step:
            return [(np.arange(count), self.follow_up)]
        slots = [np.arange(start, min(start + step, count)) for start in range(0, count, step)]
        return [(part, self.follow_up.at(part)) for part in slots]

    @property
    def reason_for_nan(self) -> Reason:
        """Why an estimator of the AUC can give NaN at one of these horizons all the same."""
        if self.follow_up.entry is not None:
            return Reason.NO_SURVIVORS  # everyone at risk died before the others had entered
        return Reason.NO_CENSORING_MODEL

    @property
    def smaller_class(self) -> Ints:
        """For each slot, the number of cases or of controls, whichever is smaller."""
        return np.minimum(self.n_cases, self.n_controls)[self.asked]

    @property
    def notes(self) -> list[str]:
        """What a table says of each horizon: why it is lost, or that it rests on few subjects."""
        return [
            f"{NOT_ESTIMABLE}: {self.explain(place)}" if reason else self.shortage(place)
            for place, reason in enumerate(self.reasons)
        ]

    def explain(self, place: int) -> str:
        """Say why the nth horizon asked cannot be estimated, with the time that it lies beyond."""
        reason, follow_up = self.reasons[place], self.follow_up
        assert reason is not None
        if reason is Reason.PAST_FOLLOW_UP:
            return f"{reason.value} ({self._in_their_unit(follow_up.time[-1])})"
        if reason is Reason.NO_EVENT:
            if not follow_up.is_event.any():
                return f"{reason.value}, or after it"
            first = follow_up.time[follow_up.is_event.argmax()]
            return f"{reason.value} (the first is at {self._in_their_unit(first)})"
        return reason.value

    def shortage(self, place: int) -> str:
        """Return "only 3 cases" if the nth horizon asked has few cases or controls."""
        few = []
        if self.n_cases[place] < FEW:
            few.append(counted(self.n_cases[place], "case"))
        if self.n_controls[place] < FEW and self.horizons.asked[place] < np.inf:
            few.append(counted(self.n_controls[place], "control"))
        return f"only {' and '.join(few)}" if few else ""

    def _in_their_unit(self, time: float) -> str:
        """Write a time in the unit of the horizons, which the reader of a note has in mind."""
        asked, as_time = self.horizons.asked[0], self.horizons.times[0]
        if asked != as_time:
            time *= asked / as_time
        digits = ".0f" if time >= 1000 else ".4g"
        return f"{time:{digits}} {self.horizons.unit or ''}".strip()


def _reason(horizon: float, n_cases: int, n_event_free: int) -> Reason | None:
    if not n_event_free and horizon < np.inf:
        return Reason.PAST_FOLLOW_UP
    return None if n_cases else Reason.NO_EVENT


def report_horizons(
    cohorts: Mapping[Hashable, EstimableHorizons], horizons: Horizons, measure: str = "AUC"
) -> None:
    """Warn once of the horizons that are lost, and once of those with few subjects.

    Raise if none is left in any cohort.
    """
    lost, weak = [], []
    for group, estimable in cohorts.items():
        for place, horizon in enumerate(horizons.asked):
            if estimable.reasons[place]:
                lost.append(f"{name_horizon(horizons, horizon, group)}: {estimable.explain(place)}")
            elif shortage := estimable.shortage(place):
                weak.append(f"{name_horizon(horizons, horizon, group)} ({shortage})")
    if len(lost) == len(cohorts) * len(horizons.asked):
        remedy = (
            "Check `time_unit`, or choose horizons between the first event and the last follow-up."
        )
        if any(Reason.NO_CENSORING_MODEL in each.reasons for each in cohorts.values()):
            remedy = "Too few subjects are censored for such a model: use `censoring='km'`."
        raise ValueError(f"No horizon can be estimated. {_sentences(lost, 5)} {remedy}")
    if lost:
        warn(f"Not estimable, so the {measure} is NaN. {_sentences(lost, 8)}")
    if weak:
        warn(f"The {measure} rests on fewer than {FEW} cases or controls: {listing(weak)}.")


def name_horizon(horizons: Horizons, horizon: float, group: Hashable = None) -> str:
    """Name a horizon in a message, as "5-year" or "5-year in 'validation'"."""
    name = horizons.label(horizon) if horizon < np.inf else "all follow-up"
    return name if group is None else f"{name} in {quoted(group)}"


def _sentences(items: list[str], most: int) -> str:
    more = f"; and {len(items) - most:,} more" if len(items) > most else ""
    return f"{'; '.join(items[:most])}{more}."
