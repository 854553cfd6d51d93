"""A cutoff read from the time-dependent ROC curve at one horizon."""

from dataclasses import dataclass
from typing import cast

import pandas as pd

from survroc.analyses.roc.analysis import survival_roc
from survroc.analyses.roc.method import MethodName
from survroc.arguments import Times, TimeUnit
from survroc.arrays import COMPETING, EVENT
from survroc.estimators.follow_up import FollowUp
from survroc.inference.cutoffs import Rule, RuleName
from survroc.input.cohort import Cohort


@dataclass(frozen=True)
class ROCCutoff:
    """A rule of `SurvivalROC.best_cutoff`, with the curve to apply it to."""

    rule: Rule
    method: MethodName
    horizon: float  # as it was asked
    is_in_years: bool
    time_unit: TimeUnit | None

    @classmethod
    def of(
        cls,
        rule: Rule,
        method: MethodName | None,
        cohort: Cohort,
        years: Times | None,
        times: Times | None,
    ) -> "ROCCutoff":
        """Check that there is one horizon, and choose the estimator if the user did not."""
        is_asked = years is not None or times is not None
        asked = cohort.horizons(years, times).asked if is_asked else ()
        if len(asked) != 1:
            raise ValueError(
                f"`cutoff={rule.name!r}` reads the ROC curve at one horizon. Give it, as `years=3` "
                "with `time_unit`, or with `times`."
            )
        if method is None:
            method = "ipcw" if (cohort.status == COMPETING).any() else "km"
        unit = cast(TimeUnit | None, cohort.time_unit)
        return cls(rule, method, asked[0], years is not None, unit)

    def find(self, follow_up: FollowUp, score: pd.Series) -> float:
        """Return the best cutoff for these patients; NaN if none meets the rule."""
        roc = survival_roc(
            follow_up.time,
            follow_up.status,
            score,
            years=self.horizon if self.is_in_years else None,
            times=None if self.is_in_years else self.horizon,
            time_unit=self.time_unit,
            method=self.method,
            event_value=EVENT,
            competing=COMPETING if follow_up.has_competing else None,
        )
        best = roc.best_cutoff(cast(RuleName, self.rule.name), at_least=self.rule.at_least)
        return float(best["cutoff"].item())
