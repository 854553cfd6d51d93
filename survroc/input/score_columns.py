"""From a `score` or `risk` argument, of any kind, to named arrays."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.arguments import PerHorizon
from survroc.arrays import Floats
from survroc.input.by_horizon import places_of
from survroc.input.columns import is_table, split_table
from survroc.input.models import Question, is_model, predictions
from survroc.input.scores import Levels, to_categories, to_score
from survroc.messages import quoted


@dataclass(frozen=True)
class GivenScore:
    """One score as the user gave it."""

    name: Hashable  # None unless the user named it in a dict or a table
    source: object  # a column or its name, a PerHorizon, or a model

    @property
    def columns(self) -> tuple[object, ...]:
        """What must be fetched and paired with the outcomes."""
        if isinstance(self.source, PerHorizon):
            return self.source.columns
        return () if is_model(self.source) else (self.source,)

    @property
    def is_column(self) -> bool:
        """Whether it is one column, which needs neither horizons nor a model."""
        return not isinstance(self.source, PerHorizon) and not is_model(self.source)


@dataclass(frozen=True)
class GivenScores:
    """The scores of a call."""

    each: list[GivenScore]
    role: str  # the argument's name: "score" or "risk"

    @classmethod
    def of(cls, score: object, role: str, has_data: bool) -> "GivenScores":
        """Split the argument into its scores."""
        if score is None:
            raise ValueError(
                f"`{role}` is missing: give a column name or one value for each subject."
            )
        if is_table(score):
            each = [GivenScore(name, source) for name, source in split_table(score)]
        elif _is_list_of_scores(score, has_data):
            each = [GivenScore(None, source) for source in score]  # type: ignore[attr-defined]
        else:
            each = [GivenScore(None, score)]
        if not each:
            raise ValueError(f"`{role}` is empty: name at least one column.")
        if not has_data and any(is_model(one.source) for one in each):
            raise ValueError(
                f"`{role}` is a model, which needs the patients' covariates: pass them as `data`."
            )
        return cls(each, role)

    @property
    def are_columns(self) -> bool:
        """Whether none needs horizons or a model."""
        return all(one.is_column for one in self.each)

    @property
    def own_horizons(self) -> tuple[float, ...] | None:
        """The horizons of the first score that names any."""
        for one in self.each:
            if isinstance(one.source, PerHorizon) and one.source.horizons:
                return one.source.horizons
        return None

    def wanted(self) -> dict[Hashable, tuple[str, object]]:
        """Return the columns to fetch, as `line_up` takes them."""
        return {
            (number, place): (self.role, column)
            for number, one in enumerate(self.each)
            for place, column in enumerate(one.columns)
        }

    def refuse_outcomes(
        self, columns: Mapping[Hashable, pd.Series], outcomes: list[pd.Series]
    ) -> None:
        """Raise if a score is named as one of these columns, which it would predict perfectly."""
        names = {outcome.name for outcome in outcomes}
        for key, (_, given) in self.wanted().items():
            # Only by name: a Series that was computed from a column keeps that column's name.
            if isinstance(given, str) and columns[key].name in names:
                raise ValueError(
                    f"`{self.role}={given!r}` is the outcome itself. Name the column that is to "
                    "predict it."
                )

    def read(
        self,
        columns: Mapping[Hashable, pd.Series],
        question: Question | None = None,
        categories: bool = False,
    ) -> tuple[dict[Hashable, Floats], dict[Hashable, Levels]]:
        """Return each score's values and levels, from the columns that were fetched."""
        scores: dict[Hashable, Floats] = {}
        levels: dict[Hashable, Levels] = {}
        for number, one in enumerate(self.each):
            own = [columns[number, place] for place in range(len(one.columns))]
            name = self._name(one, own)
            if name in scores:
                raise ValueError(
                    f"`{self.role}` has {quoted(name)} twice; name each once, as in "
                    "{'first': ..., 'second': ...}."
                )
            if one.is_column:
                column = own[0]
                if column.name != name and not isinstance(one.source, str):
                    column = pd.Series(column, name=name, copy=False)  # for messages
                scores[name], levels[name] = (to_categories if categories else to_score)(column)
            elif question is None or categories:
                raise ValueError(
                    f"`{self.role}` must be a column here, not a model or per_horizon. Pass one "
                    "column of its predictions."
                )
            elif isinstance(one.source, PerHorizon):
                scores[name], levels[name] = _by_horizon(one.source, own, question)
            else:
                scores[name], levels[name] = predictions(one.source, question), Levels()
        return scores, levels

    def _name(self, score: GivenScore, columns: list[pd.Series]) -> Hashable:
        if score.name is not None:
            return score.name
        if score.is_column:
            return columns[0].name
        return self.role if isinstance(score.source, PerHorizon) else type(score.source).__name__


def _is_list_of_scores(score: object, has_data: bool) -> bool:
    """Tell a list of names, Series or models from a list of the patients' values."""
    if not isinstance(score, list | tuple | pd.Index | np.ndarray) or not getattr(score, "ndim", 1):
        return False
    if not len(score):
        return has_data
    return all(
        (has_data and isinstance(one, str))
        or isinstance(one, pd.Series | PerHorizon)
        or is_model(one)
        for one in score
    )


def _by_horizon(
    score: PerHorizon, columns: list[pd.Series], question: Question
) -> tuple[Floats, Levels]:
    if question.horizons is None:
        raise ValueError(
            f"`{question.role}` differs by horizon, but there are no horizons here. Give `years` "
            "or `times` where they apply, or else one column."
        )
    asked = [columns[place] for place in places_of(score, question.horizons, question.role)]
    values, levels = zip(*map(to_score, asked), strict=True)
    if len({each.names for each in levels}) > 1:
        raise ValueError("The columns of per_horizon must all be numbers, or the same categories.")
    return np.array(values), levels[0]
