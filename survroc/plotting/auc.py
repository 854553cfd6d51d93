"""AUC against time."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.plotting import canvas, style

_MARKED = 12  # with more horizons than this, a line has no dots


class Trend(NamedTuple):
    """AUCs, and their limits if there are any, at each horizon."""

    label: str
    color: ColorType
    auc: Floats
    limits: tuple[Floats, Floats] | None


def draw_auc(
    horizons: Floats,
    trends: list[Trend],
    ax: "Panels | None",
    *,
    xlabel: str,
    legend_title: str,
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw each trend with its band, over the line of chance."""
    (axes,) = canvas.panels(ax, 1, width, aspect=0.9)
    size = style.dress(axes, xlabel, "AUC", title)
    order, handles, lowest = np.argsort(horizons), [], 0.5
    for label, color, auc, limits in trends:
        marker = "o" if len(horizons) <= _MARKED else ""
        handles += axes.plot(
            horizons[order],
            auc[order],
            marker=marker,
            label=label,
            clip_on=False,
            color=color,
            linewidth=size / 7,
            markersize=size / 2.5,
        )
        if limits is not None and np.isfinite(auc).sum() > 1:
            low, high = limits[0][order], limits[1][order]
            axes.fill_between(horizons[order], low, high, color=color, alpha=0.16, linewidth=0)
        elif limits is not None:
            axes.vlines(horizons, *limits, color=color, linewidth=0.8)
        lowest = np.nanmin([lowest, *auc])
        if limits is not None:
            lowest = np.nanmin([lowest, *limits[0]])
    axes.axhline(0.5, color=style.GREY, linestyle="--", linewidth=0.7, zorder=1)
    closest = np.diff(horizons[order]).min(initial=np.inf)
    if len(horizons) <= 6 and closest > np.ptp(horizons) / 8:  # there is room to name each
        axes.set_xticks(horizons[order], [f"{horizon:g}" for horizon in horizons[order]])
    labels = [trend.label for trend in trends]
    made = style.legend(
        axes,
        handles,
        labels,
        legend_title,
        size - 1.5,
        loc="lower right",
        ncols=1 + len(labels) // 6,
    )
    # The legend gets a strip of its own, under everything that is drawn.
    share = min(style.inches(made)[1] / canvas.room(axes)[1] + 0.06, 0.6)
    bottom = 1 - (1 - lowest) / (1 - share)
    axes.set_yticks([tick for tick in np.linspace(0, 1, 11) if tick >= bottom])
    axes.set_ylim(bottom, 1)
    return axes
