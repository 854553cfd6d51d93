"""Axes used as a sheet of paper, for figures that are mostly text and must be measured to fit.

Everything is drawn inside the axes, so such a figure can be one cell of a larger one.
"""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.text import Text

from survroc.messages import warn
from survroc.plotting import canvas, style

_PADDING = 0.1  # inches that the layout keeps free, on two opposite sides together
_SLACK = 1.04  # on a screen, letters are rounded to whole dots
LINE = 1.25 / 72  # the height of a line, in inches for each point of its font


class Sheet:
    """The caller's axes, or a new figure whose height will be set by its content."""

    def __init__(self, ax: Axes | None, title: str | None, width: float | None) -> None:
        (self.axes,) = canvas.panels(ax, 1, width)
        self._figure = canvas.root(self.axes)
        self._is_ours = ax is None
        self.width, self.height = canvas.room(self.axes)
        if self._is_ours:
            self.width, self.height = self._figure.get_figwidth() - _PADDING, float("inf")
        self._widths: dict[tuple[str, float, bool], float] = {}
        self._title_height = 0.0
        largest = min(style.font_size(self.axes), 10)
        if title:
            heading = style.fit(self.axes.set_title(title, fontsize=largest + 1), self.width)
            self._title_height = style.inches(heading)[1] + 0.1
        steps = int((largest - style.SMALLEST) * 2)
        # The font sizes to try, from the largest down.
        self.sizes = [style.SMALLEST + step / 2 for step in range(steps, -1, -1)]

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        """Return the width of a text in inches."""
        key = (text, size, bold)
        if key not in self._widths:
            self._widths[key] = style.inches(self._probe(text, size, bold))[0] * _SLACK
        return self._widths[key]

    def widest_word(self, texts: Iterable[str], size: float) -> float:
        """Return the least width in which no word, such as a gene's id, has to be broken."""
        words = {word for text in texts for word in text.split() if word.isascii()}
        return max((self.measure(word, size) for word in words), default=0)

    def wrap(self, text: str, size: float, width: float) -> str:
        """Break a text into lines of at most this many inches."""
        if self.measure(text, size) <= width:
            return text.replace("\N{NO-BREAK SPACE}", " ")
        return style.fit(self._probe(text, size, False), width / _SLACK).get_text()

    def write(self, x: float, y: float, text: str, size: float, **looks: object) -> Text:
        """Write a text x inches from the left edge, centred on the height y in data units."""
        written = self.axes.text(
            x / self.width, y, text, fontsize=size, transform=self.axes.get_yaxis_transform()
        )
        written.update({"verticalalignment": "center_baseline", **looks})
        if "\n" in text and "verticalalignment" not in looks:
            written.set_verticalalignment("center")
        return style.as_typed(written)

    def set_height(self, inches: float, below: float = 0) -> None:
        """Make y count inches down from the top, with room `below` for an axis."""
        self.axes.set_ylim(inches, 0)
        if self._is_ours:
            self._figure.set_figheight(inches + below + self._title_height + _PADDING)
        elif inches > self.height:
            warn(
                f"This figure needs {inches:.1f} inches of height, and `ax` has {self.height:.1f}, "
                "so its labels may overlap. Make `ax` taller, or draw fewer rows."
            )

    def _probe(self, text: str, size: float, bold: bool) -> Text:
        probe = Text(text=text, fontsize=size, fontweight="bold" if bold else "normal")
        probe.set_figure(self._figure)
        return style.as_typed(probe)


def text_height(text: str, size: float) -> float:
    """Return the inches that a text's lines take."""
    return (text.count("\n") + 1) * size * LINE
