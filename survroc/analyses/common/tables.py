"""The tables of intervals, comparisons and means over time, for any measure."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.estimable import NOT_ESTIMABLE
from survroc.analyses.common.measures import AnyFit, Fit, Key, Measures, join_notes
from survroc.analyses.common.options import one_of
from survroc.analyses.common.public import Sealed
from survroc.arrays import Floats
from survroc.inference.shares import is_at_limit
from survroc.inference.uncertainty import SamplingError
from survroc.messages import listing, warn

Row: TypeAlias = dict[str, object]
FitKey: TypeAlias = tuple[Hashable, Hashable]  # score, group

AT_LIMIT = "at the end of its range: the interval rests on the number of subjects"
_NO_ERROR = "an estimate of 0 or 1 shows no error, so the interval and p-value are too small"


def as_table(rows: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    """Return ``pandas.DataFrame(rows)``, in half the time: a small analysis takes little more."""
    columns: dict[str, list[object] | NDArray[np.generic]] = {}
    for name in rows[0]:
        values = [row[name] for row in rows]
        if all(isinstance(value, int | float) for value in values):
            columns[name] = np.array(values)
        elif all(value is None or isinstance(value, str) for value in values):
            columns[name] = np.array(values, dtype=object)
        else:
            columns[name] = values
    return pd.DataFrame(columns, copy=False)


def interval_table(measures: Measures[Fit], confidence: Confidence) -> pd.DataFrame:
    """Return each estimate with its standard error and interval."""
    return as_table(interval_rows(measures, confidence))


def interval_rows(measures: Measures[Fit], confidence: Confidence) -> list[Row]:
    """Return the rows of `interval_table`, for a table that adds to them."""
    rows: list[Row] = []
    for (score, group), fit in measures.fits.items():
        numbers = np.empty((5, 0))
        if fit.estimable.asked:
            error = _error(measures, (score, group), confidence)
            numbers = np.array([error.estimate, *confidence.share_limits(error, fit.trials)])
        estimate, se, low, high, n_failed = fit.estimable.spread(numbers)
        at_limit = is_at_limit(estimate, se if confidence.kind == "logit" else 0.0)
        for place, note in enumerate(fit.estimable.notes):
            key = Key(score, group, measures.horizons.asked[place])
            notes = [note, AT_LIMIT if at_limit[place] else "", measures.remark(key)]
            rows.append(
                {
                    **key._asdict(),
                    measures.name: estimate[place],
                    "se": se[place],
                    "low": low[place],
                    "high": high[place],
                    **how_made(measures, confidence.kind, n_failed[place]),
                    "note": join_notes(*notes, measures.note),
                }
            )
    warn_of_failures(measures, confidence, rows)
    return rows


def comparison_table(
    measures: Measures[Fit], reference: Hashable, across: str | None, confidence: Confidence
) -> pd.DataFrame:
    """Return the difference of each other score (paired), or cohort, from the reference."""
    if isinstance(reference, Sealed):
        raise ValueError(
            "`reference` names a score or a cohort of this result; it is not a second result. "
            "Analyse both in one call: as a list of scores, or as cohorts with `by`."
        )
    if across is None:
        names_a_cohort = reference is not None and reference in measures.groups
        across = "score" if len(measures.scores) > 1 and not names_a_cohort else "group"
    paired = one_of("across", across, ["score", "group"]) == "score"
    names = measures.scores if paired else measures.groups
    if len(names) < 2:
        raise ValueError(
            "There is nothing to compare: give several scores (paired, on the same subjects), or "
            "split the rows into cohorts with `by` (unpaired)."
        )
    reference = names[0] if reference is None else one_of("reference", reference, names)

    rows: list[Row] = []
    baselines: dict[FitKey, SamplingError] = {}
    for score, group in measures.fits:
        baseline = (reference, group) if paired else (score, reference)
        if baseline == (score, group):
            continue
        for numbers in _differences(measures, (score, group), baseline, confidence, baselines):
            rows.append({"score": score, "reference": reference, "group": group, **numbers})
    warn_of_failures(measures, confidence, rows)
    return as_table(rows)


def _differences(
    measures: Measures[Fit],
    key: FitKey,
    baseline: FitKey,
    confidence: Confidence,
    baselines: dict[FitKey, SamplingError],
) -> Iterator[Row]:
    """Yield one fit minus another at each horizon. `baselines` keeps errors that are used again."""
    ours, theirs = measures.fits[key].estimable, measures.fits[baseline].estimable
    shared = [place for place in ours.asked if place in theirs.asked]  # cohorts lose different ones
    numbers = np.full((6, len(ours.reasons)), np.nan)
    at_limit = np.zeros(len(ours.reasons), dtype=bool)
    if shared:
        if baseline not in baselines:
            baselines[baseline] = _error(measures, baseline, confidence)
        first = _error(measures, key, confidence).take([ours.asked.index(at) for at in shared])
        second = baselines[baseline].take([theirs.asked.index(at) for at in shared])
        same_cohort = key[1] == baseline[1]
        error = first.minus(second, paired=same_cohort)  # type: ignore[arg-type]  # of one kind
        numbers[:, shared] = [error.estimate, error.p_value(), *confidence.limits(error)]
        at_limit[shared] = is_at_limit(first.estimate) | is_at_limit(second.estimate)

    difference, p_value, se, low, high, n_failed = numbers
    kind = "wald" if confidence.resampling is None else "bootstrap"  # a difference has no logit
    for place, notes in enumerate(zip(ours.notes, theirs.notes, strict=True)):
        yield {
            "horizon": measures.horizons.asked[place],
            "difference": difference[place],
            "low": np.maximum(low[place], -1),
            "high": np.minimum(high[place], 1),
            "p_value": p_value[place],
            "se": se[place],
            **how_made(measures, kind, n_failed[place]),
            "note": join_notes(*notes, _NO_ERROR if at_limit[place] else "", measures.note),
        }


def integrated_table(
    measures: Measures[AnyFit], confidence: Confidence, weights_of: Callable[[AnyFit], Floats]
) -> pd.DataFrame:
    """Return each fit's mean over its estimable horizons, with weights that sum to 1."""
    rows: list[Row] = []
    for (score, group), fit in measures.fits.items():
        numbers, note = np.full(5, np.nan), NOT_ESTIMABLE
        if fit.estimable.asked:
            error = _error(measures, (score, group), confidence).weighted_sum(weights_of(fit))
            limits = confidence.share_limits(error, np.min(fit.trials, keepdims=True))
            numbers, note = np.ravel([error.estimate, *limits]), _left_out(fit)
        estimate, se, low, high, n_failed = numbers
        rows.append(
            {
                "score": score,
                "group": group,
                measures.name: estimate,
                "se": se,
                "low": low,
                "high": high,
                **how_made(measures, confidence.kind, n_failed),
                "note": join_notes(note, measures.note),
            }
        )
    warn_of_failures(measures, confidence, rows)
    return as_table(rows)


