"""Checks that what was given as `risk` is the probability of the event by each horizon."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from survroc.analyses.common.measures import Key
from survroc.analyses.performance.predictions import Predictions, PredictionSet
from survroc.arrays import Floats
from survroc.estimators.incidence import RiskCurve
from survroc.input.cohort import Cohort
from survroc.input.horizons import PER_YEAR, Horizons
from survroc.messages import listing, quoted, warn

BACKWARDS = "higher risks go with fewer events"
_ROUNDING = 1e-9  # as in 1 - survival
_CLEAR_Z = 3.0  # a useless model ranks this far backwards about once in 750 cohorts
_NEAR = 0.1  # a mean risk this close to the observed one is plausible
_FAR = 0.3
_TO_RISKS = (
    "Pass the fitted model itself as `risk`, or its predicted risks, as from "
    "survroc.cox_model(...).predict_risk(...). To judge only how a score ranks the patients, use "
    "survroc.concordance or survroc.survival_roc."
)


def read_risks(cohort: Cohort, horizons: Horizons, measure: str) -> PredictionSet:
    """Return the cohort's scores as risks, or raise where they are clearly something else."""
    _check_names(cohort, horizons)
    risks = {}
    for name, values in cohort.scores.items():
        if cohort.levels[name].names:
            raise ValueError(f"{quoted(name)} has categories, not probabilities. {_TO_RISKS}")
        risks[name] = _as_probabilities(name, values)
        if len(horizons.asked) > 1:
            _check_horizons(name, values, horizons)
    predictions = PredictionSet.of(replace(cohort, scores=risks), horizons, measure)

    backwards: list[Key] = []
    for key, one, slot in predictions.rows():
        if slot is not None and _ranks_backwards(predictions.describe(key), one, slot):
            predictions.add_remark(key, BACKWARDS)
            backwards.append(key)
    if backwards:
        warn(
            f"The {BACKWARDS} for {listing(map(predictions.describe, backwards))}. Check that "
            "`risk` is the probability of the event, and not of survival, and check `event_value`."
        )
    return predictions


def _check_names(cohort: Cohort, horizons: Horizons) -> None:
    """Raise if a column is named after another horizon, as those of `predict_risk` can be."""
    columns = [name for name, values in cohort.scores.items() if values.ndim == 1]
    numbered = [name for name in columns if isinstance(name, int | float | np.number)]
    is_headerless = 0 in numbered or any(
        isinstance(name, int | np.integer) for name in cohort.outcome_names
    )
    if not numbered or is_headerless:
        return
    # The name may be in any unit, and a horizon such as 4.99 may stand in for it.
    per_year = np.array(list(PER_YEAR.values()))
    own_per_year = PER_YEAR[cohort.time_unit] if cohort.time_unit else per_year[:, None]
    spellings = np.outer(horizons.times, per_year / own_per_year)
    others = [name for name in numbered if not np.isclose(spellings, name, rtol=0.02).any()]
    if others:
        raise ValueError(
            f"`risk` has {'columns' if len(others) > 1 else 'a column'} named "
            f"{listing(map(quoted, others))}, which would be judged at "
            f"{listing(map(horizons.label, horizons.asked))}. If the names are horizons, pass the "
            "table as survroc.per_horizon(table), or ask for the column's own horizon. If they "
            "are models, name them in words, as in {'first': ..., 'second': ...}."
        )


def _as_probabilities(name: Hashable, values: Floats) -> Floats:
    lowest, highest = values.min(), values.max()
    if lowest >= 0 and highest <= 1:
        return values
    if lowest >= -_ROUNDING and highest <= 1 + _ROUNDING:
        return values.clip(0, 1)
    problem = (
        f"`risk` must be the probability of the event by the horizon, from 0 to 1, but "
        f"{quoted(name)} runs from {lowest:.4g} to {highest:.4g}."
    )
    if lowest >= 0 and highest <= 100:
        raise ValueError(
            f"{problem} If these are percentages, divide them by 100. If they are a score, a "
            f"linear predictor or hazard ratios, they give no probability. {_TO_RISKS}"
        )
    raise ValueError(f"{problem} A linear predictor or a score gives no probability. {_TO_RISKS}")


def _check_horizons(name: Hashable, values: Floats, horizons: Horizons) -> None:
    first, last = horizons.times.argmin(), horizons.times.argmax()
    if values.ndim == 1:
        raise ValueError(
            f"{quoted(name)} is one column of risks, which belongs to one horizon, but the "
            f"horizons are {listing(map(horizons.label, horizons.asked))}. Name its horizon, as "
            "with `years=5` or `times`; or give a column for each, as "
            "survroc.per_horizon({1: 'risk1', 5: 'risk5'}), or the fitted model."
        )
    # Models that were fitted horizon by horizon can fall for a few patients, but not for most.
    n_falling = np.count_nonzero(values[last] < values[first])
    if n_falling > values.shape[1] / 2 and n_falling > 10 * np.sum(values[last] > values[first]):
        early, late = (horizons.label(horizons.asked[place]) for place in (first, last))
        raise ValueError(
            f"{quoted(name)} falls with time, from a mean of {values[first].mean():.3g} ({early}) "
            f"to {values[last].mean():.3g} ({late}), and a risk can only rise. If these are "
            "survival probabilities, pass 1 minus them; else check which column is which horizon."
        )


def _ranks_backwards(described: str, predictions: Predictions, slot: int) -> bool:
    """Whether cases clearly have the lower risks. Raise if 1 minus the risks would make sense."""
    follow_up, cut = predictions.estimable.follow_up, predictions.estimable.follow_up.cuts[slot]
    risk, is_case = predictions.values[slot], follow_up.is_event[:cut]
    n_cases, n_controls = np.count_nonzero(is_case), len(risk) - cut
    of_cases, of_controls = risk[:cut] @ is_case / n_cases, risk[cut:].sum() / n_controls
    if of_cases >= of_controls - _ROUNDING:
        return False

    z = (of_controls - of_cases) / (risk.std() * np.sqrt(1 / n_cases + 1 / n_controls))
    observed = RiskCurve.of(follow_up.time, follow_up.status).at(follow_up.horizons)[0][slot]
    miss_as_risk, miss_as_survival = abs(risk.mean() - observed), abs(1 - risk.mean() - observed)
    by_its_order = z > _CLEAR_Z and miss_as_survival < miss_as_risk + _NEAR
    by_its_level = miss_as_survival < _NEAR and miss_as_risk > _FAR
    if by_its_order or by_its_level:
        raise ValueError(
            f"{described} looks like the probability of survival, but `risk` must be that of the "
            f"event: it averages {of_cases:.3g} in those who had the event and {of_controls:.3g} "
            f"in those who did not, and the observed risk is {observed:.3g}. Pass 1 minus it. If "
            "it is a risk, check that `event_value` names the event."
        )
    return bool(z > _CLEAR_Z)
