"""Decision curves: the public function and its result."""

from collections.abc import Iterable
from math import ceil
from typing import TYPE_CHECKING

import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.public import fresh, public
from survroc.analyses.common.results import Tabular
from survroc.analyses.performance.decision_set import DecisionSet
from survroc.analyses.performance.risks import read_risks
from survroc.arguments import Column, Labels, Score, Table, Time, Times, TimeUnit, Values
from survroc.arrays import Floats
from survroc.input.cohort import read_cohort_and_horizons

if TYPE_CHECKING:
    from survroc.arguments import Colors, Panels

_MOST_SHOWN = 10  # thresholds of each curve, in a terminal or a notebook


class DecisionCurve(Tabular):
    """The net benefit of each set of risks in each cohort. `decision_curve` makes it."""

    def __init__(self, decisions: DecisionSet) -> None:
        self._decisions = decisions

    @fresh
    def summary(self) -> pd.DataFrame:
        """Return the net benefit at each threshold, beside that of treating everyone.

        Treating nobody has a net benefit of 0. A net benefit of 0.05 is worth as much as rightly
        treating 5 in 100 patients, and treating nobody in vain.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, threshold, net_benefit, treat_all, treated, method, note`,
            where `treated` is the share of patients whose risk reaches the threshold.
        """
        return self._decisions.table(None)

    def confidence_interval(self, confidence_level: float = 0.95) -> pd.DataFrame:
        """Return the summary with each net benefit's standard error and Wald interval.

        Parameters
        ----------
        confidence_level : float, default 0.95
            Of the intervals, each of which holds for its own threshold.

        Returns
        -------
        pandas.DataFrame
            The columns of `summary`, with `se, low, high` after `net_benefit`.
        """
        return self._decisions.table(Confidence.of(confidence_level))

    def plot(
        self,
        ax: "Panels | None" = None,
        *,
        bands: bool = False,
        confidence_level: float = 0.95,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Panels":
        """Draw net benefit against the threshold, beside treating everyone and nobody.

        Unless `thresholds` were given, the axis ends where no model is of use any more, or
        where too few patients are treated to tell.

        Parameters
        ----------
        ax : Axes or array of Axes, optional
            Where to draw: one Axes for each cohort and horizon.
        bands : bool, default False
            Shade each curve's pointwise interval.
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
        from survroc.analyses.performance.figures import Look, decision_figure

        confidence = Confidence.of(confidence_level)
        look = Look(ax, title, colors, labels, width)
        return decision_figure(self._decisions, confidence if bands else None, look)

    def _caption(self) -> str:
        caption = f"Decision curve{self._decisions.predictions.unit_remark}"
        shown, every = len(self._shown_thresholds), len(self._decisions.thresholds)
        if shown < every:
            caption += f"; {shown} of {every:,} thresholds, and summary() has all"
        return caption

    def _shown(self) -> pd.DataFrame:
        summary = self.summary()
        return summary[summary["threshold"].isin(self._shown_thresholds)]

    @property
    def _shown_thresholds(self) -> Floats:
        """Evenly spaced ones: by default 0.1, 0.2, ..., 0.9."""
        thresholds = self._decisions.thresholds
        step = ceil(len(thresholds) / _MOST_SHOWN)
        return thresholds[step - 1 :: step]


@public
def decision_curve(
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
    thresholds: float | Iterable[float] | None = None,
) -> DecisionCurve:
    """Estimate the net benefit of treating the patients whose risk reaches a threshold.

    The threshold is the risk at which treatment becomes worthwhile. The net benefit counts those
    treated who would have had the event, minus those treated in vain, weighed by its odds.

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
    thresholds : number or list, optional
        Probabilities below 1. By default 0.01 to 0.99, or a tenth of those where hardly any risk
        is above 0.1.

    Returns
    -------
    DecisionCurve
        With `summary`, `confidence_interval` and `plot`.

    References
    ----------
    Vickers and Elkin (2006), Medical Decision Making 26, 565-574. Vickers et al. (2008), BMC
    Medical Informatics and Decision Making 8, 53.

    Examples
    --------
    >>> import survroc as sr
    >>> old, new = sr.load_example("rotterdam"), sr.load_example("gbsg2")
    >>> model = sr.cox_model("days", "event", ["age", "nodes"], data=old, time_unit="days")
    >>> result = sr.decision_curve(
    ...     "days", "event", model, data=new, years=5, time_unit="days", thresholds=[0.4, 0.6]
    ... )
    >>> result.summary()[["threshold", "net_benefit", "treat_all"]].round(3)
       threshold  net_benefit  treat_all
    0        0.4        0.186      0.181
    1        0.6        0.070     -0.229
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
    predictions = read_risks(cohort, horizons, "net benefit")
    return DecisionCurve(DecisionSet.of(predictions, thresholds, cohort.levels))
