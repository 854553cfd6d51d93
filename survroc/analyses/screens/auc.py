"""The time-dependent AUC of each of many markers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import (
    FEW,
    NOT_ESTIMABLE,
    EstimableHorizons,
    report_horizons,
)
from survroc.analyses.roc.method import (
    MethodName,
    OptionValue,
    choose_method,
    with_estimator_options,
)
from survroc.analyses.roc.roc_set import clipping_note, warn_of_clipping, was_clipped
from survroc.analyses.roc.score_roc import CURVE_VALUES
from survroc.analyses.screens.notes import Notes, join_notes, marker_notes
from survroc.arguments import Column, Columns, Table, Time, Times, TimeUnit, Values
from survroc.arrays import Bools, Floats, Ints
from survroc.batches import in_batches
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import Estimator
from survroc.input.cohort import Cohort
from survroc.input.markers import read_markers
from survroc.messages import counted


@with_estimator_options()
def screen_auc(
    time: Time,
    event: Column,
    markers: Columns,
    *,
    data: Table | None = None,
    years: Times | None = None,
    time_unit: TimeUnit | None = None,
    times: Times | None = None,
    method: MethodName = "km",
    event_value: Values = None,
    entry: Column | None = None,
    competing: Values = None,
    n_jobs: int | None = None,
    **options: OptionValue,
) -> pd.DataFrame:
    """Return the AUC that `survival_roc` gives for each marker on its own, as a long table.

    Parameters
    ----------
    time : array-like, or column name in `data`
        The follow-up time, or a duration. Of a list of names, each patient's latest is used.
    event : array-like, or column name in `data`
        Whether follow-up ended in the event or was censored.
    markers : list of column names in `data`, or DataFrame
        A DataFrame has one row for each patient, and is matched by its index. A marker with
        missing values uses the patients who have it.
    data : pandas or polars DataFrame, optional
        The table that holds the named columns.
    years : number or list, default 1 to 5
        The horizons in years. Needs `time_unit`.
    time_unit : {"days", "months", "years"}, optional
        The unit of `time`. A year is 365 days. It is never guessed.
    times : number or list, optional
        In place of `years`: the horizons in the unit of `time`.
    method : {"km", "ipcw", "nne"}, default "km"
        The estimator, as in `survival_roc`.
    event_value : value or list, optional
        The value of `event` that is the event. Not needed for 0/1, booleans or Dead/Alive.
    entry : array-like or column name, optional
        For "km" and "nne". The time at which each subject came under observation.
    competing : value or list, optional
        For "ipcw". The values of `event` that are competing events.
    n_jobs : int, optional
        Processes to use, -1 for all, through joblib.

    Returns
    -------
    pandas.DataFrame
        `marker, horizon, auc, direction, strength, method, n, note`. `auc` is never flipped: below
        0.5, `direction` is "protective". Rank by `strength`, the larger of AUC and 1 - AUC. It is
        NaN, which sorts last, where a marker's missing values leave it fewer than 5 cases or
        controls: two patients give a perfect AUC by chance alone.

    References
    ----------
    Heagerty PJ, Lumley T, Pepe MS (2000). Time-dependent ROC curves for censored survival data
    and a diagnostic marker. Biometrics 56:337-344.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> table = sr.screen_auc("days", "died", ["age", "albumin"], data=df, times=1825)
    >>> table["direction"].tolist()
    ['risk', 'protective']
    """
    chosen = choose_method(method, entry=entry, competing=competing, **options)
    cohort, table = read_markers(
        time,
        event,
        markers,
        data,
        time_unit=time_unit,
        entry=entry,
        event_value=event_value,
        competing=competing,
    )
    horizons = cohort.horizons(years, times)
    estimator = chosen.estimator
    everyone = EstimableHorizons.of(cohort, slice(None), horizons, estimator.competing_are_controls)
    report_horizons({None: everyone}, horizons)

    in_time_order = everyone.follow_up.rows
    screen = _Screen(estimator, cohort.take(in_time_order), everyone)
    fetch = partial(table.values, subjects=in_time_order)
    raw_auc, is_too_few, sizes, notes = in_batches(
        screen.run, fetch, len(table.names), len(in_time_order), n_jobs
    )

    raw_auc = raw_auc.ravel()  # a row for each marker and horizon
    notes = _note_clipping(raw_auc, join_notes(notes.ravel(), cohort.note))
    auc = raw_auc.clip(0, 1)
    n_horizons = len(horizons.asked)
    columns = {
        "marker": table.names.repeat(n_horizons),
        "horizon": np.tile(horizons.asked, len(table.names)),
        "auc": auc,
        "direction": _directions(auc),
        "strength": np.where(is_too_few.ravel(), np.nan, np.maximum(auc, 1 - auc)),
        "method": chosen.label,
        "n": sizes.repeat(n_horizons),
        "note": notes,
    }
    return pd.DataFrame(columns, copy=False)


@dataclass(frozen=True)
class _Screen:
    """What all batches of markers share. The cohort is in time order."""

    estimator: Estimator
    cohort: Cohort
    everyone: EstimableHorizons

    def run(self, values: Floats) -> tuple[Floats, Bools, Ints, Notes]:
        """Return some markers' raw AUCs, which of those rest on too few, their sizes and notes."""
        sizes, remarks = marker_notes(values)
        shape = (len(values), len(self.everyone.reasons))
        auc, is_too_few = np.full(shape, np.nan), np.zeros(shape, dtype=bool)
        notes = np.full(shape, f"{NOT_ESTIMABLE}: no values", dtype=object)
        for markers, estimable, scores in self._by_subjects(values, sizes):
            auc[markers] = areas = self._areas(estimable, scores)
            is_too_few[markers] = self._left_with_too_few(estimable)
            notes[markers] = self._notes(estimable, areas)
        return auc, is_too_few, sizes, join_notes(notes, remarks[:, None])

    def _by_subjects(
        self, values: Floats, sizes: Ints
    ) -> Iterator[tuple[Ints, EstimableHorizons, Floats]]:
        """Yield the complete markers together, then each other one with its own subjects."""
        is_complete = sizes == values.shape[1]
        complete = np.flatnonzero(is_complete)
        if len(complete) == len(values):
            yield complete, self.everyone, values  # without a copy
        elif len(complete):
            yield complete, self.everyone, values[complete]
        for marker in np.flatnonzero(~is_complete & (sizes > 0)):
            known = np.flatnonzero(~np.isnan(values[marker]))
            estimable = EstimableHorizons.of(
                self.cohort, known, self.everyone.horizons, self.estimator.competing_are_controls
            )
            scores = values[marker, known[estimable.follow_up.rows]]
            yield np.array([marker]), estimable, scores[None]

    def _areas(self, estimable: EstimableHorizons, scores: Floats) -> Floats:
        """Return the raw AUCs, as (markers, horizons asked)."""
        ranking = Ranking.of(scores)
        areas = np.empty((len(scores), len(estimable.asked)))
        for slots, follow_up in estimable.parts(CURVE_VALUES // len(scores)):
            areas[:, slots] = self.estimator.auc(follow_up, ranking)
        return estimable.spread(areas)

    def _left_with_too_few(self, estimable: EstimableHorizons) -> Bools:
        """Whether missing values leave each horizon short of cases or of controls."""
        # Where the whole cohort has few, that is no reason to rank one marker below another.
        own = np.array([estimable.n_cases, estimable.n_controls])
        enough = np.minimum([self.everyone.n_cases, self.everyone.n_controls], FEW)
        return np.any(own < enough, axis=0)

    def _notes(self, estimable: EstimableHorizons, areas: Floats) -> Notes:
        """Return the horizons' notes, and the reason wherever the estimator itself gave no AUC."""
        notes = np.array(estimable.notes, dtype=object)
        is_estimable = np.array([reason is None for reason in estimable.reasons])
        has_failed = np.isnan(areas) & is_estimable
        if not has_failed.any():
            return notes
        return np.where(has_failed, f"{NOT_ESTIMABLE}: {estimable.reason_for_nan.value}", notes)


def _note_clipping(raw_auc: Floats, notes: Notes) -> Notes:
    """Add to the note of each impossible AUC, and warn once of them all."""
    clipped = np.flatnonzero(was_clipped(raw_auc))
    if not len(clipped):
        return notes
    warn_of_clipping(f"{counted(len(clipped), 'row')}, each with a note")
    remarks = np.full(len(notes), "", dtype=object)
    remarks[clipped] = [clipping_note(value) for value in raw_auc[clipped]]
    return join_notes(notes, remarks)


def _directions(auc: Floats) -> Notes:
    """Name the side of 0.5 that each AUC is on, if it differs by more than rounding."""
    excess = np.round(auc - 0.5, 12)
    directions = np.full(len(auc), "", dtype=object)
    directions[excess > 0] = "risk"
    directions[excess < 0] = "protective"
    return directions
