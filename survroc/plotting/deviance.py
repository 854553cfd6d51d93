"""The cross-validated deviance that chooses a penalty."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from survroc.arguments import Panels
from survroc.arrays import Floats, Ints
from survroc.plotting import style
from survroc.plotting.penalty_axes import penalty_axes

if TYPE_CHECKING:
    from matplotlib.typing import ColorType


def draw_deviance(
    penalties: Floats,
    sizes: Ints | None,
    deviance: Floats,
    se: Floats,
    marks: Sequence[tuple[int, str]],
    color: "ColorType | None",
    ax: "Panels | None",
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw the deviance with its SE, and a labelled line at each of one or two marked penalties."""
    axes, size = penalty_axes(penalties, sizes, "Partial likelihood deviance", ax, title, width)
    x = np.log(penalties)
    color = style.color(1) if color is None else color
    axes.errorbar(
        x, deviance, se, fmt="o", color=color, ecolor="#bbbbbb", elinewidth=0.6, markersize=size / 4
    )
    handles = [
        axes.axvline(x[at], ymax=0.85, color="black", linestyle=dashes, linewidth=0.7)
        for (at, _), dashes in zip(marks, [":", "--"], strict=False)
    ]
    low, high = axes.get_ylim()
    axes.set_ylim(low, low + (high - low) / 0.85)  # room for the legend
    labels = [label for _, label in marks]
    style.legend(axes, handles, labels, "", size - 1.5, loc="upper center", ncols=2)
    return axes
