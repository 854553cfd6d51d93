"""Columns to a checked cohort."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from survroc.arrays import Bools, Floats, Ints
from survroc.input.columns import describe_cell, line_up
from survroc.input.labels import ABSENT, to_classes, to_groups, to_status
from survroc.input.numbers import to_numbers
from survroc.input.scores import Levels, split_scores, to_score
from survroc.messages import counted, listing, quoted, warn

Rows = Ints | slice


@dataclass(frozen=True)
class Cohort:
    """Complete rows. The arrays may be views of the caller's, so nothing writes to them."""

    time: Floats
    status: Ints
    entry: Floats | None
    scores: dict[Hashable, Floats]
    levels: dict[Hashable, Levels]
    groups: dict[Hashable, Rows]  # a single None where the rows are not split
    note: str
    index: pd.Index  # of every row given
    rows: Rows  # those that were kept
    outcome_names: tuple[Hashable, ...]

    def take(self, rows: Ints) -> "Cohort":
        """Return some subjects of a cohort without scores or groups."""
        entry = None if self.entry is None else self.entry[rows]
        kept = np.arange(len(self.index))[self.rows][rows]
        return replace(self, time=self.time[rows], status=self.status[rows], entry=entry, rows=kept)

    def warn_of_note(self) -> None:
        """Give the note as a warning, for results that have no table to hold it."""
        if self.note:
            warn(f"Several values were {self.note}.")


def read_cohort(
    time: Any,
    event: Any,
    score: Any = None,
    *,
    data: Any = None,
    by: Any = None,
    entry: Any = None,
    event_value: Any = None,
    competing: Any = None,
) -> Cohort:
    """Fetch, convert and check the columns; drop incomplete rows with one warning."""
    wanted: dict[Any, tuple[str, Any]] = {"time": ("time", time), "event": ("event", event)}
    wanted |= {
        role: (role, given) for role, given in [("by", by), ("entry", entry)] if given is not None
    }
    each_score = [] if score is None else _each_score(score, data)
    columns = line_up(data, wanted | {at: ("score", one) for at, one in enumerate(each_score)})
    times = to_numbers(columns["time"])
    scores, levels = _scores([columns[at] for at in range(len(each_score))])
    status, note = to_status(columns["event"], event_value, competing)
    faults = [
        (f"a missing {quoted(columns['time'].name)}", np.isnan(times)),
        (f"a negative {quoted(columns['time'].name)}", times < 0),
        (f"a missing {quoted(columns['event'].name)}", status == ABSENT),
        *((f"a missing {quoted(name)}", np.isnan(values)) for name, values in scores.items()),
    ]
    entries = None
    if entry is not None:
        entries = to_numbers(columns["entry"])
        faults += _entry_faults(columns["entry"], entries, times)
    if by is not None:
        codes, labels = to_groups(columns["by"])
        faults.append((f"a missing {quoted(columns['by'].name)}", codes == ABSENT))
    rows = _complete_rows(faults)
    groups: dict[Hashable, Rows] = {None: slice(None)}
    if by is not None:
        members: Any = pd.Series(codes[rows]).groupby(codes[rows]).indices
        groups = {label: members[code] for code, label in enumerate(labels) if code in members}
    return Cohort(
        time=times[rows],
        status=status[rows],
        entry=None if entries is None else entries[rows],
        scores={name: values[rows] for name, values in scores.items()},
        levels=levels,
        groups=groups,
        note=note,
        index=columns["time"].index,
        rows=rows,
        outcome_names=tuple(columns[role].name for role in wanted),
    )


@dataclass(frozen=True)
class Classes:
    """Complete rows of a binary outcome and one score."""

    is_positive: Bools
    score: Floats
    name: Hashable
    levels: Levels
    index: pd.Index  # of the rows kept


def read_classes(label: Any, score: Any, data: Any, positive: Any, several: bool) -> list[Classes]:
    """Fetch and check a label and its scores, all on the same complete rows."""
    each_score = _each_score(score, data)
    if len(each_score) > 1 and not several:
        raise ValueError("binary_roc takes one score; for several, use survroc.binary_rocs.")
    wanted = {at: ("score", one) for at, one in enumerate(each_score)}
    columns = line_up(data, {"label": ("label", label), **wanted})
    scores, levels = _scores([columns[at] for at in wanted])
    classes, name = to_classes(columns["label"], positive), quoted(columns["label"].name)
    faults = [(f"a missing {quoted(each)}", np.isnan(values)) for each, values in scores.items()]
    rows = _complete_rows([(f"a missing {name}", classes == ABSENT), *faults])
    is_positive, index = classes[rows] == 1, columns["label"].index[rows]
    if is_positive.all() or not is_positive.any():
        raise ValueError(f"Only one class of {name} has scores. A ROC curve needs rows of both.")
    return [Classes(is_positive, scores[each][rows], each, levels[each], index) for each in scores]


def _each_score(score: Any, data: Any) -> list[Any]:
    each = split_scores(score, data is not None)
    if not each:
        raise ValueError("`score` is empty: name at least one column.")
    return each


def _scores(columns: list[pd.Series]) -> tuple[dict[Hashable, Floats], dict[Hashable, Levels]]:
    scores, levels = {}, {}
    for column in columns:
        if column.name in scores:
            raise ValueError(f"`score` has {quoted(column.name)} twice; name each score once.")
        scores[column.name], levels[column.name] = to_score(column)
    return scores, levels


def _entry_faults(column: pd.Series, entry: Floats, time: Floats) -> list[tuple[str, Bools]]:
    late = (entry > time) & (time >= 0)
    if late.any():
        raise ValueError(
            f"{describe_cell(column, int(late.argmax()))}, which is after that subject's time. "
            "Count entry and time from the same origin, in the same unit."
        )
    return [
        (f"a missing {quoted(column.name)}", np.isnan(entry)),
        (f"no time at risk after {quoted(column.name)}", entry == time),
    ]


def _complete_rows(faults: list[tuple[str, Bools]]) -> Rows:
    """Return the rows without a fault, and warn of the others."""
    total = len(faults[0][1])
    if not total:
        raise ValueError("There are no rows to analyse: the table or the columns are empty.")
    found = [(cause, rows) for cause, rows in faults if rows.any()]
    if not found:
        return slice(None)
    kept = np.flatnonzero(~np.any([rows for _, rows in found], axis=0))
    causes = listing((f"{rows.sum():,} with {cause}" for cause, rows in found), 20)
    if not len(kept):
        raise ValueError(f"No complete row is left of {total:,}: {causes}. Check these columns.")
    warn(f"Dropped {total - len(kept):,} of {counted(total, 'row')}: {causes}.")
    return kept
