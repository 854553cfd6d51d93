"""The mean of several ROC curves."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from survroc.analyses.binary.area import auc
from survroc.analyses.common.results import Tabular
from survroc.arrays import Floats
from survroc.inference.grid import GRID, on_grid

if TYPE_CHECKING:
    from survroc.plotting.roc import Line


@dataclass(frozen=True, repr=False, eq=False)
class MeanROC(Tabular):
    """The mean of curves on a grid of false positive rates. `mean_roc` makes it.

    `auc` is the mean of the curves' own AUCs. Standard deviations divide by the number of
    curves minus 1; they describe the spread, and are no confidence interval.
    """

    fpr: Floats
    tpr: Floats
    tpr_sd: Floats
    auc: float
    auc_sd: float
    fold_aucs: Floats
    _folds: list[tuple[Floats, Floats]]

    def summary(self) -> pd.DataFrame:
        """Return one row: `auc, auc_sd, n_curves`."""
        return pd.DataFrame(
            [{"auc": self.auc, "auc_sd": self.auc_sd, "n_curves": len(self.fold_aucs)}]
        )

    def plot(
        self,
        *,
        ax: Any = None,
        folds: bool = False,
        title: str | None = None,
        color: Any = None,
        label: str = "Mean ROC",
        width: float | None = None,
    ) -> Any:
        """Draw the mean with a band of ±1 SD, and with `folds` each curve faintly."""
        from survroc.plotting.roc import Panel, draw_roc

        return draw_roc([Panel([mean_line(self, label, color, folds)])], ax, title, width)

    def _caption(self) -> str:
        return "Mean ROC"


def mean_line(mean: MeanROC, label: str, color: Any, folds: bool) -> "Line":
    """Return a mean curve, ready to draw."""
    from survroc.plotting.roc import Band, Line

    band = Band(mean.fpr, (mean.tpr - mean.tpr_sd).clip(0, 1), (mean.tpr + mean.tpr_sd).clip(0, 1))
    label = f"{label} (AUC = {mean.auc:.2f} ± {mean.auc_sd:.2f})"
    return Line(label, mean.fpr, mean.tpr, color, band, faint=mean._folds if folds else ())


def mean_roc(curves: Iterable[Any]) -> MeanROC:
    """Average two or more curves, such as those of cross-validation folds.

    Where a time-dependent curve steps backwards, it is read where it first passes each false
    positive rate; its own AUC is used as it is.

    Parameters
    ----------
    curves : iterable
        Results of `binary_roc` or `SurvivalROC.curve`, or pairs ``(fpr, tpr)``.

    Examples
    --------
    >>> mean_roc([([0, 0, 1], [0, 1, 1]), ([0, 1], [0, 1])]).auc
    0.75
    """
    folds = [_points(curve) for curve in curves]
    if len(folds) < 2:
        raise ValueError(f"A mean needs at least two curves, not {len(folds)}.")
    heights = np.array([on_grid(fpr, tpr) for fpr, tpr, _ in folds])
    aucs = np.array([area for _, _, area in folds])
    return MeanROC(
        GRID.copy(),
        heights.mean(axis=0),
        heights.std(axis=0, ddof=1),
        float(aucs.mean()),
        float(aucs.std(ddof=1)),
        aucs,
        [fold[:2] for fold in folds],
    )


def _points(curve: Any) -> tuple[Floats, Floats, float]:
    if hasattr(curve, "fpr"):
        return curve.fpr, curve.tpr, curve.auc
    if not isinstance(curve, tuple | list) or len(curve) < 2:
        raise ValueError(
            f"Each curve must come from binary_roc or from .curve(horizon), or be a pair "
            f"(fpr, tpr); one is a {type(curve).__name__}."
        )
    area = auc(curve[0], curve[1])
    points = np.array(curve[:2], dtype=float)
    points = points[:, ::-1] if points[0, 0] > points[0, -1] else points
    if points[:, [0, -1]].tolist() != [[0, 1], [0, 1]]:
        raise ValueError("Each (fpr, tpr) must run from (0, 0) to (1, 1); add the missing ends.")
    return points[0], points[1], min(max(area, 0), 1)
