"""The forest plot: a table of hazard ratios around a logarithmic axis."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from matplotlib.typing import ColorType

from survroc.output.estimates import p_text, ratio_text
from survroc.plotting import style
from survroc.plotting.ratio_axis import ratio_range, ratio_ticks, tick_text
from survroc.plotting.sheet import LINE, Sheet, text_height

_AXIS_SHARE = 0.27  # of the width: the least that the axis should get
_COMFORTABLE = 6.5  # points: long names are wrapped rather than set smaller than this
_PAGE = 5.0  # inches: a wider figure spans the page
_ZEROS = str.maketrans("123456789", "0" * 9)
_STRIPE = "#f2f2f2"
_MARKERS = ("s", "o")  # the last estimate of a row, and the one before it


class Estimate(NamedTuple):
    """A hazard ratio. What is not known is NaN."""

    ratio: float
    low: float
    high: float
    p_value: float
    color: ColorType


class Row(NamedTuple):
    """One line of the table. Without estimates, it heads the levels below it."""

    label: str
    n: str = ""
    estimates: tuple[Estimate, ...] = ()  # one for each model
    is_level: bool = False
    is_reference: bool = False


@dataclass(frozen=True)
class Forest:
    """What a forest plot shows."""

    rows: list[Row]
    heading: str  # of the names
    ratio_heading: str
    xlabel: str
    models: dict[str, ColorType]  # named only where there are two


class _Column(NamedTuple):
    heading: str
    cells: list[list[str]]  # for each row, a text for each line that it is split into
    is_numeric: bool = False  # and so aligned to the right
    model: str = ""  # written above the heading


@dataclass(frozen=True)
class _Layout:
    """Where the parts go, in inches from the left and from the top."""

    size: float
    names: list[str]
    columns: list[_Column]  # n, if known, then those to the right of the axis
    lefts: list[float]
    widths: list[float]
    axis: tuple[float, float]
    edges: list[float]  # the header's lower edge, then each row's

    @property
    def axis_width(self) -> float:
        return self.axis[1] - self.axis[0]


def draw_forest(
    forest: Forest,
    xlim: tuple[float, float] | None,
    ax: Axes | None,
    title: str | None,
    width: float | None,
) -> Axes:
    """Draw the table and its intervals. The data's x is the hazard ratio."""
    sheet = Sheet(ax, title, width)
    layout = _choose_layout(sheet, forest)
    low, high = _draw_axis(sheet, forest, layout, xlim)
    _draw_table(sheet, forest, layout)
    for row, top, bottom in zip(forest.rows, layout.edges, layout.edges[1:], strict=False):
        heights = _line_heights(top, bottom, len(row.estimates))
        for place, (estimate, y) in enumerate(zip(row.estimates, heights, strict=True)):
            marker = _MARKERS[len(row.estimates) - 1 - place]
            _draw_estimate(sheet.axes, estimate, y, (low, high), marker, layout.size, row)
    return sheet.axes


def _choose_layout(sheet: Sheet, forest: Forest) -> _Layout:
    """Use the largest type that fits. Across a page, two models' numbers go side by side."""
    for size in sheet.sizes:
        is_small = size <= _COMFORTABLE
        choices = [False, True] if is_small else [sheet.width < _PAGE]
        for stacked in choices:
            layout = _lay_out(sheet, forest, size, stacked, wrap=is_small and stacked)
            if layout.axis_width >= _AXIS_SHARE * sheet.width and layout.edges[-1] <= sheet.height:
                return layout
    if layout.axis_width < 0.2:
        raise ValueError(
            f"The forest plot's columns do not fit in {sheet.width:.1f} inches. Give a larger "
            "`width`, or a wider `ax`."
        )
    return layout