def _left_out(fit: Fit) -> str:
    horizons = fit.estimable.horizons
    pairs = zip(horizons.asked, fit.estimable.reasons, strict=True)
    lost = [horizons.label(horizon) for horizon, reason in pairs if reason]
    return f"without {listing(lost)} ({NOT_ESTIMABLE})" if lost else ""


def _error(measures: Measures[Fit], key: FitKey, confidence: Confidence) -> SamplingError:
    return measures.fits[key].error(confidence.resampling_of(measures.groups.index(key[1])))


def how_made(measures: Measures[Fit], kind: str, n_failed: float) -> Row:
    """Return the columns that say how an interval was made."""
    count = 0 if np.isnan(n_failed) else int(n_failed)
    return {"method": measures.method, "interval": kind, "n_failed": count}


def warn_of_failures(
    measures: Measures[Fit], confidence: Confidence, rows: Iterable[Mapping[str, object]]
) -> None:
    """Warn once of the rows whose bootstrap lost resamples."""
    if confidence.resampling is None:
        return
    places = []
    for row in rows:
        if row["n_failed"]:
            where = measures.describe(row["score"], row["group"], row.get("horizon"))
            places.append(f"{row['n_failed']:,} for {where}")
    if places:
        warn(
            f"Of {confidence.resampling.n_resamples:,} resamples, some gave no estimate, as when "
            f"they hold no case or no control, and were left out: {listing(places)}. "
            "These intervals may be too narrow."
        )
