"""From names or array-likes to pandas columns whose rows correspond."""

import difflib
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeGuard, TypeVar

import numpy as np
import pandas as pd

from survroc.arguments import Table
from survroc.arrays import Ints
from survroc.frames import (
    TEXT_KINDS,
    from_polars_column,
    from_polars_frame,
    is_polars_column,
    is_polars_frame,
)
from survroc.input.pairing import UNMATCHED, RowOrder, find_rows, has_default_index
from survroc.input.spelling import folded
from survroc.messages import listing, quoted

Key = TypeVar("Key", bound=Hashable)

_ENDPOINT = r"^(os|pfs|dfs|rfs|dss|pfi|dfi)$"
_LIKELY = {
    "time": rf"time|days|month|year|follow|lenfol|{_ENDPOINT}|时间",
    "event": rf"(?<![a-z])stat|stat$|status|event|cens|cnsr|dea[dt]|died|vital|{_ENDPOINT}|状态",
    "score": r"score|risk|index|marker|prob|pred|评分",
    "risk": r"risk|prob|pred",
    "label": r"label|class|type|group|stat|outcome|diagnosis",
    "id": r"^id$|[ _.]id$|patient|sample|barcode",
}
_BEST_KNOWN = r"fu|os(\b|_)|vital"
_TIME_OF_DEATH = r"(days|months|years|time).*death|death.*(days|months|years|time)"
_TIME_LAST_SEEN = r"^(?=.*(days|months|years|time)).*last.?(follow|contact|seen|fu)"
_NO_TIME = rf"{_TIME_OF_DEATH}|birth|year.of|^age|_age"
_NO_EVENT = r"days|months|year|time|date"


@dataclass(frozen=True)
class Frame:
    """A user's table in pandas form, with what is known of its rows."""

    table: pd.DataFrame
    order: RowOrder

    @classmethod
    def of(cls, data: object) -> "Frame":
        """Convert a pandas or polars table, or a dict of columns."""
        if isinstance(data, Frame):
            return data
        if isinstance(data, pd.DataFrame):
            return cls(data, RowOrder(data.index, labelled=True, by_position=False))
        if is_polars_frame(data):
            table = from_polars_frame(data)
            return cls(table, RowOrder(table.index, labelled=False, by_position=True))
        if not isinstance(data, Mapping):
            raise ValueError(
                f"Expected a table (a pandas or polars DataFrame), not {type(data).__name__}. "
                "To open a file, use survroc.read_table(path)."
            )
        wanted = {name: (str(name), values) for name, values in data.items()}
        columns, order = fetch_columns(None, wanted)
        return cls(pd.DataFrame(columns, copy=False), order)


def is_table(given: object) -> TypeGuard[Table]:
    """Whether this is a pandas or polars table, or a dict of columns."""
    return isinstance(given, pd.DataFrame | Mapping) or is_polars_frame(given)


def as_frame(data: object) -> pd.DataFrame:
    """Return a pandas or polars table, or a dict of columns, as a pandas DataFrame."""
    return Frame.of(data).table


def as_patients(data: object) -> pd.DataFrame:
    """Return a table, or one patient's values as a row or a dict, as a pandas DataFrame."""
    if isinstance(data, pd.Series):
        return data.to_frame().T.infer_objects()
    if isinstance(data, Mapping) and all(map(pd.api.types.is_scalar, data.values())):
        return pd.DataFrame([data])
    return as_frame(data)


def split_table(table: Table) -> list[tuple[Hashable, object]]:
    """Return each name with its column as it was given, so that no index is invented."""
    if is_polars_frame(table):
        return [(column.name, column) for column in table.get_columns()]
    return list(table.items()) if isinstance(table, pd.DataFrame | Mapping) else []


def each_of(given: object) -> list[object]:
    """Return the values of an argument that takes one or several."""
    if isinstance(given, Iterable) and pd.api.types.is_list_like(given):
        return list(given)
    return [given]


def find_column(names: Sequence[Hashable] | pd.Index, name: Hashable, role: str) -> int:
    """Return the position of a name: the exact match, else the one that is spelt alike."""
    if isinstance(names, pd.Index) and names.is_unique and name in names:
        position = names.get_loc(name)
        if isinstance(position, int):  # not a slice, as for the upper of two header rows
            return position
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
    if not found and isinstance(names, pd.MultiIndex):
        raise ValueError(
            f"There is no column {quoted(name)} for `{role}`: the table has two or more rows of "
            "column names. Keep one, as with table.droplevel(0, axis=1)."
        )
    if not found:
        by_fold = {folded(other): other for other in names}
        near = [by_fold[other] for other in difflib.get_close_matches(folded(name), by_fold)]
        nearest = f" Nearest: {listing(map(quoted, near))}." if near else ""
        message = (
            f"There is no column {quoted(name)} for `{role}`.{nearest} {suggest(names, [role])}"
        )
        if not all(str(other).isascii() for other in names):
            message += " If they look garbled, read the file with `encoding`, such as 'gbk'."
        raise ValueError(message)
    return found[0]


