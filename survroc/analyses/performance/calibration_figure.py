"""What the calibration figure shows."""

from typing import NamedTuple

import numpy as np

from survroc.analyses.common.confidence import Confidence
from survroc.analyses.common.layout import Entry, Part
from survroc.analyses.performance.calibration_set import (
    MOST_GROUPS,
    Calibrated,
    CalibrationSet,
    Numbers,
)
from survroc.analyses.performance.figures import Look, not_estimable, with_limits
from survroc.analyses.performance.predictions import observed_by
from survroc.arguments import Panels
from survroc.inference.uncertainty import normal_quantile
from survroc.plotting.calibration import Panel, Points, Series, draw_calibration

_MOST_OVERLAID_GROUPS = 5
_CURVE_RANGE = (0.01, 0.99)  # quantiles of the predictions: beyond them a spline rests on little
_CURVE_POINTS = 100


class Shown(NamedTuple):
    """What the user asked to see."""

    n_groups: int | None
    curve: bool
    bands: bool
    confidence: Confidence


def calibration_figure(
    calibrations: CalibrationSet, shown: Shown, overlay: Part | None, look: Look
) -> Panels:
    """Overlay the horizons, else the scores, else the cohorts; the others make the panels."""
    predictions, fits = calibrations.predictions, calibrations.fits
    if overlay is None and len(predictions.horizons.asked) > 1:
        overlay = "horizon"
    facets, panels = look.facets(predictions, overlay), []
    for entries, shared in facets:
        known = [entry for entry in entries if entry.key in fits]
        series = [_series(entry, fits[entry.key], shown, len(entries) == 1) for entry in known]
        about = [shared] if shared and len(facets) == 1 else []
        about += dict.fromkeys(observed_by(fits[entry.key].follow_up) for entry in known)
        about.append(shown.confidence.label)
        footnote = not_estimable(entry.label for entry in entries if entry not in known)
        panels.append(
            Panel(series, shared if len(facets) > 1 else None, ", ".join(about), footnote)
        )
    return draw_calibration(panels, look.ax, look.title, look.width)


def _series(entry: Entry, fit: Calibrated, shown: Shown, alone: bool) -> Series:
    curve = band = points = None
    if shown.curve and (smooth := fit.agreement.curve) is not None:
        start, stop = np.quantile(fit.risk, _CURVE_RANGE)
        predicted = np.linspace(start, stop, _CURVE_POINTS)
        curve = predicted, smooth.at(predicted)
        if shown.bands:
            band = smooth.limits(predicted, normal_quantile(shown.confidence.level))
    if shown.n_groups != 0:
        most = MOST_GROUPS if alone else _MOST_OVERLAID_GROUPS
        groups, limits = fit.groups(shown.n_groups, shown.confidence, most)
        points = Points(groups.expected, groups.observed, limits.low, limits.high)
    found = fit.numbers(shown.confidence)
    if alone:
        return Series(
            entry.label, entry.color, curve, band, points, fit.risk, details=_lines(found)
        )
    return Series(_one_line(entry.label, found), entry.color, curve, band, points, fit.risk)


def _lines(found: Numbers) -> tuple[str, ...]:
    """Describe a curve that has the legend to itself."""
    lines = []
    if np.isfinite(found.oe_ratio):
        lines.append(f"O/E {with_limits(found.oe_ratio, found.oe_low, found.oe_high, 2)}")
    if np.isfinite(found.slope):
        lines.append(f"Slope {with_limits(found.slope, found.slope_low, found.slope_high, 2)}")
    if np.isfinite(found.ici):
        lines.append(f"ICI {found.ici:.3f}")
    return tuple(lines)


def _one_line(name: str, found: Numbers) -> str:
    measures = {"O/E": found.oe_ratio, "slope": found.slope}
    parts = [f"{what}\u00a0{value:.2f}" for what, value in measures.items() if np.isfinite(value)]
    return f"{name}: {', '.join(parts)}" if parts else name
