"""The survival curves of risk groups."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from survroc.arrays import Bools, Floats
from survroc.plotting import canvas, style

_MANY = 5000  # more points than this are drawn as an image, to keep a PDF small


class Group(NamedTuple):
    """A fitted Kaplan-Meier curve."""

    label: str
    time: Floats
    survival: Floats
    low: Floats
    high: Floats
    at_risk: Floats  # just before each time
    censored: Bools  # whether anyone was, at each time


def draw_survival(
    groups: list[Group],
    lines: list[str],
    ax: Any,
    *,
    xlabel: str,
    colors: list[Any],
    bands: bool,
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw the curves, some `lines` of statistics, and the numbers at risk under them."""
    (axes,) = canvas.panels(ax, 1, width, aspect=1.05)
    size = style.dress(axes, xlabel, "Survival probability", title)
    end = max(group.time[-1] for group in groups)
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end)
    ticks = [tick for tick in ticks if 0 <= tick <= end]
    handles = []
    for row, (group, color) in enumerate(zip(groups, colors, strict=True), start=1):
        shown = np.unique(np.linspace(0, len(group.time) - 1, _MANY).astype(int))
        time, survival = group.time[shown], group.survival[shown]
        handles += axes.step(time, survival, where="post", color=color, linewidth=size / 7)
        if len(group.time) <= _MANY:
            marks = group.censored
            axes.plot(
                time[marks], survival[marks], "|", color=color, markersize=3, markeredgewidth=0.5
            )
        if bands:
            axes.fill_between(
                time,
                group.low[shown],
                group.high[shown],
                step="post",
                color=color,
                alpha=0.16,
                linewidth=0,
            )
        counts = np.append(group.at_risk, 0)[group.time.searchsorted(ticks)]
        for tick, count in zip(ticks, counts, strict=True):
            _under(axes, f"{count:.0f}", tick, row, size, ha="center", color=color)
        indent = 4 + size * 0.35 * len(f"{max(one.at_risk[0] for one in groups):.0f}")
        _under(axes, group.label.split()[0], 0, row, size, indent, ha="right", color=color)
    _under(axes, "Number at risk", 0, 0, size, size, ha="left")
    # Survival starts at 1, so a strip above it is the one place that no curve can reach.
    axes.set(
        xlim=(-0.02 * end, 1.02 * end), ylim=(0, 1.22), xticks=ticks, yticks=np.linspace(0, 1, 6)
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["left"].set_bounds(0, 1)
    labels = [group.label for group in groups]
    style.legend(axes, handles, labels, "", size - 1.5, loc="upper left", borderaxespad=0.1)
    axes.text(
        1,
        0.99,
        "\n".join(lines),
        transform=axes.transAxes,
        ha="right",
        va="top",
        fontsize=size - 1.5,
    )
    return axes


def _under(
    ax: Axes, text: str, x: float, row: int, size: float, left: float = 0, **look: Any
) -> None:
    ax.annotate(
        text,
        (x, 0),
        (-left, -4 - row * size * 1.2),
        ("data", ax.xaxis.label),
        "offset points",
        va="top",
        fontsize=size - 1,
        annotation_clip=False,
        **look,
    )
