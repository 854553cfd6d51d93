"""A Cox model's performance, corrected for optimism by the bootstrap."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import FEW, EstimableHorizons, report_horizons
from survroc.analyses.common.options import for_each
from survroc.analyses.common.results import Tabular
from survroc.analyses.cox.fitted import NamedCox
from survroc.analyses.roc.method import Method
from survroc.arguments import Colors, Labels, Panels
from survroc.arrays import Floats
from survroc.estimators.follow_up import FollowUp
from survroc.inference.bootstrap import Resampling
from survroc.inference.optimism import C_INDEX, FIRST_AUC, Optimism
from survroc.input.horizons import Horizons
from survroc.messages import counted, listing, quoted, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MANY_FAILED = 0.1  # of the resamples: with more, those that are left may not be typical
_GRID = 50
_GRID_ENDS = (0.01, 0.99)  # quantiles of the predictions: beyond them a curve rests on nobody


class CoxValidation(Tabular):
    """What a Cox model can be expected to achieve on new patients like its own.

    Attributes
    ----------
    n_resamples : int
        The number of resamples that were drawn.
    n_failed : int
        Those of them in which the model had no finite estimate. They are left out.
    """

    def __init__(
        self, model: NamedCox, horizons: Horizons | None, method: Method, resampling: Resampling
    ) -> None:
        cohort = model.cohort
        self._model, self._method, self._resampling = model, method, resampling
        self._estimable = None
        if horizons is None:
            follow_up = FollowUp.sort(cohort.time, cohort.status, np.empty(0))
        else:
            self._estimable = EstimableHorizons.of(cohort, slice(None), horizons)
            report_horizons({None: self._estimable}, horizons)
            follow_up = self._estimable.follow_up
        x = model.cox.x.take(follow_up.rows, axis=1)
        self._optimism = Optimism(follow_up, x, model.cox.coefficients, method.estimator)
        self._apparent = self._optimism.apparent()
        self._draws = resampling.values(self._optimism.of_measures, model.n)
        self._report_failures()

    @property
    def n_resamples(self) -> int:
        """The number of resamples that were drawn."""
        return len(self._draws)

    @property
    def n_failed(self) -> int:
        """The number of resamples in which the model had no finite estimate."""
        return int(np.isnan(self._draws[:, C_INDEX]).sum())

    def _report_failures(self) -> None:
        if self.n_failed <= _MANY_FAILED * self.n_resamples:
            return
        table = self._model.table(univariate=False, level=0.95)
        rare = table[(table["level"] != "") & (table["n_events"] < FEW)]
        causes = [
            f"level {quoted(row.level)} of {quoted(row.term)} has {counted(count, 'event')}"
            for row, count in zip(rare.itertuples(), rare["n_events"], strict=True)
        ]
        problem = (
            f"The model has no finite estimate in {self.n_failed:,} of "
            f"{counted(self.n_resamples, 'resample')}: "
            f"{listing(causes) or 'there are few events for its terms'}."
        )
        remedy = "Merge rare levels, or leave out a covariate."
        if self.n_failed == self.n_resamples:
            raise ValueError(f"{problem} {remedy}")
        warn(f"{problem} They are left out, so the optimism may be too small. {remedy}")

    def _caption(self) -> str:
        estimators = "Harrell's C"
        if self._estimable is not None:
            estimators += f"; cumulative/dynamic AUC, {self._method.title}"
        return (
            f"Cox model of {self._model.description}, corrected for optimism by "
            f"{counted(self.n_resamples, 'resample')} ({estimators})"
        )

    def summary(self) -> pd.DataFrame:
        """Return each measure as it appears on the model's own patients, and corrected.

        Returns
        -------
        pandas.DataFrame
            `measure, horizon, apparent, optimism, corrected, method, note`. The measures are
            "c_index" and "slope", over all follow-up, and "auc" at each horizon. A corrected
            slope below 1 says that the predictions are too extreme.
        """
        measures, methods = ["c_index", "slope"], ["harrell", "cox"]
        horizons, notes = [np.nan, np.nan], ["", ""]
        values = np.array([self._apparent, _mean(self._draws), np.isnan(self._draws).sum(axis=0)])
        if self._estimable is not None:
            asked = self._estimable.horizons.asked
            measures += ["auc"] * len(asked)
            methods += [self._method.label] * len(asked)
            horizons += asked
            notes += self._estimable.notes
            areas = self._estimable.spread(values[:, FIRST_AUC:])
            values = np.hstack([values[:, :FIRST_AUC], areas])
        apparent, optimism, failed = values
        for row, count in enumerate(failed):
            left_out = f"{counted(int(count), 'resample')} left out" if count > 0 else ""
            notes[row] = "; ".join(filter(None, [notes[row], left_out, *self._model.notes]))
        return pd.DataFrame(
            {
                "measure": measures,
                "horizon": horizons,
                "apparent": apparent,
                "optimism": optimism,
                "corrected": apparent - optimism,
                "method": methods,
                "note": notes,
            }
        )

    def _horizons(self) -> EstimableHorizons:
        if self._estimable is None:
            raise ValueError(
                "Calibration needs a horizon. Give `times` to validate(), or `time_unit` to "
                "cox_model()."
            )
        return self._estimable

    @cached_property
    def _risks(self) -> Floats:
        """The model's (horizons, n) predictions for its own patients."""
        return self._model.cox.risk(self._optimism.x, self._optimism.follow_up.horizons)

    @cached_property
    def _curves(self) -> tuple[Floats, Floats, Floats]:
        """Predicted risks, with the apparent and the corrected observed risk, by horizon."""
        # Two more fits for each resample and horizon, so this waits until it is asked for.
        lowest, highest = np.quantile(self._risks, _GRID_ENDS, axis=1)
        grid = np.linspace(lowest, highest, _GRID, axis=1)
        apparent = self._optimism.apparent_calibration(self._risks, grid)
        draws = self._resampling.values(partial(self._optimism.of_calibration, grid), self._model.n)
        return grid, apparent, np.clip(apparent - _mean(draws), 0, 1)

    def curve(self) -> pd.DataFrame:
        """Return the calibration curves that `plot` draws.

        Returns
        -------
        pandas.DataFrame
            `horizon, predicted, apparent, corrected`: the observed risk at 50 predicted risks for
            each horizon that can be estimated, before and after the correction.
        """
        estimable = self._horizons()
        asked = [estimable.horizons.asked[place] for place in estimable.asked]
        curves = zip(("predicted", "apparent", "corrected"), self._curves, strict=True)
        columns = {name: values.ravel() for name, values in curves}
        return pd.DataFrame({"horizon": np.repeat(asked, _GRID), **columns})

    def plot(
        self,
        *,
        apparent: bool = False,
        ax: "Axes | None" = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> Panels:
        """Draw observed against predicted risk at each horizon, corrected for optimism.

        Parameters
        ----------
        apparent : bool, default False
            Also draw each curve before the correction, dotted.
        ax : matplotlib Axes, optional
            Where to draw.
        title : str, optional
            A title above the figure.
        colors : list or dict, optional
            The curves' colours, in the order of the horizons or by horizon.
        labels : list or dict, optional
            Their names in the legend, likewise.
        width : float, default 3.5
            The width in inches.

        Returns
        -------
        matplotlib Axes
            Save it with `save_figure`.
        """
        from survroc.plotting import style
        from survroc.plotting.calibration import Panel, Series, draw_calibration

        estimable = self._horizons()
        asked = estimable.horizons.asked
        chosen = for_each("colors", colors, asked, [style.color(at) for at in range(len(asked))])
        names = for_each("labels", labels, asked, list(map(estimable.horizons.label, asked)))
        series = []
        for place, (color, name) in enumerate(zip(chosen, names, strict=True)):
            slot = estimable.slot(place)
            if slot is None:
                continue
            grid, before, after = (values[slot] for values in self._curves)
            if np.isnan(after).any():
                warn(f"The {name} calibration curve cannot be estimated from so few events.")
                continue
            series.append(Series(name, color, (grid, after), predictions=self._risks[slot]))
            if apparent:
                series.append(Series(f"{name}, apparent", color, (grid, before), linestyle=":"))
        used = counted(self.n_resamples - self.n_failed, "resample")
        footnote = f"Corrected for optimism by {used}"
        return draw_calibration([Panel(series, footnote=footnote)], ax, title, width)


def _mean(draws: Floats) -> Floats:
    """Average over the resamples that gave a value; NaN where none did."""
    known = np.count_nonzero(~np.isnan(draws), axis=0)
    return np.where(known, np.nansum(draws, axis=0) / np.maximum(known, 1), np.nan)