def suggest(names: Sequence[Hashable] | pd.Index, roles: list[str]) -> str:
    """List a table's columns, and those that look right for each role."""
    sentences = []
    for role in roles:
        if likely := _likely(names, role):
            sentences.append(f"Likely for `{role}`: {listing(likely, 5)}.")
    shown = list(map(quoted, names))
    if len(shown) > 40:  # clinical columns come first or last in a matrix
        shown[15:-10] = [f"{len(shown) - 25:,} more"]
    return " ".join([*sentences, f"The columns are {', '.join(shown)}."])


def time_pair(names: Sequence[Hashable] | pd.Index) -> list[Hashable]:
    """Return the columns for the time of death and of last follow-up, if a table has both."""
    pair = [
        next((name for name in names if re.search(pattern, folded(name))), None)
        for pattern in (_TIME_OF_DEATH, _TIME_LAST_SEEN)
    ]
    return [] if None in pair or pair[0] == pair[1] else pair


def _likely(names: Sequence[Hashable] | pd.Index, role: str) -> list[str]:
    if role not in _LIKELY:
        return []
    likely = [name for name in names if re.search(_LIKELY[role], folded(name))]
    likely.sort(key=lambda name: not re.match(_BEST_KNOWN, folded(name)))
    if role == "event":
        likely = [name for name in likely if not re.search(_NO_EVENT, folded(name))]
    if role != "time":
        return list(map(quoted, likely))
    # A time of death is known only for the dead, so alone it is never the time.
    pair = time_pair(names)
    alone = [name for name in likely if name not in pair and not re.search(_NO_TIME, folded(name))]
    hints = list(map(quoted, alone))
    if pair:
        hints.insert(0, f"{quoted(pair[0])} together with {quoted(pair[1])}")
    return hints


def line_up(data: object, wanted: Mapping[Key, tuple[str, object]]) -> dict[Key, pd.Series]:
    """Fetch each (role, name or array-like), all in the same row order and with one index.

    The order is that of `data`, or else of the first Series.
    """
    return fetch_columns(None if data is None else Frame.of(data), wanted)[0]


def one_column(table: object, values: object, role: str) -> pd.Series:
    """Return one value for each row of a table, in its order."""
    return line_up(table, {role: (role, values)})[role]


def row_numbers(table: object) -> pd.Series | Ints:
    """Return 0, 1, 2, ..., with the table's index if it has one, to stand for it in `line_up`."""
    if is_table(table):
        order = Frame.of(table).order
        numbers = np.arange(len(order.index))
        return pd.Series(numbers, order.index) if order.labelled else numbers
    return np.arange(_shape(table)[0])


def fetch_columns(
    data: Frame | None, wanted: Mapping[Key, tuple[str, object]]
) -> tuple[dict[Key, pd.Series], RowOrder]:
    """Do the work of `line_up`, and also return the rows' order, for pairing more with them."""
    table = None if data is None else data.table
    columns = {key: _fetch(table, role, given) for key, (role, given) in wanted.items()}
    size = _common_length(columns.values(), table)
    outside = {key: given for key, (_, given) in wanted.items() if not _is_name(given)}
    labelled = [
        key for key, given in outside.items() if isinstance(given, pd.Series | pd.DataFrame)
    ]

    by_position = len(labelled) < len(outside)
    if data is None:
        order = RowOrder(pd.RangeIndex(size), labelled=False, by_position=by_position)
    else:
        order = RowOrder(
            data.order.index, data.order.labelled, by_position or data.order.by_position
        )
    for key in labelled:
        column = columns[key]
        rows = find_rows(order, column, quoted(column.name), table)
        if rows is not None:
            _check_all_matched(column, order.index[rows == UNMATCHED])
            columns[key] = column.iloc[rows]
        elif not order.labelled:  # the first index met is the one that later ones must match
            order = RowOrder(column.index, labelled=True, by_position=order.by_position)

    has_own_index = table is not None and order.index is table.index
    if order.labelled:
        for key in outside if has_own_index else wanted:
            if columns[key].index is not order.index:
                columns[key] = columns[key].copy(deep=False)  # so that the caller's keeps its index
                columns[key].index = order.index
    return columns, order


