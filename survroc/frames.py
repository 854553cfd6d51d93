"""Other libraries' tables in pandas terms. polars is known by its methods, and never imported."""

from typing import TYPE_CHECKING, TypeGuard

import pandas as pd

if TYPE_CHECKING:
    import polars as pl

# The `dtype.kind` of a column that may hold text: objects and categories, or pyarrow's strings.
TEXT_KINDS = ("O", "U")


def is_polars_frame(table: object) -> "TypeGuard[pl.DataFrame]":
    """Whether this is a polars DataFrame."""
    return hasattr(type(table), "get_columns")


def is_polars_column(column: object) -> "TypeGuard[pl.Series]":
    """Whether this is a polars Series."""
    return hasattr(type(column), "to_physical")


def from_polars_frame(table: "pl.DataFrame") -> pd.DataFrame:
    """Return the table with its rows numbered from 0. Unlike `to_pandas`, this needs no pyarrow."""
    columns = {column.name: from_polars_column(column) for column in table.get_columns()}
    return pd.DataFrame(columns, copy=False)


def from_polars_column(column: "pl.Series") -> pd.Series:
    """Return the column with its rows numbered from 0. Of categories, only an Enum is ordered."""
    values, name = column.to_numpy(), column.name or None
    categories = getattr(column.dtype, "categories", ())
    match type(column.dtype).__name__:
        case "Enum":
            return pd.Series(pd.Categorical(values, list(categories), ordered=True), name=name)
        case "Categorical":
            return pd.Series(pd.Categorical(values), name=name)
    return pd.Series(values, name=name, copy=False)
