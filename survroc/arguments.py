"""The types of the arguments that public functions share."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:  # matplotlib is slow to import, and a table needs none of it
    from matplotlib.axes import Axes
    from matplotlib.typing import ColorType


@runtime_checkable
class PolarsFrame(Protocol):
    """A polars DataFrame, known by its method: survroc does not depend on polars."""

    def get_columns(self) -> Sequence[ArrayLike]:
        """Return the columns."""


# The name of a column in `data`, or one value for each patient.
Column: TypeAlias = str | int | pd.Series | ArrayLike
Table: TypeAlias = pd.DataFrame | PolarsFrame | Mapping[str, Column]
# One or several values of a column of labels, such as the codes of an event.
Values: TypeAlias = Hashable | Sequence[Hashable]

TimeUnit: TypeAlias = Literal["days", "months", "years"]
Times: TypeAlias = float | Iterable[float]
Seed: TypeAlias = int | np.random.Generator | None
FilePath: TypeAlias = str | os.PathLike[str]

# For the curves of a figure: in their order, or by horizon, score or cohort.
Colors: TypeAlias = "ColorType | Sequence[ColorType] | Mapping[Hashable, ColorType]"
Labels: TypeAlias = str | Sequence[str] | Mapping[Hashable, str]
# What a figure is drawn on and returns: one Axes, or an array of them where there are panels.
Panels: TypeAlias = "Axes | NDArray[np.object_]"
