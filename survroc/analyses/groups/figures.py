"""From risk groups to what their two figures draw."""

from collections.abc import Hashable
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from survroc.analyses.common.options import for_each
from survroc.analyses.groups.bands import Bands
from survroc.analyses.groups.comparison import Comparison, Estimate
from survroc.analyses.groups.cutoffs import LEVELS
from survroc.analyses.groups.grouping import Grouping
from survroc.arguments import Colors, Labels
from survroc.arrays import CENSORED, COMPETING, EVENT, Floats
from survroc.input.markers import Markers
from survroc.messages import quoted
from survroc.output.estimates import estimate_text, p_clause, ratio_text
from survroc.plotting import style
from survroc.plotting.scores import AxisLabels, Dots, HeatMap, Ranked
from survroc.plotting.survival import Curve, Panel, TimeAxis

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

_MOST_TICKS = 60
_MOST_RATIOS = 5  # groups, above which the legend leaves their hazard ratios to the summary


class Look(NamedTuple):
    """How one group is drawn."""

    label: str
    name: str  # a short form
    color: "ColorType"


def group_looks(
    grouping: Grouping, colors: "Colors | None", labels: Labels | None
) -> dict[int, Look]:
    """Return each group's look, in the legend's order: levels as they are, risks from the top."""
    count = len(grouping.names)
    subject = labels if isinstance(labels, str) else None
    if grouping.cutter.rule == LEVELS:
        numbers = palette = list(range(count))
        keys = grouping.names
        names = defaults = [
            _level_label(subject or grouping.cutter.score_name, key) for key in keys
        ]
    else:
        numbers = list(reversed(range(count)))
        palette = [1, *range(2, count), 0]  # the ends keep their colours, whatever lies between
        keys = grouping.names[::-1]
        names = [str(key).capitalize() for key in keys]
        defaults = [f"{name} {subject or 'risk'}" for name in names]
        if count > 3:
            defaults = [f"{names[0]} (highest {subject or 'risk'})", *names[1:]]
    chosen = for_each("labels", labels if subject is None else None, keys, defaults)
    chosen_colors = for_each("colors", colors, keys, [style.color(at) for at in palette])
    looks = {}
    for at, number in enumerate(numbers):
        label = str(chosen[at])
        looks[number] = Look(
            label, names[at] if label == defaults[at] else label, chosen_colors[at]
        )
    return looks


def _level_label(column: Hashable, level: Hashable) -> str:
    """Return text as it is, but say of a bare number what it is a level of: "stage 2"."""
    return level if isinstance(level, str) else f"{column} {quoted(level)}"


def _cohort_title(grouping: Grouping, cohort: Hashable) -> str | None:
    return None if cohort is None else _level_label(grouping.cohort.outcome_names[-1], cohort)


def time_axis(grouping: Grouping, max_time: float | None, tick_step: float | None) -> TimeAxis:
    """Check the last time and the step, which are in the unit of the axis."""
    ends = [comparison.follow_up.time[-1] for comparison in grouping.comparisons.values()]
    end = float(grouping.for_figures(np.array(ends)).max())
    unit = "" if grouping.cohort.time_unit is None else " years"
    scale = f"It is in the unit of the axis, where follow-up ends at {end:.3g}{unit}."
    for name, value in [("max_time", max_time), ("tick_step", tick_step)]:
        if value is None:
            continue
        if not isinstance(value, Real) or not value > 0:
            raise ValueError(f"`{name}={value!r}` must be a number above 0. {scale}")
        if value > 5 * end:
            raise ValueError(f"`{name}={value!r}` is far past all follow-up. {scale}")
    if tick_step is not None and (max_time or end) / tick_step > _MOST_TICKS:
        raise ValueError(f"`tick_step={tick_step!r}` gives over {_MOST_TICKS} ticks. {scale}")
    return TimeAxis(grouping.time_label, max_time, tick_step)


def survival_panel(
    grouping: Grouping, cohort: Hashable, looks: dict[int, Look], bands: Bands, ci: bool
) -> Panel:
    """Return one cohort's curves and statistics."""
    comparison = grouping.comparisons[cohort]
    has_ratios_in_legend = 2 < len(looks) <= _MOST_RATIOS
    curves = []
    for number, look in looks.items():
        if number not in comparison.curves:
            continue
        if has_ratios_in_legend:
            look = look._replace(label=look.label + _ratio_in_legend(comparison, number))
        curves.append(_curve(grouping, comparison, number, look, bands, ci))
    title = _cohort_title(grouping, cohort)
    return Panel(curves, _statistics(grouping, comparison, looks), title)


