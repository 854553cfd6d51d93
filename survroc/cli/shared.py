"""The options that several commands share, each group with the dict that it gives."""

from typing import TypedDict, get_args

import click

from survroc.analyses.common.confidence import IntervalKind
from survroc.analyses.roc.method import MethodName
from survroc.arguments import TimeUnit
from survroc.cli.options import choice, column, number_or_word, numbers, repeated, single
from survroc.estimators.roc import ESTIMATORS, OPTIONS, Option


class Events(TypedDict, total=False):
    """What the values of the event column mean."""

    event_value: list[str]
    competing: list[str]


EVENTS = [
    repeated("--event-value", "The value that is the event, if not 1, TRUE or Dead.", "VALUE"),
    repeated("--competing", "A value of --event that is a competing event.", "VALUE"),
]


class Horizons(TypedDict, total=False):
    """When the score is judged."""

    time_unit: TimeUnit
    years: list[float]
    times: list[float]


HORIZONS = [
    choice("--time-unit", "The unit of the times. It is never guessed.", get_args(TimeUnit)),
    numbers("--years", "Horizons in years.  [default: 1,2,3,4,5]"),
    numbers("--times", "In place of --years: horizons in the times' own unit."),
]


class Estimate(TypedDict, total=False):
    """The estimator. Its own options are here too, by the names that it gives them."""

    method: MethodName
    entry: str


def _estimator_option(option: Option) -> click.Option:
    text = f"{', '.join(option.methods)}: {option.help}  [default: {option.default}]"
    if option.choices:
        return choice(f"--{option.name}", text, option.choices)
    return single(f"--{option.name}", text, float)


ESTIMATOR_OPTIONS = [_estimator_option(option) for option in OPTIONS.values()]
ESTIMATE = [
    choice("--method", "The estimator.  [default: km]", list(ESTIMATORS)),
    column("--entry", "km, nne: the time of delayed entry."),
    *ESTIMATOR_OPTIONS,
]


class Cutoff(TypedDict, total=False):
    """A cutoff, or the rule that chooses one."""

    cutoff: float | str
    at_least: float


CUTOFF = [
    single(
        "--cutoff",
        "A value of the score, or a rule: youden, corner, sensitivity or specificity.",
        number_or_word,
        "RULE|VALUE",
    ),
    single("--at-least", "The sensitivity or specificity that the rule requires.", float),
]

CONFIDENCE_LEVEL = single("--confidence-level", "[default: 0.95]", float)
INTERVAL = choice(
    "--interval",
    "wald gives R's numbers.  [default: logit, where it applies]",
    get_args(IntervalKind),
)
RNG = single("--rng", "The seed of the resampling.  [default: 0]", click.IntRange(0), "SEED")
