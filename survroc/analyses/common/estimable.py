"""Which of the horizons asked for can be estimated in a cohort, and why not the others."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from survroc.arrays import COMPETING, Floats, Ints
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.roc import Estimator
from survroc.input.cohort import Cohort, Rows
from survroc.input.horizons import Horizons
from survroc.messages import counted, listing, quoted, warn

FEW = 5
NOT_ESTIMABLE = "not estimable"


@dataclass(frozen=True)
class EstimableHorizons:
    """A cohort's follow-up at its estimable horizons. Lists are in the order asked."""

    follow_up: FollowUp
    asked: list[int]  # for each horizon of `follow_up`, its place among those asked
    n_cases: list[int]
    n_controls: list[int]
    notes: list[str]

    @classmethod
    def of(
        cls, cohort: Cohort, rows: Rows, horizons: Horizons, estimator: Estimator
    ) -> "EstimableHorizons":
        """Sort some of a cohort's rows, and count the cases and controls."""
        order = np.argsort(horizons.times)
        entry = None if cohort.entry is None else cohort.entry[rows]
        follow_up = FollowUp.sort(
            cohort.time[rows], cohort.status[rows], horizons.times[order], entry
        )
        cases = follow_up.count_before(follow_up.is_event)
        controls = event_free = len(follow_up) - follow_up.cuts
        if follow_up.has_competing and getattr(estimator, "controls", "") == "non_cases":
            controls = event_free + follow_up.count_before(follow_up.status == COMPETING)
        live = np.flatnonzero((cases > 0) & (event_free > 0))
        # In the unit of the horizons, which is the one that the reader of a note has in mind.
        last = follow_up.time[-1] * horizons.asked[0] / horizons.times[0]
        end = f"{last:.4g} {horizons.unit or ''}".strip()
        columns = np.array([cases, controls, event_free])[:, np.argsort(order)].tolist()
        notes = [_note(end, *counts) for counts in zip(*columns, strict=True)]
        if len(live) < len(order):
            follow_up = follow_up.at(live)
        return cls(follow_up, order[live].tolist(), columns[0], columns[1], notes)

    def spread(self, values: Floats) -> Floats:
        """Put (..., estimable horizons) values in the order asked, with NaN for the others."""
        full = np.full((*values.shape[:-1], len(self.notes)), np.nan)
        full[..., self.asked] = values
        return full

    def parts(self, values: int) -> list[tuple[Ints, FollowUp]]:
        """Split the horizons so that the curves of one part hold about so many values."""
        count = len(self.asked)
        step = max(1, values // len(self.follow_up))
        if 0 < count <= step:
            return [(np.arange(count), self.follow_up)]
        places = [np.arange(start, min(start + step, count)) for start in range(0, count, step)]
        return [(part, self.follow_up.at(part)) for part in places]


def _note(end: str, cases: int, controls: int, event_free: int) -> str:
    if not event_free:
        return f"{NOT_ESTIMABLE}: past the last follow-up ({end})"
    if not cases:
        return f"{NOT_ESTIMABLE}: no event by this horizon"
    few = [counted(n, noun) for n, noun in [(cases, "case"), (controls, "control")] if n < FEW]
    return f"only {' and '.join(few)}" if few else ""


def report(notes: Mapping[Hashable, list[str]], horizons: Horizons) -> None:
    """Warn once of each cohort's horizons that are lost, and once of those with few subjects."""
    lost: list[str] = []
    weak: list[str] = []
    for group, texts in notes.items():
        for horizon, note in zip(horizons.asked, texts, strict=True):
            if note:
                where = horizons.label(horizon) + ("" if group is None else f" in {quoted(group)}")
                (lost if note.startswith(NOT_ESTIMABLE) else weak).append(
                    f"{where} ({note.removeprefix(NOT_ESTIMABLE + ': ')})"
                )
    if len(lost) == len(notes) * len(horizons.asked):
        raise ValueError(
            f"No horizon can be estimated: {listing(lost, 5)}. Check `time_unit`, or choose "
            "horizons between the first event and the last follow-up."
        )
    if lost:
        warn(f"Not estimable, so the AUC is NaN: {listing(lost)}.")
    if weak:
        warn(f"The AUC rests on fewer than {FEW} cases or controls: {listing(weak)}.")
