"""The ROC curve of a known, binary outcome."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from survroc.analyses.binary.intervals import BinaryInterval, read_confidence, with_limits
from survroc.analyses.binary.pairing import same_subjects
from survroc.analyses.binary.records import AUCDifference, AUCInterval, Confusion
from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.estimable import CONSTANT, FEW
from survroc.analyses.common.public import fresh
from survroc.analyses.common.results import Tabular
from survroc.arguments import Colors, Labels, Panels
from survroc.arrays import Floats
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.binary import confusion_measures, partial_area
from survroc.estimators.roc.curves import CurveWeights
from survroc.inference.cutoffs import Rule, as_rule
from survroc.inference.influence import delong_terms
from survroc.inference.uncertainty import Influence
from survroc.input.cohort import Classes
from survroc.messages import warn

GRADES = ((0.9, "excellent"), (0.8, "good"), (0.7, "fair"), (0.6, "poor"), (0, "no discrimination"))
Cutoff: TypeAlias = Hashable  # a score, a level of an ordered score, or the name of a rule


@dataclass(frozen=True, repr=False, eq=False)
class BinaryROC(Tabular):
    """The ROC curve of one score, and its `auc`. `binary_roc` makes it."""

    auc: float
    _classes: Classes
    _ranking: Ranking
    _counts: CurveWeights

    @property
    def thresholds(self) -> Floats:
        """Infinity, then each distinct score, falling. Positive is ``score >= threshold``."""
        return self._thresholds

    @property
    def fpr(self) -> Floats:
        """The false positive rate at each threshold."""
        return self._points[0]

    @property
    def tpr(self) -> Floats:
        """The true positive rate at each threshold."""
        return self._points[1]

    @property
    def grade(self) -> str:
        """The customary word for the AUC: a convention, not a test."""
        return next(word for least, word in GRADES if round(self.auc, 12) >= least)

    def summary(self) -> pd.DataFrame:
        """Return the AUC and the size of each class.

        Returns
        -------
        pandas.DataFrame
            One row: `score, auc, grade, n, n_cases, n_controls, note`.
        """
        n_cases, n_controls = self._class_sizes
        notes = []
        if len(self._thresholds) == 2:
            notes.append(CONSTANT)
        if self.auc < 0.5:
            notes.append("AUC below 0.5: a higher score means negative here")
        if min(n_cases, n_controls) < FEW:
            notes.append(f"fewer than {FEW} in a class")
        row = {"score": self._classes.name, "auc": self.auc, "grade": self.grade}
        row |= {"n": n_cases + n_controls, "n_cases": n_cases, "n_controls": n_controls}
        return pd.DataFrame([row | {"note": "; ".join(notes)}])

    def confusion(self, threshold: Cutoff, *, at_least: float | None = None) -> Confusion:
        """Return the confusion table where positive means ``score >= threshold``.

        Parameters
        ----------
        threshold : number or str
            A score, or a rule of `best_cutoff`.
        at_least : float, optional
            The rate that the rule "sensitivity" or "specificity" must reach.

        Returns
        -------
        Confusion
            The four counts, and the measures made from them.
        """
        threshold, measures = self._measures_at(threshold, at_least)
        return Confusion(
            threshold, **{name: values.tolist()[0] for name, values in measures.items()}
        )

    def at_cutoff(
        self,
        value: Cutoff,
        *,
        at_least: float | None = None,
        ci: bool = False,
        confidence_level: float = 0.95,
        interval: BinaryInterval | None = None,
    ) -> pd.DataFrame:
        """Return `confusion` as a table, if wished with intervals for its four rates.

        Parameters
        ----------
        value, at_least : number or str, and float
            As in `confusion`.
        ci : bool
            Add the limits of sensitivity, specificity, PPV and NPV, in columns such as `ppv_low`.
            They hold for a threshold that was fixed beforehand.
        confidence_level, interval : float, and {"logit", "wald"}
            As in `confidence_interval`, with the binomial standard error.

        Returns
        -------
        pandas.DataFrame
            One row: `score`, then the fields of `Confusion`.
        """
        confidence = read_confidence(confidence_level, interval)
        threshold, measures = self._measures_at(value, at_least)
        if ci:
            measures = with_limits(measures, confidence)
        return pd.DataFrame({"score": [self._classes.name], "threshold": [threshold], **measures})

    @fresh
    def measures(self) -> pd.DataFrame:
        """Return the fields of `confusion` at every threshold.

        Returns
        -------
        pandas.DataFrame
            A row for each of `thresholds`.
        """
        levels = self._classes.levels
        shown: Floats | list[Hashable] = self._thresholds.copy()
        if levels.names or levels.stored_as is not None:
            shown = [levels.label(threshold) for threshold in self._thresholds.tolist()]
        return pd.DataFrame({"threshold": shown, **confusion_measures(self._counts)}, copy=False)

    def best_cutoff(self, rule: str = "youden", *, at_least: float | None = None) -> Confusion:
        """Return the `confusion` at the best threshold: the lowest among equally good ones.

        Parameters
        ----------
        rule : {"youden", "corner", "sensitivity", "specificity"}
            The largest sum of sensitivity and specificity; the point nearest (0, 1); or the best
            of the thresholds whose sensitivity, or specificity, is `at_least` some value.
        at_least : float, optional
            That value, from 0 to 1.

        Returns
        -------
        Confusion
            Its `threshold` is an observed score.
        """
        return self.confusion(self._best_threshold(Rule(rule, at_least)))

    def partial_auc(self, specificity: tuple[float, float] = (0.9, 1.0)) -> float:
        """Return the area under the curve over a range of specificity.

        Parameters
        ----------
        specificity : pair of numbers
            The range, within 0 to 1.

        Returns
        -------
        float
            Not standardised: a perfect score gives the width of the range.
        """
        limits = np.sort(np.ravel(specificity))
        is_pair = len(limits) == 2 and limits.dtype.kind in "iuf"
        if not is_pair or not 0 <= limits[0] < limits[1] <= 1:
            raise ValueError(
                f"`specificity={specificity!r}` must be two different numbers from 0 to 1."
            )
        return partial_area(*self._points, 1 - limits[1], 1 - limits[0])

    def confidence_interval(
        self, confidence_level: float = 0.95, *, interval: BinaryInterval | None = None
    ) -> AUCInterval:
        """Return the AUC's interval, from the standard error of DeLong et al. (1988).

        An AUC of 1 has a standard error of 0, and gets an exact binomial limit in its place.

        Parameters
        ----------
        confidence_level : float
            Between 0 and 1.
        interval : {"logit", "wald"}, optional
            "logit", the default, covers better in small samples. "wald" is pROC's.

        Returns
        -------
        AUCInterval
            With `auc, se, low, high`.
        """
        return self._interval(read_confidence(confidence_level, interval))

    def compare(
        self, other: "BinaryROC", *, paired: bool = True, confidence_level: float = 0.95
    ) -> AUCDifference:
        """Return this AUC minus another's, with DeLong's test.

        Parameters
        ----------
        other : BinaryROC
            The curve to compare with.
        paired : bool
            Whether both are of the same subjects. Give False for separate cohorts.
        confidence_level : float
            Of the difference's Wald interval.

        Returns
        -------
        AUCDifference
            With `difference, low, high` and the two-sided `p_value`.
        """
        _check_curves([other], "compare")
        theirs = other._error()
        if paired:
            places = same_subjects(self._classes, other._classes)
            theirs = Influence(theirs.estimate, theirs.terms[:, places])
        error = self._error().minus(theirs, paired)
        limits = Confidence.of(confidence_level).limits(error)
        difference = error.estimate.item()
        # Two scores that rank the same subjects alike truly do not differ.
        if limits.se.item() == 0 and not (paired and difference == 0):
            warn("DeLong's variance is 0, as between perfect or constant scores: there is no test.")
            return AUCDifference(difference, np.nan, np.nan, np.nan)
        return AUCDifference(
            difference=difference,
            low=limits.low.clip(-1, 1).item(),
            high=limits.high.clip(-1, 1).item(),
            p_value=error.p_value().item(),
        )

    def plot(
        self,
        *others: "BinaryROC",
        ax: "Panels | None" = None,
        ci: bool = False,
        cutoff: Cutoff = None,
        at_least: float | None = None,
        title: str | None = None,
        colors: "Colors | None" = None,
        labels: Labels | None = None,
        width: float | None = None,
        confidence_level: float = 0.95,
        interval: BinaryInterval | None = None,
    ) -> Panels:
        """Draw this curve, and any others, on one Axes.

        Parameters
        ----------
        *others : BinaryROC
            More curves.
        ax : Axes, optional
            Where to draw.
        ci : bool
            Put each AUC's interval in the legend.
        cutoff, at_least : number or str, and float
            Mark this threshold, or the best one by a rule, as in `confusion`.
        title : str, optional
            The text above the figure.
        colors, labels : list or dict, optional
            In the order of the curves, or by score.
        width : float, optional
            In inches: 3.5 by default.
        confidence_level, interval : float, and {"logit", "wald"}
            As in `confidence_interval`.

        Returns
        -------
        Axes
            What was drawn on.
        """
        from survroc.analyses.binary.figure import binary_panel
        from survroc.plotting.roc import draw_roc

        _check_curves(list(others), "plot")
        confidence = read_confidence(confidence_level, interval)
        rocs = [self, *others]
        panel = binary_panel(rocs, confidence if ci else None, cutoff, at_least, colors, labels)
        return draw_roc([panel], ax, title, width)

    @cached_property
    def _points(self) -> tuple[Floats, Floats]:
        return self._counts.fpr, self._counts.tpr

    @cached_property
    def _thresholds(self) -> Floats:
        return np.append(np.inf, self._ranking.cutoffs[:-1])

    @property
    def _class_sizes(self) -> tuple[int, int]:
        return int(self._counts.cases[-1]), int(self._counts.controls[-1])

    def _best_threshold(self, rule: Rule) -> Hashable:
        # The first point, at which nobody is positive, has no observed score for its threshold.
        fpr, tpr = self._points
        point = rule.choose(fpr[1:], tpr[1:])
        if point is None:
            is_constant = len(self._thresholds) == 2
            cause = "the score is constant" if is_constant else f"none gives this {rule.name}"
            raise ValueError(f"There is no best threshold: {cause}. .measures() lists them all.")
        return self._classes.levels.label(self._thresholds[point + 1].item())

    def _measures_at(
        self, cutoff: Cutoff, at_least: float | None
    ) -> tuple[Hashable, dict[str, Floats]]:
        """Return the threshold that a value or a rule stands for, and the measures there."""
        levels = self._classes.levels
        rule = as_rule(cutoff, at_least, levels.names)
        threshold = cutoff if rule is None else self._best_threshold(rule)
        point = np.count_nonzero(self._thresholds[1:] >= levels.number(threshold))
        with_totals = confusion_measures(self._counts[np.array([point, -1])])
        return threshold, {name: values[:1] for name, values in with_totals.items()}

    def _error(self) -> Influence:
        terms = delong_terms(self._ranking, self._classes.is_positive)
        return Influence(np.array([self.auc]), terms)

    def _interval(self, confidence: Confidence) -> AUCInterval:
        limits = confidence.share_limits(self._error(), np.array([min(self._class_sizes)]))
        return AUCInterval(self.auc, limits.se.item(), limits.low.item(), limits.high.item())

    def _caption(self) -> str:
        return "Binary ROC"


def _check_curves(curves: list[BinaryROC], method: str) -> None:
    for curve in curves:
        if not isinstance(curve, BinaryROC):
            raise ValueError(
                f".{method}() takes results of binary_roc, one by one, "
                f"not a {type(curve).__name__}."
            )
