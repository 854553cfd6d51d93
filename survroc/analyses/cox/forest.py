"""From a table of hazard ratios to the rows of a forest plot."""

from collections.abc import Hashable, Sequence
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from survroc.analyses.common.options import check_fraction, for_each
from survroc.analyses.common.public import public
from survroc.analyses.common.results import Tabular
from survroc.arguments import Colors, Labels, Table
from survroc.arrays import Floats
from survroc.frames import TEXT_KINDS
from survroc.input.columns import as_frame, describe_cell, find_column
from survroc.input.covariates import level_text
from survroc.input.numbers import to_numbers
from survroc.input.pairing import has_default_index

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.typing import ColorType

    from survroc.plotting.forest import Estimate, Row

_MOST_ROWS = 500
_NAME_COLUMNS = ("term", "marker", "score")
_BOTH_WIDTH = 7.0  # inches: two models' numbers need the width of a page


@public
def plot_forest(
    table: Table,
    *,
    confidence_level: float | None = None,
    xlim: tuple[float, float] | None = None,
    xlabel: str | None = None,
    ax: "Axes | None" = None,
    title: str | None = None,
    colors: "Colors | None" = None,
    labels: Labels | None = None,
    width: float | None = None,
) -> "Axes":
    """Draw any table of hazard ratios as a forest plot, in the order of its rows.

    An arrowhead marks an interval that runs off the axis.

    Parameters
    ----------
    table : DataFrame
        With `hazard_ratio`, `low` and `high`, as from `screen_cox` or `CoxModel.summary`. Rows are
        named by `term` or `marker`, or else by the index or the first column of text. `level`,
        `n` and `p_value` are shown if they are there. Without limits, only the ratios are drawn.
    confidence_level : float, optional
        The level that the table's limits have, for the heading. It changes no limit. By default
        it is worked out from the column `se`, and is 0.95 without one.
    xlim : pair of float, optional
        The lowest and highest hazard ratio on the axis.
    xlabel : str, optional
        The label of the axis.
    ax : matplotlib Axes, optional
        Where to draw. The whole table goes inside it.
    title : str, optional
        A title above the figure.
    colors : colour, or two colours, optional
        For all rows, or for the ratios "below" and "above" 1.
    labels : dict or list, optional
        Names to show in place of the terms' own, as in ``{"age": "Age, years"}``.
    width : float, default 3.5
        The width in inches. The height follows from the rows.

    Returns
    -------
    matplotlib Axes
        Save it with `save_figure`.

    References
    ----------
    Lewis S, Clarke M (2001). Forest plots: trying to see the wood and the trees. BMJ 322,
    1479-1480.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> table = sr.screen_cox("days", "died", ["albumin", "bilirubin", "protime"], data=df)
    >>> ax = sr.plot_forest(table[table["p_value"] < 0.05])
    """
    frame = table.summary() if isinstance(table, Tabular) else as_frame(table)
    if xlabel is None:
        xlabel = "Hazard ratio per SD" if "sd" in frame.columns else "Hazard ratio"
    return forest([frame], confidence_level, xlim, xlabel, ax, title, colors, labels, width)


def forest(
    tables: Sequence[pd.DataFrame],
    confidence_level: float | None,
    xlim: tuple[float, float] | None,
    xlabel: str,
    ax: "Axes | None",
    title: str | None,
    colors: "Colors | None",
    labels: Labels | None,
    width: float | None,
) -> "Axes":
    """Draw one table, or the univariate and the adjusted table of the same terms."""
    from survroc.plotting import style
    from survroc.plotting.forest import Estimate, Forest, draw_forest

    table = tables[-1]
    if not 0 < len(table) <= _MOST_ROWS:
        raise ValueError(
            f"The table has {len(table):,} rows, and a forest plot can show 1 to {_MOST_ROWS}. "
            "Choose some, as in table.nsmallest(20, 'p_value')."
        )
    numbers = [_numbers(each) for each in tables]
    models = {}
    estimates: list[tuple[Estimate, ...]]
    if len(tables) == 1:
        below, above = _colors(colors, ["below", "above"], [style.color(0), style.color(1)])
        estimates = [(Estimate(*row, above if row[0] > 1 else below),) for row in numbers[0]]
    else:
        pair = _colors(colors, ["univariate", "adjusted"], [style.GREY, style.color(1)])
        models = {"Univariate": pair[0], "Adjusted": pair[1]}
        estimates = [
            (Estimate(*alone, pair[0]), Estimate(*adjusted, pair[1]))
            for alone, adjusted in zip(numbers[0], numbers[1], strict=True)
        ]
        width = _BOTH_WIDTH if width is None else width
    heading, names = _names(table)
    rows = _rows(table, names, estimates, labels)
    ratio_heading = _ratio_heading(table, np.array(numbers[-1]), confidence_level)
    content = Forest(rows, heading, ratio_heading, xlabel, models)
    return draw_forest(content, _check_xlim(xlim), ax, title, width)


