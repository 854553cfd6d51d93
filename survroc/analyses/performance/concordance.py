"""The C-index: the public function and its result."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self, Unpack, get_args

import numpy as np
import pandas as pd

from survroc.analyses.common.confidence import Confidence, IntervalOptions
from survroc.analyses.common.estimable import CONSTANT, NOT_ESTIMABLE, EstimableHorizons
from survroc.analyses.common.options import one_of
from survroc.analyses.common.public import fresh, public
from survroc.analyses.common.tables import as_table, interval_rows
from survroc.analyses.performance.compared import Compared
from survroc.analyses.performance.incident import IncidentCurves
from survroc.analyses.performance.predictions import Predictions, PredictionSet
from survroc.arguments import Column, Labels, Score, Table, Time, Times, TimeUnit, Values
from survroc.arrays import Ints
from survroc.estimators.concordance import Weighting, c_index_terms, resampled_c_index
from survroc.inference.bootstrap import Resampling
from survroc.inference.uncertainty import ROUNDING, Influence, SamplingError
from survroc.input.cohort import read_cohort, read_cohort_and_horizons
from survroc.input.horizons import Horizons
from survroc.input.score_columns import GivenScores
from survroc.messages import listing, warn

if TYPE_CHECKING:
    from survroc.arguments import Colors, Panels

TITLES = {"harrell": "Harrell's C", "uno": "Uno's C"}
_NO_PAIRS = "nobody was followed beyond an event"


@dataclass(frozen=True)
class _Fit:
    predictions: Predictions
    method: Weighting
    influence: Influence

    @classmethod
    def of(cls, method: Weighting, predictions: Predictions) -> Self:
        follow_up = predictions.estimable.follow_up
        influence = Influence(*c_index_terms(follow_up, predictions.values, method))
        return cls(predictions, method, influence)

    @property
    def estimable(self) -> EstimableHorizons:
        return self.predictions.estimable

    @property
    def trials(self) -> Ints:
        return np.array(self.estimable.n_cases)[self.estimable.asked]

    def error(self, resampling: Resampling | None) -> SamplingError:
        if resampling is None:
            return self.influence
        follow_up = self.estimable.follow_up
        statistic = partial(resampled_c_index, follow_up, self.predictions.values, self.method)
        return resampling.errors(self.influence.estimate, statistic, follow_up)


class Concordance(Compared):
    """The C-index of each score in each cohort. `concordance` makes it."""

    def __init__(
        self, predictions: PredictionSet, method: Weighting, time_unit: str | None
    ) -> None:
        measures = predictions.measure("c_index", method, partial(_Fit.of, method))
        self._measures, self._predictions = measures, predictions
        self._method, self._time_unit = method, time_unit
        lost = []
        for key, one, slot in predictions.rows():
            if slot is None:
                continue
            estimate = measures.fits[key.score, key.group].influence.estimate[slot]
            if np.isnan(estimate):
                predictions.add_remark(key, f"{NOT_ESTIMABLE}: {_NO_PAIRS}")
                lost.append(predictions.describe(key))
            elif estimate < 0.5 - ROUNDING:
                predictions.add_remark(key, "below 0.5: a higher score means lower risk here")
            elif estimate < 0.5 + ROUNDING and np.ptp(one.at(slot)[1]) == 0:
                predictions.add_remark(key, CONSTANT)
        if lost:
            warn(f"The C-index is NaN where {_NO_PAIRS}: {listing(lost)}.")

    @fresh
    def summary(self, **interval_options: Unpack[IntervalOptions]) -> pd.DataFrame:
        """Return each C-index with its standard error and interval.

        Parameters
        ----------
        **interval_options : dict
            Those of `SurvivalROC.confidence_interval`, such as ``confidence_level=0.9``.
            ``interval="wald"`` gives R's limits.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, c_index, se, low, high, method, interval, n_failed, note`.
            The horizon of all follow-up is infinite.
        """
        return as_table(interval_rows(self._measures, Confidence.of(**interval_options)))

    def over_time(
        self, *, span: float | None = None, confidence_level: float = 0.95
    ) -> pd.DataFrame:
        """Return the incident/dynamic AUC: how well each event ranks among those still at risk.

        It runs up to the last horizon, with that horizon's score. Weighted by `pairs`, it
        averages to the C-index.

        Parameters
        ----------
        span : float, optional
            The share of the events that each smoothed value averages over. By default it is
            ``events ** -0.2``: 0.4 for 100 events, and 0.25 for 1,000.
        confidence_level : float, default 0.95
            Of the smoothed value's interval.

        Returns
        -------
        pandas.DataFrame
            `score, group, time, n_events, pairs, auc, smoothed, low, high, method, note`, with a
            row for each event time, in the unit of the follow-up times.
        """
        return IncidentCurves.of(self._predictions, self._method, span, confidence_level).table()

    def plot(
        self,
        ax: "Panels | None" = None,
        *,
        span: float | None = None,
        bands: bool = True,
        confidence_level: float = 0.95,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Panels":
        """Draw the smoothed incident/dynamic AUC against time, with the C-index in the legend.

        Parameters
        ----------
        ax : Axes or array of Axes, optional
            Where to draw. Several scores in several cohorts need one Axes for each cohort.
        span : float, optional
            As in `over_time`.
        bands : bool, default True
            Shade each curve's pointwise interval.
        confidence_level : float, default 0.95
            Of the bands and of the C-index.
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
        from survroc.analyses.performance.figures import Look, incident_figure

        curves = IncidentCurves.of(self._predictions, self._method, span, confidence_level)
        summary = self.summary(confidence_level=confidence_level)
        look = Look(ax, title, colors, labels, width)
        return incident_figure(curves, summary, TITLES[self._method], self._time_unit, bands, look)

    def _caption(self) -> str:
        return f"{TITLES[self._method]}-index, with 95% intervals{self._predictions.unit_remark}"


