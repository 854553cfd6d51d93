"""The span and the round ticks of a logarithmic axis of hazard ratios."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from survroc.arrays import Floats

_PLAUSIBLE = 100  # an estimate beyond this does not stretch the axis
_REACH = 6  # an interval may stretch the axis to this multiple of the outermost estimate
_MOST_TICKS = 7


def ratio_range(ratios: Floats, limits: Floats) -> tuple[float, float]:
    """Return the span to draw: 1, the estimates, and as much of the intervals as is useful."""
    estimates = np.append(ratios[(ratios >= 1 / _PLAUSIBLE) & (ratios <= _PLAUSIBLE)], 1)
    everything = np.concatenate([estimates, ratios, limits])
    low = max(np.nanmin(everything), estimates.min() / _REACH)
    high = min(np.nanmax(everything), estimates.max() * _REACH)
    return (0.5, 2.0) if high / low < 1 + 1e-6 else (float(low), float(high))


def ratio_ticks(
    low: float, high: float, inches: float, label_width: Callable[[str], float]
) -> list[float]:
    """Return the finest round ticks from `low` to `high` whose labels fit in so many inches."""
    ticks = [1.0]
    for series in _round_numbers(low, high):
        ticks = [tick for tick in series if low <= tick <= high]
        if len(ticks) > _MOST_TICKS:
            continue
        gaps = np.diff(np.log(ticks)) / math.log(high / low) * inches
        widths = np.array([label_width(tick_text(tick)) for tick in ticks])
        if (gaps >= (widths[1:] + widths[:-1]) / 2).all():
            break
    return ticks


def tick_text(tick: float) -> str:
    """Write a tick in full, without an exponent."""
    return np.format_float_positional(tick, trim="-")


def _round_numbers(low: float, high: float) -> Iterator[list[float]]:
    """Yield ever coarser series of round numbers, all of which hold 1."""
    if high / low < 3:  # so short a stretch of a logarithmic axis is almost even
        for power in range(math.floor(math.log10(high - low)) - 1, 0):
            for step in (10.0**power, 2 * 10.0**power, 5 * 10.0**power):
                counts = range(math.floor((low - 1) / step), math.ceil((high - 1) / step) + 1)
                yield [round(1 + count * step, -power) for count in counts]
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5)):
        yield [float(f"{digit}e{power}") for power in powers for digit in digits]
    yield [0.01, 0.05, 0.2, 1.0, 5.0, 20.0, 100.0]
    for every in (1, 2, 4):
        yield [float(f"1e{power}") for power in powers if power % every == 0]
    yield [1.0]
