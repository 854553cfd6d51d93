"""Subjects in time order, and where each horizon cuts that order."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from survroc.arrays import CENSORED, COMPETING, EVENT, Bools, Floats, Ints

# A time this close to a horizon, relatively, is on it: a change of unit rounds both.
HORIZON_TOLERANCE = 1e-9


def time_order(time: Floats, status: Ints) -> Ints:
    """Return the order of rising time, with events before censorings at a shared time."""
    # Non-negative floats sort as their bits do; the shift trades the sign bit for a tie-break.
    key = np.ascontiguousarray(time, dtype=np.float64).view(np.uint64) << np.uint64(1)
    key |= status == CENSORED
    return np.argsort(key)


@dataclass(frozen=True)
class FollowUp:
    """One cohort's outcomes in `time_order`. A subject's index here is its *position*."""

    time: Floats
    status: Ints
    entry: Floats | None
    horizons: Floats  # rising
    rows: Ints  # the row that each position came from

    @classmethod
    def sort(
        cls, time: Floats, status: Ints, horizons: Floats, entry: Floats | None = None
    ) -> "FollowUp":
        """Put outcomes in time order, moving times that are all but on a horizon onto it."""
        rows = time_order(time, status)
        ordered = time[rows]
        firsts = ordered.searchsorted(horizons * (1 - HORIZON_TOLERANCE), "left")
        stops = ordered.searchsorted(horizons * (1 + HORIZON_TOLERANCE), "right")
        for horizon, first, stop in zip(horizons, firsts, stops, strict=True):
            if first < stop and not ordered[first] == ordered[stop - 1] == horizon:
                ordered[first:stop] = horizon
                near = rows[first:stop]
                near[:] = near[time_order(ordered[first:stop], status[near])]
        return cls(ordered, status[rows], None if entry is None else entry[rows], horizons, rows)

    def take(self, positions: Ints) -> "FollowUp":
        """Return the subjects at these rising positions, which may repeat."""
        entry = None if self.entry is None else self.entry[positions]
        time, status, rows = self.time[positions], self.status[positions], self.rows[positions]
        return FollowUp(time, status, entry, self.horizons, rows)

    def at(self, which: Ints | slice) -> "FollowUp":
        """Return the same subjects with only some of the horizons."""
        return replace(self, horizons=self.horizons[which])

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def is_event(self) -> Bools:
        """Whether each subject had the event of interest."""
        return np.equal(self.status, EVENT)

    @property
    def is_case(self) -> Bools:
        """Whether each subject had the event by each horizon, as (horizons, n)."""
        return self.is_event & (np.arange(len(self)) < self.cuts[:, None])

    @cached_property
    def has_competing(self) -> bool:
        """Whether anyone had a competing event."""
        return bool((self.status == COMPETING).any())

    @cached_property
    def cuts(self) -> Ints:
        """For each horizon, the position from which subjects are event-free controls."""
        cuts = self.time.searchsorted(self.horizons, "right")
        # Where follow-up is capped at the horizon, those censored on it are the controls.
        capped = self.horizons == self.time[-1]
        if capped.any():
            last = self.status[self.time.searchsorted(self.time[-1]) :]
            cuts[capped] -= np.count_nonzero(last == CENSORED)
        return cuts

    @cached_property
    def enters(self) -> Ints | None:
        """The first position at which each subject is at risk, where entry < u <= time."""
        return None if self.entry is None else self.time.searchsorted(self.entry, "right")

    def survival(self) -> Floats:
        """Return the Kaplan-Meier chance of being free of any event at each horizon."""
        positions = np.arange(self.cuts.max(initial=0))
        if self.enters is None:
            at_risk = len(self) - positions
        else:
            entered = np.bincount(self.enters, minlength=len(self)).cumsum()
            at_risk = entered[positions] - positions
        # Tied events are taken one at a time, which leaves the product as it is.
        has_event = self.status[positions] != CENSORED
        return np.cumprod(1 - has_event / at_risk)[self.cuts - 1]

    def count_before(self, flags: Bools) -> Ints:
        """Count the flagged positions before each horizon's cut."""
        between = [np.count_nonzero(flags[start:stop]) for start, stop in pairwise([0, *self.cuts])]
        return np.array(between, dtype=np.intp).cumsum()

    def estimable(self, counts: Ints | None = None) -> Bools:
        """Whether each horizon has a case and a control, here or in each resample.

        An infinite horizon stands for all of follow-up, and needs no control.
        """
        drawn = np.ones(len(self), dtype=bool) if counts is None else counts > 0
        cases = drawn & self.is_event
        first_case = np.where(cases.any(axis=-1), cases.argmax(axis=-1), len(self))
        last = len(self) - 1 - drawn[..., ::-1].argmax(axis=-1)
        has_case = first_case[..., None] < self.cuts
        has_control = self.cuts <= last[..., None]
        return has_case & (has_control | np.isinf(self.horizons))
