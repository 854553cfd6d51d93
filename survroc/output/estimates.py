"""Estimates, hazard ratios and p-values as a paper prints them."""

import math

_SMALLEST_P = 0.001
_EXTREME = 1000  # a ratio beyond this, or its inverse, is printed as a bound


def estimate_text(estimate: float, low: float, high: float, digits: int = 3) -> str:
    """Return "0.918 (0.864-0.952)", with "to" where a dash could be taken for a minus."""
    between = " to " if low < 0 else "\N{EN DASH}"
    text = f"{estimate:.{digits}f} ({low:.{digits}f}{between}{high:.{digits}f})"
    return text.replace("-", "\N{MINUS SIGN}")


def ratio_text(ratio: float, low: float, high: float) -> str:
    """Return "1.52 (1.10-2.09)", with more decimals where two would hide the effect."""
    values = [ratio] if math.isnan(low) or math.isnan(high) else [ratio, low, high]
    decimals = 2
    if any(value != 1 and round(value, 2) == 1 for value in values):
        decimals = 3
    # Without limits, it is the distance from 1 that has to show.
    first, second = values[1:] or (ratio, 1.0)
    while decimals < 7 and first != second and round(first, decimals) == round(second, decimals):
        decimals += 1
    estimate, *limits = (_ratio(value, decimals) for value in values)
    if not limits or (limits[0] == limits[1] and limits[0][0] in "<>"):
        return estimate
    dash = " to " if limits[1][0] in "<>" else "\N{EN DASH}"
    return f"{estimate} ({dash.join(limits)})"


def _ratio(value: float, decimals: int) -> str:
    if value > _EXTREME:
        return f">{_EXTREME}"
    if value < 1 / _EXTREME:
        return f"<{1 / _EXTREME}"
    if value >= 100:
        return f"{value:.0f}"
    return f"{value:.{3 if value < 0.1 else decimals}f}"


def p_text(p_value: float) -> str:
    """Return a p-value to three decimals."""
    if math.isnan(p_value):
        return ""
    return f"<{_SMALLEST_P}" if p_value < _SMALLEST_P else f"{p_value:.3f}"


def p_clause(p_value: float) -> str:
    """Return "p < 0.001" or "p = 0.049", for a sentence or a legend."""
    if math.isnan(p_value):
        return "p not estimable"
    return f"p < {_SMALLEST_P}" if p_value < _SMALLEST_P else f"p = {p_text(p_value)}"
