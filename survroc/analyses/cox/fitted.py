"""A Cox model together with the names and levels of its terms: its tables and predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import FEW
from survroc.arguments import Table, Times
from survroc.arrays import Floats, Ints
from survroc.estimators.cox.model import FittedCox, fit_model, weighted_sum
from survroc.estimators.cox.proportional import trend_statistics
from survroc.estimators.follow_up import HORIZON_TOLERANCE
from survroc.inference.wald import hazard_ratios
from survroc.input.cohort import Cohort
from survroc.input.columns import as_patients
from survroc.input.covariates import Encoding
from survroc.input.horizons import Horizons
from survroc.messages import counted, listing, quoted, warn

# A table of patients, or one patient's value for each covariate.
Patients: TypeAlias = Table | pd.Series | Mapping[str, object]
USUAL_YEARS = (1, 3, 5)  # of a nomogram and a calibration plot


@dataclass(frozen=True)
class NamedCox:
    """A fit, and how it was made from a cohort."""

    cox: FittedCox
    encoding: Encoding
    cohort: Cohort  # in time order, like the fit
    notes: tuple[str, ...]  # on the model as a whole

    @property
    def n(self) -> int:
        """The number of patients."""
        return len(self.cohort.time)

    @property
    def n_events(self) -> int:
        """The number of events."""
        return len(self.cox.sets.events)

    @property
    def description(self) -> str:
        """The size of the cohort, for a caption."""
        return f"{counted(self.n, 'patient')}, {counted(self.n_events, 'event')}"

    def table(self, univariate: bool, level: float) -> pd.DataFrame:
        """Return a row for each numeric term and for each level."""
        coefficient, se = self._alone if univariate else (self.cox.coefficients, self.cox.se)
        names, levels, columns, notes = [], [], [], []
        for term, span in zip(self.encoding.terms, self.encoding.spans, strict=True):
            own = dict(zip(term.columns, range(span.start, span.stop), strict=True))
            for each in term.levels or ("",):
                names.append(term.name)
                levels.append(each)
                columns.append(own.get(each, -1))
        sizes, events = level_counts(self.encoding, self.cox.x, self.cox.sets.events)
        for each, column, count in zip(levels, columns, events, strict=True):
            parts = ["reference"] if column < 0 else []
            if each and count < FEW:
                parts.append(f"only {counted(count, 'event')}")
            notes.append("; ".join([*parts, *self.notes]))
        # Column -1 is the reference's: a coefficient of 0, which was not estimated.
        coefficient, se = np.append(coefficient, 0)[columns], np.append(se, np.nan)[columns]
        estimates = {"coefficient": coefficient, "se": se, **hazard_ratios(coefficient, se, level)}
        return pd.DataFrame(
            {
                "term": names,
                "level": levels,
                "n": np.array(sizes),
                **estimates,
                "n_events": np.array(events),
                "note": notes,
            }
        )

    @cached_property
    def _alone(self) -> tuple[Floats, Floats]:
        """The coefficients and standard errors of a model for each term on its own."""
        # These exist: a term that separated the events alone would do so in the whole model too.
        time, is_event = self.cox.time, self.cox.sets.happened[0] > 0
        fits = [fit_model(time, is_event, self.cox.x[span]) for span in self.encoding.spans]
        coefficients = np.concatenate([fit.coefficients for fit in fits])
        return coefficients, np.concatenate([fit.se for fit in fits])

    def hazards_table(self) -> pd.DataFrame:
        """Return the test of proportional hazards for each term, and for all."""
        from scipy.special import chdtrc

        spans = [*self.encoding.spans, slice(0, len(self.cox.x))]
        statistic = trend_statistics(self.cox, spans)
        df = np.array([span.stop - span.start for span in spans])
        untestable = ["not estimable: too few event times", *self.notes]
        return pd.DataFrame(
            {
                "term": [*(term.name for term in self.encoding.terms), "GLOBAL"],
                "statistic": statistic,
                "df": df,
                "p_value": chdtrc(df, statistic),
                "note": [
                    "; ".join(untestable if np.isnan(one) else self.notes) for one in statistic
                ],
            }
        )

    def covariates(self, data: Patients | None) -> tuple[Floats, pd.Index]:
        """Return the (k, rows) covariates of some patients, or of the model's own, and labels."""
        if data is None:
            rows = np.arange(len(self.cohort.index))[self.cohort.rows]
            as_given = rows.argsort()
            return self.cox.x[:, as_given], self.cohort.index[rows[as_given]]
        table = as_patients(data)
        return self.encoding.encode(table), table.index

    def warn_of_other_scales(self, x: Floats) -> None:
        """Warn of each covariate that most of these patients have outside the fitted range."""
        lowest, highest = self.cox.x.min(axis=1), self.cox.x.max(axis=1)
        n_outside = np.count_nonzero((x < lowest[:, None]) | (x > highest[:, None]), axis=1)
        for at in np.flatnonzero(2 * n_outside > np.count_nonzero(~np.isnan(x), axis=1)):
            warn(
                f"{quoted(self.encoding.labels[at][0])} has a median of {np.nanmedian(x[at]):.4g} "
                f"here, but ran from {lowest[at]:.4g} to {highest[at]:.4g} in the fit, so these "
                "predictions are extrapolated. Check that its unit is the same."
            )

    def predictor(self, x: Floats) -> Floats:
        """Return the linear predictor, centred as R's is: columns of 0 and 1 stay as they are."""
        is_indicator = np.isin(self.cox.x, (-1, 0, 1)).all(axis=1)
        origin = np.where(is_indicator, 0, self.cox.center)
        return weighted_sum(self.cox.coefficients, x - origin[:, None])

    def horizons(self, years: Times | None, times: Times | None) -> tuple[Horizons, Ints]:
        """Check the horizons; also return the places of those within follow-up."""
        horizons = self.cohort.horizons(years, times)
        last = self.cox.time[-1]
        is_past = horizons.times > last * (1 + HORIZON_TOLERANCE)
        if is_past.any():
            labels = listing(horizons.label(horizons.asked[at]) for at in np.flatnonzero(is_past))
            end = f"{last * horizons.asked[0] / horizons.times[0]:.4g} {horizons.unit or ''}"
            problem = f"The model has no risk past its last follow-up ({end.strip()}): {labels}."
            if is_past.all():
                raise ValueError(f"{problem} Check `time_unit`, or choose earlier horizons.")
            warn(problem)
        return horizons, np.flatnonzero(~is_past)


def in_time_order(cohort: Cohort, order: Ints) -> Cohort:
    """Return a cohort's outcomes in this order, sharing nothing with the caller's table."""
    return replace(cohort, covariates=None).take(order)


def level_counts(encoding: Encoding, x: Floats, events: Ints) -> tuple[list[int], list[int]]:
    """Count the patients, and the events, of each level and each numeric term, in order."""

    def count(of: Floats) -> list[int]:
        counts = []
        for term, span in zip(encoding.terms, encoding.spans, strict=True):
            own = of[span].sum(axis=1).astype(int).tolist() if term.levels else []
            at = term.levels.index(term.reference) if term.levels else 0
            counts += [*own[:at], of.shape[1] - sum(own), *own[at:]]
        return counts

    return count(x), count(x[:, events])
