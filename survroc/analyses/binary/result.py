"""The ROC curve of a known, binary outcome."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.binary.records import AUCDifference, AUCInterval, Confusion
from survroc.analyses.common.estimable import FEW
from survroc.analyses.common.options import check_fraction, for_each
from survroc.analyses.common.results import Tabular
from survroc.analyses.roc.roc_set import CONSTANT
from survroc.arrays import Floats
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc.binary import confusion_measures, partial_area
from survroc.estimators.roc.curves import CurveWeights
from survroc.inference.cutoffs import check_rule, choose_cutoff, is_rule
from survroc.inference.influence import delong_terms
from survroc.inference.uncertainty import Influence
from survroc.input.cohort import Classes

GRADES = ((0.9, "excellent"), (0.8, "good"), (0.7, "fair"), (0.6, "poor"), (0, "no discrimination"))


@dataclass(frozen=True, repr=False, eq=False)
class BinaryROC(Tabular):
    """The ROC curve of one score. `binary_roc` makes it."""

    auc: float
    _classes: Classes
    _ranking: Ranking
    _counts: CurveWeights

    @cached_property
    def thresholds(self) -> Floats:
        """Infinity, then each distinct score, falling. Positive is ``score >= threshold``."""
        return np.append(np.inf, self._ranking.cutoffs[:-1])

    @cached_property
    def fpr(self) -> Floats:
        """The false positive rate at each threshold."""
        return self._counts.fpr

    @cached_property
    def tpr(self) -> Floats:
        """The true positive rate at each threshold."""
        return self._counts.tpr

    @property
    def grade(self) -> str:
        """The customary word for the AUC: a convention, not a test."""
        return next(word for least, word in GRADES if round(self.auc, 12) >= least)

    def summary(self) -> pd.DataFrame:
        """Return one row: `score, auc, grade, n, n_cases, n_controls, note`."""
        cases, controls = int(self._counts.cases[-1]), int(self._counts.controls[-1])
        notes = [
            (CONSTANT, len(self.thresholds) == 2),
            ("AUC below 0.5: a higher score means negative here", self.auc < 0.5),
            (f"fewer than {FEW} in a class", min(cases, controls) < FEW),
        ]
        row = {
            "score": self._classes.name,
            "auc": self.auc,
            "grade": self.grade,
            "n": cases + controls,
        }
        note = "; ".join(text for text, applies in notes if applies)
        return pd.DataFrame([{**row, "n_cases": cases, "n_controls": controls, "note": note}])

    def confusion(self, threshold: Any) -> Confusion:
        """Return the confusion table where positive means ``score >= threshold``."""
        point = int(np.count_nonzero(self.thresholds[1:] >= self._classes.levels.number(threshold)))
        measures = confusion_measures(self._counts[[point, -1]])
        return Confusion(threshold, **{name: values[0].item() for name, values in measures.items()})

    def measures(self) -> pd.DataFrame:
        """Return the fields of `confusion` at every threshold."""
        levels, thresholds = self._classes.levels, self.thresholds
        shown = [levels.label(each) for each in thresholds] if levels.names else thresholds
        return pd.DataFrame({"threshold": shown, **confusion_measures(self._counts)}, copy=False)

    def best_cutoff(self, rule: str = "youden", *, at_least: float | None = None) -> Confusion:
        """Return the `confusion` at the best threshold; rules are as in `SurvivalROC`."""
        check_rule(rule, at_least)
        point = choose_cutoff(self.fpr[1:], self.tpr[1:], rule, at_least)
        if point is None:
            cause = "the score is constant" if len(self.fpr) == 2 else f"none gives this {rule}"
            raise ValueError(f"There is no best threshold: {cause}. .measures() lists them all.")
        return self.confusion(self._classes.levels.label(self.thresholds[point + 1].item()))

    def partial_auc(self, specificity: tuple[float, float] = (0.9, 1.0)) -> float:
        """Return the area over a range of specificity; a perfect score gives the range's width."""
        limits = np.sort(np.ravel(specificity))
        if len(limits) != 2 or not 0 <= limits[0] < limits[1] <= 1:
            raise ValueError(
                f"`specificity={specificity!r}` must be two different numbers from 0 to 1."
            )
        return partial_area(self.fpr, self.tpr, 1 - limits[1], 1 - limits[0])

    def confidence_interval(self, confidence_level: float = 0.95) -> AUCInterval:
        """Return the interval of DeLong et al. (1988), clipped to [0, 1]."""
        se, low, high, _ = self._error().interval(
            check_fraction("confidence_level", confidence_level, 0.95)
        )
        return AUCInterval(self.auc, se.item(), low.clip(0, 1).item(), high.clip(0, 1).item())

    def compare(
        self, other: "BinaryROC", *, paired: bool = True, confidence_level: float = 0.95
    ) -> AUCDifference:
        """Return this AUC minus the other's: on the same subjects, unless ``paired=False``."""
        theirs = other._error()
        if paired:
            theirs = Influence(theirs.estimate, theirs.terms[:, self._rows_in(other)])
        error = self._error().minus(theirs, paired)
        _, low, high, _ = error.interval(check_fraction("confidence_level", confidence_level, 0.95))
        return AUCDifference(
            error.estimate.item(),
            low.clip(-1, 1).item(),
            high.clip(-1, 1).item(),
            error.p_value().item(),
        )

    def plot(
        self,
        *others: "BinaryROC",
        ax: Any = None,
        ci: bool = False,
        cutoff: Any = None,
        at_least: float | None = None,
        title: str | None = None,
        colors: Any = None,
        labels: Any = None,
        width: float | None = None,
        confidence_level: float = 0.95,
    ) -> Any:
        """Draw this curve, and any others, on one Axes. Options are as in `SurvivalROC.plot`."""
        from survroc.plotting.roc import Line, Panel, draw_roc, entry

        rocs = [self, *others]
        keys = [roc._classes.name for roc in rocs]
        names = for_each("labels", labels, keys, keys)
        lines = []
        for roc, name, color in zip(
            rocs, names, for_each("colors", colors, keys, [None] * len(rocs)), strict=True
        ):
            interval = roc.confidence_interval(confidence_level) if ci else None
            at = None if cutoff is None else roc._at(cutoff, at_least)
            label = entry(
                str(name), roc.auc, interval and (interval.low, interval.high), at and at.threshold
            )
            lines.append(
                Line(
                    label,
                    roc.fpr,
                    roc.tpr,
                    color,
                    point=(1 - at.specificity, at.sensitivity) if at else None,
                )
            )
        about = f"DeLong {confidence_level * 100:g}% CI" if ci else ""
        return draw_roc([Panel(lines, legend_title=about)], ax, title, width)

    def _at(self, cutoff: Any, at_least: float | None) -> Confusion:
        """Return the confusion of a rule (True for Youden's) or of a fixed threshold."""
        if is_rule(cutoff, at_least, self._classes.levels.names):
            return self.best_cutoff(
                "youden" if cutoff in (True, None) else cutoff, at_least=at_least
            )
        return self.confusion(cutoff)

    def _error(self) -> Influence:
        return Influence(
            np.array([self.auc]), delong_terms(self._ranking, self._classes.is_positive)
        )

    def _rows_in(self, other: "BinaryROC") -> Any:
        ours, theirs = self._classes, other._classes
        rows: Any = slice(None) if ours.index.equals(theirs.index) else None
        if rows is None and len(ours.index) == len(theirs.index) and theirs.index.is_unique:
            rows = theirs.index.get_indexer(ours.index)
            rows = rows if (rows >= 0).all() and ours.index.is_unique else None
        if rows is None or not np.array_equal(ours.is_positive, theirs.is_positive[rows]):
            raise ValueError(
                "A paired test needs the same subjects, with the same labels, in both curves. "
                "survroc.binary_rocs keeps the rows that all scores share; for separate "
                "cohorts, pass `paired=False`."
            )
        return rows

    def _caption(self) -> str:
        return "Binary ROC"
