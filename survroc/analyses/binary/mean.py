"""The mean of several ROC curves."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

import numpy as np
import pandas as pd

from survroc.analyses.binary.area import is_whole, read_points
from survroc.analyses.common.public import public
from survroc.analyses.common.results import Tabular
from survroc.arguments import Column, Panels
from survroc.arrays import Floats
from survroc.inference.grid import GRID, on_grid

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

    from survroc.plotting.roc import Line


class HasCurve(Protocol):
    """A ROC curve with its own area: a `BinaryROC`, or what `SurvivalROC.curve` returns."""

    @property
    def fpr(self) -> Floats:
        """False positive rates."""

    @property
    def tpr(self) -> Floats:
        """True positive rates."""

    @property
    def auc(self) -> float:
        """The area."""


class _Fold(NamedTuple):
    fpr: Floats
    tpr: Floats
    auc: float


@dataclass(frozen=True, repr=False, eq=False)
class MeanROC(Tabular):
    """The mean of curves on a grid of false positive rates. `mean_roc` makes it.

    Standard deviations divide by the number of curves minus 1. They describe the spread, and are
    no confidence interval.

    Attributes
    ----------
    fpr, tpr, tpr_sd : numpy.ndarray
        The grid, and the mean and standard deviation of the curves on it.
    auc, auc_sd : float
        The mean and standard deviation of `fold_aucs`.
    fold_aucs : numpy.ndarray
        Each curve's own AUC.
    """

    fpr: Floats
    tpr: Floats
    tpr_sd: Floats
    auc: float
    auc_sd: float
    fold_aucs: Floats
    _folds: list[tuple[Floats, Floats]]

    def summary(self) -> pd.DataFrame:
        """Return the mean AUC as a table.

        Returns
        -------
        pandas.DataFrame
            One row: `auc, auc_sd, n_curves`.
        """
        row = {"auc": self.auc, "auc_sd": self.auc_sd, "n_curves": len(self._folds)}
        return pd.DataFrame([row])

    def plot(
        self,
        *,
        ax: "Panels | None" = None,
        folds: bool = False,
        title: str | None = None,
        color: "ColorType | None" = None,
        label: str = "Mean ROC",
        width: float | None = None,
    ) -> Panels:
        """Draw the mean curve, with a band of one standard deviation on each side.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw.
        folds : bool
            Also draw each curve, faintly.
        title : str, optional
            The text above the figure.
        color : colour, optional
            Of the curve and its band.
        label : str
            The curve's name in the legend.
        width : float, optional
            In inches: 3.5 by default.

        Returns
        -------
        Axes
            What was drawn on.
        """
        from survroc.plotting.roc import Panel, draw_roc

        return draw_roc([Panel([mean_line(self, label, color, folds)])], ax, title, width)

    def _caption(self) -> str:
        return "Mean ROC"


def mean_line(mean: MeanROC, label: str, color: "ColorType | None", folds: bool) -> "Line":
    """Return a mean curve, ready to draw."""
    from survroc.plotting.roc import Band, Line

    low, high = (mean.tpr - mean.tpr_sd).clip(0, 1), (mean.tpr + mean.tpr_sd).clip(0, 1)
    label = f"{label} (AUC = {mean.auc:.2f} ± {mean.auc_sd:.2f})"
    faint = mean._folds if folds else ()
    return Line(label, mean.fpr, mean.tpr, color, Band(mean.fpr, low, high), faint=faint)


@public
def mean_roc(curves: Iterable[HasCurve | Sequence[Column]]) -> MeanROC:
    """Average two or more curves, such as those of cross-validation folds.

    Where a time-dependent curve steps backwards, it is read where it first passes each false
    positive rate; its own AUC is used as it is.

    Parameters
    ----------
    curves : iterable
        Results of `binary_roc` or `SurvivalROC.curve`, or pairs ``(fpr, tpr)``.

    Returns
    -------
    MeanROC
        The mean curve and AUC, with their spread.

    References
    ----------
    Vertical averaging: Fawcett (2006), Pattern Recognition Letters 27, 861-874.

    Examples
    --------
    >>> import survroc as sr
    >>> halves = sr.load_example("pbc").groupby(lambda row: row % 2)
    >>> curves = [sr.binary_roc("ascites", "bilirubin", data=half) for _, half in halves]
    >>> round(sr.mean_roc(curves).auc, 2)
    0.76
    """
    if not isinstance(curves, Iterable):
        raise ValueError(f"`curves` must be a list of curves, not one {type(curves).__name__}.")
    folds = [_read_fold(curve) for curve in curves]
    if len(folds) < 2:
        raise ValueError(f"A mean needs at least two curves, not {len(folds)}.")
    heights = np.array([on_grid(fold.fpr, fold.tpr) for fold in folds])
    aucs = np.array([fold.auc for fold in folds])
    return MeanROC(
        fpr=GRID,
        tpr=heights.mean(axis=0),
        tpr_sd=heights.std(axis=0, ddof=1),
        auc=float(aucs.mean()),
        auc_sd=float(aucs.std(ddof=1)),
        fold_aucs=aucs,
        _folds=[(fold.fpr, fold.tpr) for fold in folds],
    )


def _read_fold(curve: HasCurve | Sequence[Column]) -> _Fold:
    """Return a curve with copies of its points, which the caller can then no longer change."""
    with suppress(AttributeError):
        whole = cast(HasCurve, curve)
        return _Fold(np.array(whole.fpr), np.array(whole.tpr), whole.auc)
    if not isinstance(curve, tuple | list) or len(curve) < 2:
        raise ValueError(
            f"Each curve must come from binary_roc or from .curve(horizon), or be a pair "
            f"(fpr, tpr); one is a {type(curve).__name__}."
        )
    fpr, tpr = read_points(curve[0], curve[1])
    if not is_whole(fpr, tpr):
        raise ValueError("Each (fpr, tpr) must run from (0, 0) to (1, 1); add the missing ends.")
    return _Fold(fpr.copy(), tpr.copy(), float(np.trapezoid(tpr, fpr).clip(0, 1)))
