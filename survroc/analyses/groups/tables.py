"""The tables of risk groups."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from survroc.analyses.common.tables import as_table
from survroc.analyses.groups.bands import Bands
from survroc.analyses.groups.comparison import Comparison
from survroc.analyses.groups.cutoffs import LEVELS
from survroc.analyses.groups.grouping import Grouping
from survroc.arrays import COMPETING, EVENT, Floats
from survroc.estimators.follow_up import HORIZON_TOLERANCE
from survroc.input.horizons import Horizons
from survroc.messages import quoted

Row = dict[str, object]


def summary_table(grouping: Grouping) -> pd.DataFrame:
    """Return a row for each cohort, and for each group in it but the reference."""
    cutter = grouping.cutter
    horizon = np.nan if cutter.roc is None else cutter.roc.horizon
    rows = []
    for cohort, comparison in grouping.comparisons.items():
        for number, ratio in comparison.hazard_ratios.items():
            rows.append(
                {
                    "score": cutter.score_name,
                    "group": cohort,
                    "horizon": horizon,
                    "rule": cutter.label,
                    **_what_is_compared(grouping, comparison, number),
                    "corrected_p": comparison.corrected_p,
                    "logrank_p": comparison.logrank_p,
                    "hazard_ratio": ratio.value,
                    "low": ratio.low,
                    "high": ratio.high,
                    "c_index": comparison.c_index.value,
                    "c_low": comparison.c_index.low,
                    "c_high": comparison.c_index.high,
                    "note": "; ".join(_summary_notes(grouping, cohort, number)),
                }
            )
    return as_table(rows)


def _what_is_compared(grouping: Grouping, comparison: Comparison, number: int) -> Row:
    cutter, sizes = grouping.cutter, comparison.sizes
    cutoff = None
    if cutter.rule != LEVELS and number > 0:
        cutoff = cutter.levels.label(float(comparison.cutoffs[number - 1]))
    if cutter.rule != LEVELS and len(sizes) == 2 and comparison.reference == 0:
        return {"cutoff": cutoff, "n_high": sizes[1], "n_low": sizes[0]}
    return {
        "risk_group": grouping.names[number],
        "reference": grouping.names[comparison.reference],
        "cutoff": cutoff,
        "n": sizes[number],
        "n_reference": sizes[comparison.reference],
    }


def why_no_ratio(grouping: Grouping, comparison: Comparison, number: int) -> str:
    """Say why a group has no hazard ratio; nothing if it has one."""
    if comparison.is_comparable[number]:
        return ""
    pair = (number, comparison.reference)
    for one in pair:
        if not comparison.sizes[one]:
            return f"nobody is in the group {quoted(grouping.names[one])}"
    first, second = (quoted(grouping.names[one]) for one in pair)
    return f"one of {first} and {second} has no event while the other is at risk"


def _summary_notes(grouping: Grouping, cohort: Hashable, number: int) -> Iterator[str]:
    comparison = grouping.comparisons[cohort]
    if reason := why_no_ratio(grouping, comparison, number):
        yield reason
    if not np.isnan(comparison.corrected_p):
        yield "cutoff chosen on these outcomes: report corrected_p; the hazard ratio is optimistic"
        count = comparison.n_permutations
        if not count:
            yield "corrected by the large-sample formula"
        elif comparison.corrected_p <= 1 / (count + 1):
            yield f"corrected_p is the least that {count:,} permutations can give"
    if grouping.cutoff_notes[cohort]:
        yield grouping.cutoff_notes[cohort]
    if grouping.has_competing:
        yield "the log-rank test and hazard ratio are cause-specific"
    if grouping.cohort.note:
        yield grouping.cohort.note


def survival_table(grouping: Grouping, horizons: Horizons | None, bands: Bands) -> pd.DataFrame:
    """Return a row for each cohort, group and horizon; without horizons, one for each group."""
    asked = (np.nan,) if horizons is None else horizons.asked
    times = np.array([np.nan]) if horizons is None else horizons.times
    # Medians are in the unit of the horizons, so that the table has one.
    per_unit = 1.0 if horizons is None else times[0] / asked[0]
    rows = []
    for cohort, comparison in grouping.comparisons.items():
        for number, curve in comparison.curves.items():
            members = comparison.members[number]
            status = comparison.follow_up.status[members]
            counts = {"n": len(members), "events": np.count_nonzero(status == EVENT)}
            if grouping.has_competing:
                counts["competing"] = np.count_nonzero(status == COMPETING)
            median, median_low, median_high = np.divide(bands.median(curve), per_unit)
            time = comparison.follow_up.time[members]
            at_risk = len(time) - time.searchsorted(times * (1 - HORIZON_TOLERANCE))
            band = bands.around(*curve.at(_onto_times(times, time)))
            for at, horizon in enumerate(asked):
                row: Row = {"score": grouping.cutter.score_name, "group": cohort}
                row |= {"horizon": horizon, "risk_group": grouping.names[number], **counts}
                row |= {"median": median, "median_low": median_low, "median_high": median_high}
                notes = ["median not reached"] if np.isnan(median) else []
                if horizons is not None:
                    measure = "incidence" if grouping.has_competing else "survival"
                    row |= {"at_risk": at_risk[at], measure: band.estimate[at]}
                    row |= {"low": band.low[at], "high": band.high[at]}
                    notes += _horizon_notes(band.estimate[at], band.low[at], curve.end / per_unit)
                if grouping.cohort.note:
                    notes.append(grouping.cohort.note)
                rows.append(row | {"note": "; ".join(notes)})
    return as_table(rows)


def _onto_times(horizons: Floats, time: Floats) -> Floats:
    """Move each horizon onto a time that only the rounding of a unit sets apart from it."""
    latest = time[np.maximum(time.searchsorted(horizons * (1 + HORIZON_TOLERANCE), "right") - 1, 0)]
    return np.where(np.abs(latest - horizons) <= horizons * HORIZON_TOLERANCE, latest, horizons)


def _horizon_notes(estimate: float, low: float, end: float) -> list[str]:
    if np.isnan(estimate):
        return [f"past the group's last follow-up ({end:.4g})"]
    if np.isnan(low):
        return [f"no interval at {estimate:.0%}"]
    return []
