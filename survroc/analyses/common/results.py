"""How results are shown and their figures saved."""

from abc import ABC, abstractmethod
from typing import Any

import pandas as pd

from survroc.arguments import FilePath
from survroc.output.text import as_html, as_text


class Tabular(ABC):
    """A result that shows its summary in a terminal or a notebook."""

    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """Return the result as a table."""

    @abstractmethod
    def _caption(self) -> str: ...

    def __repr__(self) -> str:
        return f"{self._caption()}\n{as_text(self.summary()).rstrip()}"

    def _repr_html_(self) -> str:
        return as_html(self.summary(), self._caption())


def save_figure(ax: Any, path: FilePath, *, dpi: float = 300) -> None:
    """Save a figure for print: 300 dpi in PNG and TIFF, editable text in PDF and SVG.

    Parameters
    ----------
    ax : Axes, array of Axes or Figure
        What a ``plot`` method returned, or a figure of your own.
    path : str or path
        Its extension gives the format. If saving fails, an existing file stays as it was.
    dpi : float
    """
    from survroc.plotting.canvas import save

    save(ax, path, dpi)
