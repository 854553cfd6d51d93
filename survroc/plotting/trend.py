"""A measure against time or against a threshold: Brier scores, incident AUCs, decision curves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.plotting import style
from survroc.plotting.panels import Corner, along, draw_panels, footnote, message, place_legend

_MARKED = 12  # with more points than this, a line has no dots
_NAMED = 6  # with more, they are not each given a tick


class Trend(NamedTuple):
    """A line, with limits if it has any. NaN leaves a gap."""

    label: str  # an empty one keeps it out of the legend
    color: ColorType
    x: Floats
    y: Floats
    limits: tuple[Floats, Floats] | None = None
    linestyle: str = "-"


@dataclass(frozen=True)
class Panel:
    """What one axes shows. `references` are thin lines to compare with, drawn behind."""

    trends: list[Trend]
    references: list[Trend]
    xlabel: str
    ylabel: str
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    corners: tuple[Corner, ...]  # for the legend, best first
    title: str | None = None
    legend_title: str = ""
    footnote: str = ""
    xticks: Floats | None = None  # used if there is room to name each


def draw_trends(
    panels: list[Panel], ax: "Panels | None", title: str | None, width: float | None
) -> Panels:
    """Draw each panel; return the axes, or an array of several."""
    return draw_panels(panels, _draw, ax, title, width, aspect=0.9)


def _draw(ax: Axes, panel: Panel, title: str | None) -> float:
    size = style.dress(ax, panel.xlabel, panel.ylabel, title)
    ax.set(xlim=panel.xlim, ylim=panel.ylim)
    ax.locator_params(nbins=7, steps=[1, 2, 5, 10])
    if not panel.trends:
        message(ax, "Not estimable", size)
        return 0
    lines = [_draw_trend(ax, trend, size / 7, size / 2.5, zorder=3) for trend in panel.trends]
    lines += [_draw_trend(ax, trend, 0.7, size / 3.5, zorder=2) for trend in panel.references]
    if panel.xticks is not None and _have_room(panel.xticks, panel.xlim):
        ax.set_xticks(panel.xticks, [f"{value:.4g}" for value in panel.xticks])

    drawn = [along(trend.x, trend.y) for trend in panel.trends + panel.references]
    drawn += [along(trend.x, side) for trend in panel.trends for side in trend.limits or ()]
    below = footnote(ax, panel.footnote, size)
    handles = [line for line in lines if line.get_label()]
    return below + place_legend(
        ax,
        handles,
        panel.legend_title,
        size,
        corners=panel.corners,
        obstacles=np.hstack(drawn),
        below=below,
    )


def _have_room(ticks: Floats, xlim: tuple[float, float]) -> bool:
    return len(ticks) <= _NAMED and np.diff(ticks).min(initial=np.inf) > np.ptp(xlim) / 8


def _draw_trend(ax: Axes, trend: Trend, thickness: float, dot: float, zorder: int) -> Line2D:
    is_level = len(trend.x) > 1 and np.ptp(trend.y) == 0  # a fixed value, not estimates
    (line,) = ax.plot(
        trend.x,
        trend.y,
        color=trend.color,
        linestyle=trend.linestyle,
        linewidth=thickness,
        marker="o" if len(trend.x) <= _MARKED and not is_level else "",
        markersize=dot,
        zorder=zorder,
    )
    line.set_label(trend.label)
    if trend.limits is not None and np.isfinite(trend.y).sum() > 1:
        ax.fill_between(trend.x, *trend.limits, color=trend.color, alpha=0.16, linewidth=0)
    elif trend.limits is not None:
        ax.vlines(trend.x, *trend.limits, color=trend.color, linewidth=0.8)
    return line
