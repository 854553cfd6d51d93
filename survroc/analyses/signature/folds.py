"""Fit a signature on some patients and judge it on others."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import EstimableHorizons
from survroc.analyses.common.options import draw_seed
from survroc.analyses.roc.method import Method
from survroc.analyses.roc.score_roc import Curve, ScoreROC
from survroc.analyses.signature.recipe import Recipe
from survroc.analyses.signature.result import Signature
from survroc.analyses.signature.steps import Fitter, NoMarkerError
from survroc.analyses.signature.training import TrainingSet
from survroc.arrays import Floats, Ints
from survroc.estimators.cox.lasso import free_coefficients
from survroc.inference.folds import stratified_folds
from survroc.input.cohort import Cohort
from survroc.input.columns import one_column
from survroc.input.horizons import Horizons
from survroc.input.numbers import to_numbers
from survroc.messages import quietly

# A user's own method: from time, event and markers to a model.
FitFunction: TypeAlias = Callable[[pd.Series, pd.Series, pd.DataFrame], object]


class Split(NamedTuple):
    """The patients to fit on and to judge on, and the seed of the fit."""

    train: Ints
    test: Ints
    seed: int


@dataclass(frozen=True)
class FoldResult:
    """How a model did on the patients that it was judged on."""

    has_model: bool  # False if no marker was selected
    selected: list[Hashable]
    score: Floats
    curves: list[Curve | None]  # for each horizon asked


@dataclass(frozen=True)
class CrossValidator:
    """The patients, how to fit and to judge, and how many times."""

    cohort: Cohort
    patients: TrainingSet
    horizons: Horizons
    method: Method
    fit: Recipe | FitFunction
    n_folds: int
    n_repeats: int

    def splits(self, generator: np.random.Generator) -> list[Split]:
        """Return the event-stratified folds of every repeat."""
        repeats = [
            stratified_folds(self.cohort.status, self.n_folds, generator)
            for _ in range(self.n_repeats)
        ]
        return [
            Split(np.flatnonzero(fold != at), np.flatnonzero(fold == at), draw_seed(generator))
            for fold in repeats
            for at in range(self.n_folds)
        ]

    def shuffled(self, generator: np.random.Generator) -> "CrossValidator":
        """Return the same design with the outcomes dealt out to the patients at random."""
        order = generator.permutation(len(self.cohort.time))
        time, status = self.cohort.time[order], self.cohort.status[order]
        cohort = replace(self.cohort, time=time, status=status)
        patients = replace(self.patients, time=time, is_event=self.patients.is_event[order])
        return replace(self, cohort=cohort, patients=patients)

    def run_fold(self, train: Ints, test: Ints, seed: int) -> FoldResult:
        """Fit and judge in silence: the fit on all patients has given each warning once."""
        try:
            with quietly():
                _, result = self.run(train, test, seed)
        except ValueError as error:
            raise ValueError(f"In a training fold of {len(train):,} patients: {error}") from error
        return result

    def run(self, train: Ints, test: Ints, seed: int) -> tuple[object, FoldResult]:
        """Return the model, or None if no marker was selected, and how it did."""
        try:
            if isinstance(self.fit, Recipe):
                model, selected, score = self._follow_recipe(self.fit, train, test, seed)
            else:
                model, selected, score = self._call_function(self.fit, train, test)
        except NoMarkerError:
            model, selected, score = None, [], self._score_without_markers(train, test)
        return model, FoldResult(model is not None, selected, score, self._curves(test, score))

    def estimable(self, subjects: Ints | slice) -> EstimableHorizons:
        """Return the follow-up of some patients at the horizons."""
        competing_are_controls = self.method.estimator.competing_are_controls
        return EstimableHorizons.of(self.cohort, subjects, self.horizons, competing_are_controls)

    def _follow_recipe(
        self, recipe: Recipe, train: Ints, test: Ints, seed: int
    ) -> tuple[object, list[Hashable], Floats]:
        fitter = Fitter(recipe, self.patients.take(train), seed)
        scoring, cutoff, record = fitter.run()
        signature = Signature(scoring, cutoff, record)
        score = scoring.score(self.patients.values[np.ix_(fitter.kept, test)])
        return signature, signature.markers, score

    def _call_function(
        self, fit: FitFunction, train: Ints, test: Ints
    ) -> tuple[object, list[Hashable], Floats]:
        table = self._table(train)
        time = pd.Series(self.patients.time[train], table.index, name="time")
        event = pd.Series(self.patients.is_event[train], table.index, int, "event")
        model = fit(time, event, table)
        predict = getattr(model, "predict", model)
        if not callable(predict):
            raise ValueError(
                "`fit` must return an object with .predict(markers), or such a function, but it "
                f"returned {type(model).__name__}."
            )
        table = self._table(test)
        score = to_numbers(one_column(table, predict(table), "the prediction of fit"))
        weights = getattr(model, "coefficients", None)
        selected = weights.index[weights != 0].tolist() if isinstance(weights, pd.Series) else []
        return model, selected, score.copy()

    def _score_without_markers(self, train: Ints, test: Ints) -> Floats:
        """Return the score of the covariates alone; without any, the same for everyone."""
        covariates = self.patients.values[: self.patients.terms.n_free]
        if not len(covariates):
            return np.zeros(len(test))
        training = self.patients.take(train)
        order = train[training.time_order]
        time, is_event = self.patients.time[order], self.patients.is_event[order]
        return free_coefficients(time, is_event, covariates[:, order]) @ covariates[:, test]

    def _curves(self, test: Ints, score: Floats) -> list[Curve | None]:
        is_known = ~np.isnan(score)
        n_horizons = len(self.horizons.asked)
        if not is_known.any():
            return [None] * n_horizons
        roc = ScoreROC.of(self.method.estimator, self.estimable(test[is_known]), score[is_known])
        slots = map(roc.slot, range(n_horizons))
        return [None if slot is None else roc.curve(slot) for slot in slots]

    def _table(self, subjects: Ints) -> pd.DataFrame:
        index = self.cohort.index[self.cohort.rows][subjects]
        return pd.DataFrame(self.patients.values[:, subjects].T, index, self.patients.terms.markers)


def fold_aucs(folds: list[FoldResult]) -> pd.DataFrame:
    """Return the AUC of each fold (a row) at each horizon, NaN where it has none."""
    return pd.DataFrame(
        [[np.nan if curve is None else curve.auc for curve in fold.curves] for fold in folds]
    )
