"""The lasso's coefficients against its penalty."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from survroc.arguments import Panels
from survroc.arrays import Floats, Ints
from survroc.plotting import style
from survroc.plotting.penalty_axes import penalty_axes

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

_MOST_NAMED = 12  # with more markers than this, there is no legend


class Trace(NamedTuple):
    """A marker that was selected, and its coefficient at each penalty."""

    label: str
    color: "ColorType | None"
    coefficients: Floats


def draw_path(
    penalties: Floats,
    sizes: Ints,
    chosen: int,
    selected: Sequence[Trace],
    others: Floats,
    ax: "Panels | None",
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw the selected markers in colour, over the (penalties, markers) `others` in grey."""
    axes, size = penalty_axes(penalties, sizes, "Coefficient", ax, title, width)
    x = np.log(penalties)
    if others.size:
        axes.plot(x, others, color=style.GREY, linewidth=0.5, alpha=0.6)
    handles = []
    for number, trace in enumerate(selected):
        color = style.color(number) if trace.color is None else trace.color
        handles += axes.plot(x, trace.coefficients, color=color, linewidth=size / 8)
    axes.axvline(x[chosen], color="black", linestyle=":", linewidth=0.7)
    if len(selected) <= _MOST_NAMED:
        labels = [trace.label for trace in selected]
        beside = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "borderaxespad": 0.2}
        style.legend(axes, handles, labels, "", max(size - 2.5, style.SMALLEST), **beside)
    return axes
