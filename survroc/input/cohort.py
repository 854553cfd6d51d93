"""Columns to a checked cohort."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from survroc.arguments import Column, Columns, Score, Table, Time, Times, Values
from survroc.arrays import Bools, Floats, Ints
from survroc.input.by_horizon import own_years
from survroc.input.clean import CleanArrays
from survroc.input.columns import Frame, describe_cell, fetch_columns
from survroc.input.dropping import Fault, complete_rows, lacks_number, lacks_value, missing
from survroc.input.horizons import Horizons, check_unit, read_horizons
from survroc.input.labels import ABSENT, to_classes, to_groups, to_status
from survroc.input.models import Question
from survroc.input.outcomes import outcome_faults
from survroc.input.paired import PairedColumns
from survroc.input.pairing import RowOrder
from survroc.input.repeats import Outcomes, check_patients, check_repeats
from survroc.input.score_columns import GivenScores
from survroc.input.scores import Levels
from survroc.input.times import FollowUpTime, in_unit, to_time
from survroc.messages import quoted, warn

Rows: TypeAlias = Ints | slice
_NO_DATA = pd.DataFrame()  # only a model reads the data, and none is accepted without


@dataclass(frozen=True)
class Cohort:
    """Complete rows. The arrays may be views of the caller's, so nothing writes to them."""

    time: Floats
    status: Ints
    entry: Floats | None
    # (subjects,), or (horizons, subjects) in the order asked for a score that differs by horizon
    scores: dict[Hashable, Floats]
    levels: dict[Hashable, Levels]
    groups: dict[Hashable, Rows]  # a single None where the rows are not split
    covariates: dict[Hashable, pd.Series] | None  # as they were given, not yet encoded
    note: str
    time_unit: str | None
    order: RowOrder  # of every row given
    rows: Rows  # those that were kept
    outcome_names: tuple[Hashable, ...]
    time_stored_as: type[np.floating] | None = None

    @property
    def index(self) -> pd.Index:
        """The labels of every row given."""
        return self.order.index

    def horizons(self, years: Times | None, times: Times | None) -> Horizons:
        """Check the horizons asked against these subjects' follow-up."""
        horizons = read_horizons(self.time, years, self.time_unit, times)
        if self.time_stored_as is None:
            return horizons
        # An event at 1.1 in float32 is a little after the horizon 1.1, yet is meant to be on it.
        return replace(horizons, times=horizons.times.astype(self.time_stored_as).astype(float))

    def take(self, rows: Ints) -> "Cohort":
        """Return some subjects, no longer split into groups."""
        return replace(
            self,
            time=self.time[rows],
            status=self.status[rows],
            entry=None if self.entry is None else self.entry[rows],
            scores={name: score[..., rows] for name, score in self.scores.items()},
            groups={None: slice(None)},
            covariates=_some_rows(self.covariates, rows),
            rows=np.arange(len(self.index))[self.rows][rows],
        )

    def check_patients(self, index: pd.Index, data: pd.DataFrame | None) -> None:
        """Raise if the rows' labels, or ids in `data`, show repeats or normal tissue."""
        check_patients(index, data, Outcomes(self.time, self.status, self.rows, self.groups))

    def warn_of_note(self) -> None:
        """Give the note as a warning, for results that have no table to hold it."""
        if self.note:
            warn(f"Several values were {self.note}.")


