"""The mean AUC as a scikit-learn scorer, for tuning scikit-survival's models."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from survroc.analyses.common.estimable import EstimableHorizons, report_horizons
from survroc.analyses.roc.method import (
    Method,
    MethodName,
    OptionValue,
    choose_method,
    with_estimator_options,
)
from survroc.analyses.roc.roc_set import event_shares
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.arguments import Predictor, Table, Times
from survroc.input.cohort import read_cohort_and_horizons
from survroc.input.columns import as_frame, is_table
from survroc.input.horizons import read_horizons


@dataclass(frozen=True, repr=False)
class MeanAUCScorer:
    """What `scorer` returns: a class, and not a closure, so that a search can be pickled."""

    times: tuple[float, ...]
    method: Method

    def __call__(self, model: Predictor, features: Table | ArrayLike, y: ArrayLike) -> float:
        """Return the mean AUC of a fitted model on some patients."""
        time, event = _time_and_event(y)
        table = as_frame(features) if is_table(features) else pd.DataFrame(np.asarray(features))
        cohort, horizons = read_cohort_and_horizons(
            time, event, model, data=table, times=self.times
        )
        (score,) = cohort.scores.values()
        estimable = EstimableHorizons.of(cohort, slice(None), horizons)
        fit = ScoreROC.of(self.method.estimator, estimable, score)
        report_horizons({None: fit.estimable}, horizons)
        return float(event_shares(fit) @ fit.auc)

    def __repr__(self) -> str:
        return f"<scorer of the mean AUC at {list(self.times)}: {self.method.title}>"


@with_estimator_options(without=("controls",))
def scorer(*, times: Times, method: MethodName = "ipcw", **options: OptionValue) -> MeanAUCScorer:
    """Make the mean AUC over some horizons the `scoring` of a scikit-learn search.

    The mean is that of `SurvivalROC.integrated`. Censoring is estimated in the fold that is scored.

    Parameters
    ----------
    times : number or list
        The horizons, in the unit of the times in `y`. Every fold should have events before the
        first, and follow-up past the last.
    method : {"ipcw", "km", "nne"}, default "ipcw"
        The estimator, as in `survival_roc`.

    Returns
    -------
    callable
        ``score(model, X, y)``, where `y` is scikit-survival's array of (event, time) records.
        Give it to ``GridSearchCV`` or ``cross_val_score`` as `scoring`.

    References
    ----------
    Lambert J, Chevret S (2016). Summary measure of discrimination in survival models based on
    cumulative/dynamic time-dependent ROC curves. Statistical Methods in Medical Research 25,
    2088-2102.

    Examples
    --------
    >>> import numpy as np
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> y = np.rec.fromarrays([df["died"] == 1, df["days"]], names="event, time")
    >>> class Bilirubin:  # in place of a fitted scikit-survival model
    ...     def predict(self, X):
    ...         return X["bilirubin"]
    >>> mean_auc = sr.scorer(times=[365, 1095, 1825])
    >>> round(mean_auc(Bilirubin(), df[["bilirubin"]], y), 2)
    0.86
    """
    if times is None:
        raise ValueError("`times` is missing: give the horizons, in the unit of the times in `y`.")
    # Checked now: a search would turn an error in each fold into a score of NaN.
    horizons = read_horizons(np.empty(0), years=None, time_unit=None, times=times)
    return MeanAUCScorer(horizons.asked, choose_method(method, **options))


def _time_and_event(y: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
    """Split scikit-survival's outcome, whose fields can have any names."""
    records = np.asarray(y)
    names = records.dtype.names or ()
    if len(names) != 2 or records.dtype[0].kind != "b":
        raise ValueError(
            "The scorer needs `y` as scikit-survival has it: records of a boolean event and a "
            "time, such as sksurv.util.Surv.from_arrays(event, time) makes."
        )
    return records[names[1]], records[names[0]]
