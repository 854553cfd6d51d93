"""Cross-validation of a whole signature pipeline."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.binary.mean import MeanROC, mean_line, mean_roc
from survroc.analyses.common.estimable import EstimableHorizons, report
from survroc.analyses.common.options import check_count, draw_seed, for_each, one_of
from survroc.analyses.common.results import Tabular
from survroc.analyses.roc.method import Method, choose_method
from survroc.analyses.roc.score_roc import Curve
from survroc.analyses.signature.folds import FoldResult, FoldRunner
from survroc.analyses.signature.recipe import Recipe
from survroc.arguments import Seed
from survroc.batches import run_batches
from survroc.inference.folds import stratified_folds
from survroc.input.horizons import Horizons, read_horizons
from survroc.input.markers import read_markers
from survroc.messages import counted, listing, warn


@dataclass(frozen=True, repr=False, eq=False)
class Validation(Tabular):
    """Apparent and cross-validated performance. `validate_signature` makes it.

    Attributes
    ----------
    signature : Signature or None
        Fitted on all patients (or what `fit` returned); None if no marker survived.
    folds : pandas.DataFrame
        `repeat, fold, horizon, auc, n_markers`, with NaN where a fold has no case or no control.
    selection : pandas.Series
        The share of folds that selected each marker, from the highest.
    """

    signature: Any
    folds: pd.DataFrame
    selection: pd.Series
    _method: Method
    _horizons: Horizons
    _apparent: list[Curve | None]
    _held_out: list[list[Curve]]

    def summary(self) -> pd.DataFrame:
        """Return the apparent AUCs beside the mean and SD of the held-out folds' AUCs."""
        aucs = [
            pd.Series([curve.auc for curve in curves], dtype=float) for curves in self._held_out
        ]
        return pd.DataFrame(
            {
                "horizon": self._horizons.asked,
                "apparent_auc": [
                    np.nan if curve is None else curve.auc for curve in self._apparent
                ],
                "cv_auc": [each.mean() for each in aucs],
                "cv_sd": [each.std() for each in aucs],
                "n_folds": [len(each) for each in aucs],
                "method": self._method.label,
            }
        )

    def mean_roc(self, horizon: float | None = None) -> MeanROC:
        """Return the mean of the held-out curves at one horizon."""
        asked = self._horizons.asked
        return mean_roc(self._held_out[asked.index(one_of("horizon", horizon, asked))])

    def plot(
        self,
        horizon: float | None = None,
        *,
        ax: Any = None,
        folds: bool = False,
        title: str | None = None,
        colors: Any = None,
        width: float | None = None,
    ) -> Any:
        """Draw the apparent curve over the cross-validated mean, at one horizon or at each."""
        from survroc.plotting.roc import Line, Panel, draw_roc

        asked, panels = self._horizons.asked, []
        first, second = for_each("colors", colors, ["cross-validated", "apparent"], [None, None])
        for each in asked if horizon is None else [one_of("horizon", horizon, asked)]:
            apparent, lines = self._apparent[asked.index(each)], []
            if apparent is not None and len(self._held_out[asked.index(each)]) > 1:
                lines.append(mean_line(self.mean_roc(each), "Cross-validated", first, folds))
                lines.append(
                    Line(f"Apparent (AUC = {apparent.auc:.2f})", apparent.fpr, apparent.tpr, second)
                )
            name = self._horizons.label(each)
            panels.append(Panel(lines, name, self._method.title, "" if lines else "Not estimable"))
        if len(panels) == 1 and title:
            title = f"{title}, {panels[0].title}"
        return draw_roc(panels, ax, title, width)

    def _caption(self) -> str:
        repeats, folds = self.folds[["repeat", "fold"]].max()
        return f"{folds}-fold cross-validation, {counted(repeats, 'repeat')}: {self._method.title}"


