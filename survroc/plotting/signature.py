"""The figures of a fitted signature: lasso path, cross-validation and hazard ratios."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from survroc.arrays import Floats
from survroc.plotting import canvas, style

_PENALTY = "log(\N{GREEK SMALL LETTER LAMDA})"
_NAMED = 12  # with more markers than this, the path has no legend


def draw_path(
    penalties: Floats,
    coefficients: Floats,
    names: list[str],
    chosen: int,
    ax: Any,
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw each marker's coefficient (a column) against the penalty; the chosen ones in colour."""
    (axes,) = canvas.panels(ax, 1, width, aspect=0.85)
    size = style.dress(axes, _PENALTY, "Coefficient", title)
    x, kept = np.log(penalties), np.flatnonzero(coefficients[chosen])
    others = coefficients[:, coefficients.any(axis=0) & (coefficients[chosen] == 0)]
    if others.size:
        axes.plot(x, others, color=style.GREY, linewidth=0.5, alpha=0.6)
    handles = [
        axes.plot(x, coefficients[:, marker], color=style.color(number), linewidth=size / 8)[0]
        for number, marker in enumerate(kept)
    ]
    axes.axvline(x[chosen], color="black", linestyle=":", linewidth=0.7)
    if len(kept) <= _NAMED:
        place: Any = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "borderaxespad": 0.2}
        style.legend(axes, handles, [names[marker] for marker in kept], "", size - 2.5, **place)
    return axes


def draw_deviance(
    penalties: Floats,
    deviance: Floats,
    se: Floats,
    marks: dict[str, int],
    sizes: Floats,
    ax: Any,
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw the cross-validated deviance, with a line at each named penalty."""
    (axes,) = canvas.panels(ax, 1, width, aspect=0.85)
    size = style.dress(axes, _PENALTY, "Partial likelihood deviance", title)
    x = np.log(penalties)
    axes.errorbar(
        x,
        deviance,
        se,
        fmt="o",
        color=style.color(1),
        ecolor="#bbbbbb",
        elinewidth=0.6,
        markersize=size / 4,
    )
    handles = [
        axes.axvline(x[at], ymax=0.82, color="black", linestyle=dashes, linewidth=0.7)
        for at, dashes in zip(marks.values(), [":", "--"], strict=True)
    ]
    labels = [f"{name}: {sizes[at]} kept" for name, at in marks.items()]
    low, high = axes.get_ylim()
    axes.set_ylim(low, low + (high - low) / 0.85)
    style.legend(axes, handles, labels, "", size - 1.5, loc="upper center", ncols=2)
    return axes


def draw_forest(
    names: list[str],
    ratios: Floats,
    low: Floats,
    high: Floats,
    xlabel: str,
    ax: Any,
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw a row for each hazard ratio, with its limits unless they are NaN."""
    (axes,) = canvas.panels(ax, 1, width, aspect=0.25)
    size = style.dress(axes, "", "", title) - 1
    if ax is None:
        canvas.heighten(axes, len(names) * size * 1.7 / 72)
    rows, space = np.arange(len(names)), canvas.room(axes)[0]
    axes.hlines(rows, low, high, color="#444444", linewidth=0.8)
    colors = [style.color(int(ratio > 1)) for ratio in ratios]
    axes.scatter(ratios, rows, s=size * 2, c=colors, marker="s", zorder=3)
    axes.axvline(1, color=style.GREY, linestyle="--", linewidth=0.7)
    axes.set(xscale="log", ylim=(len(names) - 0.4, -0.6))
    _ratio_ticks(axes)
    axes.set_xlabel(xlabel, fontsize=size)
    axes.set_yticks(rows, names, parse_math=False)
    for label in axes.get_yticklabels():
        style.as_typed(label).set_fontsize(size - 0.5)
        label.set_fontsize(
            max(style.SMALLEST, (size - 0.5) * min(1, 0.4 * space / style.inches(label)[0]))
        )
    for row, ratio, *limits in zip(rows, ratios, low, high, strict=True):
        text = f"{ratio:#.3g}" + (
            "" if np.isnan(limits[0]) else " ({:#.3g}\N{EN DASH}{:#.3g})".format(*limits)
        )
        axes.annotate(
            text,
            (1, row),
            (4, 0),
            ("axes fraction", "data"),
            "offset points",
            va="center",
            fontsize=size - 1,
        )
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "left", "right"]].set_visible(False)
    return axes


def _ratio_ticks(ax: Axes) -> None:
    """Put three or four round numbers on a logarithmic axis."""
    low, high = ax.get_xlim()
    if high / low > 100:
        ax.xaxis.set_major_locator(LogLocator(numticks=4))
    else:
        ticks = [float(f"{tick:.2g}") for tick in (low**0.8, high**0.8)]
        ax.set_xticks(
            [
                1,
                *(
                    tick
                    for tick in ticks
                    if low <= tick <= high and abs(np.log(tick)) > np.log(high / low) / 4
                ),
            ]
        )
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_locator(NullLocator())
