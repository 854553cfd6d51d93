"""High and low risk groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.options import for_each
from survroc.analyses.common.results import Tabular
from survroc.arrays import EVENT, Bools, Floats
from survroc.input.cohort import Cohort
from survroc.input.columns import as_frame, line_up
from survroc.input.horizons import PER_YEAR, time_axis_label
from survroc.input.markers import marker_matrix, select_columns


@dataclass(frozen=True, repr=False, eq=False)
class RiskGroups(Tabular):
    """Patients split at a cutoff. `risk_groups` makes it.

    Attributes
    ----------
    cutoff : float
    groups : pandas.Series
        "high" where ``score > cutoff``, else "low", for each row that was used.
    logrank_p : float
    hazard_ratio, low, high : float
        Of high against low risk, with 95% limits.
    c_index : float
        Harrell's concordance of the score itself, not of the two groups.
    """

    cutoff: Any
    groups: pd.Series
    logrank_p: float
    hazard_ratio: float
    low: float
    high: float
    c_index: float
    _cohort: Cohort
    _time_unit: str | None
    _data: Any

    def summary(self) -> pd.DataFrame:
        """Return one row, with the size of each group and the statistics."""
        names = ["logrank_p", "hazard_ratio", "low", "high", "c_index"]
        sizes = {"n_high": self._is_high.sum(), "n_low": (~self._is_high).sum()}
        return pd.DataFrame(
            [{"cutoff": self.cutoff, **sizes, **{name: getattr(self, name) for name in names}}]
        )

    def plot(
        self,
        *,
        ax: Any = None,
        ci: bool = True,
        title: str | None = None,
        colors: Any = None,
        width: float | None = None,
    ) -> Any:
        """Draw the Kaplan-Meier curves, their 95% bands, the statistics and the numbers at risk."""
        from lifelines import KaplanMeierFitter

        from survroc.plotting import style
        from survroc.plotting.survival import Group, draw_survival

        time, label = self._time()
        groups = []
        for name, members in [("High risk", self._is_high), ("Low risk", ~self._is_high)]:
            fit = KaplanMeierFitter().fit(time[members], self._cohort.status[members])
            table, limits = fit.event_table, fit.confidence_interval_.to_numpy().T
            survival = fit.survival_function_.to_numpy()[:, 0]
            groups.append(
                Group(
                    name,
                    fit.timeline,
                    survival,
                    limits[0],
                    limits[1],
                    table["at_risk"].to_numpy(),
                    table["censored"].to_numpy() > 0,
                )
            )
        lines = [
            "Log-rank p " + ("< 0.001" if self.logrank_p < 0.001 else f"= {self.logrank_p:.3f}")
        ]
        if np.isfinite(self.hazard_ratio):
            lines.append(
                f"HR {self.hazard_ratio:.2f} (95% CI {self.low:.2f}\N{EN DASH}{self.high:.2f})"
            )
        lines.append(f"C-index {self.c_index:.3f}")
        colors = for_each("colors", colors, ["high", "low"], [style.color(1), style.color(0)])
        return draw_survival(
            groups, lines, ax, xlabel=label, colors=colors, bands=ci, title=title, width=width
        )

    def plot_scores(
        self,
        markers: Any = None,
        *,
        ax: Any = None,
        title: str | None = None,
        width: float | None = None,
    ) -> Any:
        """Draw the ranked scores over each patient's outcome; return an array of Axes.

        `markers` (column names in `data`, or a DataFrame) adds a heat map of their z-scores.
        """
        from survroc.plotting.scores import draw_scores

        cohort, (time, label) = self._cohort, self._time()
        (score,) = cohort.scores.values()
        order = np.argsort(score, kind="stable")
        heat = None
        if markers is not None:
            names, values = self._markers(markers)
            centred = values - np.nanmean(values, axis=1, keepdims=True)
            sd = np.sqrt(np.nanmean(centred**2, axis=1, keepdims=True))
            heat = (
                names,
                (centred / np.where(sd > 1e-12 * np.nanmax(np.abs(values)), sd, 1))[:, order],
            )
        n_low, is_event = int((~self._is_high).sum()), cohort.status[order] == EVENT
        return draw_scores(
            score[order],
            time[order],
            is_event,
            n_low,
            heat,
            ax,
            time_label=label,
            title=title,
            width=width,
        )

    @property
    def _is_high(self) -> Bools:
        return (self.groups == "high").to_numpy()

    def _time(self) -> tuple[Floats, str]:
        """Return the times, in years where their unit is known, and their label."""
        if self._time_unit is None:
            return self._cohort.time, time_axis_label(None)
        return self._cohort.time / PER_YEAR[self._time_unit], time_axis_label("years")

    def _markers(self, markers: Any) -> tuple[list[str], Floats]:
        if isinstance(markers, pd.DataFrame) or hasattr(markers, "get_columns"):
            table = as_frame(markers)
        elif self._data is not None:
            table = select_columns(
                as_frame(self._data), [markers] if isinstance(markers, str) else markers
            )
        else:
            raise ValueError("There was no `data`, so `markers` must be a DataFrame, not names.")
        positions = pd.Series(np.arange(len(table)), table.index, name="markers")
        rows = line_up(pd.DataFrame(index=self._cohort.index), {0: ("markers", positions)})[0]
        return [str(name) for name in table], marker_matrix(table)[
            :, rows.to_numpy()[self._cohort.rows]
        ]

    def _caption(self) -> str:
        return "Risk groups: high (score > cutoff) against low"
