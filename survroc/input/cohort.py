"""Columns to a checked cohort."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from survroc.arguments import Column, Columns, Score, Table, Time, Times, Values
from survroc.arrays import Bools, Floats, Ints
from survroc.input.columns import (
    Frame,
    describe_cell,
    each_of,
    fetch_columns,
    is_table,
    line_up,
    split_table,
    time_pair,
)
from survroc.input.dropping import Fault, complete_rows, lacks_number, lacks_value
from survroc.input.horizons import Horizons, check_unit, read_horizons
from survroc.input.labels import ABSENT, to_classes, to_groups, to_status
from survroc.input.models import Question
from survroc.input.pairing import RowOrder
from survroc.input.repeats import Outcomes, check_patients
from survroc.input.score_columns import GivenScores
from survroc.input.scores import Levels
from survroc.input.times import FollowUpTime, check_missing_times, in_unit, split_times, to_time
from survroc.messages import quoted, warn

Rows: TypeAlias = Ints | slice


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
    covariates: pd.DataFrame | None  # as they were given, not yet encoded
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

    def score_at(self, name: Hashable, place: int) -> Floats:
        """Return the subjects' score for the horizon in this place among those asked."""
        score = self.scores[name]
        return score if score.ndim == 1 else score[place]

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
            covariates=None if self.covariates is None else self.covariates.iloc[rows],
            rows=np.arange(len(self.index))[self.rows][rows],
        )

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
) -> Cohort:
    """Fetch, convert and check the columns; drop incomplete rows with one warning.

    With `categories`, each distinct value of the score is a level, whatever its type.
    """
    scores = GivenScores([], "score")
    if score is not None:
        scores = GivenScores.of(score, "score", data is not None)
    rows = _AllRows.of(time, event, scores, data, time_unit, by, entry, covariates)
    return rows.complete(event_value, competing, None, categories)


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
    scores = GivenScores.of(score, role, data is not None)
    rows = _AllRows.of(time, event, scores, data, time_unit, by, entry, None)
    if years is None and times is None:
        years = scores.own_horizons
    asked = None
    if not scores.are_columns:  # they need the horizons before any row can be called complete
        asked = read_horizons(np.nan_to_num(rows.time.values), years, rows.time.unit, times)
    cohort = rows.complete(event_value, competing, asked, categories=False)
    return cohort, cohort.horizons(years, times)


