"""From a method's name and options to its estimator, and those options in a function's help."""

import inspect
import textwrap
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

from survroc.analyses.common.public import Arguments, Result, public
from survroc.estimators.roc import ESTIMATORS, OPTIONS, Estimator, Option
from survroc.messages import listing

MethodName: TypeAlias = Literal["km", "ipcw", "nne"]
OptionValue: TypeAlias = str | float | None

# Arguments that describe the cohort, and that only some estimators can allow for.
_SETTINGS = {"entry": "delayed entry", "competing": "competing risks"}


@dataclass(frozen=True)
class Method:
    """An estimator, and how outputs name it."""

    name: str
    estimator: Estimator
    settings: tuple[str, ...]  # in words

    @property
    def label(self) -> str:
        """For tables: "ipcw (Aalen censoring)"."""
        return self.name + self._variant

    @property
    def title(self) -> str:
        """For figures: "IPCW estimator (Aalen censoring), competing risks"."""
        return ", ".join([f"{self.estimator.title} estimator{self._variant}", *self.settings])

    @property
    def _variant(self) -> str:
        return f" ({self.estimator.variant})" if self.estimator.variant else ""


def choose_method(name: str, **arguments: object) -> Method:
    """Build the estimator from the arguments that are not None; refuse any it cannot use."""
    if not isinstance(name, str) or name not in ESTIMATORS:
        raise ValueError(f"`method={name!r}` does not exist; choose from {listing(ESTIMATORS)}.")
    given = {key: value for key, value in arguments.items() if value is not None}
    for argument in given:
        methods = _methods_with(argument)
        if name not in methods:
            remedy = " or ".join(f"`method={method!r}`" for method in methods)
            raise ValueError(
                f"`{argument}` does not apply to `method={name!r}`; it works with {remedy}."
            )
    if "controls" in given and "competing" not in given:
        raise ValueError("`controls` applies only to competing risks: name them with `competing`.")
    options = {key: value for key, value in given.items() if key in OPTIONS}
    settings = tuple(words for key, words in _SETTINGS.items() if key in given)
    return Method(name, ESTIMATORS[name](**options), settings)


def _methods_with(argument: str) -> Collection[str]:
    if argument in OPTIONS:
        return OPTIONS[argument].methods
    return [name for name, estimator in ESTIMATORS.items() if argument in estimator.accepts]


def with_estimator_options(
    without: Collection[str] = (),
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Spell out a public function's `**options` as the estimators' own, in its signature and help.

    So a new option is declared once, as a field of its estimator.
    """
    options = [option for option in OPTIONS.values() if option.name not in without]

    def spell_out(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        spelled_out = signature.replace(parameters=[*named, *map(_as_parameter, options)])
        function.__signature__ = spelled_out  # type: ignore[attr-defined]

        entries = "".join(map(_as_help, options))
        help_text = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = help_text.replace("\nReturns\n---", f"{entries}\nReturns\n---", 1)
        return public(function)

    return spell_out


def _as_parameter(option: Option) -> inspect.Parameter:
    annotation = str | None if option.choices else float | None
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(option.name, keyword, default=None, annotation=annotation)


def _as_help(option: Option) -> str:
    """Return an option's entry under "Parameters"."""
    kind = f"float, default ``{option.default}``"
    if option.choices:
        choices = ", ".join(f'"{choice}"' for choice in option.choices)
        kind = f'{{{choices}}}, default "{option.default}"'
    methods = " and ".join(f'"{method}"' for method in option.methods)
    meaning = textwrap.fill(f"For {methods}. {option.help}", width=92)
    return f"{option.name} : {kind}\n{textwrap.indent(meaning, '    ')}\n"
