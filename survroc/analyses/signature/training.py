"""The patients that a signature is fitted on, as arrays."""

from dataclasses import dataclass, replace

import numpy as np

from survroc.analyses.cox.faults import describe_faults
from survroc.analyses.signature.preparation import Transform, refuse_negative
from survroc.analyses.signature.scale import warn_if_unlogged
from survroc.analyses.signature.scoring import Terms
from survroc.arrays import EVENT, Bools, Floats, Ints
from survroc.estimators.cox.model import NoEstimateError, fit_model
from survroc.estimators.follow_up import time_order
from survroc.input.cohort import Cohort
from survroc.input.covariates import Encoding, read_covariate
from survroc.input.markers import Markers
from survroc.messages import quoted


@dataclass(frozen=True)
class TrainingSet:
    """Outcomes, and the values of every term that a signature could hold. It owns its arrays."""

    time: Floats
    is_event: Bools  # a competing event censors, so the hazards are cause-specific
    terms: Terms
    values: Floats  # (terms, subjects), NaN where a marker is missing
    is_measured: Bools  # whether each term is a quantity, and not a category or a 0/1 flag

    @classmethod
    def of(cls, cohort: Cohort, markers: Markers) -> "TrainingSet":
        """Encode the cohort's covariates, and put them before the markers."""
        names, values = markers.names, markers.values(slice(None))
        encoding = Encoding(())
        if cohort.covariates:
            read = [read_covariate(column) for _, column in cohort.covariates.items()]
            covariates, columns = zip(*read, strict=True)
            encoding, encoded = Encoding.learn(covariates, columns, {})
            # A covariate may be listed among the markers too, as it is for glmnet.
            is_marker = ~names.isin(list(cohort.covariates))
            if not is_marker.any():
                raise ValueError(
                    "Every marker is `unpenalized`, so there is nothing to select. For a model of "
                    "these alone, use survroc.cox_model."
                )
            names, values = names[is_marker], np.vstack([encoded, values[is_marker]])
        levels = {name: tuple(map(str, each.names)) for name, each in markers.levels.items()}
        terms = Terms(markers.names, levels, encoding).with_markers(names)
        is_flag = ((values == 0) | (values == 1) | np.isnan(values)).all(axis=1)
        is_flag &= (values == 1).any(axis=1)
        is_measured = ~is_flag & ~terms.names.isin(list(levels))
        return cls(cohort.time.copy(), cohort.status == EVENT, terms, values, is_measured)

    def check(self, transform: Transform | None) -> None:
        """Refuse what no fit could use, and warn of markers that look unlogged."""
        if not self.is_event.any():
            raise ValueError("None of the patients who can be used had the event. Check `event`.")
        is_expression = self.is_marker & self.is_measured
        if transform == "log2":
            refuse_negative(self.values, is_expression, self.terms.names)
        else:
            warn_if_unlogged(self.values[is_expression])
        if self.terms.n_free:
            self._check_covariates()

    def _check_covariates(self) -> None:
        """Raise unless they have an estimate on their own: no penalty will hold them back."""
        order = self.time_order
        try:
            fit_model(
                self.time[order], self.is_event[order], self.values[~self.is_marker][:, order]
            )
        except NoEstimateError as error:
            causes = describe_faults(error.faults, list(map(quoted, self.terms.names)))
            raise ValueError(
                f"The `unpenalized` covariates have no finite, unique estimate: {causes}. Merge "
                "rare levels, or leave the covariate out."
            ) from None

    @property
    def time_order(self) -> Ints:
        """The order of the patients that the Cox fitters need."""
        return time_order(self.time, self.is_event.astype(int))

    def take(self, subjects: Ints) -> "TrainingSet":
        """Return some of the patients, in this order."""
        time, is_event = self.time[subjects], self.is_event[subjects]
        return replace(self, time=time, is_event=is_event, values=self.values.take(subjects, 1))

    @property
    def is_marker(self) -> Bools:
        """Whether each term is a marker, and not a covariate's."""
        return np.arange(len(self.values)) >= self.terms.n_free