@dataclass(frozen=True)
class _AllRows:
    """The columns of a call, paired row by row, before any row is dropped."""

    columns: Mapping[Hashable, pd.Series]
    order: RowOrder
    table: pd.DataFrame | None
    time: FollowUpTime
    scores: GivenScores
    covariates: dict[Hashable, pd.Series] | None
    outcome_names: tuple[Hashable, ...]

    @classmethod
    def of(
        cls,
        time: Time,
        event: Column,
        scores: GivenScores,
        data: Table | Frame | None,
        time_unit: str | None,
        by: Column | None,
        entry: Column | None,
        covariates: Columns | None,
    ) -> "_AllRows":
        wanted: dict[Hashable, tuple[str, object]] = {}
        for number, column in enumerate(split_times(time)):
            wanted["time", number] = ("time", column)
        time_keys = list(wanted)
        wanted["event"] = ("event", event)
        for role, given in (("by", by), ("entry", entry)):
            if given is not None:
                wanted[role] = (role, given)
        outcome_keys = list(wanted)
        wanted |= scores.wanted()
        each_covariate = [] if covariates is None else _split_covariates(covariates)
        for number, (_, column) in enumerate(each_covariate):
            wanted["covariate", number] = ("covariates", column)

        frame = None if data is None else Frame.of(data)
        columns, order = fetch_columns(frame, wanted)
        named: dict[Hashable, pd.Series] = {}
        for number, (name, _) in enumerate(each_covariate):
            found = columns["covariate", number]
            name = found.name if name is None else name
            if name in named:
                raise ValueError(f"`covariates` has {quoted(name)} twice; name each once.")
            named[name] = found
        return cls(
            columns,
            order,
            None if frame is None else frame.table,
            to_time([columns[key] for key in time_keys], time_unit),
            scores,
            None if covariates is None else named,
            tuple(columns[key].name for key in outcome_keys),
        )

    def complete(
        self,
        event_value: Values | None,
        competing: Values | None,
        horizons: Horizons | None,
        categories: bool,
    ) -> Cohort:
        """Convert the other columns, and keep the rows that have them all."""
        time, columns = self.time, self.columns
        scores, levels = self.scores.read(columns, self._question(horizons), categories)
        status, note = to_status(columns["event"], event_value, competing)
        faults = self._outcome_faults(status)
        faults += [(_missing(name), lacks_number(score)) for name, score in scores.items()]
        for name, column in (self.covariates or {}).items():
            faults.append((_missing(name), lacks_value(column)))
        entry = None
        if "entry" in columns:
            entry = in_unit(columns["entry"], time.unit)
            faults += _entry_faults(columns["entry"], entry, time.values)
        group_codes = None
        group_names: list[Hashable] = []
        if "by" in columns:
            group_codes, group_names = to_groups(columns["by"])
            faults.append((_missing(columns["by"].name), group_codes == ABSENT))

        rows = complete_rows(faults)
        check_unit(time.values[rows], time.unit)
        groups = _members(None if group_codes is None else group_codes[rows], group_names)
        cohort = Cohort(
            time=time.values[rows],
            status=status[rows],
            entry=None if entry is None else entry[rows],
            scores={name: score[..., rows] for name, score in scores.items()},
            levels=levels,
            groups=groups,
            covariates=self._covariates(rows),
            note=note,
            time_unit=time.unit,
            order=self.order,
            rows=rows,
            outcome_names=self.outcome_names,
            time_stored_as=time.stored_as,
        )
        outcomes = Outcomes(cohort.time, cohort.status, rows, group_codes)
        check_patients(self.order.index, self.table, outcomes)
        return cohort

    def _question(self, horizons: Horizons | None) -> Question | None:
        if self.scores.are_columns:
            return None
        return Question(
            self.scores.role,
            pd.DataFrame() if self.table is None else self.table,
            horizons,
            self.time.unit,
            float(np.nanmax(self.time.values, initial=0)),
            self.outcome_names,
        )

    def _outcome_faults(self, status: Ints) -> list[Fault]:
        time = self.time
        lacks_time = np.isnan(time.values)
        if lacks_time.any():
            pair = [] if self.table is None else time_pair(self.table.columns)
            check_missing_times(time, status, pair)
        return [
            (f"a missing {time.name}", lacks_time),
            (f"a negative {time.name}", time.values < 0),
            (_missing(self.columns["event"].name), status == ABSENT),
        ]

    def _covariates(self, rows: Rows) -> pd.DataFrame | None:
        if self.covariates is None:
            return None
        kept = {name: column.array[rows] for name, column in self.covariates.items()}
        return pd.DataFrame(kept, self.order.index[rows])


def _missing(name: Hashable) -> str:
    return f"a missing {quoted(name)}"


def _split_covariates(covariates: Columns) -> list[tuple[Hashable, object]]:
    """Return each covariate, with its name if that is not the column's own."""
    if is_table(covariates):
        return split_table(covariates)
    if isinstance(covariates, pd.Series) and covariates.name is not None:
        return [(None, covariates)]
    each = each_of(covariates)
    if not all(isinstance(one, str | int | pd.Series) for one in each):
        raise ValueError(
            "`covariates` must be a list of column names in `data`, or a table with one row for "
            "each patient, so that each covariate has a name."
        )
    return [(None, one) for one in each]


def _members(codes: Ints | None, names: list[Hashable]) -> dict[Hashable, Rows]:
    """Return the rows of each group that has any."""
    if codes is None:
        return {None: slice(None)}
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
        (_missing(column.name), np.isnan(entry)),
        (f"no time at risk after {quoted(column.name)}", entry == time),
    ]


@dataclass(frozen=True)
class Classes:
    """Complete rows of a binary outcome and one score."""

    is_positive: Bools
    score: Floats
    name: Hashable
    levels: Levels
    index: pd.Index  # of the rows kept


def read_classes(
    label: Column, score: Score, data: Table | None, positive: Values | None, several: bool
) -> list[Classes]:
    """Fetch and check a label and its scores, all on the same complete rows."""
    given = GivenScores.of(score, "score", data is not None)
    if len(given.each) > 1 and not several:
        raise ValueError("binary_roc takes one score; for several, use survroc.binary_rocs.")
    columns = line_up(data, {"label": ("label", label), **given.wanted()})
    scores, levels = given.read(columns)
    labels = columns["label"]
    classes = to_classes(labels, positive)
    faults = [(_missing(labels.name), classes == ABSENT)]
    faults += [(_missing(name), np.isnan(values)) for name, values in scores.items()]
    rows = complete_rows(faults)
    is_positive, index = classes[rows] == 1, labels.index[rows]
    if is_positive.all() or not is_positive.any():
        raise ValueError(
            f"Only one class of {quoted(labels.name)} has scores. A ROC curve needs rows of both."
        )
    return [Classes(is_positive, scores[name][rows], name, levels[name], index) for name in scores]
