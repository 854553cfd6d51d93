"""The types of the arguments that public functions share."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:  # matplotlib is slow to import, and a table needs none of it
    from matplotlib.axes import Axes
    from matplotlib.typing import ColorType


class PolarsFrame(Protocol):
    """A polars DataFrame, known by its method: survroc does not depend on polars."""

    def get_columns(self) -> Sequence[ArrayLike]:
        """Return the columns."""


class Predictor(Protocol):
    """A CoxModel, a Signature, or a scikit-survival estimator or pipeline."""

    @property
    def predict(self) -> Callable[..., object]:
        """The method that gives each patient's score."""


class RegressionFitter(Protocol):
    """A fitted regression model of lifelines."""

    @property
    def predict_survival_function(self) -> Callable[..., object]:
        """The method that gives each patient's survival curve."""


@dataclass(frozen=True, eq=False, repr=False)
class PerHorizon:
    """One score or risk that differs by horizon. `per_horizon` makes it."""

    columns: tuple[object, ...]
    horizons: tuple[float, ...] | None  # None if the columns follow the horizons asked

    def __repr__(self) -> str:
        horizons = self.horizons or "in the order asked"
        return f"<{len(self.columns)} columns, for the horizons {horizons}>"


# The name of a column in `data`, or one value for each patient.
Column: TypeAlias = str | int | pd.Series | ArrayLike
Table: TypeAlias = pd.DataFrame | PolarsFrame | Mapping[str, Column]
# Markers or covariates: their names in `data`, or a table of them.
Columns: TypeAlias = str | Iterable[Hashable] | Table
# Numbers or durations; of several columns, each patient's latest.
Time: TypeAlias = Column | Sequence[Column]
OneScore: TypeAlias = Column | PerHorizon | Predictor | RegressionFitter
# A score or a risk, or several: in a list, in a table, or named in a dict.
Score: TypeAlias = OneScore | Sequence[OneScore] | Table | Mapping[str, OneScore]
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
