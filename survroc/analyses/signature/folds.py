"""Fit a signature on some patients and judge it on others."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import EstimableHorizons
from survroc.analyses.roc.method import Method
from survroc.analyses.roc.score_roc import Curve, ScoreROC
from survroc.analyses.signature.recipe import NoMarkerError, Recipe
from survroc.arrays import Floats, Ints
from survroc.input.cohort import Cohort
from survroc.input.columns import line_up
from survroc.input.horizons import Horizons
from survroc.input.markers import Markers
from survroc.input.numbers import to_numbers
from survroc.messages import SurvrocWarning


@dataclass(frozen=True)
class FoldResult:
    """A model fitted on some patients and judged on some."""

    model: Any  # None if it selected nothing
    selected: list[Hashable]
    curves: list[Curve | None]  # for each horizon asked
    unscored: int


@dataclass(frozen=True)
class FoldRunner:
    """The patients, and how to fit and to judge."""

    cohort: Cohort
    markers: Markers
    horizons: Horizons
    method: Method
    fit: Recipe | Callable[..., Any]

    def run_fold(self, train: Ints, test: Ints, seed: int) -> FoldResult:
        """Run quietly, and keep only whether there was a model: it may not pickle."""
        with warnings.catch_warnings():  # the fit on all patients has given them once
            warnings.simplefilter("ignore", SurvrocWarning)
            try:
                trial = self.run(train, test, seed)
            except ValueError as error:
                raise ValueError(
                    f"In a training fold of {len(train):,} patients: {error}"
                ) from error
        return replace(trial, model=trial.model is not None or None)

    def run(self, train: Ints, test: Ints, seed: int) -> FoldResult:
        """Fit and judge; with no marker selected, everyone gets the same score."""
        try:
            model = self._model(train, seed)
        except NoMarkerError:
            model = None
        score = np.zeros(len(test)) if model is None else self._score(model, test)
        known = ~np.isnan(score)
        curves: list[Curve | None] = [None] * len(self.horizons.asked)
        if known.any():
            estimable = EstimableHorizons.of(
                self.cohort, test[known], self.horizons, self.method.estimator
            )
            fit = ScoreROC.of(self.method.estimator, estimable, score[known])
            curves = [
                None if slot is None else fit.curve(slot)
                for slot in map(fit.slot, range(len(curves)))
            ]
        weights = getattr(model, "coefficients", None)
        selected = (
            [name for name, weight in weights.items() if weight]
            if isinstance(weights, pd.Series)
            else []
        )
        return FoldResult(model, selected, curves, int((~known).sum()))

    def _model(self, train: Ints, seed: int) -> Any:
        time, status = self.cohort.time[train], self.cohort.status[train]
        if isinstance(self.fit, Recipe):
            return self.fit.fit(
                time, status, replace(self.markers, rows=self.markers.rows[train]), seed
            )
        table = self._table(train)
        return self.fit(
            pd.Series(time, table.index, name="time"),
            pd.Series(status, table.index, int, "event"),
            table,
        )

    def _score(self, model: Any, test: Ints) -> Floats:
        table = self._table(test)
        predicted = getattr(model, "predict", model)(table)
        return to_numbers(line_up(table, {0: ("the prediction of fit", predicted)})[0])

    def _table(self, subjects: Ints) -> pd.DataFrame:
        index = self.cohort.index[self.cohort.rows][subjects]
        return pd.DataFrame(self.markers.values(slice(None), subjects).T, index, self.markers.names)
