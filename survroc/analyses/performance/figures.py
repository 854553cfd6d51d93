"""What the figures of the C-index, the Brier score and the net benefit show."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.layout import Entry, Facet, Part, arrange
from survroc.analyses.common.measures import Key
from survroc.analyses.performance.decision_set import Benefit, DecisionSet
from survroc.analyses.performance.incident import IncidentCurves
from survroc.analyses.performance.predictions import PredictionSet, observed_by
from survroc.arguments import Colors, Labels, Panels
from survroc.arrays import Floats
from survroc.input.horizons import PER_YEAR, time_axis_label
from survroc.output.estimates import estimate_text
from survroc.plotting.style import GREY
from survroc.plotting.trend import Panel, Trend, draw_trends

_USEFUL = 0.02  # a net benefit below this share of the observed risk is all but none
_FEWEST_TREATED, _SMALLEST_SHARE = 20, 0.01
_MOST_POINTS = 2000  # of a smooth curve: more could not be seen


class Look(NamedTuple):
    """The options that every plot takes."""

    ax: "Panels | None"
    title: str | None
    colors: "Colors | None"
    labels: Labels | None
    width: float | None

    def facets(
        self, predictions: PredictionSet, overlay: Part | None, across_time: bool = False
    ) -> list[Facet]:
        """Share the estimates out among the panels."""
        names = predictions.scores, predictions.groups, predictions.horizons
        return arrange(*names, overlay, self.colors, self.labels, across_time=across_time)


def with_limits(estimate: float, low: float, high: float, digits: int) -> str:
    """Return "0.65 (0.62-0.68)", which a legend does not break."""
    return estimate_text(estimate, low, high, digits).replace(" ", "\u00a0")


def not_estimable(labels: Iterable[str]) -> str:
    """Return the footnote that names what could not be drawn, if anything."""
    names = ", ".join(labels)
    return f"Not estimable: {names}" if names else ""


def incident_figure(
    curves: IncidentCurves,
    summary: pd.DataFrame,
    c_name: str,
    time_unit: str | None,
    bands: bool,
    look: Look,
) -> Panels:
    """Draw the smoothed incident/dynamic AUCs, each named with its C-index."""
    predictions, horizons = curves.predictions, curves.predictions.horizons
    keys = [key for key, _, _ in predictions.rows()]
    c_indexes = dict(zip(keys, summary[["c_index", "low", "high"]].to_numpy(), strict=True))
    last_key = {(key.score, key.group): key for key in curves.curves}
    last_time = max(curve.auc.time[-1] for curve in curves.curves.values())
    unit = horizons.unit
    if time_unit and horizons.asked == (np.inf,) and last_time > 2 * PER_YEAR[time_unit]:
        unit = "years"
    per_unit = PER_YEAR[time_unit] / PER_YEAR[unit] if time_unit and unit else 1

    def trend(entry: Entry, key: Key) -> Trend:
        auc, low, high = curves.curves[key]
        shown = np.unique(np.linspace(0, len(low) - 1, _MOST_POINTS).round().astype(int))
        c_index, c_low, c_high = c_indexes[key]
        label = f"{entry.label}: C\u00a0{with_limits(c_index, c_low, c_high, 3)}"
        if key.horizon != entry.key.horizon:  # this cohort's follow-up is shorter
            label += f", {horizons.label(key.horizon)}"
        limits = (low[shown], high[shown]) if bands else None
        return Trend(label, entry.color, auc.time[shown] / per_unit, auc.smoothed[shown], limits)

    end = last_time / per_unit * 1.02
    lowest = min((one.low if bands else one.auc.smoothed).min() for one in curves.curves.values())
    # The legend gets the room under the line of chance.
    bottom = max(min(lowest - 0.02, 0.3), 0)
    chance = Trend("", GREY, np.array([0, end]), np.full(2, 0.5), linestyle="--")
    last_horizon = max(horizons.asked)
    reach = "" if last_horizon == np.inf else f", {horizons.label(last_horizon)}"
    facets, panels = look.facets(predictions, None, across_time=True), []
    for entries, shared in facets:
        found = [(entry, last_key.get(entry.key[:2])) for entry in entries]
        panels.append(
            Panel(
                [trend(entry, key) for entry, key in found if key],
                [chance],
                time_axis_label(unit),
                "Incident/dynamic AUC",
                xlim=(0, end),
                ylim=(bottom, 1),
                corners=("lower left", "upper right", "lower right"),
                title=shared or None,
                legend_title=f"{c_name}{reach}, {curves.confidence.label}",
                footnote=not_estimable(entry.label for entry, key in found if not key),
            )
        )
    return draw_trends(panels, look.ax, look.title, look.width)


def brier_figure(
    predictions: PredictionSet, summary: pd.DataFrame, confidence: Confidence | None, look: Look
) -> Panels:
    """Draw each cohort's Brier scores against the horizon, with the null model's."""
    horizons = predictions.horizons
    rising = np.argsort(horizons.asked)
    x = np.array(horizons.asked, dtype=float)[rising]
    numbers = summary[["brier", "low", "high", "null_brier"]].to_numpy()
    by_fit = numbers.reshape(len(predictions.each), len(x), -1)[:, rising].swapaxes(1, 2)
    columns = dict(zip(predictions.each, by_fit, strict=True))
    margin = np.ptp(x) * 0.05 or x[0] / 2
    xlim = (x[0] - margin, x[-1] + margin)

    panels = []
    for entries, shared in look.facets(predictions, "score", across_time=True):
        null = Trend("Same risk for all", GREY, x, columns[entries[0].key[:2]][3], linestyle="--")
        lost = [horizons.label(horizon) for horizon in x[np.isnan(null.y)]]
        shifts = np.zeros(len(entries))
        if len(x) == 1:  # the scores stand side by side, under a level line
            shifts = np.linspace(-margin, margin, len(entries) + 4)[2:-2]
            null = null._replace(x=np.array(xlim), y=null.y.repeat(2))
        trends = []
        for entry, shift in zip(entries, shifts, strict=True):
            brier, low, high, _ = columns[entry.key[:2]]
            limits = None if confidence is None else (low, high)
            trends.append(Trend(entry.label, entry.color, x + shift, brier, limits))
        panels.append(
            Panel(
                trends if len(lost) < len(x) else [],
                [null],
                horizons.axis_label,
                "Brier score",
                xlim=xlim,
                ylim=(0, np.nanmax(numbers) * 1.05),
                corners=("lower right", "upper left"),
                title=shared or None,
                legend_title="IPCW" if confidence is None else f"IPCW, {confidence.label}",
                footnote=not_estimable(lost),
                xticks=x,
            )
        )
    return draw_trends(panels, look.ax, look.title, look.width)


def decision_figure(decisions: DecisionSet, confidence: Confidence | None, look: Look) -> Panels:
    """Draw the scores' net benefits, in a panel for each cohort and horizon."""
    facets = look.facets(decisions.predictions, "score")
    panels = [_decision_panel(decisions, facet, confidence, len(facets) > 1) for facet in facets]
    return draw_trends(panels, look.ax, look.title, look.width)


