"""Labels along one axis of a nomogram, placed so that none touches another.

Positions are in inches from the left edge of the sheet.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from survroc.arrays import Floats
from survroc.plotting.sheet import Sheet, text_height


class Tick(NamedTuple):
    """A place on an axis, and its text."""

    x: float
    text: str


class Label(NamedTuple):
    """A tick whose text is centred on `text_x`; if that is not `x`, a line leads to it."""

    x: float
    text: str
    text_x: float
    above: bool = False


@dataclass(frozen=True)
class Placer:
    """Places labels of one font size between two limits."""

    sheet: Sheet
    size: float
    left: float
    right: float

    def clear(self, ticks: Sequence[Tick], spacing: float = 1) -> bool:
        """Whether the texts can stay on their ticks, all on one side."""
        ticks = sorted(ticks)
        x, halves = np.array([tick.x for tick in ticks]), self._widths(ticks, spacing) / 2
        inside = (x - halves >= self.left).all() and (x + halves <= self.right).all()
        return bool(inside and (np.diff(x) >= halves[1:] + halves[:-1]).all())

    def all_of(self, ticks: Sequence[Tick]) -> list[list[Label]]:
        """Place every tick's text: on one side, on both, or on several copies of the axis."""
        ticks = sorted(ticks)
        if self.clear(ticks):
            return [on_ticks(ticks)]
        room = self.right - self.left
        ticks = [Tick(x, self.sheet.wrap(text, self.size, room / 3)) for x, text in ticks]
        for copies in range(1, len(ticks) + 1):
            sides = [ticks[start :: 2 * copies] for start in range(2 * copies)]
            if all(self._widths(side).sum() <= room for side in sides):
                break
        return [
            self._spread(sides[copy], False) + self._spread(sides[copy + copies], True)
            for copy in range(copies)
        ]

    def reach(self, labels: Sequence[Label], above: bool) -> tuple[float, float]:
        """Return the length of the ticks on one side, and the height that they and texts take."""
        side = [label for label in labels if label.above == above]
        if not side:
            return 0, 0
        shift = max(abs(label.text_x - label.x) for label in side)
        # Long leaders need more height, or they would lie on top of each other.
        length = self.size / 72 * 0.35 + min(shift * 0.6, 0.05 + shift * 0.12)
        return length, length + max(text_height(label.text, self.size) for label in side)

    def _widths(self, ticks: Sequence[Tick], spacing: float = 1) -> Floats:
        gap = spacing * 0.5 * self.size / 72
        return np.array([self.sheet.measure(tick.text, self.size) + gap for tick in ticks])

    def _spread(self, ticks: Sequence[Tick], above: bool) -> list[Label]:
        """Move texts sideways as little as will keep them apart and in order."""
        from scipy.optimize import isotonic_regression

        if not ticks:
            return []
        widths = self._widths(ticks)
        packed = widths.cumsum() - widths / 2  # the centres, if the texts were side by side from 0
        # They stay apart as long as each is shifted from there no less than the one before.
        shifts = isotonic_regression([tick.x for tick in ticks] - packed).x
        centres = packed + np.clip(shifts, self.left, self.right - widths.sum())
        return [Label(*tick, centre, above) for tick, centre in zip(ticks, centres, strict=True)]


def on_ticks(ticks: Sequence[Tick], above: bool = False) -> list[Label]:
    """Return labels that stay where their ticks are."""
    return [Label(x, text, x, above) for x, text in ticks]


def round_values(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Return evenly spaced round numbers between two limits, with at most so many steps."""
    values = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)
    slack = (high - low) * 1e-9
    return [float(value) for value in values if low - slack <= value <= high + slack]


def number_text(value: float) -> str:
    """Write a round number in full, unless it is very large or very small."""
    return f"{value + 0:.10g}".replace("-", "\N{MINUS SIGN}")
