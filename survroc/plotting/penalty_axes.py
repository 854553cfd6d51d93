"""The axes that the figures of a penalty path share, as glmnet draws them."""

import numpy as np
from matplotlib.axes import Axes

from survroc.arguments import Panels
from survroc.arrays import Floats, Ints
from survroc.plotting import canvas, style

_PENALTY = "log(\N{GREEK SMALL LETTER LAMDA})"
_COUNTS = 7  # along the top


def penalty_axes(
    penalties: Floats,
    sizes: Ints | None,
    ylabel: str,
    ax: "Panels | None",
    title: str | None,
    width: float | None,
) -> tuple[Axes, float]:
    """Return axes of the log penalty and their font size, with the models' `sizes` on top."""
    (axes,) = canvas.panels(ax, 1, width, aspect=0.9)
    size = style.dress(axes, _PENALTY, ylabel, title)
    if sizes is not None:
        shown = np.unique(np.linspace(0, len(sizes) - 1, _COUNTS).round().astype(int))
        x = np.log(penalties[shown])
        # The last penalty can be one that the user fixed, a hair from the one before it.
        is_clear = np.append(-np.diff(x) > (x[0] - x[-1]) / (2 * _COUNTS), True)
        top = axes.secondary_xaxis("top")
        top.set_xticks(x[is_clear], [str(count) for count in sizes[shown][is_clear]])
        top.tick_params(labelsize=size - 1, length=2.5, width=0.6)
        top.spines[:].set_linewidth(0.6)
        top.set_xlabel("Number of markers", fontsize=size)
    return axes, size
