"""What the figures of a time-dependent ROC analysis show: which curves, where, named how."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from matplotlib.typing import ColorType

from survroc.analyses.common.confidence import Confidence, IntervalOptions
from survroc.analyses.common.layout import Part, arrange
from survroc.analyses.common.measures import Key
from survroc.analyses.common.options import for_each
from survroc.analyses.common.tables import interval_table
from survroc.analyses.roc.cutoffs import Cutoff, cutoff_table
from survroc.analyses.roc.roc_set import ROCSet
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.arguments import Colors, Labels
from survroc.inference.grid import GRID
from survroc.messages import warn
from survroc.plotting import style, trend
from survroc.plotting.roc import Band, Line, Panel, entry

DEFAULT_MIN_AUC = 0.7
_LONGEST_LINE = 36  # characters of a legend's title that fit under the curves


@dataclass(frozen=True)
class Extras:
    """What to add to the curves. Tables have the rows of the summary."""

    limits: pd.DataFrame | None
    bands: Confidence | None
    cutoffs: pd.DataFrame | None
    label: str  # of the intervals or bands, if there are any
    footnote: bool

    @classmethod
    def of(
        cls,
        rocs: ROCSet,
        options: IntervalOptions,
        *,
        ci: bool,
        bands: bool,
        cutoff: Cutoff,
        at_least: float | None,
        footnote: bool,
    ) -> Self:
        """Compute what was asked for."""
        limits = band_confidence = cutoffs = None
        label = ""
        if bands:
            # Bands are always resampled and pointwise, whatever the legend's intervals are.
            pointwise: IntervalOptions = {"interval": "bootstrap", "simultaneous": False}
            band_confidence = rocs.confidence(**(options | pointwise))
            label = band_confidence.label
            if options.get("interval") in ("logit", "wald"):
                options = options | {"n_resamples": None}  # they were meant for the bands
        confidence = rocs.confidence(**options)
        if ci:
            limits, label = interval_table(rocs, confidence), confidence.label
        if (cutoff is not None and cutoff is not False) or at_least is not None:
            cutoffs = cutoff_table(rocs, cutoff, at_least, None)
        return cls(limits, band_confidence, cutoffs, label, footnote)


class _Entry(NamedTuple):
    """A curve, as one of those that share a panel."""

    key: Key
    fit: ScoreROC
    slot: int | None  # None if it is not estimable
    row: int  # of the summary
    label: str
    color: ColorType

    @property
    def auc(self) -> float:
        return np.nan if self.slot is None else float(self.fit.auc[self.slot])

    def is_above(self, min_auc: float | None) -> bool:
        # An AUC of exactly 0.7 must not be above 0.7 by an error in its last digit.
        return min_auc is None or self.auc > min_auc + 1e-12


def roc_panels(
    rocs: ROCSet,
    extras: Extras,
    overlay: Part | None,
    min_auc: float | Literal["auto"] | None,
    colors: "Colors | None",
    labels: Labels | None,
) -> list[Panel]:
    """Overlay the scores, else the cohorts, else the horizons; the others make the panels."""
    facets = arrange(rocs.scores, rocs.groups, rocs.horizons, overlay, colors, labels)
    several_horizons = len({each.key.horizon for each in facets[0].entries}) > 1
    least = _least_auc(min_auc, several_horizons)

    about = _about(rocs, extras.label)
    if len(facets) == 1 and facets[0].shared:  # the horizon, which a lone panel has no title for
        horizon = facets[0].shared
        heading = f"{horizon} ROC" if rocs.horizons.unit else f"AUC at {horizon}"
        about = f"{heading}\n{about}"

    curves = {key: (fit, slot, row) for row, (key, fit, slot) in enumerate(rocs.curves())}
    panels = []
    for facet in facets:
        entries = [_Entry(key, *curves[key], label, color) for key, label, color in facet.entries]
        title = facet.shared if len(facets) > 1 else None
        panels.append(_panel(rocs, extras, entries, least, title, about))
    if not any(panel.lines for panel in panels):
        warn(f"No curve has an AUC above {least:g}, so none is drawn. `min_auc=None` draws them.")
    return panels


def _least_auc(min_auc: object, several_horizons: bool) -> float | None:
    if isinstance(min_auc, str) and min_auc == "auto":
        return DEFAULT_MIN_AUC if several_horizons else None
    if min_auc is None:
        return None
    if not isinstance(min_auc, Real) or not 0 <= float(min_auc) <= 1:
        raise ValueError(f"`min_auc={min_auc!r}` must be a number from 0 to 1, such as 0.7.")
    return float(min_auc)


def _about(rocs: ROCSet, intervals: str) -> str:
    """Return a legend's title: the estimator, and the intervals if there are any."""
    if not intervals:
        return rocs.title
    is_long = len(rocs.title) + len(intervals) > _LONGEST_LINE
    return rocs.title + (",\n" if is_long else ", ") + _unbroken(intervals)


