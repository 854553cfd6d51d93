"""Patients in groups, and how their survival compares."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from survroc.analyses.common.options import one_of
from survroc.analyses.common.results import Tabular
from survroc.analyses.groups.bands import BandKind, Bands
from survroc.analyses.groups.comparison import Comparison
from survroc.analyses.groups.cutoffs import LEVELS
from survroc.analyses.groups.grouping import Grouping
from survroc.analyses.groups.tables import summary_table, survival_table
from survroc.arguments import Colors, Columns, Labels, Panels, Table, Times
from survroc.input.markers import markers_for

_MOST_BANDS = 3  # more would hide one another, and the curves


@dataclass(frozen=True, repr=False, eq=False)
class RiskGroups(Tabular):
    """Patients split by a score, or by the levels of a category. `risk_groups` makes it.

    Each statistic is a number. With `by` it is a Series by cohort, and with more than two groups
    the hazard ratios are a Series by group.
    """

    _grouping: Grouping
    _data: Table | None  # a copy, for the markers of `plot_scores`

    @property
    def cutoff(self) -> Hashable | pd.Series:
        """The cutoff; a tuple if there are several, and a Series if each cohort has its own."""
        cutter = self._grouping.cutter
        if cutter.rule == LEVELS:
            return None
        by_cohort = {}
        for cohort, comparison in self._grouping.comparisons.items():
            labels = tuple(cutter.levels.label(one) for one in comparison.cutoffs.tolist())
            by_cohort[cohort] = labels[0] if len(labels) == 1 else labels
        distinct = set(by_cohort.values())
        return distinct.pop() if len(distinct) == 1 else _by_cohort(by_cohort, "cutoff")

    @property
    def groups(self) -> pd.Series:
        """The group of each row that was used: "high" where ``score > cutoff``, else "low"."""
        cohort = self._grouping.cohort
        index = cohort.index[cohort.rows]
        codes = np.empty(len(index), dtype=int)
        for comparison in self._grouping.comparisons.values():
            codes[comparison.follow_up.rows] = comparison.group
        groups = pd.Categorical.from_codes(codes, pd.Index(self._grouping.names), ordered=True)
        return pd.Series(groups, index, name="risk")

    @property
    def logrank_p(self) -> float | pd.Series:
        """The p-value of the log-rank test, which takes the cutoff as fixed beforehand."""
        return self._each_cohort("logrank_p", lambda one: one.logrank_p)

    @property
    def corrected_p(self) -> float | pd.Series:
        """The p-value that allows for a cutoff chosen on these outcomes; else NaN."""
        return self._each_cohort("corrected_p", lambda one: one.corrected_p)

    @property
    def c_index(self) -> float | pd.Series:
        """Harrell's concordance of the score itself, not of the groups; NaN for a category."""
        return self._each_cohort("c_index", lambda one: one.c_index.value)

    @property
    def hazard_ratio(self) -> float | pd.Series:
        """The hazard of high against low risk, or of each group against the reference."""
        return self._each_ratio("hazard_ratio", 0)

    @property
    def low(self) -> float | pd.Series:
        """The lower confidence limit of `hazard_ratio`."""
        return self._each_ratio("low", 1)

    @property
    def high(self) -> float | pd.Series:
        """The upper confidence limit of `hazard_ratio`."""
        return self._each_ratio("high", 2)

    def summary(self) -> pd.DataFrame:
        """Return the statistics, in a row for each cohort and each group but the reference.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, rule, cutoff, n_high, n_low, corrected_p, logrank_p,
            hazard_ratio, low, high, c_index, c_low, c_high, note`; `group` is the cohort. Where
            the comparison is not high against low, `risk_group, reference, n, n_reference` take
            the place of `n_high, n_low`.
        """
        return summary_table(self._grouping)

    def table(
        self,
        *,
        years: Times | None = None,
        times: Times | None = None,
        interval: BandKind = "log-log",
    ) -> pd.DataFrame:
        """Return each group's size, events, median survival and survival at some horizons.

        Parameters
        ----------
        years : number or list of numbers, optional
            The horizons: 1 to 5 by default. They need the `time_unit` of `risk_groups`; without
            it and without `times`, the table stops at the medians.
        times : number or list of numbers, optional
            The horizons in the unit of the follow-up times, in place of `years`.
        interval : {"log-log", "log"}
            The scale of the intervals, with Greenwood's variance. R's default is "log".

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, risk_group, n, events, median, median_low, median_high,
            at_risk, survival, low, high, note`, with medians in the unit of the horizons. Under
            competing risks it has `competing`, and the cumulative `incidence` for `survival`.
        """
        cohort = self._grouping.cohort
        horizons = None
        if years is not None and cohort.time_unit is None:
            raise ValueError(
                "`years` needs the unit of time: pass `time_unit` to risk_groups. Or give the "
                "horizons in the times' own unit, with `times`."
            )
        if times is not None or cohort.time_unit is not None:
            horizons = cohort.horizons(years, times)
        return survival_table(self._grouping, horizons, self._bands(interval))

    def plot(
        self,
        *,
        ax: "Panels | None" = None,
        group: Hashable = None,
        ci: bool | None = None,
        interval: BandKind = "log-log",
        max_time: float | None = None,
        tick_step: float | None = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> Panels:
        """Draw the Kaplan-Meier curves with their statistics and the numbers at risk.

        Under competing risks, the curves are cumulative incidences.

        Parameters
        ----------
        ax : Axes or array of Axes, optional
            Where to draw: one for each cohort.
        group : value, optional
            Draw only this cohort of `by`.
        ci : bool, optional
            Draw the pointwise confidence bands. By default they are drawn for up to three groups.
        interval : {"log-log", "log"}
            The kind of band, as in `table`.
        max_time, tick_step : float, optional
            The last time shown and the step between ticks, in years if the unit of time is known.
            The statistics still use all follow-up.
        title : str, optional
            The text above the figure.
        colors : list or dict, optional
            In the order of the legend (high first), or by group.
        labels : str, list or dict, optional
            As `colors`. One text replaces the word "risk": "MIAT" gives "High MIAT" and "Low MIAT".
        width : float, optional
            In inches: 3.5 by default, and 7 for panels.

        Returns
        -------
        Axes or array of Axes
            An array where there are several cohorts.
        """
        from survroc.analyses.groups.figures import group_looks, survival_panel, time_axis
        from survroc.plotting.survival import draw_survival

        grouping, bands = self._grouping, self._bands(interval)
        looks = group_looks(grouping, colors, labels)
        if ci is None:
            ci = len(looks) <= _MOST_BANDS
        axis = time_axis(grouping, max_time, tick_step)
        panels = [survival_panel(grouping, one, looks, bands, ci) for one in self._cohorts(group)]
        return draw_survival(panels, axis, grouping.has_competing, ax, title, width)

    def plot_scores(
        self,
        markers: "Columns | None" = None,
        *,
        ax: "Panels | None" = None,
        group: Hashable = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> Panels:
        """Draw the patients by rising score: the scores, over each patient's outcome.

        A score so extreme that it would flatten the rest is marked at the edge of the axis.

        Parameters
        ----------
        markers : names in `data`, or a table, optional
            Adds a heat map of their z-scores, within each cohort.
        ax : Axes or array of Axes, optional
            One cell of your figure for each cohort, which is divided; or an Axes for each row.
        group : value, optional
            Draw only this cohort of `by`.
        title : str, optional
            The text above the figure.
        colors : list or dict, optional
            As in `plot`. Events take the highest group's colour, and censorings the lowest's.
        labels : str, list or dict, optional
            As in `plot`. One text also names the axis of the scores.
        width : float, optional
            In inches: 3.5 by default, and 7 for several cohorts.

        Returns
        -------
        array of Axes
            The rows of the figure; (rows, cohorts) where there are several cohorts.
        """
        from survroc.analyses.groups.figures import group_looks, ranked_cohort, score_labels
        from survroc.plotting.scores import draw_scores

        grouping = self._grouping
        if grouping.cutter.rule == LEVELS:
            raise ValueError(
                "With `cutoff=None` the groups are levels, and there is no score to rank. Give a "
                "`cutoff`, or draw the levels' survival with .plot()."
            )
        table = None if markers is None else markers_for(grouping.cohort, markers, self._data)
        looks = group_looks(grouping, colors, labels)
        cohorts = [ranked_cohort(grouping, one, looks, table) for one in self._cohorts(group)]
        return draw_scores(cohorts, score_labels(grouping, labels), ax, title, width)

    def _cohorts(self, group: Hashable) -> list[Hashable]:
        cohorts = list(self._grouping.comparisons)
        return cohorts if group is None else [one_of("group", group, cohorts)]

    def _bands(self, interval: BandKind) -> Bands:
        return Bands(interval, self._first.confidence.level, self._grouping.has_competing)

    @property
    def _first(self) -> Comparison:
        return next(iter(self._grouping.comparisons.values()))

    def _each_cohort(self, name: str, read: Callable[[Comparison], float]) -> float | pd.Series:
        values = {cohort: read(one) for cohort, one in self._grouping.comparisons.items()}
        return values[None] if None in values else _by_cohort(values, name)

    def _each_ratio(self, name: str, part: int) -> float | pd.Series:
        names = self._grouping.names
        if len(names) == 2:
            other = 1 - self._first.reference
            return self._each_cohort(name, lambda one: one.hazard_ratios[other][part])
        values = {
            (cohort, names[number]): ratio[part]
            for cohort, comparison in self._grouping.comparisons.items()
            for number, ratio in comparison.hazard_ratios.items()
        }
        ratios = pd.Series(values, name=name).rename_axis(["group", "risk_group"])
        return ratios.droplevel("group") if None in self._grouping.comparisons else ratios

    def _caption(self) -> str:
        level = self._first.confidence.label
        if self._grouping.cutter.rule == LEVELS:
            return f"Survival by level: log-rank test, Cox hazard ratios, {level}"
        return (
            f"Risk groups (score > cutoff): log-rank test, Cox hazard ratio, Harrell's C, {level}"
        )


def _by_cohort(values: "dict[Hashable, float] | dict[Hashable, Hashable]", name: str) -> pd.Series:
    return pd.Series(values, name=name).rename_axis("group")
