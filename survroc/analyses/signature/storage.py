"""A signature as a plain table, which its file holds.

Format 1 has the columns `marker`, `coefficient` and, optionally, `cutoff`. Files of it exist, and
people type them, so it is read for ever; it is still written where it holds everything. Format 2
adds the columns of `_ADDED`, and gives a category one row for each level.
"""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from survroc.analyses.signature.preparation import Preparation
from survroc.analyses.signature.scoring import Scoring, Terms
from survroc.arguments import FilePath
from survroc.input.columns import find_column
from survroc.input.covariates import Encoding, Term
from survroc.input.numbers import to_numbers
from survroc.input.spelling import folded
from survroc.messages import listing, quoted

_FORMAT = 2
_TRANSFORMS = ["log2", "zscore"]
_STATISTICS = ["cap_low", "cap_high", "mean", "sd", "usual_low", "usual_high"]
_ADDED = ["format_version", "role", "level", "level_value", "transform", *_STATISTICS]


def plain_scoring(coefficients: Mapping[Hashable, float] | pd.Series) -> Scoring:
    """Return the scoring that weighs markers as they come."""
    if not isinstance(coefficients, Mapping | pd.Series):
        raise ValueError("Give each marker's name with its coefficient, as in {'MIAT': 0.25}.")
    given = pd.Series(coefficients, name="coefficient", dtype=object)
    values = to_numbers(given)
    if not len(values) or np.isnan(values).any() or not given.index.is_unique:
        raise ValueError("A signature needs one coefficient for each marker, and each marker once.")
    return Scoring(Terms(given.index.copy(deep=True)), Preparation.none(len(values)), values)


def to_table(scoring: Scoring, cutoff: float | None) -> pd.DataFrame:
    """Return a row for each marker and covariate, or for each of its levels."""
    terms, preparation = scoring.terms, scoring.preparation
    rows: list[tuple[int, Hashable, str, str, float]] = []  # first, the position of the row's term
    for term, span in zip(terms.covariates.terms, terms.covariates.spans, strict=True):
        if not term.levels:
            rows.append((span.start, term.name, "covariate", "", np.nan))
        for level in term.levels:
            if level == term.reference:
                rows.append((-1, term.name, "covariate", level, 0))
            else:
                position = span.start + term.columns.index(level)
                rows.append((position, term.name, "covariate", level, 1))
    for position, name in enumerate(terms.markers, terms.n_free):
        if name not in terms.levels:
            rows.append((position, name, "marker", "", np.nan))
        for number, level in enumerate(terms.levels.get(name, ()), 1):
            rows.append((position, name, "marker", level, number))

    transform = np.select([preparation.is_logged, preparation.is_standardised], _TRANSFORMS, "")
    by_term = pd.DataFrame({name: getattr(preparation, name) for name in _STATISTICS})
    by_term = by_term.replace([-np.inf, np.inf], np.nan)
    by_term = by_term.assign(coefficient=scoring.coefficients, transform=transform)
    table = pd.DataFrame(rows, columns=["term", "marker", "role", "level", "level_value"])
    table = table.join(by_term, on="term").fillna({"coefficient": 0, "transform": ""})
    table = table.assign(cutoff=np.nan if cutoff is None else cutoff, format_version=_FORMAT)
    is_plain = not terms.levels and not terms.n_free and table[_STATISTICS].isna().all(axis=None)
    return table[["marker", "coefficient", "cutoff", *([] if is_plain else _ADDED)]]


def from_table(table: pd.DataFrame, path: FilePath) -> tuple[Scoring, float | None]:
    """Return the scoring and the cutoff that a table of text holds."""
    present = set(map(folded, table.columns))
    wanted = ["marker", "coefficient"]
    if "cutoff" in present:
        wanted.append("cutoff")
    # A typed table may have a column "sd" or "level" of its own, but hardly one of these.
    is_first_format = present.isdisjoint(["format_version", "level_value", "cap_low", "cap_high"])
    if not is_first_format:
        _check_format(table, path)
        wanted += _ADDED
    positions = [find_column(table.columns, name, "path") for name in wanted]
    table = table.iloc[:, positions].set_axis(wanted, axis=1)

    cutoffs = np.unique(to_numbers(table["cutoff"]) if "cutoff" in wanted else [])
    cutoffs = cutoffs[~np.isnan(cutoffs)]
    if len(cutoffs) > 1 or table["marker"].hasnans:
        raise ValueError(f"{path} must name a marker in every row, and hold at most one cutoff.")
    cutoff = float(cutoffs[0]) if len(cutoffs) else None
    if not is_first_format:
        return _read_second_format(table, path), cutoff
    plain = plain_scoring(table["coefficient"].set_axis(table["marker"]))
    return Scoring(plain.terms, plain.preparation, plain.coefficients, True), cutoff


