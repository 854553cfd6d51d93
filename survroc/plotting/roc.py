"""ROC curves on square axes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.plotting import canvas, style

_RESOLUTION = 4000  # cells along each axis: finer than a pixel of a 7-inch figure at 300 dpi
_HEADLINE = 0.3  # inches
_CURVE = "survroc-curve-"  # marks our curves, so that a second call adds to the first's legend


class Band(NamedTuple):
    """Limits of the true positive rate."""

    fpr: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Line:
    """A curve and what goes with it."""

    label: str
    fpr: Floats
    tpr: Floats
    color: ColorType | None = None  # by default, the next
    band: Band | None = None
    point: tuple[float, float] | None = None  # of a cutoff
    faint: Sequence[tuple[Floats, Floats]] = ()


@dataclass(frozen=True)
class Panel:
    """What one axes shows."""

    lines: list[Line]
    title: str | None = None
    legend_title: str = ""
    message: str = ""  # in the middle, in place of curves
    footnotes: list[str] = field(default_factory=list)


def entry(
    name: str, auc: float, interval: Iterable[float] | None = None, cutoff: object = None
) -> str:
    """Return a curve's line in the legend."""
    text = f"{name}: AUC {auc:.3f}"
    if interval is not None:
        low, high = interval
        text += f" ({low:.3f}\N{EN DASH}{high:.3f})"
    if isinstance(cutoff, Real):
        rounded = float(f"{float(cutoff):.4g}")
        text += f", cutoff {rounded:g}"  # 12350, where .4g alone gives 1.235e+04
    elif cutoff is not None:  # a category
        text += f", cutoff {cutoff}"
    return text


def draw_roc(
    panels: list[Panel], ax: "Panels | None", title: str | None, width: float | None
) -> Panels:
    """Draw each panel; return the axes, or an array of several."""
    axes = canvas.panels(ax, len(panels), width)
    several = len(axes) > 1
    added = max(
        _draw(one, panel, panel.title if several else title or panel.title)
        for one, panel in zip(axes, panels, strict=True)
    )
    if several and title:
        added += _HEADLINE
    if ax is None:
        canvas.heighten(axes[0], added)
    if not several:
        return axes[0]
    style.headline(axes, title)
    return np.array(axes, dtype=object)


def curves_on(ax: Axes | None) -> list[Line2D]:
    """Return the ROC curves that have been drawn on some axes."""
    return [] if ax is None else [one for one in ax.lines if str(one.get_gid()).startswith(_CURVE)]


def thin(fpr: Floats, tpr: Floats) -> tuple[Floats, Floats]:
    """Keep, of a very long curve, one point for each cell of a grid too fine to see."""
    if len(fpr) <= 2 * _RESOLUTION:
        return fpr, tpr
    column, row = (fpr * _RESOLUTION).astype(np.int32), (tpr * _RESOLUTION).astype(np.int32)
    cells = column * (_RESOLUTION + 1) + row
    kept = np.append(np.flatnonzero(np.diff(cells, prepend=-1)), len(fpr) - 1)
    return fpr[kept], tpr[kept]


def _draw(ax: Axes, panel: Panel, title: str | None) -> float:
    """Return the height, in inches, of what was put above and below the axes."""
    size = style.dress(ax, "False positive rate", "True positive rate", title)
    if not curves_on(ax):
        ax.plot([0, 1], [0, 1], color=style.GREY, linestyle="--", linewidth=0.7, zorder=1)
    ticks = np.linspace(0, 1, 6)
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=ticks, yticks=ticks, aspect="equal")
    for line in panel.lines:
        _draw_line(ax, line, size)
    if panel.message:
        box = {"facecolor": "white", "edgecolor": "none"}
        text = ax.text(0.5, 0.5, panel.message, ha="center", va="center", fontsize=size, bbox=box)
        style.fit(text, canvas.room(ax)[0] * 0.9)
    below = _footnotes(ax, panel.footnotes, size)
    if panel.lines:
        below += _legend(ax, panel.legend_title, size, below)
    return below + (style.inches(ax.title)[1] + 0.08 if title else 0)


def _draw_line(ax: Axes, line: Line, size: float) -> None:
    number = len(curves_on(ax))
    color = style.color(number) if line.color is None else line.color
    for fpr, tpr in line.faint:
        ax.plot(*thin(fpr, tpr), color=color, alpha=0.2, linewidth=0.5, zorder=1.5)
    if line.band is not None:
        ax.fill_between(*line.band, color=color, alpha=0.16, linewidth=0)
    # Unclipped and above the frame, so that a stretch along an edge keeps its full width.
    plot = partial(ax.plot, color=color, clip_on=False, in_layout=False)
    points = thin(line.fpr, line.tpr)
    plot(*points, linewidth=size / 7, label=line.label, gid=f"{_CURVE}{number}", zorder=3)
    if line.point is not None:
        plot(*line.point, "o", markersize=size / 1.6, markeredgecolor="white", zorder=4)


def _footnotes(ax: Axes, footnotes: list[str], size: float) -> float:
    if not footnotes:
        return 0
    text = ax.annotate(
        "\n".join(footnotes),
        xy=(1, 0),
        xycoords=("axes fraction", ax.xaxis.label),
        xytext=(0, -4),
        textcoords="offset points",
        ha="right",
        va="top",
        fontsize=max(size - 2, style.SMALLEST),
        color="#444444",
        annotation_clip=False,
    )
    # No wider than the axes: the margin is left for a renderer that sets the letters wider.
    style.fit(text, min(canvas.room(ax)))
    return style.inches(text)[1] + 0.06


def _legend(ax: Axes, title: str, size: float, below: float) -> float:
    """Fit the legend under the curves, or else under the axes; return the height added."""
    curves, side = curves_on(ax), min(canvas.room(ax))
    labels = [str(curve.get_label()) for curve in curves]
    for points in [*np.arange(size - 1, style.SMALLEST + 0.5, -0.5), style.SMALLEST + 0.5]:
        made = style.legend(ax, curves, labels, title, points, loc="lower right", borderaxespad=0.2)
        width, height = style.inches(made)
        left, top = 1 - width / side, height / side
        is_under_diagonal = top < left
        if is_under_diagonal and not any(_crosses(curve, left, top) for curve in curves):
            return 0
    if not isinstance(canvas.root(ax), canvas.PrintFigure):  # the room around it is not ours
        made.set_frame_on(True)
        made.get_frame().set(facecolor="white", edgecolor="none", alpha=0.9)
        return 0
    under = offset_copy(ax.transAxes, canvas.root(ax), y=-(below + size * 3.4 / 72))
    made = style.legend(
        ax,
        curves,
        labels,
        title,
        points,
        loc="upper center",
        ncols=max(1, int(side / width)),
        bbox_to_anchor=(0.5, 0),
        bbox_transform=under,
        columnspacing=1,
    )
    return style.inches(made)[1] + 0.05


def _crosses(curve: Line2D, left: float, top: float) -> bool:
    """Whether a curve enters the lower right corner that has these edges."""
    fpr, tpr = np.asarray(curve.get_xydata()).T
    return bool(((fpr > left) & (tpr < top)).any() or np.interp(left, fpr, tpr) < top)
