"""Warnings about the scale that markers are on: unlogged, or unlike the training cohort's."""

import numpy as np
import pandas as pd

from survroc.analyses.signature.preparation import Preparation, landmarks
from survroc.arrays import Floats
from survroc.messages import counted, quoted, warn

_FEWEST_GENES = 5  # fewer are a clinical score, whose laboratory values are often skewed
_LARGEST_LOG = 25  # no count reaches 2 ** 25
_ENOUGH_FOR_MEDIAN = 10  # patients
_ENOUGH_FOR_SPREAD = 50
_MOST_JUDGED = 5000  # patients; more would take longer than scoring them, and tell no more


def warn_if_unlogged(values: Floats) -> None:
    """Warn if most of the (markers, n) values have the long upper tail of raw expression."""
    if len(values) < _FEWEST_GENES or not (values > _LARGEST_LOG).any():
        return
    lowest, low, median, high, highest = landmarks(_evenly_thinned(values))
    is_skewed = (lowest >= 0) & (high - median > 2 * (median - low))
    # Rarely expressed genes stay skewed after a logarithm, but their values are then small.
    if is_skewed.mean() > 0.5 and highest[is_skewed].max() > _LARGEST_LOG:
        warn(
            f"The markers look like unlogged expression: {is_skewed.sum():,} of {len(values):,} "
            f"have a long upper tail, up to {highest[is_skewed].max():.4g}. A signature usually "
            "predicts better with `transform='log2'`."
        )


def warn_if_rescaled(values: Floats, preparation: Preparation, names: pd.Index) -> None:
    """Warn if a new cohort's (terms, n) values are plainly not on the training cohort's scale."""
    width = preparation.usual_high - preparation.usual_low
    judged = np.flatnonzero(width > 0)
    n = values.shape[1]
    if n * len(judged) < 5:  # one or two odd values can be true
        return
    usual, width = preparation.take(judged), width[judged]
    _, low, median, high, _ = landmarks(usual.logged(_evenly_thinned(values)[judged]))
    # Both are in units of the training cohort's usual range.
    distance = np.maximum(usual.usual_low - median, median - usual.usual_high) / width
    spread = (high - low) / width

    # Sicker patients move some markers a little. Another scale moves most, or some very far.
    is_far = distance > 1
    is_off = is_far.copy()
    if n >= _ENOUGH_FOR_MEDIAN:
        is_off |= distance > 0
    if n >= _ENOUGH_FOR_SPREAD:
        is_off |= (spread > 3) | (spread < 1 / 3)
        is_far |= spread > 30
    some_are_far = n >= _ENOUGH_FOR_MEDIAN and is_far.mean() >= 0.05
    if is_off.mean() <= 0.5 and not some_are_far:
        return
    worst = int(np.argmax(np.where(is_off, np.maximum(distance, 0) + is_far, -1)))
    after = ", after log2" if usual.is_logged[worst] else ""
    warn(
        f"{is_off.sum():,} of {counted(len(judged), 'marker')} seem to be on another scale than in "
        f"the training cohort: {quoted(names[judged[worst]])} mostly lies from {low[worst]:.3g} to "
        f"{high[worst]:.3g} here, and lay from {usual.usual_low[worst]:.3g} to "
        f"{usual.usual_high[worst]:.3g} there{after}. The signature's cutoff then means nothing, "
        "and its weights may not hold. Give both cohorts the same unit, logarithm and "
        "normalisation."
    )


def _evenly_thinned(values: Floats) -> Floats:
    return values[:, :: 1 + values.shape[1] // _MOST_JUDGED]
