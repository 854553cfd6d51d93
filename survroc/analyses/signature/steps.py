"""The steps of a fit: prepare the markers, screen, penalise, select stepwise, refit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.analyses.cox.faults import describe_faults
from survroc.analyses.screens.cox import cox_table
from survroc.analyses.signature.preparation import Preparation
from survroc.analyses.signature.recipe import Model, Recipe
from survroc.analyses.signature.scoring import Scoring
from survroc.analyses.signature.training import TrainingSet
from survroc.arrays import Bools, Floats, Ints
from survroc.estimators.cox.lasso import lasso_path
from survroc.estimators.cox.model import FittedCox, NoEstimateError, fit_model, weighted_sum
from survroc.estimators.cox.penalised import PenaltyPath
from survroc.estimators.cox.precondition import precondition
from survroc.estimators.cox.ridge import ridge_path
from survroc.estimators.cox.stepwise import stepwise_aic
from survroc.inference.folds import stratified_folds
from survroc.input.markers import Markers
from survroc.messages import counted, listing, quoted, warn

_CLEAR_GAIN = 3.84  # in deviance: what one coefficient needs for p < 0.05
_TRY_RIDGE = "Try `model='ridge'`, which pools weak markers"


class NoMarkerError(ValueError):
    """No marker survived a step of `fit_signature`."""


@dataclass(frozen=True)
class PenaltyStep:
    """The lasso or ridge step of a fit."""

    model: Model
    names: pd.Index  # of the path's terms
    n_free: int
    path: PenaltyPath
    chosen: int

    @property
    def sizes(self) -> Ints:
        """The number of markers in the model at each penalty."""
        return np.count_nonzero(self.path.coefficients[:, self.n_free :], axis=1)


@dataclass(frozen=True)
class FitRecord:
    """What the steps found on the way to a signature. None of it affects a score."""

    counts: dict[str, int]  # of the markers given, and left after each step
    screen: pd.DataFrame | None = None
    penalty: PenaltyStep | None = None
    se: Floats | None = None  # of an unpenalised fit


class Fitter:
    """One run of a recipe. Each step narrows `kept`, the positions of the terms in the model."""

    def __init__(self, recipe: Recipe, patients: TrainingSet, seed: int) -> None:
        self.recipe, self.seed = recipe, seed
        self.patients = patients.take(patients.time_order)
        self.terms, self.n_free = patients.terms, patients.terms.n_free
        self.preparation = Preparation.learn(
            patients.values, patients.is_measured, patients.is_marker, recipe.transform, recipe.caps
        )
        self.time, self.is_event = self.patients.time, self.patients.is_event
        self.x = self.preparation.apply(self.patients.values)  # of the kept terms
        self.kept: Ints = np.arange(len(self.x))
        self.coefficients: Floats = np.zeros(len(self.x))
        self.counts = {"given": len(self.terms.markers)}

    def run(self) -> tuple[Scoring, float, FitRecord]:
        """Return the signature's scoring, its cutoff, and the record of the fit."""
        recipe = self.recipe
        screen = penalty = se = None
        if recipe.max_zeros is not None:
            self._drop_unexpressed(recipe.max_zeros)
        if recipe.screen_level is not None:
            screen = self._screen(recipe.screen_level)
        self._drop_incomplete()
        if recipe.is_penalised:
            penalty = self._ridge() if recipe.model == "ridge" else self._lasso()
        if recipe.stepwise:
            self._stepwise()
        if recipe.stepwise or recipe.refit or not recipe.is_penalised:
            fitted = self._unpenalised()
            self.coefficients, se = fitted.coefficients, fitted.se
        markers = self.terms.markers[self.kept[self.n_free :] - self.n_free]
        scoring = Scoring(
            self.terms.with_markers(markers), self.preparation.take(self.kept), self.coefficients
        )
        cutoff = float(np.median(weighted_sum(self.coefficients, self.x)))
        return scoring, cutoff, FitRecord(self.counts, screen, penalty, se)

    @property
    def _names(self) -> pd.Index:
        return self.terms.names[self.kept]

    def _keep(self, markers: Bools, step: str | None, test: str, remedy: str) -> None:
        """Narrow the model to the covariates and some of its markers, which pass a test."""
        if not markers.any():
            raise NoMarkerError(f"No marker {test}. {remedy}.")
        if step is not None:
            self.counts[step] = int(markers.sum())
        if not markers.all():
            terms = np.concatenate([np.ones(self.n_free, dtype=bool), markers])
            self.kept, self.x = self.kept[terms], self.x[terms]
            self.coefficients = self.coefficients[terms]

    def _drop_unexpressed(self, max_zeros: float) -> None:
        """Leave out genes whose hazard ratio would rest on a handful of patients."""
        values = self.patients.values
        n_known = np.count_nonzero(~np.isnan(values), axis=1)
        is_rare = np.count_nonzero(values == 0, axis=1) > max_zeros * n_known
        # A rare 0/1 flag, such as a mutation, is what it is meant to be.
        is_rare &= self.patients.is_measured
        is_rare = is_rare[self.n_free :]
        if not is_rare.any():
            return
        names = self.terms.markers[is_rare]
        test = f"is above zero in {1 - max_zeros:.0%} of the patients"
        self._keep(~is_rare, "expressed", test, "Pass `max_zeros=None` to keep such markers")
        warn(
            f"Left out {counted(len(names), 'marker')} for being zero in over {max_zeros:.0%} of "
            f"the patients: {listing(map(quoted, names[:3]))}{', ...' if len(names) > 3 else '.'} "
            "`max_zeros=None` keeps them."
        )

    def _screen(self, level: float) -> pd.DataFrame:
        rows = np.arange(len(self.time))
        markers = Markers(self._names[self.n_free :], self.x[self.n_free :], rows)
        table = cox_table(self.time, self.is_event.astype(int), markers, 0.95, None)
        p_values = table["p_value"]
        test = f"has a p-value below {level} (the smallest is {p_values.min():.3g})"
        remedy = "Raise `screen_p`, or accept that these markers carry no clear signal"
        if p_values.isna().all():
            test, remedy = "has a finite hazard ratio", "survroc.screen_cox says why"
        self._keep(p_values.to_numpy() < level, "screen", test, remedy)
        return table

    def _drop_incomplete(self) -> None:
        """Leave out the markers that do not vary, and the patients who lack one of the others."""
        self._drop_constant()
        is_missing = np.isnan(self.x)
        if not is_missing.any():
            return
        n_missing, is_complete = is_missing.sum(axis=1), ~is_missing.any(axis=0)
        worst = np.argsort(-n_missing, kind="stable")[: np.count_nonzero(n_missing)]
        names = self._names
        lacking = listing((f"{quoted(names[at])} ({n_missing[at]})" for at in worst), 5)
        n, n_complete = len(self.time), int(is_complete.sum())
        if n_complete * 2 < n or not self.is_event[is_complete].any():
            raise ValueError(
                f"Only {n_complete:,} of {n:,} patients, with "
                f"{counted(int(self.is_event[is_complete].sum()), 'event')}, have every marker; "
                f"most often missing: {lacking}. Leave such markers out, or impute them."
            )
        warn(f"Dropped {n - n_complete:,} of {n:,} patients who lack a marker: {lacking}.")
        self.time, self.is_event = self.time[is_complete], self.is_event[is_complete]
        self.x = self.x[:, is_complete]
        self._drop_constant()

    def _drop_constant(self) -> None:
        markers = self.x[self.n_free :]
        varies = np.fmax.reduce(markers, axis=1) > np.fmin.reduce(markers, axis=1)
        self._keep(varies, None, "varies between patients", "Check `markers`")

    def _lasso(self) -> PenaltyStep:
        rule, most = self.recipe.lasso, self.recipe.max_markers
        outcome = (self.time, self.is_event)
        if isinstance(rule, str):
            path = lasso_path(*outcome, self.x, self._folds(), self.n_free, most=most)
            if not len(path.penalties):
                raise ValueError(f"The lasso does not converge on so few events. {_TRY_RIDGE}.")
            chosen = path.choose(rule)
            test = "improves the lasso's cross-validated fit"
            remedy = "Try `lasso='min'`" if path.choose("min") > chosen else _TRY_RIDGE
            remedy += ", and see with survroc.validate_signature whether that beats chance"
        else:
            path = lasso_path(*outcome, self.x, None, self.n_free, last=rule)
            if rule not in path.penalties:
                raise ValueError(f"The lasso does not converge at `lasso={rule}`. Raise it.")
            chosen = len(path.penalties) - 1
            test, remedy = f"is worth the penalty `lasso={rule}`", "Lower it, or use `lasso='min'`"
        step = PenaltyStep("lasso", self._names, self.n_free, path, chosen)
        self.coefficients = path.coefficients[chosen]
        self._keep(self.coefficients[self.n_free :] != 0, "lasso", test, remedy)
        return step

    def _ridge(self) -> PenaltyStep:
        path = ridge_path(self.time, self.is_event, self.x, self._folds(), self.n_free)
        step = PenaltyStep("ridge", self._names, self.n_free, path, path.choose("min"))
        gain = (path.deviance[0] - path.deviance[step.chosen]) * len(self.time)
        if gain < _CLEAR_GAIN:
            warn(
                "The markers hardly improve the ridge model's cross-validated fit, so their part "
                "may be no better than chance. survroc.validate_signature measures that."
            )
        self.coefficients = path.coefficients[step.chosen]
        test, remedy = "adds to the model", "Check `markers`"
        self._keep(self.coefficients[self.n_free :] != 0, "ridge", test, remedy)
        most = self.recipe.max_markers
        if most is not None and most < self.counts["ridge"]:
            score = self.coefficients @ self.x
            self.coefficients = precondition(self.x, score, most, self.n_free)
            self._keep(self.coefficients[self.n_free :] != 0, "reduced", test, remedy)
        return step

    def _folds(self) -> Ints:
        n_events, n_folds = int(self.is_event.sum()), self.recipe.lasso_folds
        if n_events < n_folds:
            remedy = "Lower `lasso_folds`" if n_events >= 3 else "A signature needs more events"
            raise ValueError(
                f"{counted(n_events, 'event')} cannot fill the {n_folds} folds that choose the "
                f"penalty. {remedy}."
            )
        generator = np.random.default_rng(self.seed)
        return stratified_folds(self.is_event.astype(int), n_folds, generator)

    def _stepwise(self) -> None:
        full = self._unpenalised()
        is_kept = stepwise_aic(full.sets, self.x, full.coefficients, self.n_free)
        remedy = "Try `stepwise=False`, or accept that these markers carry no clear signal"
        self._keep(is_kept[self.n_free :], "stepwise", "lowers the AIC", remedy)

    def _unpenalised(self) -> FittedCox:
        n_events = int(self.is_event.sum())
        model = f"A Cox model of {counted(len(self.x), 'term')} and {counted(n_events, 'event')}"
        if self.recipe.is_penalised:
            otherwise = "set `max_markers`, or leave out `refit` and `stepwise`"
        else:
            otherwise = "lower `screen_p`, or use `model='ridge'`"
        if len(self.x) >= n_events:
            raise ValueError(
                f"{model} has no finite, unique estimate: there are too many markers. Give fewer, "
                f"{otherwise}."
            )
        try:
            return fit_model(self.time, self.is_event, self.x)
        except NoEstimateError as error:
            causes = describe_faults(error.faults, list(map(quoted, self._names)))
            raise ValueError(
                f"{model} has no finite, unique estimate: {causes}. Remove what is at fault, "
                f"{otherwise}."
            ) from None
