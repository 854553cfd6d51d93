"""The check for censoring that depends on the score, which biases `km` and plain `ipcw`."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from survroc.analyses.common.measures import Key
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.arrays import Floats
from survroc.estimators.censoring import dependence_z
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import Estimator
from survroc.estimators.roc.ipcw import InverseWeighting
from survroc.estimators.roc.km import KaplanMeier
from survroc.input.cohort import Cohort

CLEAR_Z = 3.0  # p < 0.003
LARGEST_GAP = 0.015  # a wider one is 0.02 or more to two decimals
# A dependence that so many subjects do not show is too weak to move an AUC.
_ENOUGH_SUBJECTS = 5000


def adjusted_aucs(
    cohort: Cohort, fits: Mapping[tuple[Hashable, Hashable], ScoreROC]
) -> dict[Key, float]:
    """Return the Cox-adjusted AUC of each curve that dependent censoring has clearly moved."""
    moved: dict[Key, float] = {}
    if cohort.entry is not None:  # the adjusted estimator does not allow for delayed entry
        return moved
    for (name, group), fit in fits.items():
        estimable, score = fit.estimable, cohort.scores[name][..., cohort.groups[group]]
        if not (_assumes_independence(fit.estimator) and estimable.asked and _depends(fit, score)):
            continue
        adjusted = ScoreROC.of(_with_cox_censoring(fit.estimator), estimable, score)
        ours, theirs = estimable.spread(fit.auc), adjusted.estimable.spread(adjusted.auc)
        for place in np.flatnonzero(np.abs(ours - theirs) > LARGEST_GAP):
            moved[Key(name, group, estimable.horizons.asked[place])] = float(theirs[place])
    return moved


def _assumes_independence(estimator: Estimator) -> bool:
    if isinstance(estimator, InverseWeighting):
        return estimator.censoring == "km"
    return isinstance(estimator, KaplanMeier)


def _with_cox_censoring(estimator: Estimator) -> Estimator:
    if isinstance(estimator, InverseWeighting):
        return replace(estimator, censoring="cox")  # with the same controls
    return InverseWeighting(censoring="cox")


def _depends(fit: ScoreROC, score: Floats) -> bool:
    """Test the censorings before the last horizon: in a large cohort, on an even sample of it."""
    follow_up, ranking = fit.estimable.follow_up, fit.rankings[-1]
    status = follow_up.status[: follow_up.cuts[-1]]
    step = len(follow_up) // _ENOUGH_SUBJECTS
    if step > 1:
        if score.ndim > 1:
            score = score[fit.estimable.asked[-1]]
        status, ranking = status[::step], Ranking.of(score[None, follow_up.rows[::step]])
    return abs(dependence_z(status, ranking)) > CLEAR_Z
