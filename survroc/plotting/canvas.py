"""Figures and axes that are fit to print, made and saved without touching global style."""

import io
import math
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from survroc.arguments import FilePath
from survroc.messages import listing
from survroc.output.files import write_whole

FORMATS = ("png", "pdf", "svg", "tif", "tiff", "eps", "jpg", "jpeg")
COLUMN = 3.5  # inches: one column of a journal's page
_PRINT: Any = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none", "savefig.dpi": 300}
_LEFT_MARGIN = 0.62  # inches, at the font size of one column


class PrintFigure(Figure):
    """A figure whose `savefig` gives 300 dpi and editable text."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save the figure, as matplotlib does."""
        with mpl.rc_context(_PRINT):
            super().savefig(*args, **kwargs)


def new_figure(width: float, height: float) -> Figure:
    """Return an empty figure of this size in inches, which a notebook will show."""
    from matplotlib import pyplot

    if not 1.5 <= width <= 50:
        raise ValueError(f"`width={width!r}` is not a width in inches, from 1.5 to 50.")
    dpi = 525 / max(width, COLUMN) ** 0.5 / COLUMN**0.5
    return pyplot.figure(
        figsize=(width, height), dpi=dpi, layout="constrained", FigureClass=PrintFigure
    )


def panels(ax: Any, count: int, width: float | None, aspect: float = 1.0) -> list[Axes]:
    """Return the caller's axes, or a new figure with this many; `aspect` is height over width."""
    if ax is not None:
        axes = list(np.ravel(ax))
        if len(axes) != count:
            raise ValueError(f"This figure has {count} panels, so `ax` must hold {count} Axes.")
        return axes
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    width = COLUMN * min(columns, 2) if width is None else width
    figure = new_figure(width, width / columns * aspect * rows)
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def root(ax: Axes) -> Figure:
    """Return the whole figure that holds the axes."""
    figure: Any = ax.figure
    return figure.figure


def room(ax: Axes) -> tuple[float, float]:
    """Estimate the width and height, in inches, that the axes will have once laid out."""
    figure, spec = root(ax), ax.get_subplotspec()
    if isinstance(figure, PrintFigure) and spec is not None:
        rows, columns = spec.get_geometry()[:2]
        width, height = figure.get_size_inches() / (columns, rows)
        margin = _LEFT_MARGIN * max(width / COLUMN, 0.7) ** 0.5
        return width - margin, height - margin
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return box.width / figure.dpi, box.height / figure.dpi


def heighten(ax: Axes, inches: float) -> None:
    """Make each row of a figure of our own taller; leave the caller's figure as it is."""
    figure, spec = root(ax), ax.get_subplotspec()
    if isinstance(figure, PrintFigure) and spec is not None:
        figure.set_figheight(figure.get_figheight() + inches * spec.get_geometry()[0])


def figure_format(path: FilePath) -> str:
    """Return the format that a file name asks for."""
    extension = Path(path).suffix[1:].lower()
    if extension not in FORMATS:
        raise ValueError(
            f"Cannot write {path}: the name of a figure must end in one of "
            f"{listing(f'.{known}' for known in FORMATS)}."
        )
    return extension


def save(drawn: Any, path: FilePath, dpi: float) -> None:
    """Write the figure of some axes."""
    kind, content = figure_format(path), io.BytesIO()
    options: Any = {"pil_kwargs": {"compression": "tiff_lzw"}} if kind.startswith("tif") else {}
    with mpl.rc_context(_PRINT):
        root(np.ravel(drawn)[0]).savefig(content, format=kind, dpi=dpi, **options)
    write_whole(path, content.getvalue())
