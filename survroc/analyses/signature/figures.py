"""The figures of a fitted signature: its lasso path, its cross-validation, its hazard ratios."""

from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from survroc.analyses.common.options import for_each
from survroc.analyses.common.results import Tabular
from survroc.analyses.cox.forest import plot_forest
from survroc.analyses.signature.steps import FitRecord, PenaltyStep
from survroc.arguments import Colors, Labels
from survroc.estimators.cox.penalised import PenaltyRule

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SignatureFigures(Tabular):
    """The `plot` methods of `Signature`."""

    _record: FitRecord

    @abstractmethod
    def _hazard_ratios(self, univariate: bool, per_sd: bool) -> pd.DataFrame: ...

    def plot_path(
        self,
        *,
        ax: "Axes | None" = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Axes":
        """Draw the lasso's coefficients against its penalty, with the number of markers on top.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw; by default, a new figure.
        title : str, optional
            Shown above the figure.
        colors, labels : list or dict, optional
            For the markers that the lasso selected: in their order, or by name.
        width : float, optional
            Of a new figure, in inches. The default is 3.5, one column of a journal.

        Returns
        -------
        matplotlib Axes
            The selected markers are in colour, and a line marks the chosen penalty.
        """
        from survroc.plotting.lasso_path import Trace, draw_path

        step = self._record.penalty
        if step is None or step.model != "lasso":
            raise ValueError("This signature has no lasso path. Fit it with `lasso='min'`.")
        coefficients = step.path.coefficients[:, step.n_free :]
        is_selected = coefficients[step.chosen] != 0
        names = list(step.names[step.n_free :][is_selected])
        selected = map(
            Trace,
            for_each("labels", labels, names, list(map(str, names))),
            for_each("colors", colors, names, [None] * len(names)),
            coefficients[:, is_selected].T,
        )
        others = coefficients[:, coefficients.any(axis=0) & ~is_selected]
        return draw_path(
            step.path.penalties, step.sizes, step.chosen, list(selected), others, ax, title, width
        )

    def plot_cv(
        self,
        *,
        ax: "Axes | None" = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Axes":
        """Draw the cross-validated deviance that chose the penalty, of the lasso or of ridge.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw; by default, a new figure.
        title : str, optional
            Shown above the figure.
        colors : colour, optional
            Of the points.
        labels : list or dict, optional
            For the lines at the penalties "min" and, with the lasso, "1se".
        width : float, optional
            Of a new figure, in inches. The default is 3.5, one column of a journal.

        Returns
        -------
        matplotlib Axes
            Each bar is one standard error. For the lasso, the number of markers is on top.
        """
        from survroc.plotting.deviance import draw_deviance

        step = self._record.penalty
        if step is None or np.isnan(step.path.deviance).any():
            raise ValueError(
                "This signature has no cross-validated penalty. Fit it with `lasso='min'`."
            )
        path = step.path
        sizes = step.sizes if step.model == "lasso" else None
        rules: list[PenaltyRule] = ["min"] if sizes is None else ["min", "1se"]
        texts = for_each("labels", labels, rules, [_name_rule(step, rule) for rule in rules])
        marks = list(zip(map(path.choose, rules), texts, strict=True))
        (color,) = for_each("colors", colors, ["deviance"], [None])
        return draw_deviance(
            path.penalties, sizes, path.deviance, path.deviance_se, marks, color, ax, title, width
        )

    def plot_hazard_ratios(
        self,
        *,
        univariate: bool = False,
        per_sd: bool = False,
        ax: "Axes | None" = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Axes":
        """Draw the signature's hazard ratios as a forest plot.

        Penalised coefficients have no valid intervals, so they are drawn without.

        Parameters
        ----------
        univariate : bool, default False
            Draw each marker's own hazard ratio, from the screen.
        per_sd : bool, default False
            Give the ratios for one standard deviation, as in `summary`.
        ax : matplotlib Axes, optional
            Where to draw; by default, a new figure.
        title : str, optional
            Shown above the figure.
        colors : list, optional
            Two colours: for ratios below 1, and above.
        labels : list or dict, optional
            For the markers: in their order, or by name.
        width : float, optional
            Of a new figure, in inches. The default is 3.5, one column of a journal.

        Returns
        -------
        matplotlib Axes
            One row for each marker, on a logarithmic axis.
        """
        table = self._hazard_ratios(univariate, per_sd)
        xlabel = "Univariate HR" if univariate else "Hazard ratio"
        if per_sd:
            xlabel += " per SD"
        return plot_forest(
            table, ax=ax, title=title, colors=colors, labels=labels, xlabel=xlabel, width=width
        )


def _name_rule(step: PenaltyStep, rule: PenaltyRule) -> str:
    if step.model == "ridge":
        return "Least deviance"
    return f"{rule}: {step.sizes[step.path.choose(rule)]} kept"
