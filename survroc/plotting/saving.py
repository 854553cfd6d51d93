"""Figures as files that a journal accepts."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from survroc.arguments import FilePath, Panels
from survroc.messages import listing
from survroc.output.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "pdf", "svg", "tif", "tiff", "eps", "jpg", "jpeg")
_DPI_RANGE = (20, 2400)


def save_figure(ax: "Panels | Figure", path: FilePath, *, dpi: float = 300) -> None:
    """Save a figure for print: 300 dpi in PNG and TIFF, editable text in PDF and SVG.

    Parameters
    ----------
    ax : Axes, array of Axes or Figure
        What a ``plot`` method returned, or a figure of your own.
    path : str or path
        Its extension gives the format. If saving fails, an existing file stays as it was.
    dpi : float, default 300
        Dots per inch, in the formats that are made of dots.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> roc = sr.survival_roc("days", "died", "mayo_score", data=df, time_unit="days")
    >>> sr.save_figure(roc.plot(), "roc.pdf")
    """
    write_whole(path, figure_bytes(ax, figure_format(path), dpi))


def figure_format(path: FilePath) -> str:
    """Return the format that a file name asks for."""
    extension = Path(path).suffix[1:].lower()
    if extension not in FORMATS:
        raise ValueError(
            f"Cannot write {path}: the name of a figure must end in one of "
            f"{listing(f'.{known}' for known in FORMATS)}."
        )
    return extension


def figure_bytes(drawn: "Panels | Figure", format: str, dpi: float = 300) -> bytes:
    """Return the content of the file that shows a figure."""
    from survroc.plotting.canvas import print_figure

    least, most = _DPI_RANGE
    if not isinstance(dpi, int | float | np.number) or not least <= dpi <= most:
        raise ValueError(f"`dpi={dpi!r}` must be a number from {least} to {most}, such as 300.")
    content = io.BytesIO()
    print_figure(_whole_figure(drawn), content, format=format, dpi=dpi)
    return content.getvalue()


def _whole_figure(drawn: object) -> "Figure":
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

    if isinstance(drawn, np.ndarray | list | tuple) and len(drawn):
        return _whole_figure(drawn[0])
    if isinstance(drawn, Axes | SubFigure):
        return _whole_figure(drawn.figure)
    if not isinstance(drawn, Figure):
        raise ValueError(
            f"save_figure needs a figure, not a {type(drawn).__name__}. Draw one first, as in "
            "save_figure(roc.plot(), 'roc.pdf')."
        )
    return drawn
