"""The Brier score: the public function and its result."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self, Unpack

import numpy as np
import pandas as pd

from survroc.analyses.common.confidence import Confidence, IntervalOptions
from survroc.analyses.common.estimable import EstimableHorizons
from survroc.analyses.common.public import fresh, public
from survroc.analyses.common.tables import Row, as_table, integrated_table, interval_rows
from survroc.analyses.performance.compared import Compared
from survroc.analyses.performance.predictions import Predictions, PredictionSet
from survroc.analyses.performance.risks import read_risks
from survroc.arguments import Column, Labels, Score, Table, Time, Times, TimeUnit, Values
from survroc.arrays import Floats, Ints
from survroc.estimators import brier
from survroc.estimators.incidence import RiskCurve
from survroc.inference.bootstrap import Resampling
from survroc.inference.uncertainty import Influence, SamplingError
from survroc.input.cohort import read_cohort_and_horizons

if TYPE_CHECKING:
    from survroc.arguments import Colors, Panels


@dataclass(frozen=True)
class _Fit:
    estimable: EstimableHorizons
    risk: Floats
    influence: Influence

    @classmethod
    def of(cls, predictions: Predictions) -> Self:
        estimable, risk = predictions.estimable, predictions.values
        influence = Influence(np.empty(0), np.empty((0, 0)))
        if estimable.asked:
            influence = Influence.of(*brier.brier(estimable.follow_up, risk))
        return cls(estimable, risk, influence)

    @property
    def trials(self) -> Ints:
        return np.full(len(self.estimable.asked), len(self.estimable.follow_up))

    @property
    def null(self) -> Floats:
        follow_up = self.estimable.follow_up
        observed, _ = RiskCurve.of(follow_up.time, follow_up.status).at(follow_up.horizons)
        return brier.null_brier(observed)

    def error(self, resampling: Resampling | None) -> SamplingError:
        if resampling is None:
            return self.influence
        follow_up = self.estimable.follow_up
        statistic = partial(brier.resampled_brier, follow_up, self.risk)
        return resampling.errors(self.influence.estimate, statistic, follow_up)


class BrierScore(Compared):
    """The Brier score of each set of risks in each cohort. `brier_score` makes it."""

    def __init__(self, predictions: PredictionSet) -> None:
        self._predictions = predictions
        self._measures = self._briers = predictions.measure("brier", "ipcw", _Fit.of)

    @fresh
    def summary(self, **interval_options: Unpack[IntervalOptions]) -> pd.DataFrame:
        """Return each Brier score with its interval, beside that of giving everyone one risk.

        Parameters
        ----------
        **interval_options : dict
            Those of `SurvivalROC.confidence_interval`, such as ``confidence_level=0.9``.
            ``interval="wald"`` gives R's limits.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, brier, se, low, high, null_brier, scaled_brier, method,
            interval, n_failed, note`. The scaled score is ``1 - brier / null_brier``.
        """
        fits = self._briers.fits.values()
        nulls = np.concatenate([fit.estimable.spread(fit.null) for fit in fits])
        rows = interval_rows(self._briers, Confidence.of(**interval_options))
        for row, null in zip(rows, nulls, strict=True):
            closing = {name: row.pop(name) for name in ("method", "interval", "n_failed", "note")}
            row.update(null_brier=null, scaled_brier=1 - row["brier"] / null, **closing)
        return as_table(rows)

    def scaled(self, *, confidence_level: float = 0.95) -> pd.DataFrame:
        """Return the scaled Brier score, or index of prediction accuracy, with its interval.

        It is 1 for perfect risks, 0 for giving everyone the observed risk, and below 0 for worse.

        Parameters
        ----------
        confidence_level : float, default 0.95
            Of the Wald interval, which counts the error of the null model too.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, scaled_brier, se, low, high, method, note`.
        """
        confidence = Confidence.of(confidence_level)
        rows: list[Row] = []
        for key, predictions, slot in self._predictions.rows():
            numbers = np.full(4, np.nan)
            if slot is not None:
                follow_up, risk = predictions.at(slot)
                error = Influence.of(*brier.scaled_brier(follow_up, risk[None]))
                se, low, high, _ = confidence.limits(error)
                numbers = np.concatenate([error.estimate, se, low, np.minimum(high, 1)])
            named = dict(zip(("scaled_brier", "se", "low", "high"), numbers, strict=True))
            note = self._predictions.note_on(key)
            rows.append({**key._asdict(), **named, "method": self._briers.method, "note": note})
        return as_table(rows)

    def integrated(self, **interval_options: Unpack[IntervalOptions]) -> pd.DataFrame:
        """Return the mean Brier score from the first horizon to the last, by the trapezoid rule.

        This is scikit-survival's integrated Brier score. R's "ibs" starts at 0, and differs.

        Parameters
        ----------
        **interval_options : dict
            As in `summary`.

        Returns
        -------
        pandas.DataFrame
            `score, group, brier, se, low, high, method, interval, n_failed, note`.
        """
        if len(self._briers.horizons.asked) < 2:
            raise ValueError(
                "An integrated Brier score needs several horizons. Give them with `years` or "
                "`times`, and as `risk` a fitted model or survroc.per_horizon(...)."
            )
        return integrated_table(
            self._briers,
            Confidence.of(**interval_options),
            lambda fit: brier.trapezoid_weights(fit.estimable.follow_up.horizons),
        )

    def plot(
        self,
        ax: "Panels | None" = None,
        *,
        bands: bool = True,
        confidence_level: float = 0.95,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Panels":
        """Draw the Brier score against time, under that of giving everyone the same risk.

        Parameters
        ----------
        ax : Axes or array of Axes, optional
            Where to draw: one Axes for each cohort.
        bands : bool, default True
            Show each score's pointwise interval.
        confidence_level : float, default 0.95
            Of the bands.
        title : str, optional
            Above the figure.
        colors, labels : list or dict, optional
            For the curves that share the axes, in their order or by name.
        width : float, optional
            Of a new figure, in inches: 3.5 for one panel, and 7 for more.

        Returns
        -------
        Axes or array of Axes
            To pass to `save_figure`, or to change with matplotlib.
        """
        from survroc.analyses.performance.figures import Look, brier_figure

        summary = self.summary(confidence_level=confidence_level)
        confidence = Confidence.of(confidence_level) if bands else None
        look = Look(ax, title, colors, labels, width)
        return brier_figure(self._predictions, summary, confidence, look)

    def _caption(self) -> str:
        return f"Brier score (IPCW), with 95% intervals{self._predictions.unit_remark}"


@public
def brier_score(
    time: Time,
    event: Column,
    risk: Score,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: TimeUnit | None = None,
    times: Times | None = None,
    by: Column | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
) -> BrierScore:
    """Estimate the Brier score: the mean squared gap between predicted risk and outcome.

    Lower is better. Patients whose outcome is known stand in for those censored before the
    horizon, which assumes that censoring does not depend on the risk. An event on the horizon
    counts, and a competing event is a known outcome.

    Parameters
    ----------
    time, event : array-like, or column name in `data`
        The follow-up time, and whether it ended in the event.
    risk : array-like, column name, fitted model or per_horizon
        The probability of the event by the horizon, from 0 to 1. One column belongs to one
        horizon. For several models, give a list of names or a dict; all use the same rows.
    data : pandas or polars DataFrame, optional
        The table that holds the columns named, and a model's covariates.
    years : number or list, optional
        The horizons in years: by default those of `per_horizon`, or 1 to 5. Needs `time_unit`.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`. It is never guessed.
    times : number or list, optional
        In place of `years`: the horizons in the unit of `time`.
    by : array-like or column name, optional
        Splits the rows into cohorts, such as development and validation.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.
    competing : value or list, optional
        The values of `event` that are competing events.

    Returns
    -------
    BrierScore
        With `summary`, `scaled`, `compare`, `integrated` and `plot`.

    References
    ----------
    Graf et al. (1999), Statistics in Medicine 18, 2529-2545. Kattan and Gerds (2018),
    Diagnostic and Prognostic Research 2, 7.

    Examples
    --------
    >>> import survroc as sr
    >>> old, new = sr.load_example("rotterdam"), sr.load_example("gbsg2")
    >>> model = sr.cox_model("days", "event", ["age", "nodes"], data=old, time_unit="days")
    >>> result = sr.brier_score("days", "event", model, data=new, years=5, time_unit="days")
    >>> result.summary()[["brier", "null_brier", "scaled_brier"]].round(3)
       brier  null_brier  scaled_brier
    0   0.23        0.25          0.08
    """
    cohort, horizons = read_cohort_and_horizons(
        time,
        event,
        risk,
        data=data,
        years=years,
        time_unit=time_unit,
        times=times,
        by=by,
        event_value=event_value,
        competing=competing,
        role="risk",
    )
    return BrierScore(read_risks(cohort, horizons, "Brier score"))
