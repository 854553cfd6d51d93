"""From binary curves to what the ROC figure draws."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.options import for_each
from survroc.arguments import Colors, Labels
from survroc.plotting.roc import Line, Panel, entry

if TYPE_CHECKING:
    from survroc.analyses.binary.result import BinaryROC, Cutoff


def binary_panel(
    rocs: "Sequence[BinaryROC]",
    confidence: Confidence | None,
    cutoff: "Cutoff | None",
    at_least: float | None,
    colors: "Colors | None",
    labels: Labels | None,
) -> Panel:
    """Return the curves, each with its interval and its point at the cutoff if these are asked."""
    keys = [roc._classes.name for roc in rocs]
    names = for_each("labels", labels, keys, keys)
    line_colors = for_each("colors", colors, keys, [None] * len(rocs))
    is_marked = at_least is not None or (cutoff is not None and cutoff is not False)
    lines = []
    for roc, name, color in zip(rocs, names, line_colors, strict=True):
        limits = point = threshold = None
        if confidence is not None:
            interval = roc._interval(confidence)
            limits = (interval.low, interval.high)
        if is_marked:
            confusion = roc.confusion(cutoff, at_least=at_least)
            point, threshold = (
                (1 - confusion.specificity, confusion.sensitivity),
                confusion.threshold,
            )
        label = entry(str(name), roc.auc, limits, threshold)
        lines.append(Line(label, roc.fpr, roc.tpr, color, point=point))
    return Panel(lines, legend_title="" if confidence is None else f"DeLong {confidence.label}")
