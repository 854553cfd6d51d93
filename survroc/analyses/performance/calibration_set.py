"""The calibration of every set of risks in every cohort, and its tables."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.estimable import NOT_ESTIMABLE
from survroc.analyses.common.measures import Key
from survroc.analyses.common.tables import Row, as_table
from survroc.analyses.performance.predictions import PredictionSet, observed_by
from survroc.arrays import Floats
from survroc.estimators.calibration import (
    Agreement,
    Groups,
    agreement,
    calibration_groups,
    gaps,
    has_competing,
)
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.incidence import RiskCurve
from survroc.inference.uncertainty import Influence, Interval, normal_quantile
from survroc.messages import counted, listing, warn

_PATIENTS_IN_A_GROUP = 50
_FEWEST_GROUPS, MOST_GROUPS = 3, 10
_LOST_GROUP = f"{NOT_ESTIMABLE}: this group's follow-up ends before the horizon"


class Numbers(NamedTuple):
    """A row of the summary."""

    observed: float = np.nan
    expected: float = np.nan
    oe_ratio: float = np.nan
    oe_low: float = np.nan
    oe_high: float = np.nan
    slope: float = np.nan
    slope_low: float = np.nan
    slope_high: float = np.nan
    ici: float = np.nan
    e50: float = np.nan
    e90: float = np.nan


@dataclass(frozen=True)
class Calibrated:
    """One set of risks in one cohort at one horizon."""

    follow_up: FollowUp
    risk: Floats
    agreement: Agreement

    def numbers(self, confidence: Confidence) -> Numbers:
        """Return the measures with their limits."""
        follow_up, z = self.follow_up, normal_quantile(confidence.level)
        (observed,), (se,) = RiskCurve.of(follow_up.time, follow_up.status).at(follow_up.horizons)
        expected = self.risk.mean()
        ratio = observed / expected if expected > 0 else np.nan
        factor = np.exp(z * se / observed)
        slope, slope_se, curve = self.agreement
        return Numbers(
            observed,
            expected,
            *(ratio, ratio / factor, ratio * factor),
            *(slope, slope - z * slope_se, slope + z * slope_se),
            *(() if curve is None else gaps(curve, self.risk)),
        )

    def groups(
        self, n_groups: int | None, confidence: Confidence, most: int = MOST_GROUPS
    ) -> tuple[Groups, Interval]:
        """Return so many groups, or as many as suit the cohort up to `most`, with their limits."""
        if n_groups is None:
            n_groups = min(max(len(self.risk) // _PATIENTS_IN_A_GROUP, _FEWEST_GROUPS), most)
        groups = calibration_groups(self.follow_up, self.risk, min(n_groups, len(self.risk)))
        error = Influence(groups.observed, groups.se[:, None])
        return groups, confidence.share_limits(error, groups.n_known)

    def remarks(self) -> list[str]:
        """Say where the estimates are not the usual ones."""
        remarks = []
        curve = self.agreement.curve
        if n_certain := int(np.count_nonzero((self.risk == 0) | (self.risk == 1))):
            remarks.append(
                f"{counted(n_certain, 'risk')} of 0 or 1 moved inside for slope and curve"
            )
        lost = " or ".join(self.lost)
        if lost and np.ptp(self.risk) == 0:
            remarks.append(f"no {lost}: everyone has the same risk")
        elif lost:
            remarks.append(f"no {lost}: the risks separate the events from the rest")
        if curve is not None and curve.spline.knots is None:
            remarks.append("the curve is a straight line: too few risks or events for a spline")
        return remarks

    @property
    def lost(self) -> list[str]:
        """The names of what has no finite estimate."""
        lost = []
        if np.isnan(self.agreement.slope):
            lost.append("slope")
        if self.agreement.curve is None:
            lost.append("curve")
        return lost


@dataclass(frozen=True)
class CalibrationSet:
    """The calibrations, of the estimable horizons only."""

    predictions: PredictionSet
    fits: dict[Key, Calibrated]

    @classmethod
    def of(cls, predictions: PredictionSet) -> Self:
        """Fit every slope and curve, and warn once of those that have no estimate."""
        fits = {}
        for key, one, slot in predictions.rows():
            if slot is not None:
                follow_up, risk = one.at(slot)
                fits[key] = Calibrated(follow_up, risk, agreement(follow_up, risk))
        if lost := [predictions.describe(key) for key, fit in fits.items() if fit.lost]:
            warn(
                f"The calibration slope or curve has no finite estimate for {listing(lost)}: "
                "everyone has the same risk, or the risks separate the events from the rest."
            )
        return cls(predictions, fits)

    def summary(self, confidence: Confidence) -> pd.DataFrame:
        """Return one row for each score, cohort and horizon."""
        rows: list[Row] = []
        for key, _, _ in self.predictions.rows():
            numbers, method, remarks = Numbers(), "", []
            if fit := self.fits.get(key):
                numbers, remarks = fit.numbers(confidence), fit.remarks()
                method = (
                    "pseudo-values, logistic spline"
                    if has_competing(fit.follow_up)
                    else "cox spline"
                )
            note = self.predictions.note_on(key, *remarks)
            rows.append({**key._asdict(), **numbers._asdict(), "method": method, "note": note})
        return as_table(rows)

    def group_table(self, n_groups: int | None, confidence: Confidence) -> pd.DataFrame:
        """Return one row for each risk group at each estimable horizon."""
        rows: list[Row] = []
        for key, fit in self.fits.items():
            groups, limits = fit.groups(n_groups, confidence)
            for at, observed in enumerate(groups.observed):
                remark = _LOST_GROUP if np.isnan(observed) else ""
                rows.append(
                    {
                        **key._asdict(),
                        "risk_group": at + 1,
                        "n": int(groups.n[at]),
                        "expected": groups.expected[at],
                        "observed": observed,
                        "se": groups.se[at],
                        "low": limits.low[at],
                        "high": limits.high[at],
                        "method": observed_by(fit.follow_up).lower(),
                        "note": self.predictions.note_on(key, remark),
                    }
                )
        return as_table(rows)
