"""Observed against predicted risk, over a histogram of the predictions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.plotting import style
from survroc.plotting.panels import along, draw_panels, footnote, message, place_legend

_STRIP = 0.1  # the histogram's height, as a share of the axis of risks
_BINS = 50
_SHOWN = 0.99  # of the predictions, at least: a few extreme ones must not squeeze the rest


class Points(NamedTuple):
    """Groups of patients: their mean predicted risk, and the observed risk with its limits."""

    x: Floats
    y: Floats
    low: Floats | None = None
    high: Floats | None = None


@dataclass(frozen=True)
class Series:
    """One set of predictions."""

    label: str
    color: ColorType
    curve: tuple[Floats, Floats] | None = None
    band: tuple[Floats, Floats] | None = None  # the limits at the curve's x
    groups: Points | None = None
    predictions: Floats | None = None
    linestyle: str = "-"
    details: tuple[str, ...] = ()  # more lines for the legend


@dataclass(frozen=True)
class Panel:
    """What one axes shows."""

    series: list[Series]
    title: str | None = None
    legend_title: str = ""
    footnote: str = ""


def draw_calibration(
    panels: list[Panel], ax: "Panels | None", title: str | None, width: float | None
) -> Panels:
    """Draw each panel on the same scale; return the axes, or an array of several."""
    ticks = _ticks([series for panel in panels for series in panel.series])

    def draw(one: Axes, panel: Panel, heading: str | None) -> float:
        return _draw(one, panel, heading, ticks)

    return draw_panels(panels, draw, ax, title, width, aspect=1 + _STRIP * 0.6)


def _ticks(every_series: list[Series]) -> Floats:
    """Return round risks from 0 to the top of what must be seen."""
    tops = []
    for series in every_series:
        if series.predictions is not None:
            tops.append(np.quantile(series.predictions, _SHOWN))
        if series.curve is not None:
            tops.append(np.max(series.curve))
        if series.groups is not None:
            tops += [np.nanmax(values, initial=0) for values in series.groups if values is not None]
    top = min(float(max(tops, default=0)), 1) or 1
    return np.array(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, top), dtype=float)


def _draw(ax: Axes, panel: Panel, title: str | None, ticks: Floats) -> float:
    size = style.dress(ax, "Predicted risk", "Observed risk", title)
    top = ticks[-1]
    ax.plot([0, top], [0, top], color=style.GREY, linestyle="--", linewidth=0.7, zorder=1)
    ax.set(xticks=ticks, yticks=ticks, xlim=(0, top), ylim=(0, top), aspect="equal")
    if not panel.series:
        message(ax, "Not estimable", size)
        return 0
    _draw_histograms(ax, panel.series, top)
    drawn, handles = [along(ticks, ticks)], []
    for series in panel.series:
        drawn += _draw_series(ax, series, size, alone=len(panel.series) == 1)
        handle = Line2D([], [], color=series.color, linewidth=size / 7, label=series.label)
        handle.set(linestyle=series.linestyle if series.curve is not None else "")
        if series.groups is not None:
            handle.set(marker="o", markersize=size / 2.5)
        handles += [handle, *(Line2D([], [], linestyle="", label=text) for text in series.details)]
    below = footnote(ax, panel.footnote, size)
    return below + place_legend(
        ax,
        handles,
        panel.legend_title,
        size,
        corners=("upper left",),
        obstacles=np.hstack(drawn),
        below=below,
    )


def _draw_series(ax: Axes, series: Series, size: float, alone: bool) -> list[Floats]:
    """Return the points that a legend must not cover."""
    drawn = []
    if series.curve is not None:
        x, y = series.curve
        look = {"linewidth": size / 7, "linestyle": series.linestyle, "label": series.label}
        ax.plot(x, y, color=series.color, zorder=3)[0].set(**look)
        drawn.append(along(x, y))
        if series.band is not None:
            alpha = 0.16 if alone else 0.1
            ax.fill_between(x, *series.band, color=series.color, alpha=alpha, linewidth=0)
            drawn += [along(x, side) for side in series.band]
    if series.groups is not None:
        x, y, low, high = series.groups
        if low is not None and high is not None:
            ax.vlines(x, low, high, color=series.color, linewidth=size / 12, zorder=3)
            drawn += [np.array([x, low]), np.array([x, high])]
        (dots,) = ax.plot(x, y, "o", color=series.color, markersize=size / 2, zorder=4)
        # Unclipped, so that a group with no events keeps its whole dot.
        dots.set(markeredgecolor="white", markeredgewidth=0.5, clip_on=False, in_layout=False)
        drawn.append(np.array([x, y]))
    return drawn


def _draw_histograms(ax: Axes, every_series: list[Series], top: float) -> None:
    """Draw how the predictions spread in a strip under the axis, each to its own full height."""
    shown = [(one.predictions, one.color) for one in every_series if one.predictions is not None]
    if not shown:
        return
    floor, edges = -_STRIP * top, np.linspace(0, top, _BINS + 1)
    for predictions, color in shown:
        counts = np.histogram(predictions, edges)[0]
        heights = floor + 0.85 * _STRIP * top * counts / counts.max()
        ax.stairs(heights, edges, baseline=floor, fill=True, color=color, alpha=0.45, linewidth=0)
    ax.axhline(0, color="black", linewidth=0.4, zorder=1)
    ax.set_ylim(floor, top)
