"""Fit a signature: screen, lasso, stepwise selection, refit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.options import check_count, check_fraction, draw_seed
from survroc.analyses.screens.cox import cox_table
from survroc.analyses.signature.result import Lasso, Signature, weighted_sum
from survroc.arguments import Seed
from survroc.arrays import EVENT, Bools, Floats, Ints
from survroc.estimators.cox.lasso import lasso_path
from survroc.estimators.cox.likelihood import RiskSets, fit_cox
from survroc.estimators.cox.stepwise import stepwise_aic
from survroc.estimators.follow_up import time_order
from survroc.inference.folds import stratified_folds
from survroc.inference.wald import hazard_ratios
from survroc.input.markers import Markers, read_markers
from survroc.messages import counted, listing, quoted, warn


class NoMarkerError(ValueError):
    """No marker survived a step of `fit_signature`."""


def fit_signature(
    time: Any,
    event: Any,
    markers: Any,
    *,
    data: Any = None,
    event_value: Any = None,
    screen_p: float | None = 0.05,
    lasso: str | None = "min",
    stepwise: bool = False,
    refit: bool = False,
    lasso_folds: int = 10,
    rng: Seed = 0,
) -> Signature:
    """Choose markers and weigh them, by Cox models with Efron's rule for ties.

    Its AUC on the same patients is inflated: `validate_signature` gives the honest one.

    Parameters
    ----------
    time, event, markers, data, event_value
        As in `screen_auc`. Patients who lack a marker that passed the screen are dropped, with
        a warning.
    screen_p : float or None
        Keep the markers whose univariate p-value is below it. None skips the screen.
    lasso : {"min", "1se"} or None
        The penalty with the least cross-validated deviance, or the largest within one standard
        error of that (Simon et al. 2011). None skips the lasso.
    stepwise : bool
        Then drop and restore markers while the AIC falls, and fit those left without a penalty.
    refit : bool
        Fit the lasso's markers again without the penalty.
    lasso_folds : int
    rng : int or numpy Generator
        Seeds the lasso's event-stratified folds.

    Raises
    ------
    NoMarkerError
        If a step leaves no marker.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.read_table("data/pbc.csv")
    >>> sr.fit_signature("days", "died", ["age", "albumin"], data=df, lasso=None).formula
    'risk score = 0.0334 * age - 1.667 * albumin'
    """
    recipe = Recipe(screen_p, lasso, stepwise, refit, lasso_folds)
    cohort, table = read_markers(time, event, markers, data, event_value=event_value)
    cohort.warn_of_note()
    return recipe.fit(cohort.time, cohort.status, table, draw_seed(rng))


@dataclass(frozen=True)
class Recipe:
    """The options of `fit_signature`, which cross-validation applies again in each fold."""

    screen_p: float | None = 0.05
    lasso: str | None = "min"
    stepwise: bool = False
    refit: bool = False
    lasso_folds: int = 10

    def __post_init__(self) -> None:
        if self.screen_p not in (None, False):
            check_fraction("screen_p", self.screen_p, 0.05)
        if self.lasso not in ("min", "1se", None, False):
            raise ValueError(f"`lasso={self.lasso!r}` does not exist; choose 'min', '1se' or None.")
        check_count("lasso_folds", self.lasso_folds, 3)

    def fit(self, time: Floats, status: Ints, markers: Markers, seed: int) -> Signature:
        """Run every step on checked input."""
        steps, screen, lasso, wald = {"given": len(markers.names)}, None, None, None
        kept: Ints = np.arange(len(markers.names))
        if self.screen_p:
            screen = cox_table(time, status, markers, 0.95, None)
            kept = np.flatnonzero(screen["p_value"] < self.screen_p)
            smallest = f"the smallest is {screen['p_value'].min():.3g}"
            steps["screen"] = _left(
                kept, f"has a p-value below {self.screen_p} ({smallest})", "Raise `screen_p`"
            )
        names, x, rows = _complete(markers, kept, time_order(time, status))
        time, is_event = time[rows], status[rows] == EVENT
        if self.lasso:
            path = lasso_path(time, is_event, x, self._folds(is_event, seed))
            lasso = Lasso(names, path, path.choose(self.lasso))
            kept = np.flatnonzero(beta := path.coefficients[lasso.chosen])
            remedy = "Try `lasso='min'`" if self.lasso == "1se" else "Try `lasso=None`"
            steps["lasso"] = _left(kept, "improves the lasso's cross-validated fit", remedy)
            names, x, beta = names[kept], x[kept], beta[kept]
        if self.stepwise or self.refit or not self.lasso:
            sets = RiskSets.of(time, is_event)
            beta, se = _unpenalised(sets, x, names)
            if self.stepwise:
                kept = stepwise_aic(sets, x, beta)
                steps["stepwise"] = _left(kept, "lowers the AIC", "Try `stepwise=False`")
                names, x = names[kept], x[kept]
                beta, se = _unpenalised(sets, x, names)
            wald = hazard_ratios(beta, se, 0.95)
        coefficients = pd.Series(beta, names.rename("marker"), name="coefficient")
        return Signature(
            coefficients, float(np.median(weighted_sum(beta, x))), steps, screen, lasso, wald
        )

    def _folds(self, is_event: Bools, seed: int) -> Ints:
        if is_event.sum() < self.lasso_folds:
            raise ValueError(
                f"{counted(int(is_event.sum()), 'event')} cannot fill the lasso's "
                f"{self.lasso_folds} folds. Lower `lasso_folds`, or pass `lasso=None`."
            )
        return stratified_folds(is_event.astype(int), self.lasso_folds, np.random.default_rng(seed))


def _left(kept: Any, test: str, remedy: str) -> int:
    if not len(kept):
        raise NoMarkerError(
            f"No marker {test}. {remedy}, or accept that these markers carry no clear signal."
        )
    return len(kept)


def _complete(markers: Markers, kept: Ints, rows: Ints) -> tuple[pd.Index, Floats, Ints]:
    """Return those of the kept markers that vary, for those of the rows that have them all."""
    names, x = markers.names[kept], markers.values(kept, rows)
    varies = np.fmax.reduce(x, axis=1) > np.fmin.reduce(x, axis=1)
    _left(names[varies], "varies between patients", "Check `markers`")
    names, x = names[varies], x[varies]
    missing = np.isnan(x)
    if not missing.any():
        return names, x, rows
    complete = ~missing.any(axis=0)
    worst = np.argsort(-missing.sum(axis=1), kind="stable")[: missing.any(axis=1).sum()]
    lacking = listing((f"{quoted(names[at])} ({missing[at].sum()})" for at in worst), 5)
    if complete.sum() * 2 < len(rows):
        raise ValueError(
            f"Only {complete.sum():,} of {len(rows):,} patients have every marker; most often "
            f"missing: {lacking}. Leave such markers out, or impute them."
        )
    warn(f"Dropped {(~complete).sum():,} of {len(rows):,} patients who lack a marker: {lacking}.")
    return names, x[:, complete], rows[complete]


def _unpenalised(sets: RiskSets, x: Floats, names: pd.Index) -> tuple[Floats, Floats]:
    fit = fit_cox(sets, x[None]) if len(x) < len(sets.events) else None
    if fit is None or not fit.converged[0]:
        worst: Any = [] if fit is None else names[np.argsort(-fit.se[0] * x.std(axis=1))[:2]]
        see = f" (see {listing(map(quoted, worst))})" if len(worst) else ""
        raise ValueError(
            f"A Cox model of {counted(len(x), 'marker')} and {counted(len(sets.events), 'event')} "
            "has no finite, unique estimate: there are too many markers, or some repeat others or "
            f"separate the events perfectly{see}. Remove them, lower `screen_p`, or use the lasso "
            "without `refit` and `stepwise`."
        )
    return fit.coefficients[0], fit.se[0]
