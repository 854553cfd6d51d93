"""The options of `fit_signature`, checked once and applied again in each fold of a validation."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeAlias, cast

import numpy as np

from survroc.analyses.common.options import check_count, check_fraction
from survroc.analyses.signature.preparation import Transform
from survroc.estimators.cox.penalised import PenaltyRule
from survroc.messages import listing

Model: TypeAlias = Literal["lasso", "ridge"]
Auto: TypeAlias = Literal["auto"]

_USUAL_SCREEN = 0.05
_RULES: list[object] = ["min", "1se", None, False]


@dataclass(frozen=True)
class Recipe:
    """The steps of a fit, with the meanings and defaults that `fit_signature` gives them."""

    model: Model = "lasso"
    max_markers: int | None = None
    transform: Transform | None = None
    cap: bool | Auto = "auto"
    max_zeros: float | None = 0.9
    screen_p: float | Auto | None = "auto"
    lasso: PenaltyRule | float | None = "min"
    stepwise: bool = False
    refit: bool = False
    lasso_folds: int = 10

    def __post_init__(self) -> None:
        _check_choice("model", self.model, ["lasso", "ridge"])
        _check_choice("transform", self.transform, ["log2", "zscore", None])
        _check_choice("cap", self.cap, ["auto", True, False])
        _check_choice("stepwise", self.stepwise, [True, False])
        _check_choice("refit", self.refit, [True, False])
        if self.max_markers is not None:
            check_count("max_markers", self.max_markers, 1)
        if self.max_zeros is not None:
            check_fraction("max_zeros", self.max_zeros, 0.9)
        if not _is_among(self.screen_p, ["auto", None, False]):
            check_fraction("screen_p", self.screen_p, _USUAL_SCREEN)
        check_count("lasso_folds", self.lasso_folds, 3)
        self._check_lasso()

    def _check_lasso(self) -> None:
        lasso = self.lasso
        is_number = isinstance(lasso, Real) and not isinstance(lasso, bool)
        is_valid = 0 < cast(float, lasso) < np.inf if is_number else _is_among(lasso, _RULES)
        if not is_valid:
            raise ValueError(
                f"`lasso={lasso!r}` does not exist; choose 'min', '1se', a number over 0 or None."
            )
        if self.model == "ridge":
            if lasso and lasso != "min":
                raise ValueError(
                    f"`lasso={lasso!r}` does not apply to `model='ridge'`, whose penalty is that "
                    "of least cross-validated deviance. For fewer markers, use `max_markers`."
                )
        elif self.max_markers is not None and (is_number or not lasso):
            raise ValueError(
                f"`max_markers` limits the choice of a penalty, so it does not apply to "
                f"`lasso={lasso!r}`. It works with `lasso='min'`, `lasso='1se'` or `model='ridge'`."
            )

    @property
    def is_penalised(self) -> bool:
        """Whether there is a lasso or a ridge step."""
        return self.model == "ridge" or bool(self.lasso)

    @property
    def caps(self) -> bool:
        """Whether extreme values are capped. A plain Cox model stays equal to R's coxph."""
        return self.is_penalised if self.cap == "auto" else bool(self.cap)

    @property
    def screen_level(self) -> float | None:
        """The p-value that a marker must be below, if there is a screen."""
        if self.screen_p == "auto":
            # Ridge gains by pooling many weak markers, which a screen would throw away.
            return None if self.model == "ridge" else _USUAL_SCREEN
        return self.screen_p or None


def _is_among(value: object, choices: list[object]) -> bool:
    return isinstance(value, Hashable) and value in choices  # an array has no truth value


def _check_choice(name: str, value: object, choices: list[object]) -> None:
    if not _is_among(value, choices):
        raise ValueError(
            f"`{name}={value!r}` does not exist; choose from {listing(map(repr, choices))}."
        )
