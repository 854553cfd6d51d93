"""From names or array-likes to pandas columns whose rows correspond."""

import difflib
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from survroc.input.spelling import folded
from survroc.messages import counted, listing, quoted

_LIKELY = {
    "time": r"time|days|month|year|follow|^(os|pfs|dfs|rfs|dss|pfi|dfi)$|时间",
    "event": r"stat|event|cens|dea[dt]|died|vital|^(os|pfs|dfs|rfs|dss|pfi|dfi)$|状态",
    "score": r"score|risk|index|marker|prob|pred|评分",
    "label": r"label|class|type|group|stat|outcome|diagnosis",
    "id": r"^id$|[ _.]id$|patient|sample|barcode",
}


def as_frame(data: Any) -> pd.DataFrame:
    """Return a pandas or polars table, or a dict of columns, as a pandas DataFrame."""
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "get_columns"):
        data = {column.name: column for column in data.get_columns()}
    if not isinstance(data, Mapping):
        raise ValueError(
            f"Expected a table (a pandas or polars DataFrame), not {type(data).__name__}. "
            "To open a file, use survroc.read_table(path)."
        )
    columns = line_up(None, {name: (name, values) for name, values in data.items()})
    return pd.DataFrame(columns, copy=False)


def find_column(names: Sequence[Hashable] | pd.Index, name: Hashable, role: str) -> int:
    """Return the position of a name: the exact match, else the one that is spelt alike."""
    if isinstance(names, pd.Index) and names.is_unique and name in names:
        return int(names.get_loc(name))  # type: ignore[arg-type]
    found = [index for index, other in enumerate(names) if other == name]
    if not found:
        wanted = folded(name)
        found = [index for index, other in enumerate(names) if folded(other) == wanted]
    if len(found) > 1:
        raise ValueError(
            f"{quoted(name)} matches {len(found)} columns: "
            f"{listing(f'{quoted(names[index])} (column {index + 1})' for index in found)}. "
            "Give the exact name, or rename or remove all but one."
        )
    if not found:
        by_fold = {folded(other): other for other in names}
        near = [by_fold[other] for other in difflib.get_close_matches(folded(name), by_fold)]
        nearest = f" Nearest: {listing(map(quoted, near))}." if near else ""
        raise ValueError(
            f"There is no column {quoted(name)} for `{role}`.{nearest} {suggest(names, [role])}"
        )
    return found[0]


def suggest(names: Sequence[Hashable] | pd.Index, roles: list[str]) -> str:
    """List a table's columns, and those that look right for each role."""
    hints = ""
    for role in (role for role in roles if role in _LIKELY):
        likely = [name for name in names if re.search(_LIKELY[role], folded(name))]
        likely.sort(key=lambda name: not re.match(r"fu|os(\b|_)", folded(name)))
        hints += f"Likely for `{role}`: {listing(map(quoted, likely), 5)}. " if likely else ""
    shown = list(map(quoted, names))
    if len(shown) > 40:  # clinical columns come first or last in a matrix
        shown[15:-10] = [f"{len(shown) - 25:,} more"]
    return f"{hints}The columns are {', '.join(shown)}."


def line_up(data: Any, wanted: Mapping[Any, tuple[str, Any]]) -> dict[Any, pd.Series]:
    """Fetch each (role, name or array-like), all in the same row order and with one index.

    Series are aligned by label, to `data` or else to the first of them.
    """
    frame = None if data is None else as_frame(data)
    given = {key: _fetch(frame, role, value) for key, (role, value) in wanted.items()}
    indexes = [column.index for column, labelled in given.values() if labelled]
    index = frame.index if frame is not None else indexes[0] if indexes else None
    first = next(iter(given.values()))[0] if given else pd.Series()
    size = len(first if index is None else index)
    reordered = False
    columns = {}
    for key, (column, labelled) in given.items():
        if len(column) != size:
            lengths = [f"{quoted(each.name)} has {len(each):,}" for each, _ in given.values()]
            lengths += [] if frame is None else [f"`data` has {size:,}"]
            raise ValueError(
                f"The lengths differ: {listing(lengths)}. Give one value for each subject."
            )
        if index is not None and not labelled:
            column.index = index
        elif index is not None and not column.index.equals(index):
            column, reordered = _aligned(column, index), True
        columns[key] = column
    if reordered and frame is None and len(indexes) < len(given):
        raise ValueError(
            "The Series are in different row orders, so it is unclear which order the plain "
            "array follows. Pass Series for all, or put the columns in one DataFrame."
        )
    return columns