def read_cohort(
    time: Time,
    event: Column,
    score: Score | None = None,
    *,
    data: Table | Frame | None = None,
    time_unit: str | None = None,
    by: Column | None = None,
    entry: Column | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    categories: bool = False,
    covariates: Columns | None = None,
    keep_incomplete: bool = False,
    check_ids: bool = True,
) -> Cohort:
    """Fetch, convert and check the columns; drop incomplete rows with one warning.

    With `categories`, each distinct value of the score is a level, whatever its type. With
    `keep_incomplete`, a row that lacks only a covariate stays. A caller that will leave out more
    rows turns off `check_ids`, and calls `Cohort.check_patients` afterwards.
    """
    given = GivenScores([], "score")
    if score is not None:
        given = GivenScores.of(score, "score", data is not None)
    options = (data, by, entry, event_value, competing, covariates)
    is_simple = all(option is None for option in options) and given.are_columns and not categories
    if is_simple and (clean := CleanArrays.of(time, event, given)):
        return _of_clean(clean, time_unit)
    columns = PairedColumns.of(time, event, given, data, by, entry, covariates)
    follow_up = to_time(columns.times, time_unit)
    question = None if given.are_columns else _question(given.role, columns, follow_up, None)
    scores = given.read(columns.scores, question, categories)
    cohort = _complete(columns, follow_up, *scores, event_value, competing, keep_incomplete)
    if check_ids:
        cohort.check_patients(cohort.index, columns.data)
    return cohort


def read_cohort_and_horizons(
    time: Time,
    event: Column,
    score: Score,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: str | None = None,
    times: Times | None = None,
    by: Column | None = None,
    entry: Column | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    role: Literal["score", "risk"] = "score",
) -> tuple[Cohort, Horizons]:
    """Do as `read_cohort`, for an analysis at horizons, whose scores may differ by horizon.

    As a "risk", a model gives the probability of the event by each horizon.
    """
    given = GivenScores.of(score, role, data is not None)
    is_simple = all(option is None for option in (data, by, entry, event_value, competing))
    own_horizons = given.own_horizons if years is None and times is None else None
    if is_simple and not own_horizons and (clean := CleanArrays.of(time, event, given)):
        horizons = read_horizons(clean.time, years, time_unit, times)
        return _of_clean(
            replace(clean, scores=clean.scores_at(horizons, role)), time_unit
        ), horizons
    columns = PairedColumns.of(time, event, given, data, by, entry)
    follow_up = to_time(columns.times, time_unit)
    if own_horizons:
        years = own_years(own_horizons, follow_up, role)
    question = None
    if not given.are_columns:  # they need the horizons before any row can be called complete
        horizons = read_horizons(np.nan_to_num(follow_up.values), years, follow_up.unit, times)
        question = _question(role, columns, follow_up, horizons)
    scores = given.read(columns.scores, question)
    cohort = _complete(columns, follow_up, *scores, event_value, competing)
    cohort.check_patients(cohort.index, columns.data)
    return cohort, cohort.horizons(years, times)


def _of_clean(clean: CleanArrays, time_unit: str | None) -> Cohort:
    check_unit(clean.time, time_unit)
    return Cohort(
        time=clean.time,
        status=clean.status,
        entry=None,
        scores=clean.scores,
        levels=dict.fromkeys(clean.scores, Levels()),
        groups={None: slice(None)},
        covariates=None,
        note="",
        time_unit=time_unit,
        order=RowOrder(pd.RangeIndex(len(clean.time)), labelled=False, by_position=True),
        rows=slice(None),
        outcome_names=("time", "event"),
    )


def _question(
    role: str, columns: PairedColumns, time: FollowUpTime, horizons: Horizons | None
) -> Question:
    data = _NO_DATA if columns.data is None else columns.data
    return Question(role, data, horizons, time.unit, time.last, columns.outcome_names)


