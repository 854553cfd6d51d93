"""What the figures of a time-dependent ROC analysis show: which curves, where, named how."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from survroc.analyses.common.options import for_each, one_of
from survroc.analyses.roc.roc_set import Key, ROCSet
from survroc.analyses.roc.score_roc import ScoreROC
from survroc.analyses.roc.tables import Confidence, cutoff_table, intervals
from survroc.inference.grid import GRID
from survroc.plotting import style
from survroc.plotting.auc import Trend, draw_auc
from survroc.plotting.roc import Band, Line, Panel, entry

DEFAULT_MIN_AUC = 0.7
_Curve = tuple[Key, ScoreROC, int | None]


@dataclass(frozen=True)
class Extras:
    """What to add to the curves. Tables have the rows of the summary."""

    confidence: Confidence
    limits: pd.DataFrame | None
    bands: bool
    cutoffs: pd.DataFrame | None
    footnote: bool

    @classmethod
    def of(
        cls,
        rocs: ROCSet,
        confidence: Confidence,
        ci: bool,
        bands: bool,
        cutoff: Any,
        at_least: float | None,
        footnote: bool,
    ) -> "Extras":
        """Compute what was asked for."""
        cutoffs = None
        if cutoff is not None or at_least is not None:
            cutoffs = cutoff_table(rocs, cutoff, at_least, None)
        return cls(
            confidence, intervals(rocs, confidence) if ci else None, bands, cutoffs, footnote
        )


def roc_panels(
    rocs: ROCSet, extras: Extras, overlay: str | None, min_auc: Any, colors: Any, labels: Any
) -> list[Panel]:
    """Overlay the scores, else the cohorts, else the horizons; the others make the panels."""
    values: dict[str, list[Any]] = {
        "score": rocs.scores,
        "group": rocs.groups,
        "horizon": list(rocs.horizons.asked),
    }
    varying = [part for part, each in values.items() if len(each) > 1]
    overlay = one_of("overlay", overlay or (varying or ["horizon"])[0], list(values))
    if isinstance(min_auc, str) and min_auc == "auto":
        min_auc = DEFAULT_MIN_AUC if overlay == "horizon" else None
    elif min_auc is not None and not (isinstance(min_auc, Real) and 0 <= float(min_auc) <= 1):
        raise ValueError(f"`min_auc={min_auc!r}` must be a number from 0 to 1, such as 0.7.")

    def name(part: str, value: Any) -> str:
        return rocs.horizons.label(value) if part == "horizon" else str(value)

    keys = values[overlay]
    names = for_each("labels", labels, keys, [name(overlay, key) for key in keys])
    paints = for_each("colors", colors, keys, [style.color(at) for at in range(len(keys))])
    # A horizon is always named: an AUC means nothing without it.
    titled = [part for part in values if part != overlay and (part in varying or part == "horizon")]
    members: dict[tuple[Hashable, ...], list[tuple[int, _Curve]]] = {}
    for row, curve in enumerate(rocs.curves()):
        members.setdefault(tuple(getattr(curve[0], part) for part in titled), []).append(
            (row, curve)
        )
    panels = []
    for place, curves in members.items():
        where = ", ".join(map(name, titled, place))
        entries = [
            _Entry(*curve, row, str(label), paint)
            for (row, curve), label, paint in zip(curves, names, paints, strict=True)
        ]
        panels.append(_panel(rocs, extras, entries, min_auc, where, len(members) > 1))
    return panels


@dataclass(frozen=True)
class _Entry:
    key: Key
    fit: ScoreROC
    slot: int | None
    row: int
    label: str
    color: Any

    @property
    def auc(self) -> float:
        # Rounded, so that an AUC of exactly 0.7 is not above 0.7 by an error in its last digit.
        return np.nan if self.slot is None else round(float(self.fit.auc[self.slot]), 12)


def _panel(
    rocs: ROCSet,
    extras: Extras,
    entries: list[_Entry],
    min_auc: float | None,
    where: str,
    several: bool,
) -> Panel:
    known = [each for each in entries if each.slot is not None]
    shown = [each for each in known if min_auc is None or each.auc > min_auc]
    hidden = [
        f"{each.label} {each.auc:.3f}"
        for each in known
        if min_auc is not None and each.auc <= min_auc
    ]
    lost = [each.label for each in entries if each.slot is None]
    footnotes = []
    for heading, items in [
        (f"Not shown (AUC \N{LESS-THAN OR EQUAL TO} {min_auc})", hidden),
        ("Not estimable", lost),
    ]:
        if items and extras.footnote:
            footnotes.append(
                f"{heading}: " + ", ".join(item.replace(" ", "\u00a0") for item in items)
            )
    about = (
        [f"AUC at {where}" if where.startswith("t =") else f"{where} ROC"]
        if where and not several
        else []
    )
    about.append(rocs.method.title)
    if extras.limits is not None or extras.bands:
        about[-1] += f", {extras.confidence.label}".replace(" ", "\u00a0").replace(",\u00a0", ", ")
    message = ""
    if not known:
        message = "Not estimable"
    elif not shown:
        best = max(known, key=lambda each: each.auc)
        message = (
            f"No curve has an AUC above {min_auc}\nBest: {entry(best.label, best.auc)}\n"
            + "\n".join(about)
        )
    lines = [_line(rocs, extras, each) for each in shown]
    return Panel(
        lines,
        where if several else None,
        "\n".join(about),
        message,
        ["; ".join(footnotes)] * bool(footnotes),
    )


def _line(rocs: ROCSet, extras: Extras, each: _Entry) -> Line:
    assert each.slot is not None
    curve, band, point, cutoff = each.fit.curve(each.slot), None, None, None
    limits = None if extras.limits is None else extras.limits[["low", "high"]].to_numpy()[each.row]
    if extras.bands:
        error = each.fit.curve_error(each.slot, extras.confidence.draws(rocs, each.key.group))
        band = Band(GRID, *error.interval(extras.confidence.level)[1:3])
    if extras.cutoffs is not None and pd.notna((row := extras.cutoffs.iloc[each.row])["cutoff"]):
        point, cutoff = (1 - row["specificity"], row["sensitivity"]), row["cutoff"]
    label = entry(each.label, curve.auc, limits, cutoff)
    return Line(label, curve.fpr, curve.tpr, each.color, band, point)


def auc_figure(
    rocs: ROCSet,
    confidence: Confidence | None,
    ax: Any,
    title: str | None,
    colors: Any,
    labels: Any,
    width: float | None,
) -> Any:
    """Draw AUC against time, one line for each score in each cohort."""
    shown = [len(rocs.scores) > 1 or len(rocs.groups) == 1, len(rocs.groups) > 1]
    parts = [
        tuple(part for part, show in zip(key, shown, strict=True) if show) for key in rocs.fits
    ]
    keys = [part[0] if len(part) == 1 else part for part in parts]
    names = for_each("labels", labels, keys, [", ".join(map(str, part)) for part in parts])
    paints = for_each("colors", colors, keys, [style.color(at) for at in range(len(keys))])
    limits: Any = [None] * len(keys)
    if confidence is not None:
        table = intervals(rocs, confidence)
        limits = zip(
            *(table[side].to_numpy().reshape(len(keys), -1) for side in ("low", "high")),
            strict=True,
        )
    trends = [
        Trend(str(name), paint, fit.estimable.spread(fit.auc), limit)
        for name, paint, fit, limit in zip(names, paints, rocs.fits.values(), limits, strict=True)
    ]
    about = rocs.method.title + ("" if confidence is None else f", {confidence.label}")
    horizons = np.array(rocs.horizons.asked, dtype=float)
    return draw_auc(
        horizons,
        trends,
        ax,
        xlabel=rocs.horizons.axis_label,
        legend_title=about,
        title=title,
        width=width,
    )
