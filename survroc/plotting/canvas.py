"""Figures and axes that are fit to print, made without changing global style."""

import io
import math
import os
from numbers import Real
from pathlib import Path
from typing import IO, TYPE_CHECKING

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.gridspec import GridSpecFromSubplotSpec, SubplotSpec
from PIL import Image

from survroc.arguments import FilePath, Panels
from survroc.messages import counted

if TYPE_CHECKING:
    from matplotlib.typing import RcKeyType

COLUMN = 3.5  # inches: one column of a journal's page
_LEFT_MARGIN = 0.62  # inches, at the font size of one column
_SCREEN_DPI = 150  # of one column, in a notebook
_PRINT: "dict[RcKeyType, object]" = {
    "savefig.dpi": 300,
    # Text stays text, which can be edited.
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    # Hinting rounds each letter to whole dots, so a line that fits at one dpi would not at another.
    "text.hinting": "no_hinting",
}


class PrintFigure(Figure):
    """A figure whose `savefig` has the defaults of `save_figure`."""

    def savefig(self, fname: FilePath | IO[bytes], **options: object) -> None:
        """Save the figure, with matplotlib's options."""
        print_figure(self, fname, **options)


def print_figure(figure: Figure, target: FilePath | IO[bytes], **options: object) -> None:
    """Call matplotlib's `savefig` with the settings for print."""
    extension = Path(target).suffix[1:] if isinstance(target, str | os.PathLike) else ""
    format = str(options.get("format") or extension).lower()
    is_tiff = format in ("tif", "tiff")
    if is_tiff or format in ("png", "jpg", "jpeg"):
        # A canvas of its own: the screen's remembers the widths of hinted text.
        options.setdefault("backend", "agg")
    with mpl.rc_context(_PRINT):
        if not is_tiff or "pil_kwargs" in options:
            Figure.savefig(figure, target, **options)  # type: ignore[arg-type]
            return
        drawn = io.BytesIO()
        Figure.savefig(figure, drawn, **{**options, "format": "tiff"})  # type: ignore[arg-type]
    # Journals refuse a TIFF with an alpha channel, which matplotlib always writes.
    with Image.open(drawn) as image:
        flat = Image.new("RGB", image.size, "white")
        flat.paste(image, mask=image.getchannel("A"))
        flat.save(target, "tiff", compression="tiff_lzw", dpi=image.info["dpi"])


def new_figure(width: float, height: float) -> Figure:
    """Return an empty figure of this size in inches, which a notebook will show."""
    from matplotlib import pyplot

    if not 1.5 <= width <= 50:
        raise ValueError(f"`width={width!r}` is not a width in inches, from 1.5 to 50.")
    # A wider figure gets fewer dots for each inch, so that it still fits the screen.
    dpi = _SCREEN_DPI * math.sqrt(COLUMN / max(width, COLUMN))
    return pyplot.figure(
        figsize=(width, height), dpi=dpi, layout="constrained", FigureClass=PrintFigure
    )


def panels(ax: "Panels | None", count: int, width: float | None, aspect: float = 1.0) -> list[Axes]:
    """Return the caller's axes, or a new figure with this many; `aspect` is height over width."""
    if ax is not None:
        axes = np.array(ax, dtype=object).ravel().tolist()
        if len(axes) != count or not all(isinstance(one, Axes) for one in axes):
            raise ValueError(
                f"This figure has {counted(count, 'panel')}, so `ax` must hold {count} Axes, "
                f"as from matplotlib.pyplot.subplots(1, {count})."
            )
        return axes
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    if width is None:
        width = COLUMN * min(columns, 2)
    elif not isinstance(width, Real):
        raise ValueError(f"`width={width!r}` is not a number of inches, such as 3.5.")
    figure = new_figure(width, width / columns * aspect * rows)
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def root(ax: Axes) -> Figure:
    """Return the whole figure that holds the axes."""
    figure = ax.figure
    return figure.figure if isinstance(figure, SubFigure) else figure


def room(ax: Axes) -> tuple[float, float]:
    """Estimate the width and height, in inches, that the axes will have once laid out."""
    figure, cell = root(ax), ax.get_subplotspec()
    if not isinstance(figure, PrintFigure) or cell is None:
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        return box.width / figure.dpi, box.height / figure.dpi
    across, down = _share(cell)
    width = ax.figure.bbox.width / figure.dpi * across
    height = ax.figure.bbox.height / figure.dpi * down
    margin = _LEFT_MARGIN * math.sqrt(max(width / COLUMN, 0.7))
    return width - margin, height - margin


def _share(cell: SubplotSpec) -> tuple[float, float]:
    """Return the share of its figure's width and height that a cell of a grid has."""
    grid = cell.get_gridspec()
    rows, columns = grid.get_geometry()
    across, down = len(cell.colspan) / columns, len(cell.rowspan) / rows
    if isinstance(grid, GridSpecFromSubplotSpec):
        outer_across, outer_down = _share(grid.get_topmost_subplotspec())
        return across * outer_across, down * outer_down
    return across, down


def heighten(ax: Axes, inches: float) -> None:
    """Make each row of a figure of our own taller; leave the caller's figure as it is."""
    figure, cell = root(ax), ax.get_subplotspec()
    if isinstance(figure, PrintFigure) and cell is not None:
        rows = cell.get_geometry()[0]
        figure.set_figheight(figure.get_figheight() + inches * rows)
