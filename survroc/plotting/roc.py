"""ROC curves on square axes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.output.estimates import estimate_text
from survroc.plotting import style
from survroc.plotting.panels import along, draw_panels, footnote, message, place_legend

_RESOLUTION = 4000  # cells along each axis: finer than a pixel of a 7-inch figure at 300 dpi
_DIAGONAL = np.array([0.0, 1.0])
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
        text = f"{name}: AUC {estimate_text(auc, low, high)}"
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
    return draw_panels(panels, _draw, ax, title, width)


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
    """Return the height, in inches, of what was put under the axes."""
    size = style.dress(ax, "False positive rate", "True positive rate", title)
    if not curves_on(ax):
        ax.plot(_DIAGONAL, _DIAGONAL, color=style.GREY, linestyle="--", linewidth=0.7, zorder=1)
    ticks = np.linspace(0, 1, 6)
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=ticks, yticks=ticks, aspect="equal")
    for line in panel.lines:
        _draw_line(ax, line, size)
    if panel.message:
        message(ax, panel.message, size)
    below = footnote(ax, "\n".join(panel.footnotes), size)
    if panel.lines:
        curves = curves_on(ax)
        drawn = [along(*np.asarray(curve.get_xydata()).T) for curve in curves]
        obstacles = np.hstack([along(_DIAGONAL, _DIAGONAL), *drawn])
        below += place_legend(
            ax,
            curves,
            panel.legend_title,
            size,
            corners=["lower right"],
            obstacles=obstacles,
            below=below,
        )
    return below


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
