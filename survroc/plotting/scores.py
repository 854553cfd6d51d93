"""Patients by rising score: the scores, over each patient's outcome and markers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from survroc.arguments import Panels
from survroc.arrays import Bools, Floats
from survroc.messages import counted
from survroc.plotting import canvas, style

_MANY = 5000  # more points than this are drawn as an image, to keep a PDF small
_ROW = 1.15  # inches, of the scores or the outcomes, in one column of a page


class Dots(NamedTuple):
    """The patients who are drawn alike."""

    label: str
    color: ColorType
    members: Bools


class HeatMap(NamedTuple):
    """Markers' z-scores, as (markers, patients)."""

    names: list[str]
    z: Floats


class Ranked(NamedTuple):
    """One cohort, with its patients in order of rising score."""

    score: Floats
    time: Floats
    groups: list[Dots]  # from the lowest scores
    outcomes: list[Dots]
    heat_map: HeatMap | None
    title: str | None


class AxisLabels(NamedTuple):
    """What the figure calls the score, the time and the order of the patients."""

    score: str
    time: str
    rank: str


def draw_scores(
    cohorts: list[Ranked],
    labels: AxisLabels,
    ax: "Panels | None",
    title: str | None,
    width: float | None,
) -> Panels:
    """Draw a column for each cohort; return the Axes, as (rows, cohorts) if there are several."""
    heights = [1.0, 1.0]
    if cohorts[0].heat_map is not None:
        heights.append(float(np.clip(0.11 * len(cohorts[0].heat_map.names), 0.5, 5)))
    columns = _columns(ax, len(cohorts), heights, width)
    for axes, cohort in zip(columns, cohorts, strict=True):
        own_title = cohort.title
        if len(cohorts) == 1 and title is not None:
            own_title = title
        _draw_column(axes, cohort, labels, own_title)
    if len(cohorts) > 1:
        style.headline(columns[0], title)
        return np.array(columns, dtype=object).T
    return np.array(columns[0], dtype=object)


def _columns(
    ax: "Panels | None", count: int, heights: list[float], width: float | None
) -> list[list[Axes]]:
    """Return each cohort's Axes: the caller's, or made by dividing one cell for each cohort."""
    if ax is not None and np.size(np.array(ax, dtype=object)) != count:
        given = canvas.panels(ax, count * len(heights), None)
        return [given[column::count] for column in range(count)]
    cells = canvas.panels(ax, count, width)
    if ax is None:
        cell_width, cell_height = canvas.room(cells[0])
        scale = (cell_width / 2.9) ** 0.7
        canvas.heighten(cells[0], sum(heights) * _ROW * scale + 0.1 - cell_height)
    return [_divide(cell, heights) for cell in cells]


def _divide(cell: Axes, heights: list[float]) -> list[Axes]:
    """Put rows that share their x axis in the place of one Axes, which becomes the first."""
    place = cell.get_subplotspec()
    if place is None:
        raise ValueError(
            "`ax` is not a cell of a grid, so it cannot be divided. Make it with "
            f"matplotlib.pyplot.subplots, or pass {len(heights)} Axes."
        )
    # With no layout engine to make room for the legends, the gaps have to be given.
    gap = None if canvas.root(cell).get_layout_engine() else 0.35
    grid = place.subgridspec(len(heights), 1, height_ratios=heights, hspace=gap)
    cell.set_subplotspec(grid[0])
    axes = [cell] + [
        cell.figure.add_subplot(grid[row], sharex=cell) for row in range(1, len(heights))
    ]
    for upper in axes[:-1]:
        upper.tick_params(labelbottom=False)
    return axes


def _draw_column(axes: list[Axes], cohort: Ranked, labels: AxisLabels, title: str | None) -> None:
    size = style.dress(axes[0], "", labels.score)
    style.dress(axes[1], "", labels.time)
    style.fit(axes[0].yaxis.label, _ROW * size / 8, style.SMALLEST + 1)
    n = len(cohort.score)

    low, high = _ordinary_range(cohort.score)
    legend_height = _draw_dots(axes[0], cohort.score, cohort.groups, size)
    _mark_extremes(axes[0], cohort, low, high, size)
    _draw_dots(axes[1], cohort.time, cohort.outcomes, size)
    borders = np.cumsum([group.members.sum() for group in cohort.groups[:-1]])
    for one in axes[:2]:
        for border in borders:
            one.axvline(border + 0.5, color="black", linestyle=":", linewidth=0.7)
    if title:
        text = axes[0].set_title(title, fontsize=size + 1, pad=72 * legend_height + 3)
        style.fit(text, canvas.room(axes[0])[0])
    if cohort.heat_map is not None:
        _draw_heat_map(axes[2], cohort.heat_map, size)
    for one in axes:
        one.set_xlim(0.5 - n / 60, n + 0.5 + n / 60)
        one.locator_params(axis="x", integer=True)
    style.fit(axes[-1].set_xlabel(labels.rank, fontsize=size), canvas.room(axes[-1])[0])