def _check_format(table: pd.DataFrame, path: FilePath) -> None:
    if "format_version" in table.columns:
        version = np.fmax.reduce(to_numbers(table["format_version"]), initial=0)
        if version > _FORMAT:
            raise ValueError(
                f"{path} is a signature of format {version:g}, and this survroc reads formats up "
                f"to {_FORMAT}. Upgrade survroc."
            )
    if absent := [name for name in _ADDED if name not in table.columns]:
        raise _damaged(path, f"it lacks the columns {listing(map(quoted, absent))}")


def _read_second_format(table: pd.DataFrame, path: FilePath) -> Scoring:
    numbers = {
        name: to_numbers(table[name]) for name in ["coefficient", "level_value", *_STATISTICS]
    }
    table = table.assign(**numbers).fillna({"role": "", "level": "", "transform": ""})
    for column, allowed in [("role", ["marker", "covariate"]), ("transform", ["", *_TRANSFORMS])]:
        unknown = table[column][~table[column].isin(allowed)]
        if len(unknown):
            raise _damaged(path, f"{quoted(unknown.iloc[0])} is no {column}")
    is_level = table["level_value"].notna() | (table["level"] != "")
    is_covariate = table["role"] == "covariate"

    covariates = []
    for name, rows in table[is_covariate].groupby("marker", sort=False):
        covariates.append(_covariate(name, rows[is_level[rows.index]], path))
    levels: dict[Hashable, tuple[str, ...]] = {}
    for name, rows in table[is_level & ~is_covariate].groupby("marker", sort=False):
        rows = rows.sort_values("level_value")
        is_counted = rows["level_value"].tolist() == list(range(1, len(rows) + 1))
        if not is_counted or rows["coefficient"].nunique(dropna=False) > 1:
            raise _damaged(path, f"the levels of {quoted(name)} do not count 1, 2, 3, ... alike")
        levels[name] = tuple(rows["level"])

    # One row for each term, in the model's order even if the file has been sorted.
    rows = table[~is_level | (table["level_value"] == 1)]
    covariate_order = {term.name: place for place, term in enumerate(covariates)}
    rows = rows.iloc[np.argsort(rows["marker"].map(covariate_order).to_numpy(float), kind="stable")]
    markers = pd.Index(rows["marker"][rows["role"] == "marker"])
    terms = Terms(markers, levels, Encoding(tuple(covariates)))
    is_whole = len(terms.names) == len(rows) and terms.names.is_unique and len(markers) > 0
    if not is_whole or rows["coefficient"].hasnans:
        raise _damaged(path, "it needs one coefficient for each marker, and each marker once")
    return Scoring(terms, _preparation(rows, path), rows["coefficient"].to_numpy())


def _covariate(name: Hashable, levels: pd.DataFrame, path: FilePath) -> Term:
    if levels.empty:
        return Term(name)
    references = levels["level"][levels["level_value"] == 0]
    if len(references) != 1:
        raise _damaged(path, f"{quoted(name)} needs one reference level, of `level_value` 0")
    return Term(name, tuple(levels["level"]), references.iloc[0])


def _preparation(rows: pd.DataFrame, path: FilePath) -> Preparation:
    rows = rows.fillna({"cap_low": -np.inf, "cap_high": np.inf})
    is_logged, is_standardised = ((rows["transform"] == name).to_numpy() for name in _TRANSFORMS)
    if (is_standardised & ~(rows["mean"].notna() & (rows["sd"] > 0))).any():
        raise _damaged(path, "a standardised marker lacks its mean or its SD")
    return Preparation(is_logged, is_standardised, *(rows[name].to_numpy() for name in _STATISTICS))


def _damaged(path: FilePath, fault: str) -> ValueError:
    return ValueError(f"{path} is not a whole signature: {fault}. Use the file as it was saved.")
