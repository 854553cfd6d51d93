"""`validate_signature`."""

from dataclasses import fields, replace
from typing import cast

import numpy as np

from survroc.analyses.common.estimable import report_horizons
from survroc.analyses.common.options import check_count, draw_seed
from survroc.analyses.roc.method import (
    MethodName,
    OptionValue,
    choose_method,
    with_estimator_options,
)
from survroc.analyses.signature.folds import CrossValidator, FitFunction, FoldResult, fold_aucs
from survroc.analyses.signature.preparation import Transform
from survroc.analyses.signature.recipe import Auto, Model, Recipe
from survroc.analyses.signature.result import Signature
from survroc.analyses.signature.training import TrainingSet
from survroc.analyses.signature.validation import Validation
from survroc.arguments import Column, Columns, Seed, Table, Time, Times, TimeUnit, Values
from survroc.batches import run_batches
from survroc.estimators.cox.penalised import PenaltyRule
from survroc.input.markers import read_markers
from survroc.messages import counted, listing, warn


@with_estimator_options()
def validate_signature(
    time: Time,
    event: Column,
    markers: Columns,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: TimeUnit | None = None,
    times: Times | None = None,
    method: MethodName = "km",
    event_value: Values | None = None,
    competing: Values | None = None,
    n_folds: int = 5,
    n_repeats: int = 5,
    fit: FitFunction | None = None,
    model: Model = "lasso",
    max_markers: int | None = None,
    unpenalized: Columns | None = None,
    transform: Transform | None = None,
    cap: bool | Auto = "auto",
    max_zeros: float | None = 0.9,
    screen_p: float | Auto | None = "auto",
    lasso: PenaltyRule | float | None = "min",
    stepwise: bool = False,
    refit: bool = False,
    lasso_folds: int = 10,
    rng: Seed = 0,
    n_jobs: int | None = None,
    **options: OptionValue,
) -> Validation:
    """Estimate the AUC that a signature will have in new patients like these.

    Every step, the caps and the screen included, is redone in each event-stratified fold. Each AUC
    comes from one held-out fold, never from pooled scores. A fold that selects no marker counts as
    0.5, or with `unpenalized` as the model of those covariates alone.

    Parameters
    ----------
    time : str or array-like
        Each patient's follow-up.
    event : str or array-like
        Whether it ended in the event.
    markers : list of str, or DataFrame
        Every candidate: a filter that looked at the outcome beforehand leaks into each fold.
    data : DataFrame, optional
        The table whose columns are named.
    years : float or list, optional
        The horizons in years, 1 to 5 by default. They need `time_unit`.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`.
    times : float or list, optional
        The horizons in the unit of `time`, in place of `years`.
    method : {"km", "ipcw", "nne"}, default "km"
        The estimator of the AUC, as in `survival_roc`.
    event_value : value or list, optional
        What marks the event, where that is not plain.
    competing : value or list, optional
        What marks a competing event; it needs ``method="ipcw"``. The signature is then
        cause-specific, and the AUC allows for the competing risk.
    n_folds, n_repeats : int, default 5
        The folds of one cross-validation, and how many times it is run with new folds.
    fit : function, optional
        Your own method: ``fit(time, event, markers)`` gets the training patients, with events
        coded 0/1, and returns an object with ``.predict(markers)``, or such a function.
    model, max_markers, unpenalized : optional
        The model and its terms, as in `fit_signature`.
    transform, cap, max_zeros : optional
        How the markers are prepared, as in `fit_signature`.
    screen_p, lasso, stepwise, refit, lasso_folds : optional
        The steps, as in `fit_signature`.
    rng : int or numpy.random.Generator, default 0
        Seeds all the folds.
    n_jobs : int, optional
        Folds to fit at once, -1 for all cores. The result does not depend on it.

    Returns
    -------
    Validation
        The apparent and cross-validated AUCs, out-of-fold scores, and a test against chance.

    References
    ----------
    Simon RM, Subramanian J, Li M-C, Menezes S (2011). Using cross-validation to evaluate
    predictive accuracy of survival risk classifiers based on high-dimensional data. Briefings in
    Bioinformatics 12, 203-214.

    Examples
    --------
    >>> import survroc as sr
    >>> pbc = sr.load_example("pbc")
    >>> markers = ["age", "albumin", "bilirubin"]
    >>> honest = sr.validate_signature("days", "died", markers, data=pbc, times=1825, n_repeats=1)
    >>> honest.summary()["cv_auc"].round(1).tolist()
    [0.9]
    """
    chosen = choose_method(method, competing=competing, **options)
    recipe = Recipe(
        model, max_markers, transform, cap, max_zeros, screen_p, lasso, stepwise, refit, lasso_folds
    )
    if fit is not None:
        _check_own_method(fit, recipe, unpenalized)
    n_folds, n_repeats = check_count("n_folds", n_folds, 2), check_count("n_repeats", n_repeats, 1)
    cohort, table = read_markers(
        time,
        event,
        markers,
        data,
        time_unit=time_unit,
        event_value=event_value,
        competing=competing,
        covariates=unpenalized,
    )
    cohort.warn_of_note()
    horizons = cohort.horizons(years, times)
    patients = TrainingSet.of(cohort, table)
    # The permutation test comes later, when the caller's table may have changed.
    cohort = replace(cohort, time=patients.time, status=cohort.status.copy(), covariates=None)
    validator = CrossValidator(
        cohort, patients, horizons, chosen, recipe if fit is None else fit, n_folds, n_repeats
    )
    report_horizons({None: validator.estimable(slice(None))}, horizons)
    if (n_events := int(patients.is_event.sum())) < n_folds:
        raise ValueError(
            f"There are fewer events than folds: {counted(n_events, 'event')}. Lower `n_folds` "
            f"from {n_folds}."
        )
    if fit is None:
        patients.check(transform)

    # The same seed as fit_signature's, so that the apparent AUC is that of the user's signature.
    seed, everyone = draw_seed(rng), np.arange(len(cohort.time))
    signature, apparent = validator.run(everyone, everyone, seed)
    splits = validator.splits(np.random.default_rng(seed + 1))
    folds = run_batches(validator.run_fold, splits, len(splits), n_jobs, "Cross-validation")
    _warn_of_gaps(validator, apparent, folds)
    return Validation(cast(Signature | None, signature), validator, apparent, splits, folds)


