"""The table of sensitivity, specificity and predictive values at a fixed or a chosen cutoff."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.estimable import CONSTANT
from survroc.analyses.common.measures import Key, join_notes
from survroc.analyses.common.options import one_of
from survroc.analyses.common.tables import Row, as_table, how_made, warn_of_failures
from survroc.analyses.roc.roc_set import ROCSet
from survroc.analyses.roc.score_roc import RATES, ScoreROC, rates_at
from survroc.arrays import Floats
from survroc.inference.cutoffs import Rule, as_rule
from survroc.input.scores import Levels
from survroc.messages import quoted, warn

# A score, one of its categories, or the name of a rule; or one of these for each score.
Cutoff: TypeAlias = Hashable | Mapping[Hashable, Hashable]

_OPTIMISTIC = "the cutoff was chosen on these subjects, so its intervals are too hopeful"


class _Spot(NamedTuple):
    """Where a cutoff lies on one curve."""

    point: int
    cutoff: object  # as the user knows it
    rates: Floats  # NaN where no cutoff meets the rule
    note: str = ""


_NO_RATES = np.full(len(RATES), np.nan)
_NOWHERE = _Spot(0, np.nan, _NO_RATES)


def cutoff_table(
    rocs: ROCSet, cutoff: Cutoff | Rule, at_least: float | None, confidence: Confidence | None
) -> pd.DataFrame:
    """Return the rates of every curve at a cutoff, with their intervals if given `confidence`."""
    choices = _for_each_score(rocs, cutoff, at_least)
    rows: list[Row] = []
    for (score, group), fit in rocs.fits.items():
        choice, levels = choices[score], rocs.levels[score]
        if isinstance(choice, Rule):
            spots = [_best(fit, slot, choice, levels) for slot in range(len(fit.rankings))]
            nowhere = _NOWHERE
        else:
            spots = _fixed(fit, choice, levels, score, group)
            nowhere = _NOWHERE._replace(cutoff=choice)
        intervals = _intervals(rocs, fit, group, spots, confidence)
        caution = _OPTIMISTIC if confidence and isinstance(choice, Rule) else ""

        for place, note in enumerate(fit.estimable.notes):
            slot = fit.slot(place)
            spot = nowhere if slot is None else spots[slot]
            rows.append(
                {
                    **Key(score, group, rocs.horizons.asked[place])._asdict(),
                    "cutoff": spot.cutoff,
                    **dict(zip(RATES, spot.rates, strict=True)),
                    **intervals[place],
                    "note": join_notes(note, spot.note, caution, rocs.note),
                }
            )
    if confidence is not None:
        warn_of_failures(rocs, confidence, rows)
    return as_table(rows)


def _for_each_score(
    rocs: ROCSet, cutoff: Cutoff | Rule, at_least: float | None
) -> dict[Hashable, Hashable]:
    """Return each score's `Rule` or fixed cutoff."""
    given = dict.fromkeys(rocs.scores, cutoff)
    if isinstance(cutoff, Mapping):
        given = {one_of("score", name, rocs.scores): each for name, each in cutoff.items()}
    choices: dict[Hashable, Hashable] = {}
    for score in rocs.scores:
        if score not in given:
            raise ValueError(f"There is no cutoff for {quoted(score)}; give one for each score.")
        if not isinstance(given[score], Hashable):
            raise ValueError("Give one cutoff at a time, or a dict with one for each score.")
        rule = as_rule(given[score], at_least, rocs.levels[score].names)
        choices[score] = given[score] if rule is None else rule
    return choices


def _best(fit: ScoreROC, slot: int, rule: Rule, levels: Levels) -> _Spot:
    """Choose on the unclipped curve, without its last point, whose cutoff is no score."""
    masses = fit.masses(slot)
    point = rule.choose(masses.fpr[:-1], masses.tpr[:-1])
    if point is None:
        note = CONSTANT if fit.is_constant(slot) else f"no cutoff gives this {rule.name}"
        return _NOWHERE._replace(note=note)
    return _Spot(point, levels.label(fit.rankings[slot].cutoffs[point]), rates_at(masses, point))


def _fixed(
    fit: ScoreROC, cutoff: Hashable, levels: Levels, score: Hashable, group: Hashable
) -> list[_Spot]:
    number = levels.number(cutoff)
    spots = []
    for slot, ranking in enumerate(fit.rankings):
        point = fit.point_of(slot, number)
        splits = 0 < point < ranking.ends.shape[1] - 1
        note = "" if splits else "everyone is on one side of the cutoff"
        spots.append(_Spot(point, cutoff, rates_at(fit.masses(slot), point), note))
    if any(spot.note for spot in spots):
        where = "" if group is None else f" in {quoted(group)}"
        warn(
            f"The cutoff {quoted(cutoff)} puts every value of {quoted(score)}{where} on one side. "
            "Check its scale."
        )
    return spots


def _intervals(
    rocs: ROCSet, fit: ScoreROC, group: Hashable, spots: list[_Spot], confidence: Confidence | None
) -> list[Row]:
    """Return, for each horizon asked, the columns between the rates and the note."""
    if confidence is None:
        return [{"method": rocs.method} for _ in rocs.horizons.asked]

    limits = np.empty((4, len(spots), len(RATES)))  # se, low, high and n_failed
    if spots:
        points, rates = [spot.point for spot in spots], np.array([spot.rates for spot in spots])
        error = fit.rate_error(points, rates, confidence.resampling_of(rocs.groups.index(group)))
        trials = np.ravel([fit.rate_trials(slot, point) for slot, point in enumerate(points)])
        limits[:] = np.array(confidence.share_limits(error, trials)).reshape(limits.shape)
        limits[:, np.isnan(rates)] = np.nan  # a rate of nobody has no interval, and lost nothing
    se, low, high, n_failed = fit.estimable.spread(limits.swapaxes(1, 2))

    rows = []
    for place in range(len(rocs.horizons.asked)):
        row: Row = {}
        for at, rate in enumerate(RATES):
            for name, values in [("se", se), ("low", low), ("high", high)]:
                row[f"{rate}_{name}"] = values[at, place]
        most_failed = np.nan_to_num(n_failed[:, place]).max()
        rows.append(row | how_made(rocs, confidence.kind, most_failed))
    return rows
