"""Several figures as the lettered panels of one, the width of a page."""

import math
from collections.abc import Callable
from itertools import zip_longest
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from survroc.arguments import Panels
from survroc.plotting import canvas

_WIDTH = 2 * canvas.COLUMN
_LETTER_ROOM = 0.16  # inches above each panel


class Part(NamedTuple):
    """A figure: what draws it on a given `ax`, and its shape when it is on its own."""

    plot: Callable[..., Panels]
    n_panels: int
    width: float
    height: float

    @property
    def is_wide(self) -> bool:
        """Whether it is one axes wider than a column, as a forest plot does."""
        return self.n_panels == 1 and self.width > canvas.COLUMN


class _Cell(NamedTuple):
    """A part, and how many columns it has."""

    part: Part
    span: int


def draw_lettered(parts: list[Part]) -> Axes:
    """Draw the parts in rows, lettered from A; return the first axes."""
    # Two columns keep each figure at its own size, but more than four would not fit one page.
    n_panels = sum(part.n_panels for part in parts)
    n_columns = 2 if n_panels in (1, 2, 4) and not any(part.is_wide for part in parts) else 3
    rows = _rows(parts, n_columns)
    heights = [max(_height(cell, n_columns) for cell in row) + _LETTER_ROOM for row in rows]
    figure = canvas.new_figure(_WIDTH, sum(heights))
    strips = figure.subfigures(len(rows), height_ratios=heights, squeeze=False, hspace=0)
    letters = iter(ascii_uppercase)
    for strip, row in zip(strips[:, 0], rows, strict=True):
        widths = [cell.span for cell in row]
        if sum(widths) < n_columns:
            widths.append(n_columns - sum(widths))
        places = strip.subfigures(1, len(widths), width_ratios=widths, squeeze=False)
        for place, (part, span) in zip(places[0], row, strict=False):
            place.suptitle(next(letters), x=0.01, ha="left", fontsize=10, fontweight="bold")
            across = min(part.n_panels, span)
            down = math.ceil(part.n_panels / across)
            axes = [place.add_subplot(down, across, at + 1) for at in range(part.n_panels)]
            part.plot(ax=axes[0] if len(axes) == 1 else np.array(axes, dtype=object))
    return figure.axes[0]


def _rows(parts: list[Part], n_columns: int) -> list[list[_Cell]]:
    """Fill each row from the left, keeping the order."""
    rows: list[list[_Cell]] = []
    free = 0
    for part, following in zip_longest(parts, parts[1:]):
        span = min(part.n_panels, n_columns)
        if part.is_wide:
            has_neighbour = following and following.n_panels == 1 and not following.is_wide
            span = n_columns - 1 if has_neighbour else n_columns
        if span > free:
            rows.append([])
            free = n_columns
        rows[-1].append(_Cell(part, span))
        free -= span
    return rows


def _height(cell: _Cell, n_columns: int) -> float:
    if cell.part.is_wide:  # its rows are as high as its text, which shrinks less than its width
        return cell.part.height * math.sqrt(cell.span / n_columns)
    n_rows = math.ceil(cell.part.n_panels / cell.span)
    return n_rows * (_WIDTH / n_columns + 0.4)  # a square, and room for the text under it