def _unbroken(text: str) -> str:
    """Keep some words on one line."""
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _panel(
    rocs: ROCSet,
    extras: Extras,
    entries: list[_Entry],
    min_auc: float | None,
    title: str | None,
    about: str,
) -> Panel:
    lost = [each for each in entries if each.slot is None]
    known = [each for each in entries if each.slot is not None]
    shown = [each for each in known if each.is_above(min_auc)]
    hidden = [each for each in known if not each.is_above(min_auc)]

    remarks = []
    if hidden:
        items = ", ".join(_unbroken(f"{each.label}: {each.auc:.3f}") for each in hidden)
        remarks.append(f"Not shown (AUC \N{LESS-THAN OR EQUAL TO} {min_auc:.3g}): {items}")
    if lost:
        remarks.append("Not estimable: " + ", ".join(_unbroken(each.label) for each in lost))
    footnotes = ["; ".join(remarks)] if remarks and extras.footnote else []

    message = ""
    if not known:
        message = "Not estimable"
    elif not shown:
        best = max(known, key=lambda each: each.auc)
        message = (
            f"No curve has an AUC above {min_auc:.3g}\nBest: {entry(best.label, best.auc)}\n{about}"
        )
    return Panel([_line(rocs, extras, each) for each in shown], title, about, message, footnotes)


def _line(rocs: ROCSet, extras: Extras, each: _Entry) -> Line:
    assert each.slot is not None
    limits = band = point = cutoff = None
    if extras.limits is not None:
        limits = extras.limits[["low", "high"]].to_numpy()[each.row]
    if extras.bands is not None:
        resampling = extras.bands.resampling_of(rocs.groups.index(each.key.group))
        assert resampling is not None
        heights = extras.bands.limits(each.fit.curve_error(each.slot, resampling))
        band = Band(GRID, heights.low, heights.high)
    if extras.cutoffs is not None:
        row = extras.cutoffs.iloc[each.row]
        if pd.notna(row["cutoff"]):
            point, cutoff = (1 - row["specificity"], row["sensitivity"]), row["cutoff"]
    curve = each.fit.curve(each.slot)
    label = entry(each.label, curve.auc, limits, cutoff)
    return Line(label, curve.fpr, curve.tpr, each.color, band, point)


def auc_panel(
    rocs: ROCSet, confidence: Confidence | None, colors: "Colors | None", labels: Labels | None
) -> trend.Panel:
    """Return a line of AUCs for each score in each cohort, over the line of chance."""
    keys: list[Hashable] = list(rocs.fits)
    default_names = [f"{score}, {group}" for score, group in rocs.fits]
    if len(rocs.groups) == 1 or len(rocs.scores) == 1:
        keys = rocs.scores if len(rocs.groups) == 1 else rocs.groups
        default_names = [str(key) for key in keys]
    names = for_each("labels", labels, keys, default_names)
    paints = for_each("colors", colors, keys, list(map(style.color, range(len(keys)))))

    rising = np.argsort(rocs.horizons.asked)
    horizons = np.array(rocs.horizons.asked, dtype=float)[rising]
    aucs = np.array([fit.estimable.spread(fit.auc) for fit in rocs.fits.values()])[:, rising]
    low = high = aucs
    if confidence is not None:
        table = interval_table(rocs, confidence)
        low = table["low"].to_numpy().reshape(aucs.shape)[:, rising]
        high = table["high"].to_numpy().reshape(aucs.shape)[:, rising]
    lines = []
    for number, auc in enumerate(aucs):
        limits = None if confidence is None else (low[number], high[number])
        lines.append(trend.Trend(str(names[number]), paints[number], horizons, auc, limits))

    margin = 0.05 * (np.ptp(horizons) or horizons[0])
    xlim = (horizons[0] - margin, horizons[-1] + margin)
    chance = trend.Trend("", style.GREY, np.array(xlim), np.full(2, 0.5), linestyle="--")
    # The legend gets a strip of its own, under everything that is drawn.
    lowest = np.nanmin([aucs, low], initial=0.5)
    strip = min(0.14 + 0.06 * len(lines), 0.5)  # as a share of the axes' height
    bottom = max(1 - (1 - lowest) / (1 - strip), 0)
    return trend.Panel(
        lines,
        [chance],
        xlabel=rocs.horizons.axis_label,
        ylabel="AUC",
        xlim=xlim,
        ylim=(bottom, 1.01),  # so that a dot at 1 is whole
        corners=("lower right", "upper right"),
        legend_title=_about(rocs, "" if confidence is None else confidence.label),
        xticks=horizons,
    )