def _decision_panel(
    decisions: DecisionSet, facet: Facet, confidence: Confidence | None, several: bool
) -> Panel:
    x, title = decisions.thresholds, facet.shared if several else None
    axis_labels = "Threshold risk", "Net benefit"
    if facet.entries[0].key not in decisions.curves:  # a horizon is lost for all scores alike
        return Panel([], [], *axis_labels, (0, 1), (0, 1), (), title)
    curves = [decisions.curves[entry.key] for entry in facet.entries]
    trends = []
    for entry, curve in zip(facet.entries, curves, strict=True):
        limits = None if confidence is None else curve.limits(confidence)[1:3]
        trends.append(Trend(entry.label, entry.color, x, curve.net_benefit, limits))

    first = curves[0]
    xlim = _given_range(x) if decisions.were_given else (0, _useful_end(x, curves))
    heights = [first.treat_all, *(trend.limits[1] if trend.limits else trend.y for trend in trends)]
    top = 1.05 * max(np.nanmax(heights), first.observed / 10)
    about = [observed_by(first.follow_up)]
    if not several:
        about.insert(0, facet.shared)
    if confidence is not None:
        about.append(confidence.label)
    references = [
        Trend("Treat all", GREY, x, first.treat_all, linestyle="--"),
        Trend("Treat none", "black", np.array(xlim), np.zeros(2)),
    ]
    has_gaps = any(np.isnan(curve.net_benefit[x <= xlim[1]]).any() for curve in curves)
    return Panel(
        trends,
        references,
        *axis_labels,
        xlim=xlim,
        ylim=(-0.15 * top, top),  # harm is shown far enough to be seen; its depth says no more
        corners=("upper right", "lower left"),
        title=title,
        legend_title=", ".join(about),
        footnote="Gaps: those treated were not followed to the horizon" if has_gaps else "",
    )


def _given_range(thresholds: Floats) -> tuple[float, float]:
    margin = np.ptp(thresholds) * 0.02 or 0.05
    return max(thresholds[0] - margin, 0), thresholds[-1] + margin


def _useful_end(thresholds: Floats, curves: list[Benefit]) -> float:
    """Return a threshold a little past the last at which treating anyone is clearly of use."""
    last = curves[0].observed  # where treating everyone stops being of use
    for curve in curves:
        # With hardly anyone treated, a curve jumps about by chance.
        enough = max(_FEWEST_TREATED / len(curve.risk), _SMALLEST_SHARE)
        is_useful = (curve.net_benefit > _USEFUL * curve.observed) & (curve.treated >= enough)
        last = max(last, thresholds[is_useful].max(initial=0))
    end = min(max(last * 1.1, thresholds[4]), thresholds[-1] + thresholds[0])
    # The margin stops short of a gap, beyond which only a stub of a curve would show.
    has_gap = np.isnan(np.sum([curve.net_benefit for curve in curves], axis=0))
    before_gaps = thresholds[:-1][has_gap[1:] & (thresholds[:-1] >= last)]
    return before_gaps.min(initial=end)