def _lay_out(sheet: Sheet, forest: Forest, size: float, stacked: bool, wrap: bool) -> _Layout:
    gap, rows = size / 72, forest.rows
    sizes = [_Column("n", [[row.n] for row in rows], True)] if any(row.n for row in rows) else []
    columns = sizes + _number_columns(forest, stacked)
    widths = []
    for column in columns:
        # Digits are equally wide, so a few shapes stand for any number of rows.
        shapes = {text.translate(_ZEROS) for cell in column.cells for text in cell}
        widest = max(sheet.measure(shape, size) for shape in shapes)
        widths.append(max(widest, sheet.measure(column.heading, size, bold=True)))

    indents = [gap * row.is_level for row in rows]
    names = [row.label for row in rows]
    if wrap:
        free = sheet.width * (1 - _AXIS_SHARE) - sum(widths) - gap * (len(columns) + 3)
        # Rather than break a word, take room from the axis, and so lead on to smaller type.
        whole_words = min(sheet.widest_word(names, size), free + _AXIS_SHARE * sheet.width / 3)
        names = [sheet.wrap(name, size, max(free, whole_words, 5 * gap)) for name in names]
    name_widths = [sheet.measure(name, size) + at for name, at in zip(names, indents, strict=True)]
    x = max(*name_widths, sheet.measure(forest.heading, size, bold=True)) + 1.5 * gap

    lefts = []
    if sizes:
        lefts.append(x)
        x += widths[0] + gap
    # From the right edge back to the axis. Each model's columns stand apart from what precedes.
    right = sheet.width - gap / 2
    for column, width in list(zip(columns, widths, strict=True))[len(sizes) :][::-1]:
        lefts.insert(len(sizes), right - width)
        right -= width + gap * (1.8 if column.model else 0.9)
    axis = (x, right)

    line = size * LINE
    edges = [line * (2.7 if forest.models else 1.5)]
    for row, name in zip(rows, names, strict=True):
        numbers = line * len(row.estimates) if stacked and not row.is_reference else line
        padding = 0.7 * line if forest.models and not stacked else 0.35 * line
        edges.append(edges[-1] + max(text_height(name, size), numbers) + padding)
    return _Layout(size, names, columns, lefts, widths, axis, edges)


def _number_columns(forest: Forest, stacked: bool) -> list[_Column]:
    """Return the columns of hazard ratios and p-values: one pair, or one for each model."""
    has_p = any(not math.isnan(each.p_value) for row in forest.rows for each in row.estimates)
    parts = [("", slice(None))]
    if forest.models and not stacked:
        parts = [(model, slice(at, at + 1)) for at, model in enumerate(forest.models)]
    columns = []
    for model, part in parts:
        ratios = [_ratio_cell(row, part) for row in forest.rows]
        columns.append(_Column(forest.ratio_heading, ratios, model=model))
        if has_p:
            cells = [[p_text(each.p_value) for each in row.estimates[part]] for row in forest.rows]
            columns.append(_Column("p", cells, is_numeric=True))
    return columns


def _ratio_cell(row: Row, part: slice) -> list[str]:
    if row.is_reference:
        return ["Reference"]
    return [
        "Not estimable" if math.isnan(each.ratio) else ratio_text(each.ratio, each.low, each.high)
        for each in row.estimates[part]
    ]


def _line_heights(top: float, bottom: float, count: int) -> list[float]:
    """Spread lines over a row, around its middle."""
    step = (bottom - top) / (count + 0.3)
    return [(top + bottom) / 2 + (at - (count - 1) / 2) * step for at in range(count)]


def _draw_table(sheet: Sheet, forest: Forest, layout: _Layout) -> None:
    size, edges, axes = layout.size, layout.edges, sheet.axes
    gap, heading_y = size / 72, edges[0] - 0.75 * size * LINE
    axes.axhline(edges[0], color="black", linewidth=0.6)
    sheet.write(gap / 2, heading_y, forest.heading, size, fontweight="bold")
    term = -1
    for row, name, top, bottom in zip(forest.rows, layout.names, edges, edges[1:], strict=False):
        term += not row.is_level
        if term % 2:
            axes.axhspan(top, bottom, color=_STRIPE, linewidth=0, zorder=0)
        sheet.write(gap / 2 + gap * row.is_level, (top + bottom) / 2, name, size)
    for column, left, width in zip(layout.columns, layout.lefts, layout.widths, strict=True):
        x, side = (left + width, "right") if column.is_numeric else (left, "left")
        sheet.write(x, heading_y, column.heading, size, fontweight="bold", ha=side)
        for cell, top, bottom in zip(column.cells, edges, edges[1:], strict=False):
            for text, y in zip(cell, _line_heights(top, bottom, len(cell)), strict=True):
                if text:
                    sheet.write(x, y, text, size, ha=side)
    _draw_key(sheet, forest, layout)


