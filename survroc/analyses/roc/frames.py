"""The estimates of a time-dependent ROC analysis as pandas objects."""

import numpy as np
import pandas as pd

from survroc.analyses.common.measures import Key, join_notes
from survroc.analyses.common.tables import as_table
from survroc.analyses.roc.roc_set import ROCSet, incidence


def auc_series(rocs: ROCSet) -> pd.Series:
    """Return the AUCs by horizon, after a level for the scores or cohorts if there are several."""
    values = np.concatenate([fit.estimable.spread(fit.auc) for fit in rocs.fits.values()])
    if len(rocs.fits) == 1:
        index = pd.Index(np.array(rocs.horizons.asked), name="horizon", copy=False)
    else:
        levels = {"score": rocs.scores, "group": rocs.groups}
        levels = {name: level for name, level in levels.items() if len(level) > 1}
        levels["horizon"] = list(rocs.horizons.asked)
        # Codes in the order asked count as sorted, so pandas looks them up without a warning.
        codes = np.indices([len(level) for level in levels.values()]).reshape(len(levels), -1)
        index = pd.MultiIndex(list(levels.values()), codes.tolist(), names=list(levels))
    return pd.Series(values, index, name=f"auc ({rocs.method})", copy=False)


def summary(rocs: ROCSet) -> pd.DataFrame:
    """Return one row for each curve."""
    rows = []
    for (score, group), fit in rocs.fits.items():
        estimable, follow_up = fit.estimable, fit.estimable.follow_up
        numbers = np.array([fit.auc, follow_up.survival(), incidence(follow_up)])
        auc, survival, risk = estimable.spread(numbers)
        for place, note in enumerate(estimable.notes):
            key = Key(score, group, rocs.horizons.asked[place])
            rows.append(
                {
                    **key._asdict(),
                    "method": rocs.method,
                    "auc": auc[place],
                    "n": len(follow_up),
                    "n_cases": estimable.n_cases[place],
                    "n_controls": estimable.n_controls[place],
                    "survival": survival[place],
                    "incidence": risk[place],
                    "note": join_notes(note, rocs.remark(key), rocs.note),
                }
            )
    return as_table(rows)


def points(rocs: ROCSet) -> pd.DataFrame:
    """Return one row for each point of each estimable curve."""
    curves = {key: fit.curve(slot) for key, fit, slot in rocs.curves() if slot is not None}
    cutoffs = [curve.cutoffs for curve in curves.values()]
    names = as_table(
        [{**key._asdict(), "method": rocs.method, "note": rocs.note} for key in curves]
    )
    curve_of_point = np.repeat(np.arange(len(curves)), [len(each) for each in cutoffs])
    columns = {name: names[name].array.take(curve_of_point) for name in names.columns}
    note = columns.pop("note")
    numbers = {
        "cutoff": np.concatenate(cutoffs),
        "fpr": np.concatenate([curve.fpr for curve in curves.values()]),
        "tpr": np.concatenate([curve.tpr for curve in curves.values()]),
    }
    return pd.DataFrame({**columns, **numbers, "note": note}, copy=False)
