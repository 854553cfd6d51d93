"""Calibration: the public function and its result."""

from typing import TYPE_CHECKING, Literal

import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.options import check_count
from survroc.analyses.common.public import fresh, public
from survroc.analyses.common.results import Tabular
from survroc.analyses.performance.calibration_set import CalibrationSet
from survroc.analyses.performance.risks import read_risks
from survroc.arguments import Column, Labels, Score, Table, Time, Times, TimeUnit, Values
from survroc.input.cohort import read_cohort_and_horizons

if TYPE_CHECKING:
    from survroc.arguments import Colors, Panels


class Calibration(Tabular):
    """How each set of risks agrees with what happened in each cohort. `calibration` makes it."""

    def __init__(self, calibrations: CalibrationSet) -> None:
        self._calibrations = calibrations

    @fresh
    def summary(self, *, confidence_level: float = 0.95) -> pd.DataFrame:
        """Return the observed/expected ratio, the slope, and the gaps to the smooth curve.

        Perfect risks have a ratio and a slope of 1. A ratio below 1 means that they are too high
        on average, and a slope below 1 that they are too extreme.

        Parameters
        ----------
        confidence_level : float, default 0.95
            Of the intervals.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, observed, expected, oe_ratio, oe_low, oe_high, slope,
            slope_low, slope_high, ici, e50, e90, method, note`. The ICI, E50 and E90 are the
            mean, median and 90th percentile of the gap between a risk and the curve.
        """
        return self._calibrations.summary(Confidence.of(confidence_level))

    def groups(
        self, n_groups: int | None = None, *, confidence_level: float = 0.95
    ) -> pd.DataFrame:
        """Return the observed and the mean predicted risk in groups of rising risk.

        Parameters
        ----------
        n_groups : int, optional
            How many groups of equal size; equal risks stay together, which can leave fewer. By
            default, one for every 50 patients, from 3 to 10.
        confidence_level : float, default 0.95
            Of the observed risks' intervals.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, risk_group, n, expected, observed, se, low, high, method,
            note`. The observed risk is Kaplan-Meier's, or Aalen-Johansen's with competing events.
        """
        if n_groups is not None:
            n_groups = check_count("n_groups", n_groups, 1)
        return self._calibrations.group_table(n_groups, Confidence.of(confidence_level))

    def plot(
        self,
        ax: "Panels | None" = None,
        *,
        n_groups: int | None = None,
        curve: bool = True,
        bands: bool = True,
        confidence_level: float = 0.95,
        overlay: Literal["horizon", "score", "group"] | None = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Panels":
        """Draw observed against predicted risk, over a histogram of the predictions.

        Parameters
        ----------
        ax : Axes or array of Axes, optional
            Where to draw: one Axes for each panel.
        n_groups : int, optional
            As in `groups`, but by default at most 5 where curves share the axes. 0 draws none.
        curve : bool, default True
            Draw the smooth curve, over the middle 98% of the predictions.
        bands : bool, default True
            Shade the curve's pointwise interval.
        confidence_level : float, default 0.95
            Of the bands, the groups' bars and the legend.
        overlay : {"horizon", "score", "group"}, optional
            What shares the axes; the others get panels. By default, the first of these that
            there are several of.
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
        from survroc.analyses.performance.calibration_figure import Shown, calibration_figure
        from survroc.analyses.performance.figures import Look

        if n_groups is not None:
            n_groups = check_count("n_groups", n_groups, 0)
        if n_groups == 0 and not curve:
            raise ValueError("`n_groups=0` with `curve=False` leaves nothing to draw; drop one.")
        shown = Shown(n_groups, curve, bands, Confidence.of(confidence_level))
        look = Look(ax, title, colors, labels, width)
        return calibration_figure(self._calibrations, shown, overlay, look)

    def _caption(self) -> str:
        return f"Calibration, with 95% intervals{self._calibrations.predictions.unit_remark}"


@public
def calibration(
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
) -> Calibration:
    """Estimate how well predicted risks agree with the risks that were observed.

    Follow-up is censored at the horizon. The slope and the smooth curve come from Cox models of
    ``log(-log(1 - risk))``; with competing events, from pseudo-values and a weighted logistic
    model.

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
    Calibration
        With `summary`, `groups` and `plot`.

    References
    ----------
    Austin, Harrell and van Klaveren (2020), Statistics in Medicine 39, 2714-2742. McLernon et
    al. (2023), Annals of Internal Medicine 176, 105-114. van Geloven et al. (2022), BMJ 377,
    e069249.

    Examples
    --------
    >>> import survroc as sr
    >>> old, new = sr.load_example("rotterdam"), sr.load_example("gbsg2")
    >>> model = sr.cox_model("days", "event", ["age", "nodes"], data=old, time_unit="days")
    >>> result = sr.calibration("days", "event", model, data=new, years=5, time_unit="days")
    >>> result.summary()[["observed", "expected", "oe_ratio", "slope", "ici"]].round(3)
       observed  expected  oe_ratio  slope    ici
    0     0.508      0.49     1.038  0.732  0.046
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
    return Calibration(CalibrationSet.of(read_risks(cohort, horizons, "calibration")))
