"""The result of a time-dependent ROC analysis."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Unpack, cast

import pandas as pd

from survroc.analyses.common import tables
from survroc.analyses.common.confidence import IntervalKind, IntervalOptions
from survroc.analyses.common.options import one_of
from survroc.analyses.common.public import fresh
from survroc.analyses.common.results import Tabular
from survroc.analyses.roc import frames
from survroc.analyses.roc.cutoffs import Cutoff, cutoff_table
from survroc.analyses.roc.roc_set import ROCSet, event_shares
from survroc.analyses.roc.score_roc import Curve
from survroc.arguments import Colors, Labels, Panels, Seed
from survroc.inference.cutoffs import Rule, RuleName

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class SurvivalROC(Tabular):
    """A cumulative/dynamic ROC curve for each score, cohort and horizon.

    `survival_roc` makes it. Its tables have one row for each curve, in the order asked.
    """

    _rocs: ROCSet

    @property
    def method(self) -> str:
        """The estimator, with any options that are not its defaults."""
        return self._rocs.method

    @property
    def auc(self) -> pd.Series:
        """AUCs by horizon, after `score` and `group` levels where there are several of them."""
        return frames.auc_series(self._rocs)

    @fresh
    def summary(self) -> pd.DataFrame:
        """Return each AUC with the numbers of subjects behind it.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, method, auc, n, n_cases, n_controls, survival, incidence, note`.
            `n_cases` and `n_controls` count those known to be so; the others were censored before
            the horizon. `survival` is the chance of being free of any event then, and `incidence`
            the risk of the event itself, which competing risks make less than 1 - `survival`.
        """
        return frames.summary(self._rocs)

    def curve(self, horizon: float, score: Hashable = None, group: Hashable = None) -> Curve:
        """Return one curve.

        Parameters
        ----------
        horizon : number
            One of the horizons asked.
        score, group : name, optional
            Needed where there are several.

        Returns
        -------
        Curve
            Its `cutoffs`, `fpr`, `tpr` and `auc`.
        """
        rocs = self._rocs
        score, group = one_of("score", score, rocs.scores), one_of("group", group, rocs.groups)
        horizon = one_of("horizon", horizon, rocs.horizons.asked)
        fit, place = rocs.fits[score, group], rocs.horizons.asked.index(horizon)
        slot = fit.slot(place)
        if slot is None:
            name = rocs.describe(score, group, horizon)
            raise ValueError(f"The {name} curve is not estimable: {fit.estimable.explain(place)}.")
        return fit.curve(slot)

    @fresh
    def to_frame(self) -> pd.DataFrame:
        """Return every point of every estimable curve.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, method, cutoff, fpr, tpr, note`.
        """
        return frames.points(self._rocs)

    @fresh
    def confidence_interval(
        self,
        confidence_level: float = 0.95,
        *,
        interval: IntervalKind | None = None,
        n_resamples: int | None = None,
        rng: Seed = 0,
        n_jobs: int | None = None,
        simultaneous: bool = False,
    ) -> pd.DataFrame:
        """Return each AUC with its standard error and confidence interval.

        Parameters
        ----------
        confidence_level : float, default 0.95
            The share of such intervals that should hold the true AUC.
        interval : {"logit", "wald", "bootstrap"}, optional
            "logit" and "wald" (timeROC's) come at once from the influence function, and "logit",
            the default, covers better in small cohorts. "nne", a `censoring` model and `entry`
            have only the percentile bootstrap over subjects.
        n_resamples : int, default 2000
            Of the bootstrap. Giving it asks for the bootstrap.
        rng : int or numpy Generator, default 0
            The seed of the bootstrap, and of the draws behind `simultaneous`.
        n_jobs : int, optional
            Processes for the bootstrap, -1 for all. The result does not depend on it.
        simultaneous : bool, default False
            Widen the intervals so that they hold at all horizons at once.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, auc, se, low, high, method, interval, n_failed, note`, where
            `n_failed` counts the resamples without a case or a control.
        """
        confidence = self._rocs.confidence(
            confidence_level=confidence_level,
            interval=interval,
            n_resamples=n_resamples,
            rng=rng,
            n_jobs=n_jobs,
            simultaneous=simultaneous,
        )
        return tables.interval_table(self._rocs, confidence)

    @fresh
    def compare(
        self,
        reference: Hashable = None,
        *,
        across: Literal["score", "group"] | None = None,
        **interval_options: Unpack[IntervalOptions],
    ) -> pd.DataFrame:
        """Return each other score's AUC minus the reference's, with a two-sided test.

        Parameters
        ----------
        reference : name, optional
            The score or cohort that the others are compared with: the first, unless named.
        across : {"score", "group"}, optional
            Compare scores, paired on the same subjects, or cohorts, unpaired. By default, scores
            where there are several.
        **interval_options : dict
            Those of `confidence_interval`. A difference has no logit, so its interval is Wald's.

        Returns
        -------
        pandas.DataFrame
            `score, reference, group, horizon, difference, low, high, p_value, se, method,
            interval, n_failed, note`. The p-values are not adjusted for several horizons.
        """
        confidence = self._rocs.confidence(**interval_options)
        return tables.comparison_table(self._rocs, reference, across, confidence)

    @fresh
    def integrated(self, **interval_options: Unpack[IntervalOptions]) -> pd.DataFrame:
        """Return the mean AUC over the horizons, as scikit-survival defines it.

        Each horizon weighs as much as the risk that was added since the one before.

        Parameters
        ----------
        **interval_options : dict
            Those of `confidence_interval`. The interval takes the horizons' weights as known.

        Returns
        -------
        pandas.DataFrame
            `score, group, auc, se, low, high, method, interval, n_failed, note`.
        """
        confidence = self._rocs.confidence(**interval_options)
        return tables.integrated_table(self._rocs, confidence, event_shares)

    @fresh
    def best_cutoff(
        self, rule: RuleName = "youden", *, at_least: float | None = None
    ) -> pd.DataFrame:
        """Return each curve's best cutoff: an observed score, the lowest among equally good ones.

        Parameters
        ----------
        rule : {"youden", "corner", "sensitivity", "specificity"}
            The largest sum of sensitivity and specificity; the point nearest (0, 1); or the best
            of the cutoffs whose sensitivity, or specificity, is `at_least` some value.
        at_least : float, optional
            The rate that the last two rules must reach, such as 0.9.

        Returns
        -------
        pandas.DataFrame
            The columns of `at_cutoff`.
        """
        return cutoff_table(self._rocs, Rule(rule, at_least), None, None)

    @fresh
    def at_cutoff(
        self,
        value: Cutoff,
        *,
        at_least: float | None = None,
        ci: bool = False,
        **interval_options: Unpack[IntervalOptions],
    ) -> pd.DataFrame:
        """Return sensitivity, specificity, PPV and NPV where high risk is ``score > value``.

        Parameters
        ----------
        value : number, category, rule or dict
            A cutoff, a rule of `best_cutoff`, or a dict with one of these for each score.
        at_least : float, optional
            As in `best_cutoff`.
        ci : bool, default False
            Give each rate columns such as `ppv_se`, `ppv_low` and `ppv_high`. They hold for a
            cutoff that was fixed beforehand.
        **interval_options : dict
            Those of `confidence_interval`.

        Returns
        -------
        pandas.DataFrame
            `score, group, horizon, cutoff, sensitivity, specificity, ppv, npv, method, note`.
        """
        confidence = self._rocs.confidence(**interval_options)
        return cutoff_table(self._rocs, value, at_least, confidence if ci else None)

    def plot(
        self,
        *,
        min_auc: float | Literal["auto"] | None = "auto",
        ax: "Panels | None" = None,
        ci: bool = False,
        bands: bool = False,
        cutoff: Cutoff = None,
        at_least: float | None = None,
        overlay: Literal["score", "group", "horizon"] | None = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        footnote: bool = True,
        width: float | None = None,
        **interval_options: Unpack[IntervalOptions],
    ) -> Panels:
        """Draw the curves.

        Parameters
        ----------
        min_auc : float, "auto" or None
            Draw only the curves whose AUC is above it. "auto" is 0.7 where several horizons share
            the axes, and otherwise hides nothing.
        ax : Axes or array of Axes, optional
            Where to draw, in place of a new figure.
        ci, bands : bool, default False
            Put each AUC's interval in the legend; draw pointwise bootstrap bands.
        cutoff : number, category, rule or dict, optional
            Mark this cutoff on each curve, as in `at_cutoff`.
        at_least : float, optional
            As in `best_cutoff`.
        overlay : {"score", "group", "horizon"}, optional
            What shares an Axes: by default the first of these that there are several of.
        title : str, optional
            Above the figure.
        colors, labels : list or dict, optional
            For the overlaid curves: in their order, or by horizon, score or cohort.
        footnote : bool, default True
            Name the hidden curves, with their AUCs, under the axes.
        width : float, optional
            In inches: 3.5 by default, and 7 for panels.
        **interval_options : dict
            Those of `confidence_interval`.

        Returns
        -------
        Axes
            Or an array of them, where there are panels. `save_figure` saves either.
        """
        from survroc.analyses.roc.figures import Extras, roc_panels
        from survroc.plotting.roc import draw_roc

        extras = Extras.of(
            self._rocs,
            interval_options,
            ci=ci,
            bands=bands,
            cutoff=cutoff,
            at_least=at_least,
            footnote=footnote,
        )
        panels = roc_panels(self._rocs, extras, overlay, min_auc, colors, labels)
        return draw_roc(panels, ax, title, width)

    def plot_auc(
        self,
        *,
        ax: "Axes | None" = None,
        ci: bool = True,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
        **interval_options: Unpack[IntervalOptions],
    ) -> "Axes":
        """Draw the AUC against the horizon, with a line for each score in each cohort.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw, in place of a new figure.
        ci : bool, default True
            Draw each line's confidence band.
        title : str, optional
            Above the figure.
        colors, labels : list or dict, optional
            For the lines: in their order, or by score, cohort or (score, cohort).
        width : float, default 3.5
            In inches.
        **interval_options : dict
            Those of `confidence_interval`.

        Returns
        -------
        Axes
            `save_figure` saves it.
        """
        from survroc.analyses.roc.figures import auc_panel
        from survroc.plotting.trend import draw_trends

        confidence = self._rocs.confidence(**interval_options)
        panel = auc_panel(self._rocs, confidence if ci else None, colors, labels)
        return cast("Axes", draw_trends([panel], ax, title, width))  # one panel is one Axes

    def _caption(self) -> str:
        caption = f"Time-dependent ROC (cumulative/dynamic): {self._rocs.title}"
        unit = self._rocs.horizons.unit
        return f"{caption}, horizons in {unit}" if unit else caption
