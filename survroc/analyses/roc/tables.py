"""The tables of a time-dependent ROC analysis: intervals, comparisons and cutoffs."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.estimable import NOT_ESTIMABLE
from survroc.analyses.common.options import check_count, check_fraction, draw_seed, one_of
from survroc.analyses.roc.roc_set import CONSTANT, Key, ROCSet
from survroc.analyses.roc.score_roc import RATES, Resampling, ScoreROC, rates_at
from survroc.arguments import Seed
from survroc.arrays import Floats
from survroc.inference.cutoffs import check_rule, choose_cutoff, is_rule
from survroc.inference.influence import has_influence
from survroc.inference.uncertainty import Influence, Interval, Resamples
from survroc.messages import listing, quoted, warn


@dataclass(frozen=True)
class Confidence:
    """How to make intervals."""

    level: float
    resampling: Resampling
    simultaneous: bool

    @classmethod
    def of(
        cls,
        confidence_level: float = 0.95,
        n_resamples: int = 2000,
        rng: Seed = 0,
        n_jobs: int | None = None,
        simultaneous: bool = False,
    ) -> "Confidence":
        """Check the user's options."""
        resampling = Resampling(check_count("n_resamples", n_resamples, 2), draw_seed(rng), n_jobs)
        return cls(
            check_fraction("confidence_level", confidence_level, 0.95), resampling, simultaneous
        )

    @property
    def label(self) -> str:
        """For legends: "95% CI"."""
        return f"{self.level * 100:g}% {'simultaneous ' * self.simultaneous}CI"

    def draws(self, rocs: ROCSet, group: Hashable) -> Resampling:
        """Return a bootstrap that a cohort's scores share, and that other cohorts do not."""
        return replace(self.resampling, seed=self.resampling.seed + rocs.groups.index(group))

    def interval(self, error: Influence | Resamples) -> Interval:
        """Return the limits of some estimates."""
        band = np.random.default_rng(self.resampling.seed) if self.simultaneous else None
        return error.interval(self.level, band)


def intervals(rocs: ROCSet, confidence: Confidence) -> pd.DataFrame:
    """Return each AUC with its interval."""
    blocks = []
    for (score, group), fit in rocs.fits.items():
        limits = np.empty((4, 0))
        if fit.estimable.asked:
            limits = np.array(confidence.interval(fit.auc_error(confidence.draws(rocs, group))))
        auc, se, low, high, failed = fit.estimable.spread(np.vstack([fit.auc, limits]))
        numbers = {"auc": auc, "se": se, "low": low.clip(0, 1), "high": high.clip(0, 1)}
        blocks.append(_block(rocs, {"score": score, "group": group}, numbers, failed))
    return _finish(rocs, blocks, confidence)


def comparisons(
    rocs: ROCSet, reference: Any, across: str | None, confidence: Confidence
) -> pd.DataFrame:
    """Return the difference of each other score, or cohort, from the reference."""
    if across is None:
        across = (
            "score"
            if len(rocs.scores) > 1 and reference not in set(rocs.groups) - {None}
            else "group"
        )
    paired = one_of("across", across, ["score", "group"]) == "score"
    names = rocs.scores if paired else rocs.groups
    if len(names) < 2:
        raise ValueError(
            "There is nothing to compare: give several scores (paired, on the same subjects), or "
            "split the rows into cohorts with `by` (unpaired)."
        )
    reference = names[0] if reference is None else one_of("reference", reference, names)
    blocks = []
    for (score, group), fit in rocs.fits.items():
        other = (reference, group) if paired else (score, reference)
        if other == (score, group):
            continue
        ours = _error_as_asked(fit, confidence.draws(rocs, group))
        theirs = _error_as_asked(rocs.fits[other], confidence.draws(rocs, other[1]))
        error = ours.minus(theirs, paired)
        se, low, high, failed = confidence.interval(error)
        numbers = {"difference": error.estimate, "low": low.clip(-1, 1), "high": high.clip(-1, 1)}
        numbers |= {"p_value": error.p_value(), "se": se}
        names_ = {"score": score, "reference": reference, "group": group}
        blocks.append(_block(rocs, names_, numbers, np.where(np.isnan(error.estimate), 0, failed)))
    return _finish(rocs, blocks, confidence)


def best_cutoffs(rocs: ROCSet, rule: str, at_least: float | None) -> pd.DataFrame:
    """Return each curve's best cutoff, chosen on the unclipped curve."""
    check_rule(rule, at_least)
    rows = []
    for key, fit, slot in rocs.curves():
        cutoff, rates, note = np.nan, np.full(len(RATES), np.nan), NOT_ESTIMABLE
        if slot is not None:
            masses = fit.masses(slot)
            point = choose_cutoff(masses.fpr[:-1], masses.tpr[:-1], rule, at_least)
            note = CONSTANT if fit.is_constant else f"no cutoff gives this {rule}"
            if point is not None:
                cutoff = rocs.levels[key.score].label(fit.ranking.cutoffs[point])
                rates, note = rates_at(masses, point), ""
        named = dict(zip(RATES, rates, strict=True))
        rows.append(
            {**key._asdict(), "cutoff": cutoff, **named, "method": rocs.method.label, "note": note}
        )
    return pd.DataFrame(rows)


