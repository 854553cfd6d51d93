"""The confidence intervals of a binary curve's rates."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.options import one_of
from survroc.arrays import Floats
from survroc.estimators.roc.binary import rate_denominators
from survroc.inference.uncertainty import Influence

BinaryInterval: TypeAlias = Literal["logit", "wald"]


def read_confidence(confidence_level: float, interval: BinaryInterval | None) -> Confidence:
    """Check the options. A binary curve's variances have closed forms, and need no bootstrap."""
    if interval is not None:
        one_of("interval", interval, get_args(BinaryInterval))
    return Confidence.of(confidence_level, interval)


def with_limits(measures: dict[str, Floats], confidence: Confidence) -> dict[str, Floats]:
    """Return `confusion_measures` with each rate followed by its limits, as `ppv_low`."""
    denominators = rate_denominators(measures)
    columns = {}
    for name, values in measures.items():
        columns[name] = values
        if name in denominators:
            trials = denominators[name]
            binomial_se = np.sqrt(values * (1 - values) / np.maximum(trials, 1))
            limits = confidence.share_limits(Influence(values, binomial_se[:, None]), trials)
            columns[f"{name}_low"], columns[f"{name}_high"] = limits.low, limits.high
    return columns
