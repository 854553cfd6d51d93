"""What figures of one or several panels share: their titles, footnotes and legends."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol, TypeAlias, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from survroc.arguments import Panels
from survroc.arrays import Floats
from survroc.plotting import canvas, style

Corner: TypeAlias = Literal["upper left", "upper right", "lower left", "lower right"]
_HEADLINE = 0.3  # inches
_CLEARANCE = 0.02  # of the axes, between a legend and what is drawn


class Titled(Protocol):
    """What one axes shows."""

    @property
    def title(self) -> str | None:
        """Its title among several."""


AnyPanel = TypeVar("AnyPanel", bound=Titled)


def draw_panels(
    panels: Sequence[AnyPanel],
    draw: Callable[[Axes, AnyPanel, str | None], float],
    ax: "Panels | None",
    title: str | None,
    width: float | None,
    aspect: float = 1.0,
) -> Panels:
    """Draw each panel under its title; return the axes, or an array of several.

    `draw` returns the height, in inches, of what it put under the axes.
    """
    axes = canvas.panels(ax, len(panels), width, aspect)
    several = len(axes) > 1
    added = 0.0
    for one, panel in zip(axes, panels, strict=True):
        below = draw(one, panel, panel.title if several else title or panel.title)
        above = style.inches(one.title)[1] + 0.08 if one.get_title() else 0
        added = max(added, below + above)
    if several and title:
        added += _HEADLINE
    if ax is None:
        canvas.heighten(axes[0], added)
    if not several:
        return axes[0]
    style.headline(axes, title)
    return np.array(axes, dtype=object)


def message(ax: Axes, words: str, size: float) -> None:
    """Write in the middle of axes that have nothing else to show."""
    box = {"facecolor": "white", "edgecolor": "none"}
    text = ax.text(0.5, 0.5, words, transform=ax.transAxes, fontsize=size, bbox=box)
    text.set(horizontalalignment="center", verticalalignment="center")
    style.fit(text, canvas.room(ax)[0] * 0.9)


def footnote(ax: Axes, words: str, size: float) -> float:
    """Write under the axes; return the height added, in inches."""
    if not words:
        return 0
    text = ax.annotate(
        words,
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


def along(x: Floats, y: Floats) -> Floats:
    """Return (2, m) points all along a line, close enough that no legend fits between them."""
    between = np.linspace(0, len(x) - 1, max(len(x), 200))
    return np.array([np.interp(between, np.arange(len(x)), values) for values in (x, y)])


def place_legend(
    ax: Axes,
    handles: Sequence[Artist],
    title: str,
    size: float,
    *,
    corners: Sequence[Corner],
    obstacles: Floats,
    below: float = 0,
) -> float:
    """Put the legend in a corner that has none of the (2, m) `obstacles`, else under the axes.

    The axes' limits must be set. `below` is the height of a footnote. Return the height added.
    """
    labels = [str(handle.get_label()) for handle in handles]
    across, down = _side_lengths(ax)
    x, y = (ax.transData - ax.transAxes).transform(obstacles.T).T
    is_inside = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
    x, y = x[is_inside], y[is_inside]

    def n_covered(corner: Corner, width: float, height: float) -> int:
        from_side = 1 - x if corner in ("upper right", "lower right") else x
        from_end = 1 - y if corner in ("upper left", "upper right") else y
        is_covered = (from_side < width / across + _CLEARANCE) & (
            from_end < height / down + _CLEARANCE
        )
        return int(is_covered.sum())

    smallest = style.SMALLEST + 0.5
    for points in [*np.arange(size - 1, smallest, -0.5), smallest]:
        made = style.legend(ax, handles, labels, title, points, borderaxespad=0.2)
        width, height = style.inches(made)
        corner = min(corners, key=lambda corner: n_covered(corner, width, height))
        made.set_loc(corner)
        if not n_covered(corner, width, height):
            return 0
    if not isinstance(canvas.root(ax), canvas.PrintFigure):  # the room around it is not ours
        made.set_frame_on(True)
        made.get_frame().set(facecolor="white", edgecolor="none", alpha=0.9)
        return 0
    under = offset_copy(ax.transAxes, canvas.root(ax), y=-(below + size * 3.4 / 72))
    made = style.legend(
        ax,
        handles,
        labels,
        title,
        points,
        loc="upper center",
        ncols=max(1, int(across / width)),
        bbox_to_anchor=(0.5, 0),
        bbox_transform=under,
        columnspacing=1,
    )
    return style.inches(made)[1] + 0.05


def _side_lengths(ax: Axes) -> tuple[float, float]:
    """Estimate the axes' width and height in inches, once a fixed aspect has shrunk them."""
    across, down = canvas.room(ax)
    if ax.get_aspect() == "auto":
        return across, down
    ratio = ax.get_data_ratio()
    return min(across, down / ratio), min(down, across * ratio)
