"""A score or risk that differs by horizon."""

from collections.abc import Hashable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from survroc.arguments import Column, PerHorizon, Table
from survroc.input.columns import is_table, split_table
from survroc.input.horizons import Horizons, per_year
from survroc.input.numbers import read_number
from survroc.input.times import FollowUpTime
from survroc.messages import counted, listing, quoted


def per_horizon(columns: Mapping[float, Column] | Table | ArrayLike) -> PerHorizon:
    """Mark several columns as one score or risk that differs by horizon.

    Parameters
    ----------
    columns : dict, DataFrame or array
        ``{1: "risk1", 5: "risk5"}``, with a name in `data` or an array for each horizon; a table
        whose column names are the horizons; or an array of shape (patients, horizons), in the
        order of `years` or `times`. Horizons are in years, unless the analysis is given `times`.
        Given neither `years` nor `times`, an analysis uses the horizons named here, as years.

    Returns
    -------
    PerHorizon
        To pass as the `score` or `risk` of an analysis, alone or in a dict of several.

    Examples
    --------
    >>> import survroc as sr
    >>> df = sr.load_example("pbc")
    >>> score = sr.per_horizon({1: "albumin", 5: "mayo_score"})
    >>> roc = sr.survival_roc("days", "died", score, data=df, years=5, time_unit="days")
    >>> print(round(roc.auc[5], 3))
    0.918
    """
    if isinstance(columns, PerHorizon):
        return columns
    if is_table(columns):
        named = split_table(columns)
        horizons = tuple(_horizon(name) for name, _ in named)
        if not horizons or len(set(horizons)) < len(horizons):
            raise ValueError(f"per_horizon needs each horizon once, not [{listing(horizons)}].")
        return PerHorizon(tuple(column for _, column in named), horizons)
    matrix = np.asarray(columns)
    if matrix.ndim != 2:
        raise ValueError(
            "per_horizon takes a dict such as {1: 'risk1', 5: 'risk5'}, a table with the horizons "
            "as column names, or an array with a row for each patient and a column for each "
            f"horizon; not a {type(columns).__name__} of shape {matrix.shape}."
        )
    return PerHorizon(tuple(matrix.T), None)


def _horizon(name: Hashable) -> float:
    number = read_number(name, ".")
    if number is None or not 0 < number < np.inf:
        raise ValueError(
            f"per_horizon has a column named {quoted(name)}, but each name must be a horizon: a "
            "number above 0, as in {1: 'risk1', 5: 'risk5'}. Each row must be a patient."
        )
    return int(number) if number.is_integer() else number


def own_years(horizons: tuple[float, ...], time: FollowUpTime, role: str) -> tuple[float, ...]:
    """Return a score's own horizons, for an analysis that was given neither years nor times."""
    if time.unit not in (None, "years") and max(horizons) * per_year(time.unit) > 2 * time.last:
        raise ValueError(
            f"The horizons of `{role}` would be {listing(horizons)} years, far past the last "
            f"follow-up. If they are {time.unit}, say so with `times={list(horizons)}`; if they "
            "are years, ask for them with `years`."
        )
    return horizons


def places_of(score: PerHorizon, horizons: Horizons, role: str) -> list[int]:
    """Return which of the score's columns belongs to each horizon asked."""
    if score.horizons is None:
        if len(score.columns) != len(horizons.asked):
            raise ValueError(
                f"`{role}` has {counted(len(score.columns), 'column')} for "
                f"{counted(len(horizons.asked), 'horizon')} ({listing(horizons.asked)}). Give the "
                "columns' horizons, in their order, with `years` or `times`."
            )
        return list(range(len(score.columns)))
    # Horizons asked in years also find columns that are named in the unit of the times.
    for wanted in (horizons.asked, horizons.times):
        is_same = abs(np.array(wanted)[:, None] / score.horizons - 1) < 1e-9
        if is_same.any(axis=1).all():
            return is_same.argmax(axis=1).tolist()
    raise ValueError(
        f"`{role}` has columns for the horizons {listing(score.horizons)}, but the horizons asked "
        f"are {listing(map(horizons.label, horizons.asked))}. Ask for those that it has, with "
        "`years` or `times`."
    )