def _check_own_method(fit: object, recipe: Recipe, unpenalized: Columns | None) -> None:
    if not callable(fit):
        raise ValueError("`fit` must be a function of time, event and markers that fits a model.")
    given = [step.name for step in fields(recipe) if getattr(recipe, step.name) != step.default]
    if unpenalized is not None:
        given.append("unpenalized")
    if given:
        names = listing(f"`{name}`" for name in given)
        raise ValueError(f"`fit` replaces every step, so leave out {names}.")


def _warn_of_gaps(validator: CrossValidator, apparent: FoldResult, folds: list[FoldResult]) -> None:
    """Warn of fits that selected nothing, and of scores and AUCs that are missing."""
    if not apparent.has_model:
        warn(
            "No marker survives in the whole cohort, so there is no signature and no apparent AUC."
        )
    if n_empty := sum(not fold.has_model for fold in folds):
        worth = "the covariates alone" if validator.patients.terms.n_free else "an AUC of 0.5"
        warn(f"{n_empty} of {len(folds)} folds selected no marker; each counts as {worth}.")
    if n_unscored := sum(int(np.isnan(fold.score).sum()) for fold in folds):
        warn(f"Over all folds, {n_unscored:,} held-out scores were missing and were left out.")
    horizons, n_lost = validator.horizons, fold_aucs(folds).isna().sum()
    lost = [
        f"{count} at {horizons.label(horizon)}"
        for horizon, count, whole in zip(horizons.asked, n_lost, apparent.curves, strict=True)
        if count and whole is not None
    ]
    if lost:
        warn(
            f"Of {len(folds)} folds, some had no case or no control and were left out: "
            f"{listing(lost)}."
        )
