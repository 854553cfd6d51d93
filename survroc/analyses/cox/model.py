"""The result of `cox_model`."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from survroc.analyses.common.options import check_count, check_fraction, draw_seed
from survroc.analyses.common.results import Tabular
from survroc.analyses.cox.fitted import USUAL_YEARS, NamedCox, Patients
from survroc.analyses.cox.forest import forest
from survroc.analyses.cox.nomogram import Points
from survroc.analyses.cox.validation import CoxValidation
from survroc.analyses.roc.method import MethodName, choose_method
from survroc.arguments import Colors, Labels, Seed, Times
from survroc.inference.bootstrap import Resampling

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class CoxModel(Tabular):
    """A fitted Cox model. It can be given as the `score` or `risk` of any analysis.

    Attributes
    ----------
    n, n_events : int
        The patients that it was fitted on, and their events.
    time_unit : str or None
        The unit of their follow-up times.
    last_time : float
        The longest of those times. The model has no risk past it.
    reference : dict
        The reference level of each term that has levels.
    log_likelihood : float
        The log partial likelihood, to compare models of the same patients.
    """

    def __init__(self, model: NamedCox) -> None:
        self._model = model

    @property
    def n(self) -> int:
        """The number of patients that the model was fitted on."""
        return self._model.n

    @property
    def n_events(self) -> int:
        """The number of their events."""
        return self._model.n_events

    @property
    def time_unit(self) -> str | None:
        """The unit of their follow-up times, if it is known."""
        return self._model.cohort.time_unit

    @property
    def last_time(self) -> float:
        """The longest of their follow-up times."""
        return float(self._model.cohort.time.max())

    @property
    def reference(self) -> dict[Hashable, str]:
        """The reference level of each term that has levels."""
        return {term.name: term.reference for term in self._model.encoding.terms if term.levels}

    @property
    def log_likelihood(self) -> float:
        """The log partial likelihood at the estimate."""
        return self._model.cox.log_likelihood

    def _caption(self) -> str:
        return f"Cox model (Efron ties, 95% Wald limits): {self._model.description}"

    def summary(self, univariate: bool = False, *, confidence_level: float = 0.95) -> pd.DataFrame:
        """Return the hazard ratios, with a row for each numeric term and for each level.

        Parameters
        ----------
        univariate : bool, default False
            Give each term's hazard ratio in a model of its own, on the same patients, in place
            of the one adjusted for the other terms.
        confidence_level : float, default 0.95
            The level of the Wald limits.

        Returns
        -------
        pandas.DataFrame
            `term, level, n, coefficient, se, hazard_ratio, low, high, p_value, n_events, note`.
            A reference level has a hazard ratio of 1, and NaN for `se`.
        """
        level = check_fraction("confidence_level", confidence_level, 0.95)
        return self._model.table(univariate, level)

    def plot(
        self,
        univariate: bool = False,
        *,
        confidence_level: float = 0.95,
        xlim: tuple[float, float] | None = None,
        ax: "Axes | None" = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Axes":
        """Draw the forest plot. An arrowhead marks an interval that runs off the axis.

        Parameters
        ----------
        univariate : bool, default False
            Draw each term's univariate hazard ratio beside the adjusted one.
        confidence_level : float, default 0.95
            The level of the intervals.
        xlim : pair of float, optional
            The lowest and highest hazard ratio on the axis.
        ax : matplotlib Axes, optional
            Where to draw. The whole table goes inside it.
        title : str, optional
            A title above the figure.
        colors : colour, or two colours, optional
            For all rows; or for the ratios "below" and "above" 1; or, with `univariate`, for
            "univariate" and "adjusted".
        labels : dict or list, optional
            Names to show in place of the terms' own, as in ``{"age": "Age, years"}``.
        width : float, optional
            The width in inches: 3.5, or 7 with `univariate`. The height follows from the rows.

        Returns
        -------
        matplotlib Axes
            Save it with `save_figure`.
        """
        kinds = [True, False] if univariate else [False]
        tables = [self.summary(kind, confidence_level=confidence_level) for kind in kinds]
        is_adjusted = not univariate and len(self._model.encoding.terms) > 1
        xlabel = "Adjusted hazard ratio" if is_adjusted else "Hazard ratio"
        return forest(tables, confidence_level, xlim, xlabel, ax, title, colors, labels, width)

    def predict(self, data: Patients | None = None) -> pd.Series:
        """Return each patient's linear predictor: the higher, the higher the risk.

        As in R, it is 0 for a patient at the reference levels and at the mean of each number
        (but at 0 where the numbers are just 0 and 1).

        Parameters
        ----------
        data : DataFrame, or dict for one patient, optional
            The covariates, by name. The default is the patients that the model was fitted on.

        Returns
        -------
        pandas.Series
            With the index of `data`, and NaN where a covariate is missing.
        """
        x, index = self._model.covariates(data)
        self._model.warn_of_other_scales(x)
        return pd.Series(self._model.predictor(x), index, name="linear_predictor")

    def predict_risk(
        self,
        data: Patients | None = None,
        *,
        years: Times | None = None,
        times: Times | None = None,
    ) -> pd.DataFrame:
        """Return each patient's probability of the event by each horizon: 1 minus survival.

        Parameters
        ----------
        data : DataFrame, or dict for one patient, optional
            The covariates, by name. The default is the patients that the model was fitted on.
        years : number or list, default 1 to 5
            The horizons in years. Needs the `time_unit` of `cox_model`.
        times : number or list, optional
            In place of `years`: the horizons in the unit of the model's own times.

        Returns
        -------
        pandas.DataFrame
            With the index of `data`, and a column for each horizon. It is NaN where a covariate
            is missing, and past the model's last follow-up.
        """
        x, index = self._model.covariates(data)
        self._model.warn_of_other_scales(x)
        horizons, within = self._model.horizons(years, times)
        risk = np.full((len(horizons.asked), len(index)), np.nan)
        risk[within] = self._model.cox.risk(x, horizons.times[within])
        return pd.DataFrame(risk.T, index, pd.Index(horizons.asked, name="horizon"))

    def test_hazards(self) -> pd.DataFrame:
        """Test that each hazard ratio stays the same over time, as R's ``cox.zph`` does.

        This is the score test of Grambsch and Therneau (1994), on the Kaplan-Meier scale of time.

        Returns
        -------
        pandas.DataFrame
            `term, statistic, df, p_value, note`; the last row, "GLOBAL", is for all terms. A
            small p-value says that the hazards are not proportional.
        """
        return self._model.hazards_table()

    def points(self, data: Patients | None = None) -> pd.DataFrame:
        """Return each patient's points on the nomogram.

        Parameters
        ----------
        data : DataFrame, or dict for one patient, optional
            The covariates, by name. The default is the patients that the model was fitted on.

        Returns
        -------
        pandas.DataFrame
            With the index of `data`, a column for each term, and `total`.
        """
        return Points.of(self._model).table(data)

    def plot_nomogram(
        self,
        *,
        years: Times | None = None,
        times: Times | None = None,
        patient: Patients | None = None,
        ax: "Axes | None" = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
    ) -> "Axes":
        """Draw the nomogram: points for each term, their total, and the survival that it gives.

        Parameters
        ----------
        years : number or list, default 1, 3 and 5
            The horizons in years. Needs the `time_unit` of `cox_model`.
        times : number or list, optional
            In place of `years`: the horizons in the unit of the model's own times.
        patient : dict, or one row of a table, optional
            A patient to mark, with their points and survival in the margin.
        ax : matplotlib Axes, optional
            Where to draw. The whole nomogram goes inside it.
        title : str, optional
            A title above the figure.
        colors : colour, list or dict, optional
            For the axes of survival, in their order or by horizon.
        labels : dict or list, optional
            Names to show in place of the terms' own, as in ``{"age": "Age, years"}``.
        width : float, default 7
            The width in inches. The height follows from the terms.

        Returns
        -------
        matplotlib Axes
            Save it with `save_figure`.
        """
        from survroc.plotting.nomogram import draw_nomogram

        if years is None and times is None:
            years = USUAL_YEARS
        nomogram = Points.of(self._model).nomogram(years, times, patient, colors, labels)
        return draw_nomogram(nomogram, ax, title, 7.0 if width is None else width)

    def validate(
        self,
        *,
        years: Times | None = None,
        times: Times | None = None,
        n_resamples: int = 200,
        method: MethodName = "km",
        rng: Seed = 0,
        n_jobs: int | None = None,
    ) -> CoxValidation:
        """Correct the C-index, slope, AUC and calibration for optimism, as ``rms::validate`` does.

        Only this model's own fit is repeated. If a covariate is a signature that was selected on
        the same patients, the corrected values are still too good: use `validate_signature`.

        Parameters
        ----------
        years : number or list, default 1, 3 and 5
            The horizons of the AUC and of calibration. If the model has no `time_unit`, there are
            none by default.
        times : number or list, optional
            In place of `years`: the horizons in the unit of the model's own times.
        n_resamples : int, default 200
            How often the model is fitted to a bootstrap resample.
        method : {"km", "ipcw", "nne"}, default "km"
            The estimator of the AUC, as in `survival_roc`.
        rng : int or numpy Generator, default 0
            The seed of the resamples.
        n_jobs : int, optional
            The number of processes; -1 is all. It does not change the result.

        Returns
        -------
        CoxValidation
            Its `summary` is the table, and its `plot` the corrected calibration.
        """
        resampling = Resampling(check_count("n_resamples", n_resamples, 1), draw_seed(rng), n_jobs)
        if years is None and times is None and self.time_unit is not None:
            years = USUAL_YEARS
        horizons = None
        if years is not None or times is not None:
            horizons = self._model.cohort.horizons(years, times)
        return CoxValidation(self._model, horizons, choose_method(method), resampling)