@public
def concordance(
    time: Time,
    event: Column,
    score: Score,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: TimeUnit | None = None,
    times: Times | None = None,
    by: Column | None = None,
    event_value: Values | None = None,
    competing: Values | None = None,
    method: Weighting = "harrell",
) -> Concordance:
    """Estimate the C-index: how often, of two patients, the higher score has the earlier event.

    An event is compared with everyone who outlived it, was censored at its time, or had a
    competing event. Events at one time are not compared, and tied scores count half.

    Parameters
    ----------
    time, event : array-like, or column name in `data`
        The follow-up time, and whether it ended in the event.
    score : array-like, column name, fitted model or per_horizon
        A higher score means higher risk, and is never flipped. For several scores, give a list
        of names or a dict; all use the same rows.
    data : pandas or polars DataFrame, optional
        The table that holds the columns named, and a model's covariates.
    years : number or list, optional
        Count only the events up to these horizons. By default, all follow-up.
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
    method : {"harrell", "uno"}, default "harrell"
        Harrell's C counts all pairs alike, so it depends on how the cohort was censored. Uno's
        weighs them to undo that, and needs a horizon at which many are still followed.

    Returns
    -------
    Concordance
        With `summary`, `compare`, `over_time` and `plot`.

    References
    ----------
    Harrell, Lee and Mark (1996), Statistics in Medicine 15, 361-387. Uno et al. (2011),
    Statistics in Medicine 30, 1105-1117. Wolbers et al. (2014), Biostatistics 15, 526-539.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> result = sr.concordance("days", "died", ["mayo_score", "bilirubin"], data=df)
    >>> result.summary()[["score", "c_index", "low", "high"]].round(3)
            score  c_index    low   high
    0  mayo_score    0.843  0.801  0.878
    1   bilirubin    0.794  0.753  0.830
    """
    method = one_of("method", method, get_args(Weighting))
    own_horizons = GivenScores.of(score, "score", data is not None).own_horizons
    if years is None and times is None and own_horizons is None:
        cohort = read_cohort(
            time,
            event,
            score,
            data=data,
            time_unit=time_unit,
            by=by,
            event_value=event_value,
            competing=competing,
        )
        horizons = Horizons((np.inf,), cohort.time_unit, np.array([np.inf]))
    else:
        cohort, horizons = read_cohort_and_horizons(
            time,
            event,
            score,
            data=data,
            years=years,
            time_unit=time_unit,
            times=times,
            by=by,
            event_value=event_value,
            competing=competing,
        )
    return Concordance(PredictionSet.of(cohort, horizons, "C-index"), method, cohort.time_unit)
