"""The columns of one call, paired row by row, before any is converted or any row dropped."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import pandas as pd

from survroc.arguments import Column, Columns, Table, Time
from survroc.input.columns import Frame, each_of, fetch_columns, is_table, split_table
from survroc.input.pairing import RowOrder
from survroc.input.score_columns import GivenScores
from survroc.input.times import split_times
from survroc.messages import quoted


@dataclass(frozen=True)
class PairedColumns:
    """Columns with one index, in the user's own types."""

    times: list[pd.Series]
    event: pd.Series
    by: pd.Series | None
    entry: pd.Series | None
    scores: Mapping[Hashable, pd.Series]  # by the keys of `GivenScores.wanted`
    covariates: dict[Hashable, pd.Series] | None
    order: RowOrder
    data: pd.DataFrame | None

    @classmethod
    def of(
        cls,
        time: Time,
        event: Column,
        scores: GivenScores,
        data: Table | Frame | None,
        by: Column | None,
        entry: Column | None,
        covariates: Columns | None = None,
    ) -> "PairedColumns":
        """Fetch them all at once, since whether an order is in doubt depends on them all."""
        each_time = split_times(time)
        each_covariate = [] if covariates is None else _split_covariates(covariates)
        wanted: dict[Hashable, tuple[str, object]] = {}
        for number, column in enumerate(each_time):
            wanted["time", number] = ("time", column)
        wanted["event"] = ("event", event)
        for role, optional in (("by", by), ("entry", entry)):
            if optional is not None:
                wanted[role] = (role, optional)
        wanted |= scores.wanted()
        for number, (_, column) in enumerate(each_covariate):
            wanted["covariate", number] = ("covariates", column)

        frame = None if data is None else Frame.of(data)
        columns, order = fetch_columns(frame, wanted)
        times = [columns["time", number] for number in range(len(each_time))]
        scores.refuse_outcomes(columns, [*times, columns["event"]])
        named: dict[Hashable, pd.Series] = {}
        for number, (given_name, _) in enumerate(each_covariate):
            covariate = columns["covariate", number]
            name = covariate.name if given_name is None else given_name
            if name in named:
                raise ValueError(f"`covariates` has {quoted(name)} twice; name each once.")
            named[name] = covariate if covariate.name == name else pd.Series(covariate, name=name)
        return cls(
            times=times,
            event=columns["event"],
            by=columns.get("by"),
            entry=columns.get("entry"),
            scores=columns,
            covariates=None if covariates is None else named,
            order=order,
            data=None if frame is None else frame.table,
        )

    @property
    def outcome_names(self) -> tuple[Hashable, ...]:
        """The names of the columns that are neither scores nor covariates."""
        columns = [*self.times, self.event, self.by, self.entry]
        return tuple(column.name for column in columns if column is not None)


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