def _draw_dots(ax: Axes, values: Floats, kinds: Sequence[Dots], size: float) -> float:
    """Draw a value for each patient, under a legend; return the legend's height in inches."""
    rank = np.arange(1, len(values) + 1)
    handles: list[Line2D] = []
    for kind in kinds:
        handles += ax.plot(
            rank[kind.members],
            values[kind.members],
            "o",
            color=kind.color,
            markersize=size / 4,
            markeredgewidth=0,
            rasterized=len(values) > _MANY,
        )
    for n_columns in range(len(kinds), 0, -1):
        legend = style.legend(
            ax,
            handles,
            [kind.label for kind in kinds],
            "",
            max(size - 2, style.SMALLEST),
            ncols=n_columns,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            borderaxespad=0,
            borderpad=0.15,
            columnspacing=1,
            handletextpad=0.1,
            markerscale=2,
        )
        if style.inches(legend)[0] <= canvas.room(ax)[0] * 0.9:
            break
    return style.inches(legend)[1]


def _ordinary_range(score: Floats) -> tuple[float, float]:
    """Return the range of the rising scores, without any so far out as to flatten the rest."""
    tail = max(1, len(score) // 40)
    if len(score) < 10 or score[tail] == score[-1 - tail]:
        return score[0], score[-1]
    spread = score[-1 - tail] - score[tail]
    ordinary = score[(score >= score[tail] - spread) & (score <= score[-1 - tail] + spread)]
    return ordinary[0], ordinary[-1]


def _mark_extremes(ax: Axes, cohort: Ranked, low: float, high: float, size: float) -> None:
    """End the axis near the ordinary scores, and point to those beyond it from its edge."""
    is_above, is_below = cohort.score > high, cohort.score < low
    if not (is_above.any() or is_below.any()):
        return
    margin = 0.08 * (high - low)
    bottom = low - margin * (2 if is_below.any() else 1)
    top = high + margin * (2 if is_above.any() else 1)
    ax.set_ylim(bottom, top)
    sides = [
        (cohort.score > top, high + margin, "^", f"above the axis, up to {cohort.score[-1]:.3g}"),
        (
            cohort.score < bottom,
            low - margin,
            "v",
            f"below the axis, down to {cohort.score[0]:.3g}",
        ),
    ]
    remarks = []
    for is_beyond, edge, marker, where in sides:
        if not is_beyond.any():
            continue
        remarks.append(f"{counted(int(is_beyond.sum()), 'score')} {where}")
        for group in cohort.groups:
            ranks = np.flatnonzero(is_beyond & group.members) + 1
            heights = np.full(len(ranks), edge)
            ax.plot(ranks, heights, marker, color=group.color, markersize=size / 2.5, mew=0)
    # The scores rise to the right, so this corner is empty.
    ax.text(
        0.02,
        0.96,
        "\n".join(remarks),
        transform=ax.transAxes,
        verticalalignment="top",
        fontsize=max(size - 2.5, style.SMALLEST),
        bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
    )


def _draw_heat_map(ax: Axes, heat_map: HeatMap, size: float) -> None:
    style.dress(ax, "", "")
    n_markers, n_patients = heat_map.z.shape
    image = ax.imshow(
        heat_map.z,
        "RdBu_r",
        aspect="auto",
        interpolation="nearest",
        vmin=-3,
        vmax=3,
        extent=(0.5, n_patients + 0.5, n_markers - 0.5, -0.5),
    )
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    line = 72 * box.height / canvas.root(ax).dpi / n_markers  # points, for each name
    if line >= style.SMALLEST:
        name_size = max(min(size - 2.5, line * 0.9), style.SMALLEST)
        ax.set_yticks(range(n_markers), heat_map.names, fontsize=name_size)
        for label in ax.get_yticklabels():
            style.as_typed(label)
    else:
        ax.set_yticks([])
        ax.set_ylabel(counted(n_markers, "marker"), fontsize=size)
    small = max(size - 2, style.SMALLEST)
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.025, 1)), ticks=[-3, 0, 3])
    bar.set_label("z-score", fontsize=small, labelpad=1)
    bar.ax.tick_params(labelsize=small, length=2, width=0.5, pad=1)