def describe_cell(column: pd.Series, row: int) -> str:
    """Name a column, one of its values and the row."""
    label = "" if has_default_index(column.index) else f" ({quoted(column.index[row])})"
    return f"{quoted(column.name)} has {quoted(column.iloc[row])} in data row {row + 1}{label}"


def refuse_transposed(frame: pd.DataFrame, names: Sequence[Hashable]) -> None:
    """Raise if `names`, which should be among the columns, label the rows instead."""
    row_labels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    if frame.shape[1]:
        row_labels.append(pd.Index(frame.iloc[:, 0]))
    if any(labels.dtype.kind in TEXT_KINDS and labels.isin(names).any() for labels in row_labels):
        raise ValueError(
            f"{listing(map(quoted, names), 3)}: found among the table's rows, not its columns. "
            "Transpose the table, so that each row is a patient and each column a marker: add "
            "`transpose=True` where the file is read, or take it away."
        )


def _is_name(given: object) -> TypeGuard[str | int]:
    return isinstance(given, str | int | np.integer)


def _are_names_in(table: pd.DataFrame, given: object) -> bool:
    is_short_list = isinstance(given, list | tuple) and 0 < len(given) < len(table)
    return is_short_list and all(isinstance(one, str) and one in table for one in each_of(given))


def _shape(given: object) -> tuple[int, ...]:
    return getattr(given, "shape", None) or np.asarray(given, dtype=object).shape


def _fetch(table: pd.DataFrame | None, role: str, given: object) -> pd.Series:
    """Return a column that has a name: its own, or else its role."""
    if _is_name(given):
        return _named_column(table, role, given)
    if getattr(getattr(given, "dtype", None), "names", None):  # such as scikit-survival's y
        raise ValueError(
            f"`{role}` is an array with several fields. Pass one of them, as in y['time']."
        )
    shape = _shape(given)
    if table is not None and _are_names_in(table, given):
        raise ValueError(
            f"`{role}` takes one column, not a list of names. Give one name; to use several "
            "together, first combine them in a new column."
        )
    if len(shape) != 1 and shape[1:] != (1,):
        found = f"a {type(given).__name__} of shape {shape}" if shape else quoted(given)
        advice = " Pick one column, as in values[:, 1]." if len(shape) == 2 else ""
        raise ValueError(
            f"`{role}` must be a column name or hold one value for each subject, but it is "
            f"{found}.{advice}"
        )
    if is_table(given):
        column = as_frame(given).iloc[:, 0]
    elif is_polars_column(given):
        column = from_polars_column(given)
    elif isinstance(given, pd.Series):
        column = given
    else:
        values = given if len(shape) == 1 else np.ravel(np.asarray(given))
        name = getattr(given, "name", None) or role
        return pd.Series(values, name=name, copy=False)
    return column.rename(role) if column.name is None else column


def _named_column(table: pd.DataFrame | None, role: str, name: str | int) -> pd.Series:
    if table is None:
        raise ValueError(f"`{role}={name!r}` is a column name, but there is no table: pass `data`.")
    if name in table.index.names and name not in table.columns:
        return table.index.get_level_values(name).to_series(index=table.index)
    try:
        position = find_column(table.columns, name, role)
    except ValueError:
        refuse_transposed(table, [name])
        raise
    if table.columns.is_unique:
        return table[table.columns[position]]  # several times quicker than iloc
    return table.iloc[:, position]


def _common_length(columns: Iterable[pd.Series], table: pd.DataFrame | None) -> int:
    lengths = [(column.name, len(column)) for column in columns]
    sizes = {length for _, length in lengths}
    if table is not None:
        sizes.add(len(table))
    if len(sizes) > 1:
        shown = [f"{quoted(name)} has {length:,}" for name, length in dict.fromkeys(lengths)]
        if table is not None:
            shown.append(f"`data` has {len(table):,}")
        raise ValueError(f"The lengths differ: {listing(shown)}. Give one value for each subject.")
    return sizes.pop() if sizes else 0


def _check_all_matched(column: pd.Series, lacking: pd.Index) -> None:
    if len(lacking):
        raise ValueError(
            f"The index of {quoted(column.name)} does not match the other columns': it lacks "
            f"{listing(map(quoted, lacking), 3)}. Give them the same labels, or, if the rows are "
            "already in the same order, pass .to_numpy() to pair them by position."
        )