def _colors(
    given: "Colors | None", keys: list[str], defaults: "list[ColorType]"
) -> "list[ColorType]":
    from matplotlib.colors import is_color_like

    return for_each("colors", [given, given] if is_color_like(given) else given, keys, defaults)


def _column(table: pd.DataFrame, name: str) -> Floats:
    """Return a column's numbers, which may be infinite; NaN if there is no such column."""
    if name not in table.columns:
        return np.full(len(table), np.nan)
    column = table[name]
    return (
        column.to_numpy(float, na_value=np.nan) if column.dtype.kind == "f" else to_numbers(column)
    )


def _numbers(table: pd.DataFrame) -> list[tuple[float, float, float, float]]:
    """Return each row's hazard ratio, limits and p-value."""
    name = table.columns[find_column(table.columns, "hazard_ratio", "table")]
    if ("low" in table.columns) != ("high" in table.columns):
        raise ValueError("The table has only one of the columns 'low' and 'high'. Give it both.")
    ratio, low, high, p_value = (_column(table, each) for each in (name, "low", "high", "p_value"))
    if (wrong := (ratio < 0) | (low < 0) | (low > ratio) | (high < ratio)).any():
        raise ValueError(
            f"{describe_cell(table[name], int(wrong.argmax()))}, where 0 <= low <= hazard_ratio <= "
            "high does not hold. Give hazard ratios and their limits, not coefficients."
        )
    return list(zip(ratio.tolist(), low.tolist(), high.tolist(), p_value.tolist(), strict=True))


def _names(table: pd.DataFrame) -> tuple[str, list[Hashable]]:
    """Return the heading of the rows' names, and the names."""
    for name in _NAME_COLUMNS:
        if name in table.columns:
            return name.capitalize(), table[name].tolist()
    texts = [name for name, column in table.items() if column.dtype.kind in TEXT_KINDS]
    texts = [name for name in texts if name not in ("level", "note")]
    if texts and table.index.dtype.kind in "iu":
        return str(texts[0]), table[texts[0]].tolist()
    if has_default_index(table.index):
        return "Row", list(range(1, len(table) + 1))
    return str(table.index.name or "Term"), table.index.tolist()


def _rows(
    table: pd.DataFrame,
    names: list[Hashable],
    estimates: "Sequence[tuple[Estimate, ...]]",
    labels: Labels | None,
) -> "list[Row]":
    """Put a heading over the levels of each term that has some."""
    from survroc.plotting.forest import Row

    terms = list(dict.fromkeys(names))
    shown = dict(zip(terms, for_each("labels", labels, terms, list(map(str, terms))), strict=True))
    levels = table["level"].tolist() if "level" in table.columns else [""] * len(table)
    sizes = ["" if np.isnan(n) else f"{n:,.0f}" for n in _column(table, "n")]
    rows = []
    heading = None  # the term whose levels are being listed
    for name, level, size, own in zip(names, levels, sizes, estimates, strict=True):
        if pd.isna(level) or level == "":
            rows.append(Row(str(shown[name]), size, own))
            heading = None
            continue
        if heading != name:
            rows.append(Row(str(shown[name])))
            heading = name
        is_reference = own[-1].ratio == 1 and np.isnan(own[-1].low)
        own = own[-1:] if is_reference else own
        rows.append(Row(level_text(level), size, own, True, is_reference))
    return rows


def _ratio_heading(table: pd.DataFrame, numbers: Floats, level: float | None) -> str:
    low, high = numbers[:, 1], numbers[:, 2]
    if np.isnan(low + high).all():
        return "HR"
    if level is not None:
        return f"HR ({100 * check_fraction('confidence_level', level, 0.95):g}% CI)"
    with np.errstate(all="ignore"):  # a limit can be 0 or infinite
        z = np.log(high / low) / (2 * _column(table, "se"))
    z = z[np.isfinite(z)]
    if not len(z):
        return "HR (95% CI)"
    percent = 100 * (2 * NormalDist().cdf(np.median(z)) - 1)
    # A table that was rounded, or whose limits are not Wald's, only comes near a round level.
    return f"HR ({95 if abs(percent - 95) < 2 else round(percent, 1):g}% CI)"


def _check_xlim(xlim: tuple[float, float] | None) -> tuple[float, float] | None:
    if xlim is None:
        return None
    ends = np.ravel(xlim)
    if len(ends) != 2 or ends.dtype.kind not in "iuf" or not 1e-6 <= ends[0] < ends[1] <= 1e6:
        raise ValueError(
            f"`xlim={xlim!r}` must be two rising hazard ratios above 0, such as (0.2, 5)."
        )
    return float(ends[0]), float(ends[1])
