"""The time-dependent AUC of each of many markers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import NOT_ESTIMABLE, EstimableHorizons, report
from survroc.analyses.roc.method import choose_method
from survroc.analyses.roc.roc_set import clipping_note, warn_of_clipping, was_clipped
from survroc.analyses.roc.score_roc import CURVE_VALUES
from survroc.analyses.screens.notes import join_notes, marker_notes
from survroc.arrays import Floats
from survroc.batches import in_batches
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import Estimator
from survroc.input.cohort import Cohort
from survroc.input.horizons import Horizons, read_horizons
from survroc.input.markers import read_markers
from survroc.messages import counted


def screen_auc(
    time: Any,
    event: Any,
    markers: Any,
    *,
    data: Any = None,
    years: Any = None,
    time_unit: str | None = None,
    times: Any = None,
    method: str = "km",
    event_value: Any = None,
    entry: Any = None,
    censoring: str | None = None,
    competing: Any = None,
    controls: str | None = None,
    span: float | None = None,
    window: str | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Return what `survival_roc` gives for each marker on its own, as a long table.

    Parameters
    ----------
    markers : list of column names in `data`, or DataFrame
        A DataFrame has one row for each patient, and is matched by its index. A marker with
        missing values uses the patients who have it.
    n_jobs : int, optional
        Processes to use, -1 for all, through joblib.

    The other parameters are those of `survival_roc`.

    Returns
    -------
    pandas.DataFrame
        `marker, horizon, auc, direction, strength, method, n, note`. `auc` is never flipped: below
        0.5, `direction` is "protective". Rank by `strength`, the larger of AUC and 1 - AUC.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.read_table("data/pbc.csv")
    >>> table = sr.screen_auc("days", "died", ["age", "albumin"], data=df, times=1825)
    >>> table["direction"].tolist()
    ['risk', 'protective']
    """
    chosen = choose_method(
        method,
        entry=entry,
        censoring=censoring,
        competing=competing,
        controls=controls,
        span=span,
        window=window,
    )
    cohort, table = read_markers(
        time, event, markers, data, entry=entry, event_value=event_value, competing=competing
    )
    horizons = read_horizons(cohort.time, years, time_unit, times)
    estimable = EstimableHorizons.of(cohort, slice(None), horizons, chosen.estimator)
    report({None: estimable.notes}, horizons)
    rows = estimable.follow_up.rows
    work = partial(_screen, chosen.estimator, cohort.take(rows), horizons, estimable)
    raw, sizes, notes = in_batches(
        work, partial(table.values, subjects=rows), len(table.names), len(rows), n_jobs
    )

    raw, notes, count = raw.ravel(), join_notes(notes.ravel(), cohort.note), len(horizons.asked)
    if (clipped := np.flatnonzero(was_clipped(raw))).size:
        notes[clipped] = join_notes(
            notes[clipped], np.array([clipping_note(raw[at]) for at in clipped], dtype=object)
        )
        warn_of_clipping(f"{counted(len(clipped), 'row')}, each with a note")
    auc = raw.clip(0, 1)
    side = np.nan_to_num(np.sign(np.round(auc - 0.5, 12))).astype(int)
    columns = {
        "marker": table.names.repeat(count),
        "horizon": np.tile(horizons.asked, len(table.names)),
        "auc": auc,
        "direction": np.array(["", "risk", "protective"], dtype=object)[side],
        "strength": np.maximum(auc, 1 - auc),
        "method": chosen.label,
        "n": sizes.repeat(count),
        "note": notes,
    }
    return pd.DataFrame(columns, copy=False)


def _screen(
    estimator: Estimator,
    cohort: Cohort,
    horizons: Horizons,
    everyone: EstimableHorizons,
    values: Floats,
) -> tuple[Any, ...]:
    """Return the raw AUCs, sizes and notes of markers whose subjects are in time order."""
    sizes, remarks = marker_notes(values)
    auc = np.full((len(values), len(horizons.asked)), np.nan)
    notes = np.full(auc.shape, f"{NOT_ESTIMABLE}: no values", dtype=object)
    for markers, estimable, scores in _by_subjects(
        estimator, cohort, horizons, everyone, values, sizes
    ):
        ranking = Ranking.of(scores)
        parts = estimable.parts(CURVE_VALUES // len(scores))
        areas = [estimator.auc(follow_up, ranking) for _, follow_up in parts]
        auc[markers] = estimable.spread(np.hstack([np.empty((len(scores), 0)), *areas]))
        notes[markers] = estimable.notes
    return auc, sizes, join_notes(notes, remarks[:, None])


def _by_subjects(
    estimator: Estimator,
    cohort: Cohort,
    horizons: Horizons,
    everyone: EstimableHorizons,
    values: Floats,
    sizes: Any,
) -> Iterator[tuple[Any, EstimableHorizons, Floats]]:
    """Yield the complete markers together, then each other one with its own subjects."""
    complete = sizes == values.shape[1]
    if complete.any():
        yield complete, everyone, values if complete.all() else values[complete]
    for marker in np.flatnonzero(~complete & (sizes > 0)):
        known = np.flatnonzero(~np.isnan(values[marker]))
        estimable = EstimableHorizons.of(cohort, known, horizons, estimator)
        yield [marker], estimable, values[marker, known[estimable.follow_up.rows]][None]