def describe_cell(column: pd.Series, row: int) -> str:
    """Name a column, one of its values and the row."""
    label = "" if has_default_index(column.index) else f" ({quoted(column.index[row])})"
    return f"{quoted(column.name)} has {quoted(column.iloc[row])} in data row {row + 1}{label}"


def has_default_index(index: pd.Index) -> bool:
    """Whether the labels are just 0, 1, 2, ..., and so identify nobody."""
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def check_unique(ids: pd.Index, where: str) -> None:
    """Raise if a patient has several rows."""
    if not ids.is_unique:
        repeated = ids[ids.duplicated()].unique()
        raise ValueError(
            f"{where} has {counted(len(ids), 'row')} for {counted(ids.nunique(), 'id')}. Repeated: "
            f"{listing(map(quoted, repeated), 5)}. Keep one row for each patient."
        )


def refuse_transposed(frame: pd.DataFrame, names: Any) -> None:
    """Raise if `names`, which should be among the columns, label the rows instead."""
    first = [frame.iloc[:, 0]] if frame.shape[1] and frame.dtypes.iloc[0].kind == "O" else []
    if frame.index.isin(names).any() or any(labels.isin(names).any() for labels in first):
        raise ValueError(
            f"{listing(map(quoted, names), 3)}: found among the table's rows, not its columns. "
            "Transpose the table, so that each row is a patient and each column a marker."
        )


def _fetch(frame: pd.DataFrame | None, role: str, value: Any) -> tuple[pd.Series, bool]:
    """Return a named column, and whether its index is the caller's own."""
    if isinstance(value, str | int | np.integer):
        if frame is None:
            raise ValueError(
                f"`{role}={value!r}` is a column name, but there is no table: pass `data`."
            )
        if value == frame.index.name and value not in frame.columns:
            return frame.index.to_series(), True
        try:
            return frame.iloc[:, find_column(frame.columns, value, role)], True
        except ValueError:
            refuse_transposed(frame, [value])
            raise
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        value = value.iloc[:, 0]
    if isinstance(value, pd.Series):
        return (value if value.name is not None else value.rename(role)), True
    name = getattr(value, "name", None) or role
    if hasattr(value, "to_arrow"):  # polars, where only an Enum has an order
        kind, dtype = type(value.dtype).__name__, value.dtype
        value = value.to_numpy()
        if kind in ("Enum", "Categorical"):
            value = pd.Categorical(
                value, list(dtype.categories) if kind == "Enum" else None, kind == "Enum"
            )
    shape = getattr(value, "shape", None) or np.shape(np.asarray(value, dtype=object))
    if len(shape) != 1 and shape[1:] != (1,):
        raise ValueError(
            f"`{role}` must be a column name or hold one value for each subject, but it is a "
            f"{type(value).__name__} of shape {shape}."
        )
    return pd.Series(value if len(shape) == 1 else np.ravel(value), name=name, copy=False), False


def _aligned(column: pd.Series, index: pd.Index) -> pd.Series:
    if index.is_unique and column.index.is_unique:
        positions = column.index.get_indexer(index)
        if (positions >= 0).all():
            return column.iloc[positions]
        problem = f"lacks {listing(map(quoted, index[positions < 0]), 3)}"
    else:
        problem = "is in another order, and labels repeat"
    raise ValueError(
        f"The index of {quoted(column.name)} does not match the other columns': it {problem}. "
        "Give them the same unique labels, or pass .to_numpy() to pair rows by position."
    )
