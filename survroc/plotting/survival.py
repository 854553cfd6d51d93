"""The survival, or cumulative incidence, of groups of patients."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.plotting import canvas, style
from survroc.plotting.at_risk import NumbersAtRisk, Row

_MOST_STEPS = 5000  # more cannot be seen, and only make a PDF large
_MOST_MARKS = 1000  # more would merge into a thick line
_ASPECT = 0.8  # of a panel, before its heading and its table are added
_SHORT_LEGEND = 4  # entries, which stay in one column
_PAD = 0.06  # inches


class Curve(NamedTuple):
    """A group's step function, from time 0 to its last follow-up, with its band."""

    label: str  # in the legend
    name: str  # beside its numbers at risk
    color: ColorType
    time: Floats
    height: Floats
    band: tuple[Floats, Floats] | None
    follow_up: Floats  # each patient's time, rising
    censored: Floats  # the distinct times of censoring


class Panel(NamedTuple):
    """The curves of one cohort, and some lines of statistics."""

    curves: list[Curve]
    statistics: list[str]
    title: str | None


class TimeAxis(NamedTuple):
    """The axis of time. By default, a panel ends with its own follow-up."""

    label: str
    last: float | None
    step: float | None


def draw_survival(
    panels: list[Panel],
    time_axis: TimeAxis,
    is_incidence: bool,
    ax: "Panels | None",
    title: str | None,
    width: float | None,
) -> Panels:
    """Draw each panel's curves, with the statistics over them and the numbers at risk under."""
    axes = canvas.panels(ax, len(panels), width, _ASPECT)
    ylabel = "Cumulative incidence" if is_incidence else "Survival probability"
    headings, tables = [], []  # their heights in inches
    for one, panel in zip(axes, panels, strict=True):
        own_title = panel.title
        if len(panels) == 1 and title is not None:
            own_title = title
        size = style.dress(one, time_axis.label, ylabel, own_title)
        lines = [_draw_curve(one, curve, size) for curve in panel.curves]
        last = time_axis.last or max(curve.time[-1] for curve in panel.curves) or 1
        one.set_xlim(-0.02 * last, 1.02 * last)
        rows = [Row(curve.name, curve.color, curve.follow_up) for curve in panel.curves]
        NumbersAtRisk(one, rows, time_axis.step, size)
        tables.append(NumbersAtRisk.height(len(rows), size))
        headings.append(_draw_heading(one, panel, lines, size - 1.5))
    if len(panels) > 1:
        style.headline(axes, title)

    has_title = title is not None or len(panels) > 1
    outside = max(tables) + (0.2 if has_title else 0)
    if ax is None:
        canvas.heighten(axes[0], max(headings) + outside)
    ticks = _incidence_ticks(panels) if is_incidence else np.linspace(0, 1, 6)
    for one in axes:
        _leave_room(one, ticks, max(headings), outside)
    return axes[0] if len(axes) == 1 else np.array(axes, dtype=object)


def _draw_curve(ax: Axes, curve: Curve, size: float) -> Line2D:
    n_steps = len(curve.time)
    shown = np.linspace(0, n_steps - 1, min(n_steps, _MOST_STEPS)).round().astype(int)
    time = curve.time[shown]
    (line,) = ax.step(
        time, curve.height[shown], where="post", color=curve.color, linewidth=size / 7
    )
    if len(curve.censored) <= _MOST_MARKS:
        heights = curve.height[curve.time.searchsorted(curve.censored, "right") - 1]
        ax.plot(
            curve.censored,
            heights,
            "|",
            color=curve.color,
            markersize=size * 0.42,
            markeredgewidth=size / 16,
        )
    if curve.band is not None:
        low, high = curve.band
        ax.fill_between(
            time, low[shown], high[shown], step="post", color=curve.color, alpha=0.16, linewidth=0
        )
    return line


def _draw_heading(ax: Axes, panel: Panel, lines: list[Line2D], size: float) -> float:
    """Put the legend beside the statistics, or over them if need be; return the inches used."""
    labels = [curve.label for curve in panel.curves]
    width = canvas.room(ax)[0] * 0.97
    statistics = ax.annotate(
        "\n".join(panel.statistics),
        xy=(1, 1),
        xycoords="axes fraction",
        xytext=(0, -1),
        textcoords="offset points",
        horizontalalignment="right",
        verticalalignment="top",
        linespacing=1.3,
        fontsize=size,
    )
    text_width, text_height = style.inches(style.fit(statistics, width, style.SMALLEST))
    place = {"loc": "upper left", "borderaxespad": 0, "borderpad": 0.15, "columnspacing": 1}
    legend_width, legend_height = style.inches(style.legend(ax, lines, labels, "", size, **place))
    column = legend_width + _PAD
    is_beside = column + text_width <= width
    if len(lines) > _SHORT_LEGEND or not is_beside:
        free = width - text_width if is_beside else width
        n_columns = int(np.clip(free // column, 1, len(lines)))
        legend = style.legend(ax, lines, labels, "", size, ncols=n_columns, **place)
        legend_height = style.inches(legend)[1]
    if is_beside:
        return max(legend_height, text_height) + _PAD
    statistics.xy = (0, 1)
    statistics.set(horizontalalignment="left", position=(1, -1 - 72 * legend_height))
    return legend_height + text_height + _PAD


def _incidence_ticks(panels: list[Panel]) -> Floats:
    """Return round ticks that reach the highest curve or band."""
    highest = 0.01
    for panel in panels:
        for curve in panel.curves:
            top = curve.height if curve.band is None else curve.band[1]
            highest = max(highest, top.max())
    return np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, highest))


def _leave_room(ax: Axes, ticks: Floats, heading: float, outside: float) -> None:
    """Keep a strip above the last tick, where no curve can reach, for the heading."""
    height = canvas.room(ax)[1]
    if canvas.root(ax).get_layout_engine() is not None:
        height -= outside  # the layout takes that out of the Axes
    share = min(heading / max(height, heading), 0.6)
    ax.set_yticks(ticks)
    ax.set_ylim(0, ticks[-1] / (1 - share))
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines["left"].set_bounds(0, ticks[-1])
    ax.yaxis.label.set_y((1 - share) / 2)