def validate_signature(
    time: Any,
    event: Any,
    markers: Any,
    *,
    data: Any = None,
    years: Any = None,
    time_unit: str | None = None,
    times: Any = None,
    method: str = "km",
    event_value: Any = None,
    censoring: str | None = None,
    span: float | None = None,
    window: str | None = None,
    n_folds: int = 5,
    n_repeats: int = 5,
    fit: Callable[[pd.Series, pd.Series, pd.DataFrame], Any] | None = None,
    rng: Seed = 0,
    n_jobs: int | None = None,
    **steps: Any,
) -> Validation:
    """Estimate the AUC that a signature will have in new patients like these.

    Every step, the screen included, is redone in each event-stratified fold. Each AUC comes from
    one held-out fold, never from pooled scores. A fold that selects nothing counts as 0.5.

    Parameters
    ----------
    n_folds, n_repeats : int
    fit : function, optional
        Your own method: ``fit(time, event, markers)`` gets the training patients, with events
        coded 0/1, and returns an object with ``.predict(markers)``, or such a function.
    rng : int or numpy Generator
    n_jobs : int, optional
        Folds to fit at once, -1 for all cores. The result does not depend on it.
    **steps
        The options of `fit_signature`, such as ``lasso="1se"`` or ``stepwise=True``.

    The other parameters are those of `screen_auc`.
    """
    chosen = choose_method(method, censoring=censoring, span=span, window=window)
    if fit is not None and steps:
        raise ValueError(f"`fit` replaces every step, so leave out {listing(steps)}.")
    n_folds, n_repeats = check_count("n_folds", n_folds, 2), check_count("n_repeats", n_repeats, 1)
    cohort, table = read_markers(time, event, markers, data, event_value=event_value)
    cohort.warn_of_note()
    horizons = read_horizons(cohort.time, years, time_unit, times)
    report(
        {None: EstimableHorizons.of(cohort, slice(None), horizons, chosen.estimator).notes},
        horizons,
    )
    if cohort.status.sum() < n_folds:
        raise ValueError(f"There are fewer events than folds. Lower `n_folds` from {n_folds}.")

    # The same seed as fit_signature's, so that the apparent AUC is that of the user's signature.
    seed, everyone = draw_seed(rng), np.arange(len(cohort.time))
    runner = FoldRunner(cohort, table, horizons, chosen, fit or Recipe(**steps))
    apparent = runner.run(everyone, everyone, seed)
    generator = np.random.default_rng(seed + 1)
    splits = [
        (np.flatnonzero(fold != at), np.flatnonzero(fold == at), draw_seed(generator))
        for fold in [stratified_folds(cohort.status, n_folds, generator) for _ in range(n_repeats)]
        for at in range(n_folds)
    ]
    trials = run_batches(runner.run_fold, splits, len(splits), n_jobs, "Cross-validation")
    return _collect(apparent, trials, n_folds, chosen, horizons)


def _collect(
    apparent: FoldResult, trials: list[FoldResult], n_folds: int, method: Method, horizons: Horizons
) -> Validation:
    rows = [
        (
            at // n_folds + 1,
            at % n_folds + 1,
            horizon,
            np.nan if curve is None else curve.auc,
            len(trial.selected),
        )
        for at, trial in enumerate(trials)
        for horizon, curve in zip(horizons.asked, trial.curves, strict=True)
    ]
    folds = pd.DataFrame(rows, columns=["repeat", "fold", "horizon", "auc", "n_markers"])
    counts = Counter(name for trial in trials for name in trial.selected).most_common()
    selection = pd.Series(dict(counts), name="selected", dtype=float).rename_axis("marker") / len(
        trials
    )
    by_horizon = zip(*(trial.curves for trial in trials), strict=True)
    held_out = [[curve for curve in curves if curve is not None] for curves in by_horizon]
    if apparent.model is None:
        warn("No marker survives in the whole cohort, so the apparent AUC is 0.5.")
    if empty := sum(trial.model is None for trial in trials):
        warn(f"{empty} of {len(trials)} folds selected no marker; each counts as an AUC of 0.5.")
    if unscored := sum(trial.unscored for trial in trials):
        warn(f"Over all folds, {unscored:,} held-out scores were missing and were left out.")
    short = [
        f"{len(trials) - len(curves)} at {horizons.label(horizon)}"
        for horizon, curves, whole in zip(horizons.asked, held_out, apparent.curves, strict=True)
        if whole is not None and len(curves) < len(trials)
    ]
    if short:
        warn(
            f"Of {len(trials)} folds, some had no case or no control and were left out: "
            f"{listing(short)}."
        )
    return Validation(apparent.model, folds, selection, method, horizons, apparent.curves, held_out)
