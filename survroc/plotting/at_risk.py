"""The numbers at risk under survival curves, which follow the ticks of the time axis."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation
from matplotlib.ticker import Locator
from matplotlib.typing import ColorType

from survroc.arrays import Floats
from survroc.plotting import canvas, style

_DIGIT = 0.64  # its width, over the font size
_LINE = 1.2  # its height, over the font size
_GAP = 4  # points
_MOST_TICKS = 17
_WHOLE_STEPS = 4  # an axis of more years than this has no need of half years
_LONGEST_NAME = 9  # characters; a longer one would squeeze the curves, so a dash stands for it
_ROUNDING = 1e-9


class Row(NamedTuple):
    """One group's line of the table."""

    name: str
    color: ColorType
    follow_up: Floats  # each patient's time, rising


class TimeTicks(Locator):
    """Ticks from 0, at a fixed `step` or at the finest round one that gives at most `most`."""

    def __init__(self, step: float | None, most: int) -> None:
        self.step = step
        self.most = most

    def __call__(self) -> Floats:  # type: ignore[override]
        """Return the ticks of the axis as it is now."""
        assert self.axis is not None
        return self.tick_values(*self.axis.get_view_interval())

    def tick_values(self, vmin: float, vmax: float) -> Floats:  # type: ignore[override]
        """Return the ticks between two times."""
        start, stop = max(min(vmin, vmax), 0), max(vmin, vmax)
        if stop <= start:
            return np.array([])
        step = self.step or _round_step((stop - start) / self.most)
        if self.step is None and stop - start > _WHOLE_STEPS:
            step = max(step, 1)
        first, last = math.ceil(start / step - _ROUNDING), math.floor(stop / step + _ROUNDING)
        return (np.arange(first, last + 1) * float(step)).round(12)


def _round_step(least: float) -> float:
    """Return the first of 1, 2, 5, 10, 20, ... that is at least so long."""
    magnitude = 10.0 ** math.floor(math.log10(least))
    return next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= least)


class NumbersAtRisk(Artist):
    """Keeps a number at risk under each tick, however the axis is changed afterwards."""

    def __init__(self, ax: Axes, rows: Sequence[Row], step: float | None, size: float) -> None:
        super().__init__()
        self._ax = ax
        self._rows = rows
        self._size = size
        self._ticks: list[float] = []
        self._numbers: list[Annotation] = []

        digits = len(str(max(len(row.follow_up) for row in rows)))
        tick_digits = max(len(f"{ax.get_xlim()[1]:.0f}"), len("0.5"))
        column = (max(digits, tick_digits) + 1) * _DIGIT * (size - 1)
        most = int(np.clip(canvas.room(ax)[0] * 72 / column, 2, _MOST_TICKS))
        ax.xaxis.set_major_locator(TimeTicks(step, most))
        ax.xaxis.set_major_formatter("{x:g}")

        self._label_rows(indent=_GAP + digits * _DIGIT * size / 2)
        self._follow_ticks()
        self.set_in_layout(False)
        self.set_zorder(-math.inf)  # so that it is drawn before the numbers are
        ax.add_artist(self)
        ax.callbacks.connect("xlim_changed", self._follow_ticks)

    @staticmethod
    def height(n_rows: int, size: float) -> float:
        """Return the inches that the table takes under the axis."""
        return (_GAP + (n_rows + 1) * _LINE * size) / 72

    def draw(self, renderer: RendererBase) -> None:
        """Catch up with `set_xticks`, of which matplotlib gives no notice."""
        if self._follow_ticks():
            # The Axes listed what to draw before these were added to it.
            for number in self._numbers:
                number.draw(renderer)

    def _follow_ticks(self, _: Axes | None = None) -> bool:
        """Write the numbers again if the ticks have changed; return whether they have."""
        start, stop = sorted(self._ax.get_xlim())
        ticks = [tick for tick in self._ax.get_xticks() if max(start, 0) <= tick <= stop]
        if ticks == self._ticks:
            return False
        for number in self._numbers:
            number.set_visible(False)  # it may be on that list already
            number.remove()
        self._ticks, self._numbers = ticks, []
        for line, row in enumerate(self._rows, start=1):
            # Whoever leaves at the tick itself is still at risk, also after a change of unit.
            n_gone = row.follow_up.searchsorted(np.multiply(ticks, 1 - _ROUNDING))
            for tick, count in zip(ticks, len(row.follow_up) - n_gone, strict=True):
                number = self._write(str(count), tick, "data", line, 0)
                number.set(horizontalalignment="center", color=row.color)
                self._numbers.append(number)
        return True

    def _label_rows(self, indent: float) -> None:
        self._write("Number at risk", 0, "axes fraction", 0, _GAP)
        are_short = all(len(row.name) <= _LONGEST_NAME for row in self._rows)
        for line, row in enumerate(self._rows, start=1):
            text = row.name if are_short else "\N{EM DASH}" * 2
            name = style.as_typed(self._write(text, 0, "axes fraction", line, indent))
            name.set(horizontalalignment="right", color=row.color)
            if not are_short:
                name.set_fontweight("bold")

    def _write(self, text: str, x: float, scale: str, line: int, indent: float) -> Annotation:
        """Put a text on a line of the table, which hangs from the label of the axis."""
        return self._ax.annotate(
            text,
            xy=(x, 0),
            xycoords=(scale, self._ax.xaxis.label),
            xytext=(-indent, -_GAP - line * _LINE * self._size),
            textcoords="offset points",
            verticalalignment="top",
            fontsize=self._size - 1,
            annotation_clip=False,
        )
