"""What every public call promises: clear refusals, and results that cannot be changed."""

import functools
import inspect
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import TYPE_CHECKING, ParamSpec, TypeVar, get_args, is_typeddict

import numpy as np
import pandas as pd

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function answer a keyword that does not apply by saying which ones do.

    A switch must also be True or False, so that ``ci=0.9`` cannot quietly give a 95% interval.
    """
    keywords = _keywords(function)
    if keywords is None:
        return function
    parameters = inspect.signature(function).parameters.values()
    by_name = [one.name for one in parameters if one.kind is one.KEYWORD_ONLY]
    by_place = [one for one in parameters if one.kind < one.KEYWORD_ONLY]
    takes_any = any(one.kind is one.VAR_POSITIONAL for one in by_place)

    @functools.wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if by_name and not takes_any and len(args) > len(by_place):
            raise ValueError(
                f"{_name_of(function, args)}() was given too many values without a name. Name "
                f"the others, as in {by_name[0]}=..."
            )
        for name, value in kwargs.items():
            if name not in keywords:
                raise ValueError(_does_not_apply(name, _name_of(function, args), keywords))
            if keywords[name] is bool and not _is_switch(value):
                advice = " Give the level as `confidence_level`." if name == "ci" else ""
                raise ValueError(f"`{name}={value!r}` must be True or False.{advice}")
        return function(*args, **kwargs)

    return checked


def _keywords(function: Callable[..., object]) -> dict[str, object] | None:
    """Return the keywords that a function takes, with their types, or None if it takes any."""
    keywords: dict[str, object] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            unpacked = get_args(parameter.annotation)  # of **options: Unpack[SomeTypedDict]
            if not unpacked or not is_typeddict(unpacked[0]):
                return None
            keywords |= unpacked[0].__annotations__
        elif parameter.kind is not parameter.VAR_POSITIONAL and name not in ("self", "cls"):
            keywords[name] = parameter.annotation
    return keywords


def _name_of(function: Callable[..., object], args: tuple[object, ...]) -> str:
    """Name a call as the user knows it: a method by its result, wherever it is inherited from."""
    is_method = "." in function.__qualname__
    if is_method and args and isinstance(args[0], Sealed):
        return f"{type(args[0]).__name__}.{function.__name__}"
    return function.__qualname__


def _is_switch(value: object) -> bool:
    return value is None or (isinstance(value, int | np.integer | np.bool_) and value in (0, 1))


def _does_not_apply(keyword: str, call: str, keywords: Collection[str]) -> str:
    message = f"`{keyword}` does not apply to {call}()."
    if not keywords:
        return f"{message} It takes no arguments."
    for similar in get_close_matches(keyword, keywords, n=1, cutoff=0.75):
        message += f" Did you mean `{similar}`?"
    return f"{message} It takes {', '.join(f'`{name}`' for name in keywords)}."


def fresh(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a method of a `Sealed` result that builds its answer anew, and so needs no copy."""
    vars(method)["is_fresh"] = True
    return method


class Sealed:
    """A result that cannot be changed by editing what it returned.

    The arrays, tables, lists and dicts that its public attributes and methods give are copies.
    Copies, and not read-only views, so that ``fpr = roc.fpr; fpr *= 100`` works. Its public
    methods check their keywords as `public` does.
    """

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if name.startswith("_"):
                continue
            if inspect.isfunction(member):
                is_fresh = getattr(member, "is_fresh", False)
                setattr(cls, name, public(member if is_fresh else _returning_a_copy(member)))
            elif isinstance(member, classmethod):
                setattr(cls, name, classmethod(public(member.__func__)))

    if not TYPE_CHECKING:  # a type checker would take this to mean that every attribute exists

        def __getattribute__(self, name):
            value = object.__getattribute__(self, name)
            return value if name.startswith("_") else _copy(value)


def _returning_a_copy(method: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(method)
    def copying(*args: object, **kwargs: object) -> object:
        value = method(*args, **kwargs)
        is_panels = isinstance(value, np.ndarray) and value.dtype == object
        return value if is_panels else _copy(value)  # a plot gives back the very `ax` it was given

    return copying


def _copy(value: object) -> object:
    """Return a copy of a container that can be edited in place, and anything else as it is."""
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        return value.copy()
    if type(value) is list:
        return [_copy(item) for item in value]
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    return value
