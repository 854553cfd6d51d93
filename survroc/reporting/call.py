"""The line of Python that makes a report again."""

import inspect
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from survroc.arguments import PerHorizon

_NOT_SHOWN = "..."
_PLAIN = (str, bool, int, float, type(None))
# A list of numbers here is the patients' own values, which the page must not hold.
_COLUMNS = ("time", "event", "score", "by", "covariates", "risk")
_POSITIONAL = ("time", "event", "score")


def written_call(function: Callable[..., object], arguments: Mapping[str, object]) -> str:
    """Write the arguments that differ from their defaults; arrays and models become "..."."""
    parameters = inspect.signature(function).parameters
    has_data = arguments["data"] is not None
    lines = []
    for name, value in arguments.items():
        default = parameters[name].default
        if isinstance(value, _PLAIN) and value == default:
            continue
        if name == "data":
            text = "df"
        elif name in _COLUMNS:
            text = _names(value, name) if has_data else _NOT_SHOWN
        else:
            text = _literal(value)
        lines.append(text if name in _POSITIONAL else f"{name}={text}")
    return "sr.report(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def _names(value: object, argument: str) -> str:
    """Write an argument that names columns of `data`."""
    if isinstance(value, str | int):
        return repr(value)
    if isinstance(value, PerHorizon) and value.horizons is not None:
        columns = dict(zip(value.horizons, value.columns, strict=True))
        return f"sr.per_horizon({_names(columns, argument)})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_names(one, '')}" for key, one in value.items()) + "}"
    may_be_names = argument in ("time", "score", "covariates", "risk")
    if (
        may_be_names
        and isinstance(value, list | tuple | pd.Index)
        and all(isinstance(one, str) for one in value)
    ):
        return repr(list(value))
    return _NOT_SHOWN


def _literal(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_literal(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value) if isinstance(value, _PLAIN) else _NOT_SHOWN