def _curve(
    grouping: Grouping, comparison: Comparison, number: int, look: Look, bands: Bands, ci: bool
) -> Curve:
    fit, members = comparison.curves[number], comparison.members[number]
    steps = np.concatenate([[0], fit.time, [fit.end]])
    risk, se = fit.at(steps)
    risk[0] = se[0] = 0  # before any event at time 0
    height, low, high = bands.around(risk, se)
    time = grouping.for_figures(comparison.follow_up.time[members])
    censored = np.unique(time[comparison.follow_up.status[members] == CENSORED])
    band = None
    if ci:  # where the curve is at 0 or 1 and has no limits, the band closes on it
        band = np.where(np.isnan(low), height, low), np.where(np.isnan(high), height, high)
    return Curve(*look, grouping.for_figures(steps), height, band, time, censored)


def _ratio_in_legend(comparison: Comparison, number: int) -> str:
    if number == comparison.reference:
        return ", reference"
    ratio = comparison.hazard_ratios[number]
    return "" if np.isnan(ratio.value) else f", HR {_ratio_text(comparison, ratio)}"


def _statistics(grouping: Grouping, comparison: Comparison, looks: dict[int, Look]) -> list[str]:
    lines = []
    if not np.isnan(comparison.corrected_p):
        lines.append(f"Corrected log-rank {p_clause(comparison.corrected_p)}")
        lines.append(f"Uncorrected {p_clause(comparison.logrank_p)}")
    elif not np.isnan(comparison.logrank_p):
        lines.append(f"Log-rank {p_clause(comparison.logrank_p)}")
    if len(grouping.names) == 2:
        ((number, ratio),) = comparison.hazard_ratios.items()
        if not np.isnan(ratio.value):
            # Only "high against low" goes without saying.
            is_usual = grouping.cutter.rule != LEVELS and number == 1
            pair = f", {looks[number].name} v. {looks[comparison.reference].name}:"
            lines.append(f"HR{'' if is_usual else pair} {_ratio_text(comparison, ratio)}")
    if grouping.has_competing and lines:
        lines.insert(0, "Cause-specific test and HR:")
    c_index = comparison.c_index
    if not np.isnan(c_index.value):
        lines.append(f"C-index {estimate_text(c_index.value, c_index.low, c_index.high)}")
    return lines


def _ratio_text(comparison: Comparison, ratio: Estimate) -> str:
    return ratio_text(*ratio).replace("(", f"({comparison.confidence.label} ")


def score_labels(grouping: Grouping, labels: Labels | None) -> AxisLabels:
    """Return the axes' titles. One text for `labels` names what the score is."""
    if isinstance(labels, str):
        return AxisLabels(labels, grouping.time_label, f"Patients, by rising {labels}")
    return AxisLabels("Risk score", grouping.time_label, "Patients, by rising risk score")


def ranked_cohort(
    grouping: Grouping, cohort: Hashable, looks: dict[int, Look], markers: Markers | None
) -> Ranked:
    """Return one cohort's patients in order of rising score."""
    comparison = grouping.comparisons[cohort]
    follow_up = comparison.follow_up
    # Tied scores keep the order of their rows: in time order they would show a false trend.
    order = np.lexsort((follow_up.rows, comparison.score))
    group, status = comparison.group[order], follow_up.status[order]
    groups = [
        Dots(looks[number].label, looks[number].color, group == number) for number in sorted(looks)
    ]
    outcomes = [
        Dots("Censored", groups[0].color, status == CENSORED),
        Dots("Event", groups[-1].color, status == EVENT),
    ]
    if grouping.has_competing:
        outcomes.append(Dots("Competing", style.GREY, status == COMPETING))
    heat_map = None
    if markers is not None:
        values = markers.matrix[:, markers.rows[follow_up.rows[order]]]
        heat_map = HeatMap([str(name) for name in markers.names], _z_scores(values))
    time = grouping.for_figures(follow_up.time[order])
    title = _cohort_title(grouping, cohort)
    return Ranked(comparison.score[order], time, groups, outcomes, heat_map, title)


def _z_scores(values: Floats) -> Floats:
    """Standardise each row. A constant one is 0, and what is missing stays so."""
    known = np.ma.masked_invalid(values)
    # Subtracting a member first makes a constant exactly 0, which its rounded mean would not.
    known = known - known.min(axis=1, keepdims=True)
    sd = known.std(axis=1, keepdims=True).filled(0)
    return ((known - known.mean(axis=1, keepdims=True)) / np.where(sd > 0, sd, 1)).filled(np.nan)
