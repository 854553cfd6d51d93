"""What every estimator promises."""

import numpy as np
import pytest
from hypothesis import given

import survroc as sr
from survroc.estimators.follow_up import FollowUp
from survroc.estimators.ranking import Ranking
from survroc.estimators.roc import ESTIMATORS
from tests.definitions import close, cohorts, quiet_roc, simulate

VARIANTS = [
    {"method": "km"},
    {"method": "ipcw"},
    {"method": "nne"},
    {"method": "nne", "window": "distance"},
    {"method": "ipcw", "censoring": "cox"},
    {"method": "ipcw", "censoring": "aalen"},
]
each_variant = pytest.mark.parametrize("options", VARIANTS, ids=lambda one: "-".join(one.values()))


def auc_or_nan(*columns, **options):
    """In a tiny cohort, a Cox model of censoring may have no estimate."""
    try:
        return quiet_roc(*columns, **options).auc.item()
    except ValueError as error:
        if "does not converge" not in str(error):
            raise
        return np.nan


@each_variant
@given(cohorts())
def test_row_order_and_time_unit_change_nothing(options, cohort):
    time, event, score, horizon = cohort
    rows = np.random.default_rng(0).permutation(len(time))
    expected = auc_or_nan(time, event, score, times=horizon, **options)
    other = auc_or_nan(
        time[rows] / 365, event[rows], score[rows], times=horizon * (1 / 365), **options
    )
    close(other, expected, 1e-9)
    assert 0 <= expected <= 1 or options.get("censoring") == "cox"


@pytest.mark.parametrize("method", ESTIMATORS)
@given(cohorts())
def test_an_increasing_transform_changes_nothing(method, cohort):
    time, event, score, horizon = cohort
    both = quiet_roc(
        time, event, {"a": score, "b": np.exp(score)}, times=horizon, method=method
    ).auc
    close(both["a"], both["b"], 1e-14)


@pytest.mark.parametrize("options", [VARIANTS[0], VARIANTS[1], *VARIANTS[4:]])
def test_no_censoring_gives_the_binary_curve(options):
    time, _, score = simulate(200, digits=1)
    curve = sr.survival_roc(time, np.ones(200), score.round(1), times=3, **options).curve(3)
    binary = sr.binary_roc(time <= 3, score.round(1))
    close([curve.fpr, curve.tpr], [binary.fpr, binary.tpr], 1e-12)


@each_variant
@pytest.mark.parametrize("digits", [0, 5])
def test_a_batch_of_counts_equals_the_resamples_themselves(options, digits):
    time, event, score = simulate(80, digits=1)
    score, horizons = score.round(digits), np.array([1.0, 2.5, 5.0])
    entry = None if options["method"] == "ipcw" or digits else time / 4 - 0.5
    follow_up = FollowUp.sort(time, event, horizons, entry)
    counts = np.random.default_rng(0).multinomial(80, np.full(80, 1 / 80), 6)
    estimator = ESTIMATORS[options["method"]](**{k: v for k, v in options.items() if k != "method"})
    ranking = Ranking.of(score[follow_up.rows][None])
    for batch in (
        estimator.auc(follow_up, ranking, counts),
        estimator.curves(follow_up, ranking, counts).auc,
    ):
        for count, aucs in zip(counts, batch, strict=True):
            rows = np.repeat(follow_up.rows, count)
            drawn = None if entry is None else entry[rows]
            roc = quiet_roc(
                time[rows], event[rows], score[rows], times=horizons, entry=drawn, **options
            )
            close(aucs, [roc.curve(horizon).raw.auc for horizon in horizons])
