"""The result of a time-dependent ROC analysis."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.options import one_of
from survroc.analyses.common.results import Tabular
from survroc.analyses.roc import tables
from survroc.analyses.roc.roc_set import Key, ROCSet
from survroc.analyses.roc.score_roc import Curve
from survroc.analyses.roc.tables import Confidence
from survroc.arguments import Seed


@dataclass(frozen=True, repr=False, eq=False)
class SurvivalROC(Tabular):
    """A curve for each score, cohort and horizon. `survival_roc` makes it."""

    _rocs: ROCSet

    @property
    def method(self) -> str:
        """The estimator, with any options that are not its defaults."""
        return self._rocs.method.label

    @property
    def auc(self) -> pd.Series:
        """AUCs by horizon, after `score` and `group` levels where there are several of them."""
        rocs = self._rocs
        values = np.concatenate([fit.estimable.spread(fit.auc) for fit in rocs.fits.values()])
        if len(rocs.fits) == 1:
            index = pd.Index(np.array(rocs.horizons.asked), name="horizon")
        else:
            several = [
                (name, each)
                for name, each in [("score", rocs.scores), ("group", rocs.groups)]
                if len(each) > 1
            ]
            names, levels = zip(*several, ("horizon", rocs.horizons.asked), strict=True)
            # Codes in the order asked count as sorted, so pandas looks them up without a warning.
            codes = np.indices([len(level) for level in levels]).reshape(len(levels), -1)
            index = pd.MultiIndex([list(level) for level in levels], list(codes), names=names)
        return pd.Series(values, index, name=f"auc ({self.method})", copy=False)

    def summary(self) -> pd.DataFrame:
        """Return one row for each curve, in the order asked.

        `n_cases` and `n_controls` count those known to be so; the others were censored before
        the horizon. `survival` is the Kaplan-Meier chance of being free of any event then.
        """
        return pd.DataFrame(self._rocs.rows())

    def curve(self, horizon: float, score: Any = None, group: Any = None) -> Curve:
        """Return one curve. Name the `score` and the `group` where there are several."""
        rocs = self._rocs
        key = Key(
            one_of("score", score, rocs.scores),
            one_of("group", group, rocs.groups),
            one_of("horizon", horizon, rocs.horizons.asked),
        )
        fit = rocs.fits[key.score, key.group]
        slot = fit.slot(rocs.horizons.asked.index(key.horizon))
        if slot is None:
            raise ValueError(f"The {rocs.name(key)} curve is not estimable; .summary() says why.")
        return fit.curve(slot)

    def to_frame(self) -> pd.DataFrame:
        """Return every point of every estimable curve, as a long table."""
        keys, curves = zip(
            *((key, fit.curve(slot)) for key, fit, slot in self._rocs.curves() if slot is not None),
            strict=True,
        )
        names = pd.DataFrame(keys).assign(method=self.method)
        table = names.take(
            np.repeat(names.index, [len(curve.fpr) for curve in curves])
        ).reset_index(drop=True)
        for column, field in [("cutoff", "cutoffs"), ("fpr", "fpr"), ("tpr", "tpr")]:
            table[column] = np.concatenate([getattr(curve, field) for curve in curves])
        return table

    def confidence_interval(
        self,
        confidence_level: float = 0.95,
        *,
        n_resamples: int = 2000,
        rng: Seed = 0,
        n_jobs: int | None = None,
        simultaneous: bool = False,
    ) -> pd.DataFrame:
        """Return each AUC with its standard error and interval.

        "ipcw" with Kaplan-Meier censoring uses the influence function. All else uses a percentile
        bootstrap over subjects, and `n_failed` counts the resamples without a case or a control.

        Parameters
        ----------
        confidence_level : float
        n_resamples : int
        rng : int or numpy Generator
        n_jobs : int, optional
            Processes for the bootstrap, -1 for all. The result does not depend on it.
        simultaneous : bool
            Widen the intervals so that they hold at all horizons at once.
        """
        return tables.intervals(
            self._rocs, Confidence.of(confidence_level, n_resamples, rng, n_jobs, simultaneous)
        )

    def compare(
        self,
        reference: Any = None,
        *,
        across: str | None = None,
        confidence_level: float = 0.95,
        n_resamples: int = 2000,
        rng: Seed = 0,
        n_jobs: int | None = None,
        simultaneous: bool = False,
    ) -> pd.DataFrame:
        """Return each other score's AUC minus the reference's, with a two-sided paired test.

        With ``across="group"`` (the default for one score), each other cohort is compared with
        the reference cohort, unpaired. The reference is the first unless named. The other options
        are those of `confidence_interval`; p-values are not adjusted for several horizons.
        """
        confidence = Confidence.of(confidence_level, n_resamples, rng, n_jobs, simultaneous)
        return tables.comparisons(self._rocs, reference, across, confidence)

    def best_cutoff(self, rule: str = "youden", *, at_least: float | None = None) -> pd.DataFrame:
        """Return each curve's best cutoff: an observed score, the lowest among equally good ones.

        Parameters
        ----------
        rule : {"youden", "corner", "sensitivity", "specificity"}
            The largest sum of sensitivity and specificity; the point nearest (0, 1); or the best
            of the cutoffs whose sensitivity, or specificity, is `at_least` some value.
        at_least : float, optional
        """
        return tables.best_cutoffs(self._rocs, rule, at_least)

    def at_cutoff(
        self,
        value: Any,
        *,
        ci: bool = False,
        confidence_level: float = 0.95,
        n_resamples: int = 2000,
        rng: Seed = 0,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """Return sensitivity, specificity, PPV and NPV where high risk is ``score > value``.

        `value` may be a dict with a cutoff for each score. With `ci`, each rate gets columns such
        as `ppv_low`, made as in `confidence_interval`; they hold for a cutoff fixed beforehand.
        """
        confidence = Confidence.of(confidence_level, n_resamples, rng, n_jobs) if ci else None
        return tables.at_cutoffs(self._rocs, value, confidence)

    def plot(
        self,
        *,
        min_auc: float | str | None = "auto",
        ax: Any = None,
        ci: bool = False,
        bands: bool = False,
        cutoff: Any = None,
        at_least: float | None = None,
        overlay: str | None = None,
        title: str | None = None,
        colors: Any = None,
        labels: Any = None,
        footnote: bool = True,
        width: float | None = None,
        **interval_options: Any,
    ) -> Any:
        """Overlay the curves; return the Axes, or an array of them where there are panels.

        Parameters
        ----------
        min_auc : float, "auto" or None
            Draw only the curves whose AUC is above it. "auto" is 0.7 where horizons are overlaid,
            and hides nothing where scores or cohorts are.
        ax : Axes or array of Axes, optional
        ci, bands : bool
            Put each AUC's interval in the legend; draw pointwise bootstrap bands.
        cutoff : str or number, optional
            Mark a fixed cutoff, or that of a rule of `best_cutoff` (with `at_least`).
        overlay : {"score", "group", "horizon"}, optional
            What shares an Axes: by default the first of these that there are several of.
        title : str, optional
        colors, labels : list or dict, optional
            For the overlaid curves: in their order, or by horizon, score or cohort.
        footnote : bool
            Name the hidden curves, with their AUCs, under the axes.
        width : float, optional
            In inches: 3.5 by default, and 7 for panels.
        **interval_options
            Passed to `confidence_interval`.
        """
        from survroc.analyses.roc.figures import Extras, roc_panels
        from survroc.plotting.roc import draw_roc

        confidence = Confidence.of(**interval_options)
        extras = Extras.of(self._rocs, confidence, ci, bands, cutoff, at_least, footnote)
        return draw_roc(
            roc_panels(self._rocs, extras, overlay, min_auc, colors, labels), ax, title, width
        )

    def plot_auc(
        self,
        *,
        ax: Any = None,
        ci: bool = True,
        title: str | None = None,
        colors: Any = None,
        labels: Any = None,
        width: float | None = None,
        **interval_options: Any,
    ) -> Any:
        """Draw AUC against horizon, with a band unless ``ci=False``. Options are as in `plot`."""
        from survroc.analyses.roc.figures import auc_figure

        confidence = Confidence.of(**interval_options)
        return auc_figure(self._rocs, confidence if ci else None, ax, title, colors, labels, width)

    def _caption(self) -> str:
        unit = self._rocs.horizons.unit
        return f"Time-dependent ROC: {self._rocs.method.title}" + (
            f", horizons in {unit}" if unit else ""
        )
