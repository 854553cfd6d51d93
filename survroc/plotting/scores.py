"""The ranked scores, over each patient's outcome."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from survroc.arrays import Bools, Floats
from survroc.plotting import canvas, style

_LOW, _HIGH = 0, 1  # colours
_MANY = 5000  # more points than this are drawn as an image, to keep a PDF small


def draw_scores(
    score: Floats,
    time: Floats,
    is_event: Bools,
    n_low: int,
    heat: tuple[list[str], Floats] | None,
    ax: Any,
    *,
    time_label: str,
    title: str | None,
    width: float | None,
) -> Any:
    """Draw patients by rising score: their scores, outcomes, and markers' (names, z-scores)."""
    heights = [1.0, 1.0] + ([] if heat is None else [min(max(0.5, 0.11 * len(heat[0])), 5)])
    if ax is None:
        width = canvas.COLUMN if width is None else width
        figure = canvas.new_figure(
            width, (sum(heights) * 1.15 + 0.7) * (width / canvas.COLUMN) ** 0.7
        )
        ax = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    axes = canvas.panels(ax, len(heights), None)
    rank = np.arange(1, len(score) + 1)
    size = style.dress(axes[0], "", "Risk score")
    style.dress(axes[1], "", time_label)
    low = rank <= n_low
    kinds = [(score, low, "Low risk", "High risk"), (time, ~is_event, "Censored", "Event")]
    for panel, (values, first, *labels) in zip(axes, kinds, strict=False):
        look: Any = {"markersize": size / 4, "markeredgewidth": 0, "rasterized": len(score) > _MANY}
        handles = [
            panel.plot(rank[members], values[members], "o", color=style.color(color), **look)[0]
            for members, color in [(first, _LOW), (~first, _HIGH)]
        ]
        panel.axvline(n_low + 0.5, color="black", linestyle=":", linewidth=0.7)
        place: Any = {
            "loc": "lower right",
            "bbox_to_anchor": (1, 1),
            "borderaxespad": 0,
            "borderpad": 0.1,
        }
        style.legend(panel, handles, labels, "", size - 2, ncols=2, markerscale=2, **place)
        panel.set_xlim(0.5 - len(score) / 100, len(score) * 1.01 + 0.5)
    if title:  # above the legend
        style.fit(
            axes[0].set_title(title, fontsize=size + 1, pad=size * 1.8), canvas.room(axes[0])[0]
        )
    if heat is not None:
        _heat_map(axes[2], *heat, size)
    axes[-1].set_xlabel("Patients, by rising risk score", fontsize=size)
    return np.array(axes, dtype=object)


def _heat_map(ax: Axes, names: list[str], z: Floats, size: float) -> None:
    style.dress(ax, "", "")
    limits = ax.get_xlim()
    extent = (0.5, z.shape[1] + 0.5, len(names) - 0.5, -0.5)
    image = ax.imshow(
        z, "RdBu_r", aspect="auto", interpolation="nearest", vmin=-3, vmax=3, extent=extent
    )
    if ax.get_shared_x_axes().get_siblings(ax)[1:]:
        ax.set_xlim(limits)
    named = len(names) <= 60
    ax.set_yticks(
        range(len(names) * named), names if named else [], fontsize=max(size - 2.5, style.SMALLEST)
    )
    for label in ax.get_yticklabels():
        style.as_typed(label)
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.025, 1)), ticks=[-3, 0, 3])
    bar.set_label("z-score", fontsize=size - 2)
    bar.ax.tick_params(labelsize=size - 2, length=2, width=0.5)
