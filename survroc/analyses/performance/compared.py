"""What the results of the C-index and the Brier score share: paired and unpaired comparisons."""

from collections.abc import Hashable
from typing import Literal, Unpack

import pandas as pd

from survroc.analyses.common.confidence import Confidence, IntervalOptions
from survroc.analyses.common.measures import Fit, Measures
from survroc.analyses.common.results import Tabular
from survroc.analyses.common.tables import comparison_table


class Compared(Tabular):
    """A result whose scores, or cohorts, can be compared."""

    _measures: Measures[Fit]

    def compare(
        self,
        reference: Hashable = None,
        *,
        across: Literal["score", "group"] | None = None,
        **interval_options: Unpack[IntervalOptions],
    ) -> pd.DataFrame:
        """Return each other score's estimate minus the reference's, with a two-sided test.

        Parameters
        ----------
        reference : name, optional
            The score or cohort that the others are compared with: the first, unless named.
        across : {"score", "group"}, optional
            Compare scores, paired on the same patients, or cohorts, unpaired. By default, scores
            where there are several.
        **interval_options : dict
            Those of `SurvivalROC.confidence_interval`. A difference has Wald's interval.

        Returns
        -------
        pandas.DataFrame
            `score, reference, group, horizon, difference, low, high, p_value, se, method,
            interval, n_failed, note`. The p-values are not adjusted for several horizons.
        """
        confidence = Confidence.of(**interval_options)
        return comparison_table(self._measures, reference, across, confidence)