def _complete(
    columns: PairedColumns,
    time: FollowUpTime,
    scores: dict[Hashable, Floats],
    levels: dict[Hashable, Levels],
    event_value: Values | None,
    competing: Values | None,
    keep_incomplete: bool = False,
) -> Cohort:
    """Convert the remaining columns, and keep the rows that have them all."""
    status, note = to_status(columns.event, event_value, competing)
    faults = outcome_faults(time, status, columns.event.name, columns.data)
    faults += [(missing(name), lacks_number(score)) for name, score in scores.items()]
    if columns.covariates and not keep_incomplete:
        faults += [(missing(name), lacks_value(one)) for name, one in columns.covariates.items()]
    entry = None
    if columns.entry is not None:
        entry = in_unit(columns.entry, time.unit)
        faults += _entry_faults(columns.entry, entry, time.values)
    if columns.by is not None:
        group_codes, group_names = to_groups(columns.by)
        faults.append((missing(columns.by.name), group_codes == ABSENT))

    rows = complete_rows(faults)
    kept_times = time.values[rows]
    check_unit(kept_times, time.unit)
    groups: dict[Hashable, Rows] = {None: slice(None)}
    if columns.by is not None:
        groups = _members(group_codes[rows], group_names)
    return Cohort(
        time=kept_times,
        status=status[rows],
        entry=None if entry is None else entry[rows],
        scores={name: score[..., rows] for name, score in scores.items()},
        levels=levels,
        groups=groups,
        covariates=_some_rows(columns.covariates, rows),
        note=note,
        time_unit=time.unit,
        order=columns.order,
        rows=rows,
        outcome_names=columns.outcome_names,
        time_stored_as=time.stored_as,
    )


def _some_rows(
    columns: dict[Hashable, pd.Series] | None, rows: Rows
) -> dict[Hashable, pd.Series] | None:
    if columns is None or isinstance(rows, slice):  # a slice is always of every row
        return columns
    return {name: column.iloc[rows] for name, column in columns.items()}


def _members(codes: Ints, names: list[Hashable]) -> dict[Hashable, Rows]:
    """Return the rows of each group that has any."""
    sizes = np.bincount(codes, minlength=len(names))
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
    return {name: rows for name, rows in zip(names, members, strict=True) if len(rows)}


def _entry_faults(column: pd.Series, entry: Floats, time: Floats) -> list[Fault]:
    late = (entry > time) & (time >= 0)
    if late.any():
        raise ValueError(
            f"{describe_cell(column, int(late.argmax()))}, which is after that subject's time. "
            "Count entry and time from the same origin, in the same unit."
        )
    return [
        (missing(column.name), np.isnan(entry)),
        (f"no time at risk after {quoted(column.name)}", entry == time),
    ]


@dataclass(frozen=True)
class Classes:
    """Complete rows of a binary outcome and one score."""

    is_positive: Bools
    score: Floats
    name: Hashable
    levels: Levels
    order: RowOrder  # of every row given
    rows: Rows  # those that were kept

    @property
    def index(self) -> pd.Index:
        """The labels of the rows kept."""
        return self.order.index[self.rows]


def read_classes(
    label: Column, score: Score, data: Table | None, positive: Values | None, several: bool
) -> list[Classes]:
    """Fetch and check a label and its scores, all on the same complete rows."""
    given = GivenScores.of(score, "score", data is not None)
    if len(given.each) > 1 and not several:
        raise ValueError("binary_roc takes one score; for several, use survroc.binary_rocs.")
    frame = None if data is None else Frame.of(data)
    columns, order = fetch_columns(frame, {"label": ("label", label), **given.wanted()})
    labels = columns["label"]
    given.refuse_outcomes(columns, [labels])
    scores, levels = given.read(columns)
    classes = to_classes(labels, positive)
    faults = [(missing(labels.name), classes == ABSENT)]
    faults += [(missing(name), np.isnan(values)) for name, values in scores.items()]
    rows = complete_rows(faults)
    is_positive = classes[rows] == 1
    if is_positive.all() or not is_positive.any():
        raise ValueError(
            f"Only one class of {quoted(labels.name)} has scores. A ROC curve needs rows of both."
        )
    kept = {name: values[rows] for name, values in scores.items()}
    outcomes = Outcomes(None, classes[rows], rows, {None: slice(None)})
    check_repeats(order.index, None if frame is None else frame.table, outcomes)
    return [Classes(is_positive, kept[name], name, levels[name], order, rows) for name in kept]
