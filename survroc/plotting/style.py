"""Colours, and text that is drawn as typed and fits its place."""

import colorsys
import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.text import Text

from survroc.messages import warn
from survroc.plotting.canvas import room, root

DARK2 = ("#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#e6ab02", "#a6761d", "#666666")
_COLORS = (*DARK2, "#1f78b4", "#000000", "#a50f15", "#17becf", "#fb9a99", "#49006a")
GREY = "#8c8c8c"
SMALLEST = 5.0  # points: the least that journals accept
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f]")  # all but the line break
_SHORTEST_LINE = 8  # characters
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
# TrueType fonts first: matplotlib embeds the others in a way that some PDF readers complain of.
_CJK_FONTS = (
    "Microsoft YaHei",
    "SimHei",
    "Arial Unicode MS",
    "Heiti SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "SimSun",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "Noto Sans CJK JP",
    "Noto Sans SC",
)


def color(index: int) -> str:
    """Return the nth colour: ColorBrewer's Dark2, then six unlike those, then spread hues."""
    if index < len(_COLORS):
        return _COLORS[index]
    hue = index * 0.618034 + 0.65  # steps of the golden ratio never come back to one hue
    lightness = (0.3, 0.45, 0.6)[index % 3]
    return to_hex(colorsys.hls_to_rgb(hue, lightness, 0.75))


@cache
def _cjk_fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in _CJK_FONTS if name in installed][:1]


def as_typed(text: Text) -> Text:
    """Make a text show its own characters: no mathematics, and a CJK font where needed."""
    text.set(parse_math=False, usetex=False, text=_CONTROL.sub(" ", text.get_text()))
    if _CJK.search(text.get_text()):
        if not _cjk_fonts():
            warn(
                "No Chinese font is installed, so some labels will be boxes. Install Noto Sans CJK."
            )
        text.set_fontfamily([*mpl.rcParams["font.family"], *_cjk_fonts()])
    return text


def inches(artist: Text | Legend) -> tuple[float, float]:
    """Return the width and height of a text or legend."""
    box, dpi = artist.get_window_extent(), artist.figure.dpi
    return box.width / dpi, box.height / dpi


def fit(text: Text, width: float, smallest: float | None = None) -> Text:
    """Shrink a text to a width in inches, if it may; else wrap it. No-break spaces hold."""
    words, size = as_typed(text).get_text(), float(text.get_fontsize())
    needed = inches(text)[0] if words else 0
    if smallest is not None and needed > width:
        text.set_fontsize(max(smallest, size * width / needed * 0.97))
        needed = inches(text)[0]
    length = len(words)  # the most characters in a line
    while length > _SHORTEST_LINE and needed > width:
        longest = max(len(line) for line in text.get_text().split("\n"))
        length = max(1, min(length - 1, int(longest * width / needed)))
        lines = (textwrap.fill(line, length, break_on_hyphens=False) for line in words.split("\n"))
        text.set_text("\n".join(lines))
        needed = inches(text)[0]
    text.set_text(text.get_text().replace("\u00a0", " "))
    return text


def font_size(ax: Axes) -> float:
    """Return the size of labels: 8 points in one column, and 11 across the page."""
    return min(max(8 * (room(ax)[0] / 2.9) ** 0.45, 6.5), 12)


def dress(ax: Axes, x: str, y: str, title: str | None = None) -> float:
    """Label the axes; return the font size."""
    size = font_size(ax)
    as_typed(ax.set_xlabel(x, fontsize=size))
    as_typed(ax.set_ylabel(y, fontsize=size))
    ax.tick_params(labelsize=size - 1, length=2.5, width=0.6)
    ax.spines[:].set_linewidth(0.6)
    if title:
        fit(ax.set_title(title, fontsize=size + 1), room(ax)[0])
    return size


def headline(axes: list[Axes], title: str | None) -> None:
    """Put one title over several panels."""
    if title:
        figure = root(axes[0])
        fit(figure.suptitle(title, fontsize=font_size(axes[0]) + 2), figure.get_figwidth() - 0.2)


def legend(
    ax: Axes,
    handles: Sequence[Artist],
    labels: Iterable[str],
    title: str,
    size: float,
    **place: object,
) -> Legend:
    """Draw a compact legend no wider than the axes."""
    # matplotlib would leave out a label that starts with an underscore, so they are set after.
    compact = {"frameon": False, "handlelength": 1.3, "handletextpad": 0.5, "labelspacing": 0.3}
    made: Legend = ax.legend(  # type: ignore[call-overload]
        handles,
        ["."] * len(handles),
        title=title or None,
        fontsize=size,
        title_fontsize=size,
        alignment="left",
        **(compact | place),
    )
    width = room(ax)[0] * 0.95 - size * 3 / 72
    for text, label in zip(made.get_texts(), labels, strict=True):
        text.set_text(label)
        fit(text, width)
    fit(made.get_title(), width)
    return made