def at_cutoffs(rocs: ROCSet, value: Any, confidence: Confidence | None) -> pd.DataFrame:
    """Return the rates at a cutoff fixed beforehand: one for all scores, or a dict of them."""
    if isinstance(value, dict):
        value = {one_of("score", name, rocs.scores): each for name, each in value.items()}
    blocks = []
    for (score, group), fit in rocs.fits.items():
        if isinstance(value, dict) and score not in value:
            raise ValueError(f"There is no cutoff for {quoted(score)}; give one for each score.")
        cutoff = value[score] if isinstance(value, dict) else value
        point = fit.cutoff_number(rocs.levels[score].number(cutoff))
        if point in (0, fit.ranking.ends.shape[1] - 1):
            warn(
                f"The cutoff {quoted(cutoff)} puts every value of {quoted(score)} on one "
                "side. Check its scale."
            )
        slots = range(len(fit.estimable.asked))
        rates = np.array([rates_at(fit.masses(slot), point) for slot in slots]).reshape(
            -1, len(RATES)
        )
        numbers: dict[str, Any] = {
            "cutoff": cutoff,
            **dict(zip(RATES, fit.estimable.spread(rates.T), strict=True)),
        }
        failed = None
        if confidence is not None:
            limits, failed = _rate_limits(
                fit, point, rates, confidence, confidence.draws(rocs, group)
            )
            numbers |= limits
        blocks.append(_block(rocs, {"score": score, "group": group}, numbers, failed))
    return _finish(rocs, blocks, confidence)


def cutoff_table(
    rocs: ROCSet, cutoff: Any, at_least: float | None, confidence: Confidence | None
) -> pd.DataFrame:
    """Return the table of a rule (True for Youden's) or of a fixed cutoff."""
    if is_rule(
        cutoff, at_least, [name for levels in rocs.levels.values() for name in levels.names]
    ):
        return best_cutoffs(rocs, "youden" if cutoff in (True, None) else cutoff, at_least)
    return at_cutoffs(rocs, cutoff, confidence)


def _rate_limits(
    fit: ScoreROC, point: int, rates: Floats, confidence: Confidence, draws: Resampling
) -> tuple[dict[str, Floats], Floats]:
    limits = np.empty((4, 0))
    if len(rates):
        limits = np.array(confidence.interval(fit.rate_error(point, rates, draws)))
    by_rate = limits.reshape(4, len(rates), len(RATES)).transpose(0, 2, 1)
    se, low, high, failed = fit.estimable.spread(by_rate)
    parts = {"se": se, "low": low.clip(0, 1), "high": high.clip(0, 1)}
    columns = {
        f"{rate}_{part}": values[at]
        for at, rate in enumerate(RATES)
        for part, values in parts.items()
    }
    return columns, np.where(fit.estimable.spread(np.isnan(rates.T)) == 0, failed, 0).max(axis=0)


def _error_as_asked(fit: ScoreROC, draws: Resampling) -> Any:
    """Return the AUCs' error at every horizon asked, since cohorts lose different ones."""
    spread = fit.estimable.spread
    if not fit.estimable.asked:
        kind = Influence if has_influence(fit.estimator) else Resamples
        return kind(spread(fit.auc), spread(np.empty((draws.n_resamples, 0))).T)
    error = fit.auc_error(draws)
    values = error.terms if isinstance(error, Influence) else error.values
    return type(error)(spread(fit.auc), spread(values.T).T)


def _block(
    rocs: ROCSet, names: dict[str, Any], numbers: dict[str, Any], failed: Any
) -> pd.DataFrame:
    """Return the rows of one fit, one for each horizon."""
    count = len(rocs.horizons.asked)
    columns = {name: [value] * count for name, value in names.items()}
    block = pd.DataFrame(
        {**columns, "horizon": rocs.horizons.asked, **numbers, "method": rocs.method.label}
    )
    if failed is not None:
        block["interval"] = (
            "influence function" if has_influence(rocs.method.estimator) else "bootstrap"
        )
        block["n_failed"] = np.nan_to_num(failed).astype(int)
    return block


def _finish(
    rocs: ROCSet, blocks: list[pd.DataFrame], confidence: Confidence | None
) -> pd.DataFrame:
    table = pd.concat(blocks, ignore_index=True)
    if confidence is not None and table["n_failed"].any():
        failed = table.loc[table["n_failed"] > 0, ["n_failed", *Key._fields]].itertuples(
            index=False
        )
        where = [f"{count:,} for {rocs.name(Key(*key))}" for count, *key in failed]
        warn(
            f"Of {confidence.resampling.n_resamples:,} resamples, some had no case or no control "
            f"and were left out: {listing(where)}. These intervals may be too narrow."
        )
    return table
