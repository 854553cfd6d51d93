"""The net benefit of every set of risks in every cohort, and its table."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.estimable import NOT_ESTIMABLE
from survroc.analyses.common.measures import Key
from survroc.analyses.common.tables import as_table
from survroc.analyses.performance.predictions import PredictionSet, observed_by
from survroc.arrays import Floats
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve
from survroc.estimators.net_benefit import net_benefit, net_benefit_se, treated
from survroc.inference.uncertainty import Influence, Interval
from survroc.input.columns import each_of
from survroc.input.scores import Levels
from survroc.messages import quoted

_STEPS = 100
_LOST = f"{NOT_ESTIMABLE}: the follow-up of the treated ends before the horizon"


@dataclass(frozen=True)
class Benefit:
    """One decision curve."""

    follow_up: FollowUp
    risk: Floats
    thresholds: Floats  # with the digits that the risks were stored in
    observed: float  # everyone's risk
    treated: Floats
    net_benefit: Floats

    @classmethod
    def of(cls, follow_up: FollowUp, risk: Floats, thresholds: Floats) -> Self:
        """Estimate the curve at the one horizon of `follow_up`."""
        (observed,), _ = RiskCurve.of(follow_up.time, follow_up.status).at(follow_up.horizons)
        share, their_risk = treated(follow_up, risk, thresholds)
        benefit = net_benefit(share, their_risk, thresholds)
        return cls(follow_up, risk, thresholds, observed, share, benefit)

    @property
    def treat_all(self) -> Floats:
        """The net benefit of treating everyone."""
        return net_benefit(1, self.observed, self.thresholds)

    def limits(self, confidence: Confidence) -> Interval:
        """Return pointwise Wald intervals."""
        se = net_benefit_se(self.follow_up, self.risk, self.thresholds)
        return confidence.limits(Influence(self.net_benefit, se[:, None]))


@dataclass(frozen=True)
class DecisionSet:
    """The decision curves, of the estimable horizons only."""

    predictions: PredictionSet
    thresholds: Floats  # rising
    were_given: bool  # by the user, so that a figure shows them all
    curves: dict[Key, Benefit]

    @classmethod
    def of(
        cls,
        predictions: PredictionSet,
        given: float | Iterable[float] | None,
        levels: Mapping[Hashable, Levels],
    ) -> Self:
        """Check the thresholds, or choose them, and estimate every curve."""
        thresholds = _default_thresholds(predictions) if given is None else _read_thresholds(given)
        curves = {}
        for key, one, slot in predictions.rows():
            if slot is not None:
                as_stored = thresholds.astype(levels[key.score].stored_as or float).astype(float)
                curves[key] = Benefit.of(*one.at(slot), as_stored)
        return cls(predictions, thresholds, given is not None, curves)

    def table(self, confidence: Confidence | None) -> pd.DataFrame:
        """Return one row for each threshold of each curve, with intervals if they are asked for."""
        names = ["net_benefit", "treat_all", "treated"]
        if confidence is not None:
            names[1:1] = ["se", "low", "high"]
        keys, numbers, methods, notes = [], [], [], []
        for key, predictions, _ in self.predictions.rows():
            block = np.full((len(names), len(self.thresholds)), np.nan)
            note = note_if_lost = self.predictions.note_on(key)
            if curve := self.curves.get(key):
                limits = () if confidence is None else curve.limits(confidence)[:3]
                block = np.array([curve.net_benefit, *limits, curve.treat_all, curve.treated])
                note_if_lost = self.predictions.note_on(key, _LOST)
            keys.append(key._asdict())
            numbers.append(block)
            methods.append(observed_by(predictions.estimable.follow_up).lower())
            notes += [note_if_lost if is_lost else note for is_lost in np.isnan(block[0])]
        of_key = np.arange(len(keys)).repeat(len(self.thresholds))
        columns = {str(name): each.array.take(of_key) for name, each in as_table(keys).items()}
        return pd.DataFrame(
            {
                **columns,
                "threshold": np.tile(self.thresholds, len(keys)),
                **dict(zip(names, np.hstack(numbers), strict=True)),
                "method": np.array(methods, dtype=object)[of_key],
                "note": notes,
            }
        )


def _default_thresholds(predictions: PredictionSet) -> Floats:
    """Return 0.01 to 0.99, scaled down by tens while nearly all risks lie in the first tenth."""
    every = [one.values for one in predictions.each.values() if one.estimable.asked]
    steps = _STEPS
    while steps < 1e6 and all(np.mean(risks > _STEPS / steps / 10) < 0.01 for risks in every):
        steps *= 10
    return np.arange(1, _STEPS) / steps


def _read_thresholds(given: float | Iterable[float]) -> Floats:
    values = []
    for value in each_of(given):
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 1:
            raise ValueError(
                f"`thresholds` has {quoted(value)}; thresholds are probabilities from 0 to below "
                "1, such as 0.2 for 20%."
            )
        # np.arange gives 0.15000000000000002, which a risk of 0.15 would not reach.
        tidy = round(float(value), 10)
        values.append(tidy if abs(tidy - float(value)) < 1e-14 and tidy < 1 else float(value))
    if not values:
        raise ValueError("`thresholds` is empty: give at least one, such as 0.2.")
    return np.unique(values)
