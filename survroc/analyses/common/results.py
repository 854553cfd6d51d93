"""How results are shown and their figures saved."""

from abc import ABC, abstractmethod

import pandas as pd

from survroc.analyses.common.public import Sealed
from survroc.output.text import as_html, as_text


class Tabular(Sealed, ABC):
    """A result that shows its summary in a terminal or a notebook."""

    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """Return the result as a table."""

    @abstractmethod
    def _caption(self) -> str: ...

    def _shown(self) -> pd.DataFrame:
        """Return the rows to show: all, unless there are too many to read."""
        return self.summary()

    def __repr__(self) -> str:
        return f"{self._caption()}\n{as_text(self._shown()).rstrip()}"

    def _repr_html_(self) -> str:
        return as_html(self._shown(), self._caption())
