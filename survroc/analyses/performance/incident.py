"""The incident/dynamic AUC of each score in each cohort."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.measures import Key
from survroc.analyses.common.options import check_fraction
from survroc.analyses.performance.predictions import PredictionSet
from survroc.arrays import Floats
from survroc.estimators.concordance import IncidentAUC, Weighting, incident_auc
from survroc.inference.uncertainty import Influence


class IncidentCurve(NamedTuple):
    """One score in one cohort, and the limits of its smoothed AUC."""

    auc: IncidentAUC
    low: Floats
    high: Floats


@dataclass(frozen=True)
class IncidentCurves:
    """The curves, each keyed by its cohort's last estimable horizon."""

    predictions: PredictionSet
    method: Weighting
    confidence: Confidence
    curves: dict[Key, IncidentCurve]

    @classmethod
    def of(
        cls, predictions: PredictionSet, method: Weighting, span: float | None, level: float
    ) -> Self:
        """Check the options and estimate the curves."""
        confidence = Confidence.of(level)
        span = None if span is None else check_fraction("span", span, 0.3)
        curves = {}
        for key, one, slot in predictions.rows():
            if slot != len(one.estimable.asked) - 1:
                continue
            auc = incident_auc(*one.at(slot), method, span)
            if len(auc.time):
                error = Influence(auc.smoothed, auc.se[:, None])
                limits = confidence.share_limits(error, auc.n_near)
                curves[key] = IncidentCurve(auc, limits.low, limits.high)
        if not curves:
            raise ValueError("There is no AUC over time: nobody was followed beyond an event.")
        return cls(predictions, method, confidence, curves)

    def table(self) -> pd.DataFrame:
        """Return one row for each event time of each curve."""
        blocks = []
        for key, (auc, low, high) in self.curves.items():
            names = {"score": [key.score] * len(low), "group": [key.group] * len(low)}
            numbers = {
                name: getattr(auc, name)
                for name in ("time", "n_events", "pairs", "auc", "smoothed")
            }
            rest = {"method": self.method, "note": self.predictions.note_on(key)}
            blocks.append(pd.DataFrame({**names, **numbers, "low": low, "high": high, **rest}))
        return pd.concat(blocks, ignore_index=True)
