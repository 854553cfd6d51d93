"""From a method's name and options to its estimator."""

from dataclasses import dataclass, fields
from typing import Any

from survroc.estimators.roc import ESTIMATORS, Estimator
from survroc.messages import listing

_SETTINGS = {"entry": ", delayed entry", "competing": ", competing risks"}


@dataclass(frozen=True)
class Method:
    """An estimator, and how outputs name it."""

    name: str
    estimator: Estimator
    setting: str

    @property
    def label(self) -> str:
        """For tables: "ipcw (Aalen censoring)"."""
        return self.name + self._variant

    @property
    def title(self) -> str:
        """For figures: "IPCW estimator (Aalen censoring)"."""
        return f"{self.estimator.title} estimator{self._variant}{self.setting}"

    @property
    def _variant(self) -> str:
        return f" ({self.estimator.variant})" if self.estimator.variant else ""


def choose_method(name: str, **options: Any) -> Method:
    """Build the estimator from the options that are not None, refusing those it has no use for."""
    if not isinstance(name, str) or name not in ESTIMATORS:
        raise ValueError(f"`method={name!r}` does not exist; choose from {listing(ESTIMATORS)}.")
    given = {option: value for option, value in options.items() if value is not None}
    for option in given:
        methods = [method for method, kind in ESTIMATORS.items() if option in _options(kind)]
        if name not in methods:
            remedy = " or ".join(f"`method={method!r}`" for method in methods)
            raise ValueError(
                f"`{option}` does not apply to `method={name!r}`; it works with {remedy}."
            )
    if "controls" in given and "competing" not in given:
        raise ValueError("`controls` applies only to competing risks: name them with `competing`.")
    kind = ESTIMATORS[name]
    estimator = kind(**{key: given[key] for key in given if key not in kind.accepts})
    return Method(name, estimator, "".join(_SETTINGS[key] for key in kind.accepts if key in given))


def _options(kind: type[Estimator]) -> list[str]:
    return [*kind.accepts, *(option.name for option in fields(kind))]
