"""Numbers and tables as a paper prints them."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence

import pandas as pd

from survroc.input.horizons import Horizons
from survroc.output.estimates import estimate_text, ratio_text

DASH = "\N{EN DASH}"
Columns = dict[str, Iterable[object]]
Format = Callable[[float, float, float], str]


def share(value: float) -> str:
    """Write an AUC, a probability or a difference of them."""
    return f"{value:.3f}".replace("-", "\N{MINUS SIGN}") if math.isfinite(value) else DASH


def with_limits(value: float, low: float, high: float) -> str:
    """Write an estimate and its interval, or as much of them as is known."""
    if math.isnan(value) or math.isnan(low):
        return share(value)
    return estimate_text(value, low, high)


def ratio(value: float, low: float, high: float) -> str:
    """Write a hazard ratio and its interval, as the figures do."""
    return DASH if math.isnan(value) else ratio_text(value, low, high)


def in_words(value: float, low: float, high: float, format: Format = with_limits) -> str:
    """Write an estimate and its interval for a sentence, which has to say what the interval is."""
    return format(value, low, high).replace("(", "(95% CI ")


def intervals(
    table: pd.DataFrame, value: str, prefix: str = "", format: Format = with_limits
) -> list[str]:
    """Write a column of estimates, whose limits are the columns `prefix` + "low" and "high"."""
    rows = table[[value, f"{prefix}low", f"{prefix}high"]].to_numpy(float)
    return [format(estimate, low, high) for estimate, low, high in rows]


def joined(items: Iterable[object]) -> str:
    """Return "a", "a and b" or "a, b and c"."""
    *most, last = (str(item) for item in items)
    return f"{', '.join(most)} and {last}" if most else last


def span(horizon: float, horizons: Horizons) -> str:
    """Name a horizon, as "1 year", "400 days" or "t = 6"."""
    if horizons.unit is None:
        return horizons.label(horizon)
    return f"{horizon:.10g} {horizons.unit.removesuffix('s') if horizon == 1 else horizons.unit}"


def spans(asked: Sequence[float], horizons: Horizons) -> str:
    """Name several horizons, as "1, 3 and 5 years"."""
    if horizons.unit is None or len(asked) == 1:
        return joined(span(horizon, horizons) for horizon in asked)
    return f"{joined(f'{horizon:.10g}' for horizon in asked)} {horizons.unit}"


def where(cohort: Hashable) -> str:
    """Return " in training", or nothing where the patients are not split."""
    return "" if cohort is None else f" in {cohort}"


def key_horizons(horizons: Iterable[float]) -> list[float]:
    """Return the first, the middle and the last: years 1, 3 and 5 of the usual five."""
    rising = sorted(set(horizons))
    return rising if len(rising) <= 3 else [rising[0], rising[len(rising) // 2], rising[-1]]


def readable(
    table: pd.DataFrame,
    columns: Columns,
    horizons: Horizons | None,
) -> pd.DataFrame:
    """Return these columns as text, after the table's cohort and horizon and before its note."""
    shown: Columns = {}
    if "group" in table and table["group"].notna().any():
        shown["Cohort"] = table["group"]
    if horizons is not None:
        shown["Horizon"] = [
            DASH if pd.isna(one) else span(one, horizons) for one in table["horizon"]
        ]
    shown.update(columns)
    if "note" in table and table["note"].astype(bool).any():
        shown["Note"] = table["note"]
    return pd.DataFrame({name: [str(cell) for cell in cells] for name, cells in shown.items()})