def _draw_key(sheet: Sheet, forest: Forest, layout: _Layout) -> None:
    """Name each model beside its marker: over its own columns, or else in one line."""
    size, gap = layout.size, layout.size / 72
    starts = [
        left for left, column in zip(layout.lefts, layout.columns, strict=True) if column.model
    ]
    if not starts:
        widths = [sheet.measure(model, size, bold=True) + 2.2 * gap for model in forest.models]
        starts = [sheet.width - sum(widths[at:]) + gap / 2 for at in range(len(widths))]
    y, across = 0.7 * size * LINE, sheet.axes.get_yaxis_transform()
    for (model, color), x, marker in zip(
        forest.models.items(), starts, _MARKERS[::-1], strict=False
    ):
        place = (x + 0.35 * gap) / sheet.width
        sheet.axes.plot(place, y, marker, color=color, markersize=size * 0.45, transform=across)
        sheet.write(x + 1.1 * gap, y, model, size, fontweight="bold")


def _draw_axis(
    sheet: Sheet, forest: Forest, layout: _Layout, xlim: tuple[float, float] | None
) -> tuple[float, float]:
    """Scale x so that the ratios fall between the columns; return the axis's two ends."""
    axes, size = sheet.axes, layout.size
    if xlim is None:
        values = np.array([each[:3] for row in forest.rows for each in row.estimates])
        low, high = ratio_range(values[:, 0], values[:, 1:].ravel())
        margin = (high / low) ** 0.06
        xlim = (low / margin, high * margin)
    low, high = xlim
    per_inch = math.log(high / low) / layout.axis_width
    left, right = layout.axis[0], sheet.width - layout.axis[1]
    axes.set_xscale("log")
    axes.set_xlim(low / math.exp(per_inch * left), high * math.exp(per_inch * right))

    ticks = ratio_ticks(low, high, layout.axis_width, lambda text: sheet.measure(f"{text}0", size))
    axes.set_xticks(ticks, [tick_text(tick) for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks([])
    axes.tick_params(labelsize=size, length=2.5, width=0.6, pad=2)
    axes.grid(False)
    axes.spines[["top", "left", "right"]].set_visible(False)
    axes.spines["bottom"].set(bounds=xlim, linewidth=0.6)
    middle = sum(layout.axis) / 2
    label = sheet.wrap(forest.xlabel, size, 2 * min(middle, sheet.width - middle))
    style.as_typed(axes.set_xlabel(label, fontsize=size, x=middle / sheet.width, labelpad=2))
    sheet.set_height(layout.edges[-1], below=size * LINE + text_height(label, size) + 0.08)
    if low <= 1 <= high:
        ends = [layout.edges[0], layout.edges[-1]]
        axes.plot([1, 1], ends, color=style.GREY, linestyle="--", linewidth=0.6)
    return low, high


def _draw_estimate(
    axes: Axes,
    estimate: Estimate,
    y: float,
    xlim: tuple[float, float],
    marker: str,
    size: float,
    row: Row,
) -> None:
    """Draw a marker on its interval, with an arrowhead at each end that runs off the axis."""
    if math.isnan(estimate.ratio):
        return
    low, high = xlim
    color = "#555555" if row.is_reference else estimate.color

    def mark(x: float, shape: str, role: str, face: ColorType = color) -> None:
        axes.plot(x, y, shape, color=color, mfc=face, mew=0.6, markersize=size * 0.45, gid=role)

    ends = np.array([estimate.low, estimate.high])
    if not np.isnan(ends).any():
        line = np.clip(ends, low, high)
        axes.plot(line, [y, y], color=color, lw=size / 8, solid_capstyle="butt", gid="interval")
    if np.fmin(estimate.low, estimate.ratio) < low:
        mark(low, "<", "arrow")
    if np.fmax(estimate.high, estimate.ratio) > high:
        mark(high, ">", "arrow")
    if low <= estimate.ratio <= high:
        mark(estimate.ratio, marker, "estimate", "white" if row.is_reference else color)
